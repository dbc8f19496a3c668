"""Times the frames of a typical run against TorchCodec and decord. See docs/media.md."""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from tests.benchmarks.frame_inputs import made

READER_PROGRAM = Path(__file__).with_name("frame_readers.py")
MAX_MEGABYTES = 200
MAX_COST_OF_TEN_HOURS = 1.5


class Run(NamedTuple):
    reader: str
    video: str
    again: bool = False
    """A second question, which finds the cache that the first one left."""

    def __str__(self):
        return f"{self.reader}{', again' * self.again} on {self.video}"


class Result(NamedTuple):
    frames: int
    seconds: float
    processor_seconds: float
    megabytes: float


def against_torchcodec(video, again=False):
    return Run("torchcodec", video), Run("ours", video, again), 2


REFERENCE = Run("ours", "hour.mp4")
# The first run should take at least so many times as long as the second.
CASES = {
    "reference": [
        (Run("torchcodec", "hour.mp4"), REFERENCE, 5),
        (Run("decord", "hour.mp4"), REFERENCE, 10),
        (Run("torchcodec", "hour.mp4"), Run("ours, exact", "hour.mp4"), 2.5),
    ],
    "hevc": [against_torchcodec("hour-hevc.mp4")],
    "mkv": [against_torchcodec("hour.mkv")],
    "ts": [against_torchcodec("hour.ts"), against_torchcodec("hour.ts", again=True)],
    "clip": [against_torchcodec("clip.mp4")],
    "sparse": [against_torchcodec("hour-sparse.mp4")],
    "ten-hours": [(REFERENCE, Run("ours", "ten-hours.mp4"), 1 / MAX_COST_OF_TEN_HOURS)],
}


def measure(run, options):
    python = vars(options).get(run.reader, sys.executable)
    videos = [made(name, options.footage, options.inputs) for name in ("clip.mp4", run.video)]
    environment = os.environ | {"PYTHONPATH": str(READER_PROGRAM.parents[2])}
    with TemporaryDirectory() as cache:
        command = [python, READER_PROGRAM, run.reader, *videos, cache]
        for _ in range(1 + run.again):
            output = subprocess.check_output(command, env=environment)
    return Result(*json.loads(output))


def report(comparisons, options):
    """Prints one case, and gives whether each of its targets was met."""
    rounds = {run: [] for comparison in comparisons for run in comparison[:2]}
    # Readers take turns, so that a slow spell of the machine falls on all of them.
    for _ in range(options.rounds):
        for run, results in rounds.items():
            results.append(measure(run, options))
    typical = {run: Result(*map(median, zip(*rs, strict=True))) for run, rs in rounds.items()}
    for run, (frames, seconds, processor, megabytes) in typical.items():
        times = [result.seconds for result in rounds[run]]
        print(
            f"  {run!s:32}{frames:4.0f} frames {seconds:6.2f} s ({min(times):.2f}-{max(times):.2f})"
            f" {processor:6.2f} s of processor {megabytes:5.0f} MB"
        )
    for slower, faster, target in comparisons:
        ratio = typical[slower].seconds / typical[faster].seconds
        yield verdict(ratio >= target, f"{slower} / {faster} = {ratio:.2f}, at least {target:.3g}")
    if REFERENCE in rounds:
        peak = max(result.megabytes for result in rounds[REFERENCE])
        yield verdict(peak < MAX_MEGABYTES, f"{REFERENCE}: {peak:.0f} MB, under {MAX_MEGABYTES}")


def verdict(is_met, claim):
    print(f"  {'met   ' if is_met else 'MISSED'} {claim}", flush=True)
    return is_met


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--footage", type=Path, required=True, help="any video to make inputs from")
    parser.add_argument("--inputs", type=Path, required=True, help="a folder to keep them in")
    for peer in ("torchcodec", "decord"):
        parser.add_argument(f"--{peer}", required=True, help=f"a Python with {peer} and Pillow")
    parser.add_argument("--only", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    verdicts = []
    for name in options.only:
        print(name, flush=True)
        verdicts += report(CASES[name], options)
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
