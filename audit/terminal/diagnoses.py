"""A diagnosis in a terminal."""

from argparse import ArgumentParser
from collections.abc import Mapping
from typing import Any

from audit.runs.events import Diagnosed, Truth
from audit.terminal.options import span
from audit.terminal.screen import Screen

_OUTCOMES = {
    "right": "The answer is right.",
    "wrong": "The answer is wrong.",
    "unjudged": "The right answer is not known; give it with --expected.",
    "operational_error": "An operational error, not a fault of the agent",
}


def add_truth(parser: ArgumentParser) -> None:
    parser.add_argument("--expected", metavar="TEXT", help="the right answer")
    parser.add_argument(
        "--evidence", action="append", default=[], metavar="T-T", help="a span that shows it"
    )


def truth_in(options: Mapping[str, Any]) -> Truth:
    expected = options["expected"] and options["expected"].encode(errors="replace").decode()
    return Truth(expected=expected, evidence=tuple(map(span, options["evidence"])))


def say_diagnosis(screen: Screen, diagnosis: Diagnosed) -> None:
    code = f": {diagnosis.error_code}." if diagnosis.error_code else ""
    is_open = diagnosis.outcome == "wrong" and not diagnosis.causes
    screen.say(
        _OUTCOMES[diagnosis.outcome] + code + " The cause is inconclusive." * is_open, "bold"
    )
    for finding in diagnosis.causes:
        name, events = finding.cause.replace("_", " "), ", ".join(map(str, finding.events))
        events = f"event{'s' * (len(finding.events) != 1)} {events}"
        standing = "Confirmed" if finding.confirmed else "Suspected"
        screen.say(f"\n{standing}: {name}, at turn {finding.turn} ({events})", "cyan")
        screen.say(finding.why, indent=2)
        if trial := finding.trial:
            screen.say(
                f"{trial.forks_right} of {len(trial.forks)} forks {trial.change} got it right "
                f"({', '.join(trial.forks)}), and {trial.controls_right} of "
                f"{len(trial.controls)} unchanged.",
                indent=2,
            )
        screen.say(f"Try: {finding.remedy}", indent=2)
    if diagnosis.judge:
        screen.say(f"\nA model judged the observation, in run {diagnosis.judge}.")
    for heading, lines in [("Undecided", diagnosis.undecided), ("Warning", diagnosis.warnings)]:
        for line in lines:
            screen.say(f"{heading}: {line}", "yellow")
