import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from audit.runs.models import Run, Video
from tests.scripted.footage import write_story
from tests.scripted.server import FOCUS, answer

pytestmark = pytest.mark.slow

HOSTED = ("--model", "openai:scripted")


def assert_one_sentence(outcome, *phrases):
    assert outcome.code == 2
    assert outcome.err.count("\n") == 1
    for phrase in phrases:
        assert phrase in outcome.err
    assert not Run.objects.exists()


def test_steps_go_to_standard_error_and_the_answer_to_standard_output(cli, server, story):
    outcome = cli("ask", story, "What is shown?", *HOSTED)

    assert "I will use focus." in outcome.err
    assert "[1.1] focus 0:39-0:44" in outcome.err
    assert outcome.out.startswith("A red sign.\nCited, not verified\n  0:40-0:43, 4 frames")
    assert "6 frames seen" in outcome.out
    assert f"{server.reported('input'):,} tokens in" in outcome.out


@pytest.mark.parametrize("text", ["A red sign.", "(B) A red sign."])
def test_the_letter_of_a_choice_stands_once(cli, server, story, text):
    server.script = [[FOCUS], [answer(text, choice="B")]]

    outcome = cli("ask", story, "What is shown? (A) a dog (B) a red sign", *HOSTED)

    assert outcome.out.startswith("(B) A red sign.\n")


def test_a_missing_file_is_named(cli, server, tmp_path):
    assert_one_sentence(cli("ask", tmp_path / "gone.mp4", "What?", *HOSTED), "gone.mp4")


def test_a_file_that_is_no_video_is_refused_and_not_kept(cli, server, home, subtitles):
    assert_one_sentence(cli("ask", subtitles, "What?", *HOSTED), "story.srt", "video")
    assert not list(home.glob("files/*/*"))


@pytest.mark.parametrize(
    ("arguments", "phrases"),
    [
        (["  ", *HOSTED], ["question is empty"]),
        (["x" * 5000, *HOSTED], ["too long"]),
        (["What?", "--model", "locl"], ["'locl'", "did you mean local"]),
        (["What?", "--model", "gpt-5.5"], ["openai:NAME"]),
        (["What?", *HOSTED, "--mode", "quick"], ["fast, standard, audit"]),
        (["What?", *HOSTED, "--from", "soon"], ["not a time"]),
        (["What?", *HOSTED, "--from", "2:00"], ["between 0:00 and 1:00"]),
        (["What?", *HOSTED, "--max-frames", "9999"], ["at most 256"]),
        (["What?", *HOSTED, "--max-seconds", "nan"], ["seconds"]),
        (["What?", *HOSTED, "--max-cost", "1"], ["has no price"]),
        (["What?", *HOSTED, "--subtitles", "gone.srt"], ["gone.srt"]),
    ],
)
def test_bad_input_gets_one_sentence_and_exit_2(cli, server, story, arguments, phrases):
    assert_one_sentence(cli("ask", story, *arguments), *phrases)


def test_a_missing_local_extra_is_named_and_a_key_is_no_choice_of_model(
    cli, server, story, monkeypatch
):
    monkeypatch.setattr("videoseek.models.casting.is_installed", lambda: False)

    assert_one_sentence(cli("ask", story, "What?"), "pip install", "[local]")
    assert server.received == []


def test_with_json_a_refusal_is_json_too(cli, story):
    assert cli("ask", story, "", "--json").json["error"]["code"] == "bad_input"


def test_a_models_words_cannot_steer_the_terminal(cli, server, story):
    server.script = [[FOCUS], [answer("\x1b[2J[red]Sign[/red] :smile:")]]

    outcome = cli("ask", story, "What?", *HOSTED)

    assert "\ufffd[2J[red]Sign[/red] :smile:" in outcome.out


def test_a_second_question_neither_copies_nor_reads_the_file_again(ask, story, monkeypatch):
    first = ask()
    opened, real_open = [], Path.open
    monkeypatch.setattr(Path, "open", lambda p, *a, **k: opened.append(p) or real_open(p, *a, **k))

    second = ask()

    assert second["video"] == first["video"]
    assert story not in opened


def test_the_same_content_under_another_name_is_stored_once(ask, story, tmp_path, home):
    ask()
    ask(video=shutil.copy(story, tmp_path / "copy.mp4"))

    assert Video.objects.count() == len(list(home.glob("files/*/video"))) == 1


def test_a_file_that_changed_under_the_same_name_and_date_is_noticed(ask, tmp_path):
    path = write_story(tmp_path / "camera.mp4")
    first, stat = ask(video=path), path.stat()
    write_story(path, sign=(10, 14))
    os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))

    second = ask("--max-turns", 1, video=path)

    assert second["video"]["sha256"] != first["video"]["sha256"]
    assert second["answer"]["status"] == "insufficient_evidence"


@pytest.fixture
def stalled_ask(home, server, story):
    """A real `ask` process, waiting on the observer."""
    waiting, release = threading.Event(), threading.Event()

    def stall(request):
        if not request.is_planning:
            waiting.set()
            release.wait(60)

    server.intercept = stall
    process = subprocess.Popen(
        [sys.executable, "manage.py", "ask", story, "What?", *HOSTED, "--json"],
        stdout=subprocess.PIPE,
    )
    assert waiting.wait(60)
    yield process
    release.set()
    process.kill()
    process.communicate()


def test_ctrl_c_leaves_a_cancelled_run_that_shows_the_call_it_cut_short(stalled_ask, events):
    stalled_ask.send_signal(signal.SIGINT)

    run = json.loads(stalled_ask.communicate(timeout=30)[0])

    assert (stalled_ask.returncode, run["state"], run["answer"]) == (1, "cancelled", None)
    assert [event["type"] for event in events(run)[-2:]] == ["model.called", "run.cancelled"]


def test_a_killed_command_leaves_a_failed_run_once_its_lease_is_over(stalled_ask, cli):
    stalled_ask.kill()
    assert cli("runs", "--json").json[0]["state"] == "running"

    Run.objects.update(lease_until="2020-01-01T00:00Z")

    assert cli("runs", "--json").json[0]["error_code"] == "abandoned"
