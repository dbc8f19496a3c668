"""Diagnosis of failed runs, each with one planted fault: python -m tests.benchmarks.diagnosis"""

import argparse
import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.benchmarks.service import report, start_django
from tests.scripted.faulty import KINDS, SECONDS, Fault, FaultyModels
from tests.scripted.footage import write_story

WORDINGS = ["A red sign.", "The sign is red.", "Red, with no text.", "A crimson sign."]


def planted(chance, cause, sign):
    elsewhere = [t for t in range(1, SECONDS - 12) if not sign[0] - 14 < t < sign[1] + 3]
    return Fault(
        cause=cause,
        kind=chance.choice(KINDS[cause]),
        onset=chance.randint(0, 4),
        uses_overview=chance.random() < 0.5,
        wording=chance.choice(WORDINGS),
        is_multiple_choice=chance.random() < 0.5,
        heeds_hints=0.9,
        wrong_place=chance.choice(elsewhere),
    )


def diagnosed(caller, models, video, sign):
    """The first cause from the record, its turn, and the first after confirming."""
    from audit.diagnosis.diagnosing import diagnose, settle
    from audit.diagnosis.experiments import Allowance
    from audit.runs.asking import Terms, ask
    from audit.runs.events import Truth
    from audit.runs.execution import execute
    from audit.runs.models import Run
    from videoseek.models.casting import ModelChoice

    terms = Terms.of(models=ModelChoice(model="faulty"), limits={"turns": 10})
    execute(run := ask(caller, video, models.question(), terms=terms))
    turn, truth = models.fault.turn, Truth(expected="red", evidence=(sign,))
    read = diagnose(caller, run, truth, confirm=Allowance(), planner="second")
    assert read.outcome == "wrong", models.fault
    for run_id in read.awaits:
        execute(Run.objects.get(id=run_id))
    tested = settle(run).causes[0]
    models.received.clear()
    return read.causes[0].cause, read.causes[0].turn == turn, tested.cause, tested.confirmed


def print_matrix(title, counts):
    print(f"\n{title} (rows: planted)\n{'':20}" + "".join(f"{name:>20}" for name in KINDS))
    for cause in KINDS:
        print(f"{cause:20}" + "".join(f"{counts[cause, other]:20}" for other in KINDS))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--seed", type=int, default=200)
    options = parser.parse_args()
    chance, models = random.Random(options.seed), FaultyModels()
    read, tested, turns, confirmed = Counter(), Counter(), 0, 0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        caller = start_django(folder / "home")
        from audit.runs.videos import add_video_file

        table = f'api = "chat"\nmodel = "{{0}}"\nbase_url = "{models.url}"\nvision = true\n'
        profiles = [f"[{each}]\n{table.format(each)}" for each in ("faulty", "second")]
        (folder / "home/profiles.toml").write_text("".join(profiles))
        starts = [chance.randrange(3, SECONDS - 12) for _ in range(15)]
        signs = [(start, start + chance.randint(3, 8)) for start in starts]
        paths = [write_story(folder / f"{n}.mp4", SECONDS, sign) for n, sign in enumerate(signs)]
        videos = [add_video_file(caller, path) for path in paths]
        for number in range(options.runs):
            cause, place = list(KINDS)[number % len(KINDS)], chance.randrange(len(signs))
            models.fault = planted(chance, cause, signs[place])
            first, on_turn, last, held = diagnosed(caller, models, videos[place], signs[place])
            read[cause, first] += 1
            tested[cause, last] += 1
            turns, confirmed = turns + on_turn, confirmed + (held and last == cause)
    print_matrix("From the record", read)
    print_matrix("With --confirm", tested)
    print(f"\nThe right cause was confirmed by forks in {confirmed} of {options.runs}.")
    figures = [
        ("cause from the record", sum(read[cause, cause] for cause in KINDS), 0.9),
        ("cause with --confirm", sum(tested[cause, cause] for cause in KINDS), 0.95),
        ("turn", turns, 0.85),
    ]
    met = [
        report(name, f"{n} of {options.runs}", f"{t:.0%}", n >= t * options.runs)
        for name, n, t in figures
    ]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
