import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from audit.runs.models import Run
from tests.scripted.server import Raw


def test_a_key_is_offered_and_allowed_only_its_modes_and_profiles(api_for, video, finished):
    narrow = api_for(modes=["fast"], profiles=["backed"])

    assert [mode["name"] for mode in narrow.get("/modes").json()] == ["fast"]
    assert [profile["name"] for profile in narrow.get("/profiles").json()] == ["backed"]
    assert narrow.ask(video, model="backed").status_code == 403
    assert narrow.ask(video, mode="fast").status_code == 403
    assert narrow.ask(video, mode="fast", model="backed", verifier="priced").status_code == 403
    assert narrow.post(f"/runs/{finished['id']}/rerun", mode="fast").status_code == 403
    assert narrow.ask(video, mode="fast", model="backed").status_code == 201


def test_a_fallback_that_the_key_may_not_use_is_not_used(api_for, video, work, server):
    server.intercept = lambda request: Raw(400, {}) if request.body["model"] == "backed" else None
    runs = [api_for(profiles=p).ask(video, model="backed").json() for p in (["backed"], None)]

    work()

    assert [Run.objects.get(id=run["id"]).state for run in runs] == ["failed", "finished"]


def test_a_project_can_forbid_hosted_models_even_to_a_terminal(api, video, cli, story):
    cli("project", "default", "--no-hosted")

    assert "forbids hosted" in api.ask(video).json()["detail"]
    assert cli("ask", story, "What?", "--model", "openai:any").code == 2


def test_a_money_budget_refuses_a_profile_without_a_price(api_for, video):
    assert "has no price" in api_for(monthly_usd=50).ask(video, model="unpriced").json()["detail"]


def test_a_run_reserves_its_ceiling_and_settles_on_what_it_used(api_for, video, work, server):
    client = api_for(monthly_usd=25)
    client.ask(video)
    assert client.get("/usage").json()["cost_usd"] == {
        "spent": 0,
        "reserved": 10,
        "budget": 25,
        "left": 15,
    }

    work()

    tokens, usage = (
        server.reported("input") + server.reported("output"),
        client.get("/usage").json(),
    )
    assert (usage["tokens"]["spent"], usage["cost_usd"]["reserved"]) == (tokens, 0)
    assert usage["cost_usd"]["left"] == pytest.approx(25 - tokens / 1e6)


def test_whoever_starts_a_fork_pays_for_it_and_for_failed_attempts(
    api_for, api, finished, work, server
):
    before, operator = api.get("/usage").json(), api_for()
    server.gateway = lambda pictures: []

    operator.post(f"/runs/{finished['id']}/fork", after_turn=0)
    work()

    assert Run.objects.get(parent=finished["id"]).state == "failed"
    paid = sum(sum(request.reported.values()) for request in server.received[-2:])
    assert operator.get("/usage").json()["tokens"]["spent"] == paid
    assert api.get("/usage").json() == before


@pytest.mark.parametrize("budget", [{"monthly_usd": 25}, {"monthly_tokens": 3_750_000}])
def test_concurrent_runs_cannot_reserve_more_than_the_budget(api_for, video, budget):
    client = api_for(**budget)

    def ask(_):
        try:
            return type(client)(client.key).ask(video).json()
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(ask, range(8)))

    assert [reply.get("code") for reply in replies].count("budget_spent") == 5
    unit = next(iter(budget)).replace("monthly_usd", "cost_usd").removeprefix("monthly_")
    assert sum(r["ceilings"][unit] for r in replies if "id" in r) == sum(budget.values())


def test_erasing_a_run_does_not_refund_it(api, finished):
    before = api.get("/usage").json()

    api.post(f"/runs/{finished['id']}/erase", reason="Asked to.")

    assert api.get("/usage").json() == before


def test_a_quote_gives_the_ceilings_and_learns_from_earlier_runs(api, video, work):
    def quote(**fields):
        return api.post("/quotes", **{"video": video, "model": "priced"} | fields).json()

    fast, standard = quote(mode="fast"), quote()
    assert (
        0
        < fast["expected"]["cost_usd"]
        < standard["expected"]["cost_usd"]
        < standard["most_cost_usd"]
    )
    assert standard["expected"]["basis"] == "rule_of_thumb"
    assert quote(model="unpriced")["expected"]["cost_usd"] is None

    runs = [api.ask(video).json() for _ in range(3)]
    work()

    assert runs[0]["ceilings"] == standard["ceilings"]
    assert (quote()["expected"]["basis"], quote()["expected"]["frames"]) == ("earlier_runs", 6)


def test_a_spent_quota_pauses_the_profile_and_one_call_goes_on_with_all(api, video, work, server):
    server.intercept = lambda request: None if request.is_planning else Raw(402, {})
    first, second = api.ask(video).json(), api.ask(video).json()
    work()
    waiting = api.get(f"/runs/{second['id']}").json()
    assert (waiting["state"], waiting["waiting_for"]) == ("queued", ["priced"])
    server.intercept = lambda request: None

    [continued] = api.post("/continuations", error_code="quota_spent").json()["runs"]
    work()

    assert api.get(f"/runs/{first['id']}").json()["successor"] == continued["successor"]
    assert api.get(f"/runs/{continued['successor']}").json()["usage"]["model_calls"] == 2
    assert Run.objects.filter(status="supported").count() == 2
    assert api.post("/continuations", error_code="quota_spent").json()["runs"] == []


def test_a_run_that_keeps_killing_its_worker_fails_with_the_cause(api, video, work, monkeypatch):
    run = api.ask(video).json()
    monkeypatch.setattr("videoseek.tools.Focus.gather", lambda *_: sys.exit())

    for _ in range(6):
        with pytest.raises(SystemExit):
            work()
        Run.objects.update(lease_until=None)
    work()

    assert api.get(f"/runs/{run['id']}").json()["error"]["code"] == "worker_died"
