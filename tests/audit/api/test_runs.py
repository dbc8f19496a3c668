import io
import json
from zipfile import ZipFile

import pytest

from audit.runs.models import Run
from videoseek.content import digest


def test_a_run_reads_the_same_from_the_api_and_the_command_line(finished, cli):
    assert finished["answer"]["status"] == "supported"
    assert finished["receipt"]["stream"] == f"run/{finished['id']}"
    assert cli("show", finished["id"], "--json").json == finished


def test_a_repeated_request_gives_the_same_run_and_a_changed_one_is_refused(api, api_for, video):
    once = {"Idempotency-Key": "abc"}

    first, again = api.ask(video, headers=once), api.ask(video, headers=once)

    assert (first.status_code, first.json()["state"]) == (201, "queued")
    assert again.json()["id"] == first.json()["id"]
    assert api.ask(video, headers=once, question="Who?").status_code == 409
    assert api_for().ask(video, headers=once).json()["id"] != first.json()["id"]


def test_a_batch_is_accepted_whole_or_not_at_all(api, video):
    def batch(*questions):
        return api.post("/batches", video=video, model="priced", questions=questions)

    assert batch("What?", " ").status_code == 422
    assert not Run.objects.exists()
    assert [run["question"] for run in batch("What?", "Who?").json()["runs"]] == ["What?", "Who?"]


@pytest.mark.parametrize(
    "fields",
    [
        {"model": "openai:gpt"},
        {"model": "http://127.0.0.1/v1"},
        {"mode": "quick"},
        {"ceilings": {"token": 5}},
        {"ceilings": {"frames": 10**30}},
        {"start": 500},
        {"max_cost": 1},
    ],
)
def test_bad_input_has_the_one_error_shape(api, video, fields):
    response = api.ask(video, **fields)

    assert (response.status_code, response["Content-Type"]) == (422, "application/problem+json")
    assert set(response.json()) == {"type", "title", "status", "code", "detail"}


def test_unknown_routes_and_methods_have_that_shape_too(api):
    assert api.get("/nothing").json()["code"] == "not_found"
    assert api.post("/modes").json()["status"] == 405
    assert api.http.post("/api/v1/runs", "{", "application/json").json()["status"] == 400


def test_pages_of_runs_skip_none_and_filters_narrow_them(api, video, finished):
    api.post("/batches", video=video, model="priced", questions=[f"Q{n}?" for n in range(4)])
    Run.objects.update(created_at="2027-01-01T00:00Z")

    seen, cursor = [], ""
    while cursor is not None:
        page = api.get(f"/runs?limit=2&cursor={cursor}").json()
        seen, cursor = seen + [run["id"] for run in page["items"]], page["next"]

    assert seen == sorted(Run.objects.values_list("id", flat=True), reverse=True)
    assert [run["id"] for run in api.get("/runs?status=supported").json()["items"]] == [
        finished["id"]
    ]
    assert api.get("/runs?cursor=x").status_code == 422


def test_the_stream_resumes_after_the_last_event_received_and_matches_the_pages(api, finished):
    path = f"/runs/{finished['id']}"

    stream = b"".join(api.get(f"{path}/stream", headers={"Last-Event-ID": "5"}).streaming_content)

    sent = [json.loads(line[6:]) for line in stream.splitlines() if line.startswith(b"data: ")]
    first = api.get(f"{path}/events?after=5&limit=3").json()
    assert sent == first["items"] + api.get(f"{path}/events?after={first['next']}").json()["items"]
    assert (sent[0]["sequence"], sent[-1]["type"]) == (6, "run.finished")


def test_a_cited_frame_is_the_bytes_that_its_hash_names(api, finished):
    sha256 = finished["answer"]["citations"][0]["frames"][0]

    assert digest(api.get(f"/runs/{finished['id']}/frames/{sha256}").content) == sha256
    assert api.get(f"/runs/{finished['id']}/frames/..").status_code == 404


def test_a_queued_run_can_be_cancelled_once_and_calls_no_model(api, video, work, server):
    run = api.ask(video).json()

    assert api.post(f"/runs/{run['id']}/cancel").json()["state"] == "cancelled"
    assert api.post(f"/runs/{run['id']}/cancel").status_code == 409
    work()
    assert server.received == []


def test_an_operator_replays_forks_compares_and_exports(api, finished, work):
    path = f"/runs/{finished['id']}"
    correction = {"call": "1.1", "note": "A sign.", "span": [40, 41]}

    fork = api.post(f"{path}/fork", after_turn=1, hint="Look.", correction=correction).json()
    rerun = api.post(f"{path}/rerun", model="unpriced", same_evidence=True).json()
    work()

    assert api.post(f"{path}/replay").json()["identical"]
    assert api.get(f"{path}/compare/{fork['id']}").json()["parting"]["turn"] == 1
    assert api.get(f"/runs/{rerun['id']}").json()["answer"]["status"] == "supported"
    bundle = io.BytesIO(b"".join(api.post(f"{path}/export").streaming_content))
    assert json.loads(ZipFile(bundle).read("receipt.json")) == api.get(f"{path}/receipt").json()
    assert api.get(f"{path}/integrity").json()["ok"]
    assert api.get(f"/checkpoint?since={finished['receipt']['index'] + 1}").json()["proof"]


def test_an_erased_run_keeps_only_its_headers(api, finished):
    path, frame = f"/runs/{finished['id']}", finished["answer"]["citations"][0]["frames"][0]

    api.post(f"{path}/erase", reason="Asked to.")

    assert api.get(path).status_code == api.get(f"{path}/frames/{frame}").status_code == 409
    assert {event["body"] for event in api.get(f"{path}/events").json()["items"]} == {None}


def test_workers_carry_a_confirmation_through_to_its_result(api, finished, work):
    path = f"/runs/{finished['id']}"

    reviewed = api.post(f"{path}/reviews", verdict="rejected", expected="blue", evidence=[[5, 8]])
    started = api.post(f"{path}/confirmation").json()
    api.post(f"{path}/reviews", verdict="rejected")
    assert api.get(f"{path}/diagnosis").json()["awaits"] == started["awaits"] != []
    work()

    assert reviewed.json()["cause"] == "localization"
    assert api.get(f"{path}/events").json()["items"][-1]["body"]["awaits"] == []
    assert api.get(f"{path}/diagnosis").json()["causes"][0]["trial"]["forks_right"] == 0
    assert api.get("/causes").json()["causes"][0]["runs"] == 1
    assert api.get("/reviewed").text.count('"was_right": false') == 1
