"""Appending, replaying and verifying: python -m tests.benchmarks.ledger [--dbos PYTHON]"""

import argparse
import subprocess
import sys
import tempfile
import tracemalloc
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from tests.benchmarks.service import report, scripted_run, seconds_of, start_django
from tests.scripted.footage import write_story
from tests.scripted.server import FOCUS, ScriptedServer, answer, call
from tests.servers import Postgres

STEPS = 2000


def twenty_turn_run(caller, folder):
    from audit.runs.content import VideoContent
    from audit.runs.videos import add_video_file
    from videoseek.media import Cue
    from videoseek.speech import Speech

    server = ScriptedServer()
    looks = [[call("focus", start=t, end=t + 8, query="a sign")] for t in range(17)]
    server.script = [[call("overview")], *looks, [FOCUS], [answer()]]
    server.note = lambda request, tile: f"{tile.label} " + "word " * 25
    video = add_video_file(caller, write_story(folder / "story.mp4", seconds=900))
    cues = [Cue(start=n, end=n + 1, text=f"line {n} " + "words " * 9) for n in range(900)]
    return scripted_run(caller, video, server, Speech.store(VideoContent(video.id), cues, "file"))


def appending(run, dbos, url):
    from audit.ledger.format import Head
    from audit.runs.content import VideoContent
    from audit.runs.writer import Writer
    from videoseek.events import Step, ToolRefused

    writer = Writer(run, Head("run/benchmark"), "benchmark", VideoContent(run.video_id))
    event = ToolRefused(step=Step(1, 1), cause="arguments", reason="x" * 1000)
    command = [dbos, Path(__file__).with_name("dbos_steps.py"), url, str(STEPS)]
    rounds = [
        (
            median(seconds_of(lambda: writer.commit(event), STEPS)),
            float(subprocess.check_output(command, stderr=subprocess.DEVNULL).split()[-1]),
        )
        for _ in range(3)
    ]
    ours, theirs = map(median, zip(*rounds, strict=True))
    return report("append", f"{ours * 1e3:.2f} ms", f"DBOS, {theirs * 1e3:.2f} ms", ours <= theirs)


def replaying(run):
    from audit.runs.replaying import replay

    assert replay(run).identical
    taken = median(seconds_of(lambda: replay(run), 7))
    return report("replay of 20 turns", f"{taken:.3f} s", "0.2 s", taken < 0.2)


def verifying(run, copies):
    """Over copies of a real run's events, with the stored frames that they name."""
    from django.db import transaction

    from audit.identifiers import new_id
    from audit.ledger import log, streams
    from audit.ledger.format import Head
    from audit.runs.integrity import verify_store
    from audit.runs.record import Record

    bodies, peaks = Record.of(run).bodies, []
    for _ in range(2):
        with transaction.atomic():
            for _ in range(copies // 2):
                head = Head(f"run/{new_id()}")
                for body in bodies:
                    head = streams.append(head, body).head
                log.add(head)
        tracemalloc.start()
        found = verify_store()
        peaks.append(tracemalloc.get_traced_memory()[1] / 1e6)
        tracemalloc.stop()
    assert not found.problems
    rate = found.events / median(seconds_of(verify_store, 3))
    memory = f"{peaks[0]:.1f} MB for half of the events, {peaks[1]:.1f} MB for all"
    return all(
        [
            report(
                f"verify of {found.events:,} events",
                f"{rate:,.0f} a second",
                "50,000",
                rate >= 50_000,
            ),
            report("its memory", memory, "constant", peaks[1] < 1.2 * peaks[0]),
        ]
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dbos", help="a Python with DBOS; puts everything on PostgreSQL")
    parser.add_argument("--copies", type=int, default=600, help="of the run, for verify")
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        url = stack.enter_context(Postgres()).url() if options.dbos else ""
        run = twenty_turn_run(start_django(folder / "home", url), folder)
        met = [replaying(run), verifying(run, options.copies)]
        if options.dbos:
            met.append(appending(run, options.dbos, url))
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
