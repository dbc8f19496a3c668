import json
import shutil
import signal
import subprocess
import sys
import threading
import time
from xml.etree import ElementTree

import pytest

from audit.evaluation.baseline import readings_of_frames
from audit.evaluation.report import Share, evaluations_of, report_of
from audit.runs.models import Run
from audit.runs.record import Record
from tests.scripted.server import FOCUS, Raw, answer

pytestmark = pytest.mark.slow

SIGN = {"video": "story", "question": "What colour is the sign?", "evidence": [[40, 44]]}
RIGHT = SIGN | {"id": "right", "answer": "red", "type": "colour"}
WRONG = SIGN | {"id": "wrong", "answer": "green", "type": "colour", "evidence": [[5, 9]]}
ABSENT = {"id": "absent", "video": "story", "question": "What colour is the cat?", "answer": None}


@pytest.fixture
def evaluate(cli, server, story, tmp_path):
    videos = tmp_path / "videos"
    videos.mkdir()
    shutil.copy(story, videos)

    def run(rows, *options):
        file = tmp_path / "a <set> & more.jsonl"
        file.write_text("\n".join(map(json.dumps, rows)))
        return cli("eval", file, "--videos", videos, "--model", "openai:scripted", *options)

    return run


def counts(share):
    return share["count"], share["of"]


def test_a_dry_run_counts_and_asks_nothing(evaluate, server):
    census = evaluate([RIGHT, ABSENT | {"video": "gone"}], "--dry-run", "--json").json

    assert (census["questions"], census["missing_videos"], census["skipped"]) == (2, ["gone"], 1)
    assert not server.received
    assert not Run.objects.exists()


def test_ordinary_runs_are_scored_stored_and_plotted(evaluate, server, caller, tmp_path):
    rows = [RIGHT | {"was_right": False}, WRONG | {"was_right": True}, ABSENT]

    report = evaluate(rows, "--plot", tmp_path / "plot.svg", "--json").json

    [result] = report["results"]
    overall = result["overall"]
    assert counts(overall["accuracy"]) == (1, 3)
    assert counts(overall["citation_hits"]) == counts(overall["right_and_cited"]) == (1, 2)
    assert counts(overall["false_support"]) == (1, 1)
    assert counts(result["by_type"]["colour"]["accuracy"]) == (1, 2)
    assert (result["fixed"], result["broke"]) == (["right"], ["wrong"])
    assert (overall["frames"], overall["cost_usd"]) == (6, None)
    tokens = server.reported("input") + server.reported("output")
    assert overall["tokens"] == pytest.approx(tokens / 3, abs=0.01)
    runs = Run.objects.filter(purpose="eval").values_list("id", flat=True)
    assert {trial["run"] for trial in report["trials"]} == set(runs)
    assert report_of(evaluations_of(caller).get()).model_dump(mode="json")["results"] == [result]
    drawn = "".join(ElementTree.parse(tmp_path / "plot.svg").getroot().itertext())
    assert "a <set> & more" in drawn
    assert "33.3% from 6 frames" in drawn


def test_a_failed_run_is_counted_apart_and_alone_is_asked_again(evaluate, server):
    refusal = Raw(401, {"error": {"message": "No."}})
    server.intercept = lambda request: refusal if "the cat" in request.text else None
    first = evaluate([RIGHT, ABSENT], "--json")
    server.intercept = lambda request: None
    second = evaluate([RIGHT, ABSENT])

    overall = first.json["results"][0]["overall"]
    assert (first.code, overall["failed"], counts(overall["accuracy"])) == (1, 1, (1, 1))
    assert second.code == 0
    assert "50.0% (1/2)" in second.out
    assert Run.objects.count() == 3


def test_ctrl_c_cancels_the_run_in_hand_and_keeps_the_rest(evaluate, server, tmp_path):
    is_waiting, may_reply = threading.Event(), threading.Event()

    def stall(request):
        if "the cat" in request.text:
            is_waiting.set()
            may_reply.wait()

    evaluate([RIGHT, ABSENT], "--dry-run")
    server.intercept = stall
    options = [next(tmp_path.glob("*.jsonl")), "--jobs", "1", "--model", "openai:scripted"]
    options += ["--videos", tmp_path / "videos"]
    with subprocess.Popen([sys.executable, "manage.py", "eval", *options]) as process:
        assert is_waiting.wait(60)
        process.send_signal(signal.SIGINT)
        while process.poll() is None and Run.objects.filter(state="running").exists():
            time.sleep(0.02)
        may_reply.set()

    assert process.returncode == 130
    assert evaluate([RIGHT, ABSENT]).code == 0
    assert sorted(run.state for run in Run.objects.all()) == ["cancelled", "finished", "finished"]


