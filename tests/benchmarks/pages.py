"""Every page in a store of 100,000 runs, and a run of 2,000 frames in a browser.

python -m tests.benchmarks.pages
"""

import argparse
import os
import statistics
import sys
import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.crowd import crowd
from tests.benchmarks.service import report, start_django
from tests.deployment import Deployment
from tests.scripted.footage import write_story
from tests.scripted.server import FIND_THE_SIGN, ScriptedServer, answer, call

TIMES = 5
FRAMES = 2000
NOT_PAGES = ("playback", "footage", "clip", "spreadsheet", "stream", "sign-out")
FILTERS = ("state=failed", "mode=audit", "model=none", "search=scene", "search=nowhere")


def run_on(caller, video, question="What does the sign look like?", mode="standard", **changes):
    from audit.runs.asking import Terms, ask
    from audit.runs.execution import execute
    from videoseek.models.casting import ModelChoice

    terms = Terms.of(mode, ModelChoice(model="scripted"))
    run = ask(caller, video, question, terms=replace(terms, mode=terms.mode.but(**changes)))
    execute(run)
    run.refresh_from_db()
    return run


def long_run(caller, server, folder):
    """Twenty looks at a hundred frames each, and an answer that cites them all."""
    from audit.runs.videos import add_video_file

    footage = write_story(folder / "long.mp4", FRAMES, sign=(0, FRAMES), rate=1)
    looks = [call("focus", start=s, end=s + 99, query="A sign?") for s in range(0, FRAMES, 100)]
    cited = [{"kind": "frame", "start": s, "end": s + 99} for s in range(0, FRAMES, 100)]
    server.script = [looks[n : n + 2] for n in range(0, len(looks), 2)] + [[answer("Red.", cited)]]
    video = add_video_file(caller, footage)
    run = run_on(caller, video, mode="audit", alpha=25, verifies=False)
    server.script = FIND_THE_SIGN
    assert (run.state, run.frames) == ("finished", FRAMES), (run.error_code, run.frames)
    return run


def measure(client, path):
    """The median wall and CPU time in milliseconds, and the queries."""
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    with CaptureQueriesContext(connection) as queries:
        assert client.get(path).status_code == 200, path
    count, walls, cpus = len(queries), [], []
    for _ in range(TIMES):
        wall, cpu = time.perf_counter(), time.process_time()
        client.get(path)
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
    return statistics.median(walls) * 1000, statistics.median(cpus) * 1000, count


def time_pages(caller, scene, runs):
    from django.test import Client

    from audit.accounts.members import set_role

    client = Client(SERVER_NAME="localhost")
    client.force_login(set_role(caller, "admin", "admin"))
    pages = {
        name: path
        for name, path in scene.paths().items()
        if name not in NOT_PAGES and client.get(path).status_code == 200
    }
    pages |= {f"runs?{query}": f"/runs?{query}" for query in FILTERS}
    pages |= {"run?queue": f"{pages['run']}?queue", "a cause": "/failures/cause/reasoning"}
    before = {name: measure(client, path)[2] for name, path in pages.items()}
    crowd(scene.answered, runs, events_each=0)
    for name, path in pages.items():
        wall, cpu, queries = measure(client, path)
        measured = f"{wall:.0f} ms ({cpu:.0f} of CPU), {queries} queries, {before[name]} before"
        target = "100 ms, no more queries"
        yield report(name, measured, target, wall < 100 and queries <= before[name])


def time_opening(site, run):
    from tests.dashboard.browsing import Visitor, chromium

    site.serve("--no-worker")
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright runs an event loop here.
    with chromium() as browser:
        page = Visitor(browser, site.url).sign_in("reviewer")
        taken = []
        for _ in range(TIMES):
            page.goto("/videos", wait_until="networkidle")
            page.goto(f"/runs/{run.id}")
            taken.append(page.evaluate("performance.getEntriesByType('navigation')[0].duration"))
            page.get_by_text("The record is intact").wait_for()
    median = statistics.median(taken)
    measured = f"{median:.0f} ms to the load event; the slowest took {max(taken):.0f}"
    return report(f"a run of {FRAMES} frames", measured, "1000 ms", median < 1000)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100_000)
    parser.add_argument("--only", choices=["pages", "opening"])
    given, server, met = parser.parse_args(), ScriptedServer(), []
    with TemporaryDirectory() as name, Deployment(Path(name) / "home", server.url) as site:
        caller = start_django(site.home)
        from audit.runs.videos import add_video_file
        from tests.dashboard.scene import set_scene

        video = add_video_file(caller, write_story(Path(name) / "story.mp4"))
        scene = set_scene(caller, partial(run_on, caller, video), server)
        if given.only != "opening":
            met += time_pages(caller, scene, given.runs)
        if given.only != "pages":
            met.append(time_opening(site, long_run(caller, server, Path(name))))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
