import pytest

from tests.scripted.server import FOCUS, answer, call


def frame(start, end, **more):
    return {"kind": "frame", "start": start, "end": end, **more}


def speech(start, end, quote):
    return {"kind": "speech", "start": start, "end": end, "quote": quote}


@pytest.mark.parametrize(
    ("citation", "says"),
    [
        (frame(10, 12), "no frame in 10-12"),
        (frame(39, 39), "no frame in 39-39"),
        (frame(43, 40), "no frame"),
        (frame(40, 43, call="7.1"), "no result 7.1"),
        (speech(20, 23, "returns are guaranteed"), "not in the subtitles"),
        (speech(5, 8, "you can lose money"), "not in the subtitles"),
        (speech(20, 23, "turns are"), "not in the subtitles"),
        (speech(20, 23, "..."), "not in the subtitles"),
        ({"kind": "sweep", "start": 0, "end": 60, "occurs": "never"}, "no sweep"),
    ],
)
def test_an_invented_citation_goes_back_and_never_reaches_an_answer(
    ask, events, subtitles, citation, says
):
    run = ask(
        "--subtitles", subtitles, "--max-turns", 2, script=[[FOCUS], [answer(citations=[citation])]]
    )

    assert says in events(run, "tool.refused")[0]["reason"]
    assert run["answer"]["status"] == "insufficient_evidence"
    assert run["answer"]["citations"] == []


def test_one_good_citation_does_not_carry_an_invented_one(ask, events):
    run = ask(script=[[FOCUS], [answer(citations=[frame(40, 43), frame(5, 6)])], [answer()]])

    assert len(events(run, "tool.refused")) == 1
    assert len(run["answer"]["citations"]) == 1


def test_a_wide_citation_is_narrowed_to_the_frames_that_showed_the_thing(ask):
    run = ask(script=[[FOCUS], [answer(citations=[frame(0, 60, quote="Made up.")])]])

    [citation] = run["answer"]["citations"]
    assert (citation["times"], citation["quote"]) == ([40, 41, 42, 43], "A red sign.")


def test_a_speech_citation_shows_the_whole_lines_and_not_the_planners_cut(ask, subtitles):
    cited = speech(21, 24, "GUARANTEED and you can")

    run = ask("--subtitles", subtitles, script=[[answer("It is said.", [cited])]])

    [citation] = run["answer"]["citations"]
    assert citation["quote"] == "Returns are not guaranteed, and you can lose money."
    assert (citation["start"], citation["end"], citation["frames"]) == (20, 26, [])


def test_what_was_only_said_cannot_be_cited_as_seen(ask, events, subtitles):
    run = ask(
        "--subtitles", subtitles, "--max-turns", 1, script=[[answer("Said.", [frame(20, 23)])]]
    )

    assert run["answer"]["status"] == "insufficient_evidence"


@pytest.mark.parametrize(
    "sweeping",
    [
        answer("There is one sign.", scope="whole"),
        answer("The sign is always there."),
        call(
            "answer",
            text="It is never blue.",
            claims=[{"text": "Red.", "citations": [frame(40, 43)]}],
        ),
    ],
)
def test_a_claim_about_the_whole_video_is_refused_without_a_sweep(ask, events, sweeping):
    run = ask(script=[[FOCUS], [sweeping], [answer()]])

    assert "whole video" in events(run, "tool.refused")[0]["reason"]


def test_not_found_never_turns_into_did_not_happen(ask):
    run = ask(script=[[FOCUS], [answer("There is no dog in this video.", citations=[])]])

    assert run["answer"]["status"] == "insufficient_evidence"
    assert run["answer"]["text"].startswith("Not found in what was inspected (6 frames seen)")
    assert run["answer"]["unsupported_text"] == "There is no dog in this video."


def sweep(start, end, occurs, call):
    return {"kind": "sweep", "start": start, "end": end, "occurs": occurs, "call": call}


@pytest.mark.parametrize(
    ("looks", "cited", "says"),
    [
        (
            [call("sweep", start=s, end=s + 30, query="a sign") for s in (0, 30)],
            [sweep(0, 30, "never", "1.1"), sweep(30, 60, "sometimes", "1.2")],
            "cites none of the frames",
        ),
        (
            [call("sweep", start=0, end=60, query="a dog", of="speech")],
            [sweep(0, 60, "never", "1.1")],
            "only the speech was swept",
        ),
        (
            [call("sweep", start=0, end=60, query="a dog", of="speech")],
            [sweep(0, 60, "always", "1.1")],
            "speech cannot show",
        ),
    ],
)
def test_never_needs_the_whole_picture_swept_and_empty(ask, events, subtitles, looks, cited, says):
    script = [looks, [answer("A sign is never shown.", cited, scope="whole")]]

    run = ask("--mode", "audit", "--max-turns", 2, "--subtitles", subtitles, script=script)

    assert says in events(run, "tool.refused")[0]["reason"]
    assert run["answer"]["status"] == "insufficient_evidence"


@pytest.mark.parametrize(
    "question", ["Is there a dog?", "Is a dog shown?", "Any dog? (A) yes (B) no"]
)
def test_a_plain_no_to_whether_a_thing_is_there_needs_a_sweep(ask, question):
    run = ask("--max-turns", 2, question=question, script=[[FOCUS], [answer("No.", choice="B")]])

    assert run["answer"]["status"] != "supported"
    assert "whole video" in run["answer"]["doubts"][0]


def test_absence_in_a_narrowed_run_names_its_span(ask):
    script = [
        [call("sweep", start=0, end=30, query="a sign")],
        [answer("No sign appears.", [sweep(0, 30, "never", "1.1")], scope="whole")],
    ]

    assert (
        "in 0:00-0:30 only" in ask("--mode", "audit", "--to", 30, script=script)["answer"]["text"]
    )


def test_a_hosted_verifier_gets_the_answer_and_the_speech_behind_an_absence(ask, server, subtitles):
    server.verdict = "no"
    script = [
        [call("sweep", start=0, end=60, query="losses", of="speech")],
        [answer("Nobody warns of losses.", [sweep(0, 60, "never", "1.1")], scope="whole")],
    ]

    run = ask("--mode", "audit", "--subtitles", subtitles, script=script)

    assert run["answer"]["status"] == "tentative"
    for told in ("you can lose money", 'the answer "Nobody warns of losses."'):
        assert told in server.observer_requests[0].text