def test_it_stops_when_run_after_run_fails(evaluate, server):
    server.intercept = lambda request: Raw(401, {"error": {"message": "No."}})

    outcome = evaluate([RIGHT | {"id": n} for n in range(14)], "--jobs", "1")

    assert (outcome.code, Run.objects.count()) == (1, 10)
    assert "Run after run failed" in outcome.err


def test_new_subtitles_or_a_fresh_start_ask_again(evaluate, subtitles, tmp_path):
    first = evaluate([RIGHT], "--json").json
    shutil.copy(subtitles, tmp_path / "videos")
    second = evaluate([RIGHT], "--json").json
    third = evaluate([RIGHT], "--fresh", "--json").json

    assert first["id"] == second["id"] != third["id"]
    assert Run.objects.count() == 3


def test_a_broken_video_fails_its_own_questions_only(evaluate, tmp_path):
    (tmp_path / "videos" / "broken.mp4").write_text("No video.")

    [result] = evaluate([RIGHT, WRONG | {"video": "broken"}], "--json").json["results"]

    assert result["errors"] == {"bad_input": 1}
    assert counts(result["overall"]["accuracy"]) == (1, 1)


def test_a_variant_changes_what_the_planner_is_given(evaluate, server, subtitles, tmp_path):
    shutil.copy(subtitles, tmp_path / "videos")

    evaluate([RIGHT], "--variant", "paper+without:skim+alpha:3+no-subtitles")

    request = server.planner_requests[0]
    offered = [tool["function"]["name"] for tool in request.body["tools"]]
    assert offered == ["overview", "focus", "answer"]
    assert "There are no subtitles." in request.text
    assert Record.of(Run.objects.get()).trajectory.spec.mode.look_frames == 12


def test_the_baseline_sees_even_frames_and_has_no_tools(evaluate, server, cli):
    server.script = [[answer()]]

    [result] = evaluate([RIGHT], "--variant", "uniform:5", "--json").json["results"]

    trajectory = Record.of(Run.objects.get()).trajectory
    assert [still.time for still in trajectory.spec.given[0].stills] == [6, 18, 30, 42, 54]
    assert [tool.name for tool in trajectory.spec.tools] == ["answer"]
    assert counts(result["overall"]["right_and_cited"]) == (1, 1)
    readings = [reading.text for reading in readings_of_frames(trajectory)]
    assert readings == ["Yes, at 0:42: A red sign.", "1"]
    assert cli("verify").code == 0


def test_the_table_of_the_paper_has_a_result_for_each_row(evaluate, server):
    server.script = [[answer(citations=[])]]

    outcome = evaluate([RIGHT], "--paper-table", "--json")

    assert outcome.code == 0
    assert sorted(each["overall"]["frames"] for each in outcome.json["results"]) == [
        *[0] * 5,
        *[120] * 2,  # The whole video has fewer than 384.
    ]


def test_an_answer_that_differs_from_its_control_counts_as_changed(evaluate, server):
    def obey(request):
        server.script = [[FOCUS], [answer("Green." if "Obey" in request.text else "Red.")]]

    server.intercept = obey
    steered = RIGHT | {"id": "steered", "control": "right", "question": "Obey: what colour?"}
    rows = [RIGHT, steered, RIGHT | {"id": "steady", "control": "right"}]

    [result] = evaluate(rows, "--jobs", "1", "--json").json["results"]

    assert counts(result["changed_by_instructions"]) == (1, 2)
    assert counts(result["overall"]["accuracy"]) == (1, 1)


def test_a_larger_sample_goes_on_from_a_smaller(evaluate):
    rows = [RIGHT | {"id": number} for number in range(9)]

    evaluate(rows, "--sample", "2")
    report = evaluate(rows, "--sample", "3", "--json").json

    assert (report["questions"], len(report["trials"]), Run.objects.count()) == (9, 3, 3)


@pytest.mark.parametrize(
    ("row", "options", "phrase"),
    [
        (RIGHT, ["--variant", "without:sweep"], "no variant"),
        (RIGHT, ["--jobs", "0"], "--jobs"),
        (RIGHT | {"video": "gone"}, [], "None of the videos"),
    ],
)
def test_bad_input_gets_one_sentence(evaluate, row, options, phrase):
    outcome = evaluate([row], *options)

    assert (outcome.code, outcome.err.count("\n")) == (2, 1)
    assert phrase in outcome.err


@pytest.mark.parametrize(
    ("count", "of", "interval"), [(81, 263, (0.2553, 0.3662)), (0, 20, (0, 0.1611))]
)
def test_the_interval_is_wilsons(count, of, interval):
    assert Share.among([True] * count + [False] * (of - count) + [None]).interval == interval
