"""Each feature through each interface, on a small input and on a very large one.

Small is a 10-second clip with 3 cues in an empty store. Large is ten hours of 720p30 with 10,000
cues, among 100,000 runs. The model is scripted, so the time is all the product's own.
"""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import pysubs2

from tests.benchmarks.crowd import crowd
from tests.benchmarks.frame_inputs import made
from tests.benchmarks.scenario_script import words
from tests.benchmarks.service import report, seconds_of, start_django
from tests.deployment import Deployment, upload
from tests.scripted.footage import write_story
from tests.scripted.server import ScriptedServer, answer, call

QUESTION = "What is shown?"
CUE_SECONDS = 3.6
SCRIPT = [
    [call("overview")],
    [call("focus", start=2, end=6, query=QUESTION)],
    [answer("A room.", [{"kind": "frame", "start": 2, "end": 6}])],
]


def write_subtitles(path, count):
    file, length = pysubs2.SSAFile(), round(1000 * CUE_SECONDS)
    file.extend(
        pysubs2.SSAEvent(n * length, (n + 1) * length - 500, words(11, n)) for n in range(count)
    )
    file.save(path)
    return path


class Stopwatch:
    """Seconds, and for a command its peak megabytes, by name."""

    def __init__(self, site):
        self.site, self.taken = site, {}

    def command(self, name, *arguments):
        began, command = time.perf_counter(), [sys.executable, "manage.py", *map(str, arguments)]
        # Through GNU time, since a child of this process would start at this one's peak.
        measured = ["time", "--format=%M", *command, "--json"]
        done = subprocess.run(measured, env=self.site.environment, capture_output=True)
        assert not done.returncode, done.stdout + done.stderr
        self.taken[name] = time.perf_counter() - began, int(done.stderr.split()[-1]) / 1000
        return json.loads(done.stdout)

    def request(self, name, send):
        began, reply = time.perf_counter(), send()
        assert reply.status_code < 300, reply.content
        self.taken[name] = time.perf_counter() - began, None
        return reply


def by_command(watch, video, subtitles, folder):
    def timed(*arguments, name=None):
        return watch.command(name or arguments[0], *arguments)

    asking = ("ask", video, QUESTION, "--subtitles", subtitles, "--model", "scripted")
    bundle, policy = folder / f"{video.stem}.zip", folder / "policy.csv"
    policy.write_text(f"question,expected\n{QUESTION},a room\n")
    timed("probe", video, "--subtitles", subtitles)
    timed(*asking, name="ask, first")
    run = timed(*asking, name="ask, again")["id"]
    timed("runs")
    timed("show", run)
    timed("replay", run)
    fork = timed("fork", run, "--after-turn", 1)["id"]
    timed("rerun", run, "--model", "scripted")
    timed("compare", run, fork)
    timed("review", run, "reject", "--expected", "a car", "--evidence", "8-9")
    timed("diagnose", run)
    timed("causes")
    timed("export", run, "--out", bundle)
    timed("verify", bundle, name="verify a bundle")
    timed("verify", bundle, "--video", video, name="verify a bundle and its video")
    timed("checklist", policy, video, "--model", "scripted", "--mode", "standard")
    timed("erase", run, "--reason", "Timing", name="erase a run")
    timed("erase", "--video", video, "--reason", "Timing", name="erase a video")


def by_api(watch, client, video, subtitles):
    def timed(name, method, path, **given):
        return watch.request(f"API: {name}", lambda: client.request(method, path, **given))

    with video.open("rb") as file:
        added = timed("upload", "POST", "/videos", files={"file": file}).json()["id"]
    timed("subtitles", "POST", f"/videos/{added}/subtitles", files={"file": subtitles.read_bytes()})
    terms = {"video": added, "model": "scripted"}
    timed("quote", "POST", "/quotes", json=terms)
    run = timed("ask", "POST", "/runs", json=terms | {"question": QUESTION, "wait": 60}).json()
    assert run["state"] == "finished", run
    timed("events", "GET", f"/runs/{run['id']}/events")
    timed("a range", "GET", f"/videos/{added}/file", headers={"Range": "bytes=-100000"})
    for action in ("replay", "export"):
        timed(action, "POST", f"/runs/{run['id']}/{action}")
    return added, run["id"]


def by_dashboard(watch, browser, video, run):
    pages = {"video": "", "quotes": "/quotes", "player": "/playback"}
    paths = {name: f"/videos/{video}{path}" for name, path in pages.items()}
    pages = {"run": "", "integrity": "/integrity", "replay": "/turns", "diagnosis": "/diagnosis"}
    for name, path in (paths | {name: f"/runs/{run}{p}" for name, p in pages.items()}).items():
        browser.get(path)
        watch.request(f"Page: {name}", lambda path=path: browser.get(path))


def starting(site):
    """The best of several, since the rest is the machine's noise."""
    for command in ("runs", "key"):
        taken = min(seconds_of(lambda command=command: site.command(command), 7))
        yield report(f"`{command}` from start to end", f"{taken:.2f} s", "0.7 s", taken < 0.7)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--footage", type=Path, required=True, help="any video to make inputs from")
    parser.add_argument("--inputs", type=Path, required=True, help="a folder to keep them in")
    parser.add_argument("--runs", type=int, default=100_000)
    given, server = parser.parse_args(), ScriptedServer()
    server.script, server.see = SCRIPT, lambda *_: {"found": "yes", "note": "A room."}
    with TemporaryDirectory() as name, Deployment(Path(name) / "home", server.url) as site:
        folder, caller = Path(name), start_django(site.home)
        from django.test import Client

        from audit.accounts.members import set_role
        from audit.runs.models import Run

        client, browser = site.client(), Client(SERVER_NAME="localhost")
        browser.force_login(set_role(caller, "admin", "admin"))
        site.serve()
        body = {"video": upload(client, write_story(folder / "story.mp4")), "model": "scripted"}
        first = client.post("/runs", json=body | {"question": QUESTION, "wait": 60}).json()["id"]

        def measured(video_name, cues):
            watch, video = Stopwatch(site), made(video_name, given.footage, given.inputs)
            subtitles = write_subtitles(folder / f"{video.stem}.srt", cues)
            by_command(watch, video, subtitles, folder)
            by_dashboard(watch, browser, *by_api(watch, client, video, subtitles))
            return watch.taken

        small = measured("clip.mp4", 3)
        crowd(Run.objects.get(id=first), given.runs)
        large = measured("ten-hours.mp4", 10_000)
        for feature in small:
            both = [
                (f"{s:.2f} s", f"{mb:.0f} MB" if mb else "")
                for s, mb in (small[feature], large[feature])
            ]
            print(f"{feature:32}", *(f"{seconds:>9}{memory:>8}" for seconds, memory in both))
        return not all(list(starting(site)))


if __name__ == "__main__":
    sys.exit(main())
