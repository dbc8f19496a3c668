import json
import shutil
import subprocess
import threading
import wave
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import av
import numpy as np
import pytest

from tests.scripted.server import answer, call
from videoseek.errors import RunError
from videoseek.models import casting
from videoseek.models.local import is_installed, whisper
from videoseek.transcription.heard import Segment
from videoseek.transcription.utterances import utterances

RATE = 16_000
WORDS = "Returns are guaranteed."
SAID = answer("Said.", [{"kind": "speech", "start": 10, "end": 12, "quote": WORDS}])
NEVER_SAID = [
    [call("sweep", start=0, end=20, query="a refund", of="speech")],
    [answer("No.", [{"kind": "sweep", "start": 0, "end": 20, "occurs": "never"}], "whole")],
]


def hiss(seconds, level=0.02):
    return np.random.default_rng(0).normal(0, level, seconds * RATE)


def syllables(seconds, start, end):
    time = np.arange(seconds * RATE) / RATE
    voice = 0.3 * np.sin(2 * np.pi * 440 * time) * (time % 0.6 < 0.3)
    return voice * ((start <= time) & (time < end))


def with_sound(path, sound):
    with av.open(str(path), "w") as container:
        pictures = container.add_stream("libx264", rate=1)
        pictures.codec_context.width, pictures.codec_context.height = 64, 36
        track = container.add_stream("flac", rate=RATE, layout="mono")
        for _ in range(len(sound) // RATE):
            black = av.VideoFrame.from_ndarray(np.zeros((36, 64, 3), np.uint8), format="rgb24")
            container.mux(pictures.encode(black))
        container.mux(pictures.encode())
        frame = av.AudioFrame.from_ndarray((sound * 32767).astype(np.int16)[None], "s16", "mono")
        frame.sample_rate, frame.pts = RATE, 0
        container.mux([*track.encode(frame), *track.encode()])
    return path


@pytest.fixture(scope="module")
def talk(tmp_path_factory):
    return with_sound(tmp_path_factory.mktemp("talk") / "talk.mkv", syllables(20, 10, 12))


@pytest.fixture
def local(monkeypatch):
    """Stands in for Whisper, and counts how often it is loaded."""
    fake = SimpleNamespace(loads=0, hear=lambda _: [Segment(0.3, 2.3, WORDS)])

    def load(_):
        fake.loads += 1
        return fake

    monkeypatch.setattr(casting, "is_installed", lambda: True)
    monkeypatch.setattr(whisper, "whisper", load)
    return fake


@pytest.fixture
def ear(profiles):
    """A transcriptions endpoint on loopback, under the profile "ear"."""
    served = SimpleNamespace(requests=[], reply=lambda _: (200, {"text": WORDS}))

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            served.requests.append((self.path, body))
            status, reply = served.reply(body)
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        served.url = f"http://127.0.0.1:{http.server_port}/v1"
        profiles(ear=(served, {"audio": True}))
        yield served
        http.shutdown()


def test_only_sound_that_rises_and_falls_is_picked_and_in_pieces_that_a_model_takes():
    sound = hiss(100) + syllables(100, 6, 9) + syllables(100, 30, 96)

    spans = utterances(lambda start, end: sound[int(start * RATE) : int(end * RATE)], 100)

    assert spans[0] == pytest.approx((6, 9), abs=0.5)
    assert (spans[1].start, spans[-1].end) == pytest.approx((30, 96), abs=0.5)
    assert sum(span.length for span in spans[1:]) == pytest.approx(spans[-1].end - spans[1].start)
    assert max(span.length for span in spans) < 30


def test_words_are_transcribed_once_marked_as_such_and_inherited(ask, cli, events, talk, local):
    run, again = (ask(video=talk, script=[[SAID]]) for _ in range(2))
    fork = cli("fork", run["id"], "--after-turn", 0, "--json").json

    [citation] = again["answer"]["citations"]
    assert (citation["quote"], citation["machine_transcribed"]) == (WORDS, True)
    assert citation["start"] == pytest.approx(10, abs=0.3)
    assert [event["inherited"] for event in events(fork, "speech.transcribed")] == [True]
    assert cli("replay", run["id"]).code == 0
    assert local.loads == 1


def test_steady_noise_loads_no_model_and_supports_a_never(ask, tmp_path, local):
    run = ask("--mode", "audit", video=with_sound(tmp_path / "a.mkv", hiss(20)), script=NEVER_SAID)

    assert (local.loads, run["answer"]["status"]) == (0, "supported")


def test_without_the_model_speech_is_unknown_and_the_next_run_tries_again(
    ask, cli, server, talk, local
):
    def unavailable(_):
        raise RunError("model_unavailable", "No download.")

    hears, local.hear = local.hear, unavailable
    run = ask("--mode", "audit", "--max-turns", 2, video=talk, script=NEVER_SAID)
    local.hear = hears

    assert run["answer"]["status"] == "insufficient_evidence"
    assert "What is said at 0-20 is unknown" in server.planner_requests[0].text
    assert "What is said is unknown" in cli("show", run["id"]).out
    assert ask(video=talk, script=[[SAID]])["answer"]["status"] == "supported"


def test_words_that_were_not_made_out_are_not_quoted_and_rule_out_a_never(ask, events, talk, local):
    local.hear = lambda _: [Segment(0, 2.5, WORDS, log_probability=-1.5)]

    run = ask("--mode", "audit", "--max-turns", 2, video=talk, script=NEVER_SAID)

    assert events(run, "speech.transcribed")[0]["speech"] is None
    assert "left out 9." in events(run, "tool.refused")[0]["reason"]


def test_a_named_profile_gets_only_the_speech_also_where_it_gives_no_times(ask, talk, ear):
    ear.reply = lambda body: (400, {}) if b"verbose_json" in body else (200, {"text": WORDS})

    run = ask("--transcriber", "ear", video=talk, script=[[SAID]])

    assert run["answer"]["status"] == "supported"
    assert [path for path, _ in ear.requests] == ["/v1/audio/transcriptions"] * 2
    assert len(ear.requests[-1][1]) < 2 * 4 * RATE


def test_sound_goes_to_no_profile_that_was_not_named_for_it(ask, talk, ear, local):
    ask(video=talk, script=[[SAID]])

    assert (ear.requests, local.loads) == ([], 1)


def test_a_named_profile_that_fails_fails_the_run(ask, cli, talk, ear):
    ear.reply = lambda _: (401, {})

    run = ask("--transcriber", "ear", video=talk)

    assert run["error"]["code"] == "bad_key"
    assert cli("replay", run["id"]).code == 0


@pytest.mark.slow
@pytest.mark.local_models
@pytest.mark.skipif(not (is_installed() and shutil.which("espeak-ng")), reason="needs a voice")
def test_whisper_hears_the_voice_and_no_words_in_the_tones(ask, events, tmp_path):
    line = "The meeting starts at nine in the morning."
    subprocess.run(["espeak-ng", "-s", "140", "-w", tmp_path / "line.wav", line], check=True)
    with wave.open(str(tmp_path / "line.wav")) as wav:
        voice = np.frombuffer(wav.readframes(wav.getnframes()), np.int16) / 65536
        at = np.arange(0, len(voice), wav.getframerate() / RATE)
    sound = hiss(30, 0.003) + syllables(30, 18, 28)
    sound[10 * RATE : 10 * RATE + len(at)] += np.interp(at, np.arange(len(voice)), voice)
    cited = {"kind": "speech", "start": 10, "end": 12, "quote": "in the morning"}

    run = ask(video=with_sound(tmp_path / "a.mkv", sound), script=[[answer("Said.", [cited])]])

    assert run["answer"]["status"] == "supported"
    assert events(run, "speech.transcribed")[0]["speech"]["cues"] == 1
