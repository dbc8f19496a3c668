import shutil

import pytest

from audit.runs.models import Run
from audit.runs.record import Record
from tests.scripted.server import FOCUS, Raw, answer, call
from videoseek.replay import first_difference

BUSY = [
    [call("overview"), call("rewind")],
    "Hmm.",
    [call("skim", start=30, end=50, query="a sign"), FOCUS],
    [answer(citations=[{"kind": "frame", "start": 1, "end": 2}])],
    [answer()],
]


@pytest.mark.parametrize("fault", [None, "gateway", "quota", "once"])
def test_a_run_replays_with_no_model_key_or_video_after_the_prompts_changed(
    ask, cli, server, home, subtitles, monkeypatch, fault
):
    server.gateway = (lambda pictures: []) if fault == "gateway" else server.gateway
    refusal = {"quota": Raw(402, {}), "once": Raw(503, {}, {"Retry-After": "0"})}.get(fault)
    server.intercept = lambda request: refusal if len(server.received) == 3 else None
    run = ask("--mode", "audit", "--subtitles", subtitles, script=BUSY)
    calls = len(server.received)
    next(home.glob("files/*/video")).unlink()
    shutil.rmtree(home / "cache", ignore_errors=True)
    monkeypatch.delenv("OPENAI_API_KEY")
    monkeypatch.setattr("videoseek.prompts.files", None)

    outcome = cli("replay", run["id"])

    assert run["state"] == ("failed" if fault in ("gateway", "quota") else "finished")
    assert (outcome.code, outcome.out[:9]) == (0, "identical")
    assert len(server.received) == calls


def test_a_change_in_what_the_loop_does_is_reported_at_its_first_event(
    ask, cli, events, monkeypatch
):
    run = ask()
    monkeypatch.setattr("videoseek.wording.quoted", str.upper)

    outcome = cli("replay", run["id"], "--json")

    difference = outcome.json["difference"]
    assert (outcome.code, difference["field"]) == (1, "model.called.messages.3")
    assert events(run)[difference["event"] - 1]["step"] == [2, 0, 0, 0]


def test_an_answer_that_the_record_does_not_lead_to_is_a_difference(ask):
    record = Record.of(Run.objects.get(id=ask()["id"]))
    sequence, ending = record.steps.popitem()
    forged = ending.but(answer=ending.answer.but(text="Blue."))

    difference = first_difference(record.steps | {sequence: forged}, record.content)

    assert (difference.field, difference.replayed) == ("run.finished.answer.text", "A red sign.")


def test_a_run_of_another_loop_version_opens_but_is_not_executed(ask, cli, monkeypatch):
    run = ask()
    monkeypatch.setattr("audit.runs.record.LOOP_VERSION", 2)

    assert "version 1 of the loop" in cli("replay", run["id"]).err
    assert cli("fork", run["id"]).code == 2
    assert cli("show", run["id"]).code == cli("verify").code == 0
