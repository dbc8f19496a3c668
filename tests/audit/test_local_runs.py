"""The command line with the real local models, as a newcomer runs it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from fixtures.webinar import make_webinar
from videoseek.models.local import is_installed

pytestmark = [
    pytest.mark.slow,
    pytest.mark.local_models,
    pytest.mark.skipif(not is_installed(), reason="needs the local extra"),
]

ROOT = Path(__file__).parents[2]
CARS = ROOT.parent / "shared/samples/video/cars_overhead.mp4"
needs_cars = pytest.mark.skipif(not CARS.exists(), reason="needs the sample footage")


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    environment = os.environ | {"VIDEOSEEK_HOME": str(tmp_path_factory.mktemp("home"))}
    environment.pop("DATABASE_URL", None)

    def ask(*arguments):
        command = [sys.executable, ROOT / "manage.py", "ask", *arguments, "--json"]
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        assert "Warning" not in done.stderr
        assert "leaked" not in done.stderr
        return json.loads(done.stdout)

    return ask


def test_small_print_shown_for_two_seconds_is_found_timed_and_verified(ask, tmp_path):
    webinar = make_webinar(tmp_path, seed=7, warning_seconds=2)
    question = "How long is the risk warning shown?"
    run = ask(webinar.video, question, "--subtitles", webinar.subtitles, "--mode", "audit")
    answer, (start, end) = run["answer"], webinar.warning
    assert (answer["status"], answer["verified"]) == ("supported", True)
    assert "about 2 s" in answer["text"]
    assert {citation["start"] for citation in answer["citations"]} == {start, end - 1}


@needs_cars
def test_the_first_car_is_white_in_a_frame_that_shows_it(ask):
    run = ask(CARS, "What colour is the first car?")
    assert run["answer"]["status"] == "supported"
    assert "white" in run["answer"]["text"]
    assert all(4.5 <= citation["start"] <= 8.5 for citation in run["answer"]["citations"])
    assert run["coverage"]["frames"] <= 13


@needs_cars
def test_a_thing_that_is_not_there_gets_no_answer(ask):
    answer = ask(CARS, "What colour is the bicycle?")["answer"]
    assert (answer["status"], answer["citations"]) == ("insufficient_evidence", [])
