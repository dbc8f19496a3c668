"""Measures the local models on generated videos, and holds each figure against its target.

`python -m tests.benchmarks.accuracy FOLDER --footage DIR --fixed-camera FILE`; docs/evaluation.md
gives the method. Videos and runs are kept in FOLDER, so a second call goes on where one stopped.
"""

import argparse
import os
from pathlib import Path

import django

from fixtures.question_sets.writing import RATE, write_set

PARTS = ("standard", "baseline", "sweep", "hour", "instructions", "audit", "causes")
SEEDS = (110, 111, 112, 113, 114)
HOUR_SEED = 199


def made(folder, seed, minutes, footage, rate=RATE):
    path = folder / "sets" / f"seed-{seed}" / "questions.jsonl"
    return path if path.exists() else write_set(path.parent, seed, minutes, footage, rate)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--footage", type=Path, required=True, help="odd seeds use slides")
    parser.add_argument("--fixed-camera", type=Path, required=True, help="looped for an hour")
    parser.add_argument("--seeds", type=int, nargs="+", default=SEEDS)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    given = parser.parse_args()

    os.environ["VIDEOSEEK_HOME"] = str(given.folder.absolute() / "home")
    os.environ["DJANGO_SETTINGS_MODULE"] = "audit.settings"
    os.environ["DATABASE_URL"] = ""
    django.setup()
    from tests.benchmarks import accuracy_parts as parts

    files = [made(given.folder, s, 10, None if s % 2 else given.footage) for s in given.seeds]
    met = []
    for part in given.parts:
        if part == "hour":
            figures = parts.hour(made(given.folder, HOUR_SEED, 60, given.fixed_camera, rate=30))
        else:
            figures = getattr(parts, part)(files)
        for name, measured, target, is_met in figures:
            verdict = f" (target {target}: {'met' if is_met else 'MISSED'})" if target else ""
            print(f"{name}: {measured}{verdict}", flush=True)
            met.append(is_met)
    raise SystemExit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
