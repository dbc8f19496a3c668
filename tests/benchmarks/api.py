"""The API under load, with a scripted model: python -m tests.benchmarks.api"""

import argparse
import sys
import tempfile
import threading
from contextlib import ExitStack
from pathlib import Path

from tests.benchmarks.crowd import crowd
from tests.benchmarks.service import p95, report, seconds_of, start_django
from tests.deployment import Deployment, upload
from tests.scripted.footage import write_story
from tests.scripted.server import ScriptedServer
from tests.servers import wait_until

WAITING = 100


def timed(name, request, target_ms, times=100):
    request().raise_for_status()
    taken = 1000 * p95(seconds_of(lambda: request().raise_for_status(), times))
    return report(name, f"p95 {taken:.1f} ms", f"{target_ms} ms", taken < target_ms)


def under_load(client, models, body, finished):
    """Each run that is created starts at once, and waits on the model."""
    release = threading.Event()
    models.intercept = lambda request: release.wait(300) and None
    models.received.clear()
    met = [timed("creating a run", lambda: client.post("/runs", json=body), 50, WAITING - 1)]
    wait_until(lambda: len(models.received) == WAITING)
    running = [run["id"] for run in client.get("/runs?state=running&limit=200").json()["items"]]
    with ExitStack() as streams:
        for run in running:
            streams.enter_context(client.stream("GET", f"/runs/{run}/stream")).raise_for_status()
        load = f"beside {len(running)} waiting runs and streams"
        for name, path in [("a run", f"/runs/{finished}"), ("a list", "/runs")]:
            met.append(timed(f"{name}, {load}", lambda path=path: client.get(path), 100))
    release.set()
    wait_until(lambda: not client.get("/runs?state=running").json()["items"], 300)
    return met


def in_a_crowd(client, body, finished, runs):
    from audit.runs.models import Run

    crowd(Run.objects.get(id=finished), runs)
    cursor = client.get("/runs?until=2100-01-01T00:00:00Z&limit=200").json()["next"]
    paths = [
        f"/runs/{finished}",
        f"/runs/{finished}/events",
        "/runs",
        f"/runs?cursor={cursor}",
        "/runs?state=cancelled",
        "/runs?cause=reasoning&mode=fast",
        "/runs?mode=audit",
        "/runs?search=absent",
        "/usage",
    ]
    among = f"among {runs:,} runs and {50 * runs:,} events"
    met = [timed(f"{path[:32]}, {among}", lambda p=path: client.get(p), 50, 40) for path in paths]
    return [
        *met,
        timed(f"creating a run, {among}", lambda: client.post("/runs", json=body), 50, 40),
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100_000)
    options, models = parser.parse_args(), ScriptedServer()
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name,
        Deployment(Path(name) / "home", models.url) as service,
    ):
        client = service.client()
        service.serve()
        video = upload(client, write_story(Path(name) / "story.mp4"))
        body = {"video": video, "question": "What is shown?", "model": "scripted"}
        finished = client.post("/runs", json=body | {"wait": 60}).json()["id"]
        met = under_load(client, models, body, finished)
        start_django(service.home)
        models.intercept = lambda request: threading.Event().wait(60) and None
        met += in_a_crowd(client, body, finished, options.runs)
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
