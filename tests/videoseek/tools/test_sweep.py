from functools import partial

import pytest

from tests.scripted.server import answer, call
from videoseek.models import local

SIGN = {"kind": "frame", "start": 40, "end": 43}


def sweep(start=0, end=60, query="Is there a red sign?", **more):
    return call("sweep", start=start, end=end, query=query, **more)


def swept(occurs, start=0, end=60):
    return {"kind": "sweep", "start": start, "end": end, "occurs": occurs}


def never(*citations):
    return answer("It never happens.", citations or [swept("never")], "whole")


@pytest.fixture
def audit(ask):
    return partial(ask, "--mode", "audit", "--max-turns", 2)


@pytest.fixture
def refusal(events):
    def of(run):
        assert run["answer"]["status"] != "supported"
        return events(run, "tool.refused")[0]["reason"]

    return of


def test_a_never_is_worded_as_what_was_checked(audit):
    run = audit("--to", 40, script=[[sweep(0, 40)], [never()]])

    assert (run["answer"]["status"], run["answer"]["verified"]) == ("supported", False)
    assert "not seen in 4 frames, with the picture checked for change" in run["answer"]["text"]


def test_an_absence_from_a_part_names_the_part(audit):
    run = audit(script=[[sweep(0, 20)], [answer("There is no sign.", [swept("never", 0, 20)])]])

    assert "in 0:00-0:20 only" in run["answer"]["text"]


def test_a_total_and_an_always_rest_on_the_sweep_and_its_frames(audit):
    total = audit(script=[[sweep()], [answer("One sign.", [SIGN, swept("sometimes")], "whole")]])
    always = answer("It is always there.", [SIGN, swept("always")])
    held = audit("--from", 40, "--to", 44, script=[[sweep(40, 44)], [always]])

    assert (total["answer"]["verified"], held["answer"]["verified"]) == (True, True)
    assert "seen in 1 of 7 frames" in total["answer"]["citations"][1]["quote"]


@pytest.mark.parametrize(
    ("sweeps", "claim", "says"),
    [
        ([sweep()], never(), "observed yes at 40.0"),
        ([sweep()], answer("It is always there.", [swept("always")]), "observed no at 0.0"),
        ([sweep(0, 30)], never(), "leave out 30-60"),
        ([sweep(0, 30)], answer("No sign is in the video.", [swept("never")]), "leave out 30-60"),
        ([sweep(0, 30, "never red")], answer("Never.", [swept("never")]), "leave out 30-60"),
        ([sweep(0, 30, detail="low")], answer("None.", [swept("never")]), "low detail"),
        ([sweep()], never(swept("sometimes")), "cites none of the frames"),
        ([sweep()], never(swept("sometimes"), SIGN), "cited for sometimes"),
        (
            [sweep(0, 30), sweep(30, 60, "Is there a dog?")],
            answer("One.", [swept("never", 0, 1), swept("sometimes", 59, 60), SIGN], "whole"),
            "leave out 30-60",
        ),
    ],
)
def test_a_claim_that_the_sweep_does_not_bear_out_goes_back(audit, refusal, sweeps, claim, says):
    assert says in refusal(audit(script=[sweeps, [claim]]))


def test_a_sweep_that_its_budget_cuts_short_reports_what_it_left(audit, refusal, server):
    run = audit("--max-frames", 3, script=[[sweep()], [never()]])

    assert "NOT swept: 30-60" in server.planner_requests[1].text
    assert "left out 30-60" in refusal(run)


def test_a_frame_that_was_lost_on_the_way_gives_no_never(audit, refusal, server):
    server.gateway = lambda pictures: pictures[:4] + pictures[5:]

    run = audit(script=[[sweep()], [never()]])

    assert "NOT swept: 40-44" in server.planner_requests[1].text
    assert "left out 40-44" in refusal(run)


def test_a_sweep_of_speech_shows_a_never_only_of_words_that_are_not_said(audit, refusal, subtitles):
    said, unsaid = (
        audit("--subtitles", subtitles, script=[[sweep(query=words, of="speech")], [never()]])
        for words in ("lose money", "a refund")
    )

    assert "those words are said at 0:23" in refusal(said)
    assert "not found in 4 subtitle lines" in unsaid["answer"]["text"]


def test_without_subtitles_speech_cannot_be_swept(audit, refusal):
    assert "unknown" in refusal(audit(script=[[sweep(of="speech")], [never()]]))


def test_a_search_keeps_to_the_span_that_it_is_given(ask, events, subtitles, monkeypatch):
    monkeypatch.setattr(local, "is_installed", lambda: False)
    spans = [{"start": 30}, {"end": 30}, {"start": 50, "end": 10}]
    searches = [call("search", query="lose money", **span) for span in spans]

    run = ask("--subtitles", subtitles, script=[searches, [answer(citations=[])]])

    found = [event["evidence"]["leads"] for event in events(run, "evidence.gathered")]
    assert [len(leads) for leads in found] == [0, 1]
    assert "no span" in events(run, "tool.refused")[0]["reason"]
