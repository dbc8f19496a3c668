import pytest

from tests.scripted.footage import write_story
from tests.scripted.server import FOCUS, answer, call

GIVE_UP = [answer(citations=[])]


@pytest.mark.parametrize(
    ("bad", "says"),
    [
        (call("focus", start=10, end=30, query="q"), "at most 8 s"),
        (call("focus", start=20, end=10, query="q"), "between 0 and 60"),
        (call("focus", start=500, end=504, query="q"), "between 0 and 60"),
        (call("focus", start=-9, end=-5, query="q"), "between 0 and 60"),
        (call("focus", start=True, end=3, query="q"), "start"),
        (call("focus", start="soon", end=3, query="q"), "start"),
        (call("focus", start=float("nan"), end=3, query="q"), "start"),
        (call("focus", start=1, end=3), "query"),
        (call("focus", start=1, end=3, query="  "), "query"),
        (call("skim", start=10, end=12, query="q"), "at least 8 s"),
        (call("sweep", start=0, end=60, query="q"), "overview, search, skim, focus, answer"),
        (call("rewind"), "no tool"),
        (("focus", '{"start": 1, "end'), "Invalid JSON"),
        (("focus", "[1, 2]"), "object"),
        (call("answer", claims=[]), "text"),
    ],
)
def test_bad_arguments_come_back_with_what_is_allowed(ask, server, events, bad, says):
    run = ask(script=[[bad], [FOCUS], [answer()]])

    [refusal] = events(run, "tool.refused")
    assert says in refusal["reason"]
    assert refusal["reason"] in server.planner_requests[1].text
    assert run["answer"]["status"] == "supported"


def test_a_repeated_call_is_refused_whatever_its_thought(ask, events):
    again = call("focus", start=39, end=44, query="Is there a red sign?", thought="Once more.")

    run = ask(script=[[FOCUS, call("overview")], [again, call("overview")], GIVE_UP])

    reasons = [refusal["reason"] for refusal in events(run, "tool.refused")]
    assert "repeats 1.1" in reasons[0]
    assert "one overview" in reasons[1]


def test_an_answer_counts_only_when_it_stands_alone(ask, events):
    run = ask(script=[[FOCUS, answer()], [answer()]])

    assert "stand alone" in events(run, "tool.refused")[0]["reason"]
    assert run["turns"] == 2


def test_fast_mode_has_a_short_overview_and_one_focus(ask, events):
    focus = call("focus", start=38, end=46, query="q")

    run = ask("--mode", "fast", script=[[call("overview")], [focus], [FOCUS], [answer()]])

    looks = [event["evidence"] for event in events(run, "evidence.gathered")]
    assert [len(look["stills"]) for look in looks] == [16, 8]
    assert "one focus" in events(run, "tool.refused")[0]["reason"]


def test_an_hour_of_video_doubles_the_frames_of_each_tool(ask, events, tmp_path):
    hour = write_story(tmp_path / "hour.mp4", seconds=3600, rate=1)
    looks = [call("overview"), call("skim", start=0, end=300, query="q")]

    run = ask(video=hour, script=[[*looks, call("focus", start=9, end=25, query="q")], GIVE_UP])

    gathered = events(run, "evidence.gathered")
    assert [len(event["evidence"]["stills"]) for event in gathered] == [64, 16, 16]


def test_a_look_past_the_frame_ceiling_is_refused_with_what_is_left(ask, events):
    run = ask("--max-frames", 10, script=[[FOCUS, call("overview")], [answer()]])

    assert events(run, "tool.refused")[0]["reason"] == "This needs 32 frames, and 4 are left."


def test_a_narrowed_run_sees_and_hears_only_its_span(ask, events, server, subtitles):
    script = [[call("overview"), call("focus", start=5, end=6, query="q")], GIVE_UP]

    run = ask("--from", "0:30", "--to", 50, "--subtitles", subtitles, script=script)

    times = [s["time"] for s in events(run, "evidence.gathered")[0]["evidence"]["stills"]]
    assert 30 <= min(times) < max(times) <= 50
    assert "between 30 and 50" in events(run, "tool.refused")[0]["reason"]
    assert "quarterly" not in server.planner_requests[0].text


def test_a_tool_gets_only_the_subtitles_of_its_span(ask, server, subtitles):
    ask("--subtitles", subtitles)

    [request] = server.observer_requests
    assert "read the sign" in request.text
    assert "guaranteed" not in request.text


def test_times_may_be_written_as_on_a_clock(ask):
    focus = call("focus", start="0:40", end="0:43", query="q")

    assert ask(script=[[focus], [answer()]])["answer"]["status"] == "supported"
