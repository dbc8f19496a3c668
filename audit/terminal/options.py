"""Options that several commands take."""

from argparse import ArgumentParser
from collections.abc import Mapping
from typing import Any

from videoseek.errors import BadInputError
from videoseek.evidence import Span
from videoseek.models.casting import ModelChoice
from videoseek.timecode import parse_time

_CEILINGS = {
    "turns": ("--max-turns", int),
    "frames": ("--max-frames", int),
    "tokens": ("--max-tokens", int),
    "cost_usd": ("--max-cost", float),
    "seconds": ("--max-seconds", float),
}


def add_terms(parser: ArgumentParser, default_mode: str | None) -> None:
    parser.add_argument("--mode", default=default_mode, help="fast, standard or audit")
    models = parser.add_argument_group("models (a profile's name, or openai:NAME)")
    models.add_argument("--model", metavar="P", help="for every role; local by default")
    models.add_argument("--planner", metavar="P")
    models.add_argument(
        "--observer", metavar="P", action="append", default=[], help="or TOOL=P, for one tool"
    )
    models.add_argument("--verifier", metavar="P", help="the observer by default")
    models.add_argument("--transcriber", metavar="P", help="for a video without subtitles")
    models.add_argument("--no-fallback", action="store_true", help="use no fallback model")
    ceilings = parser.add_argument_group("ceilings below the mode's")
    for name, (flag, kind) in _CEILINGS.items():
        ceilings.add_argument(flag, dest=f"max_{name}", type=kind, metavar="N")


def model_choice(options: Mapping[str, Any]) -> ModelChoice:
    observers = {tool: name for tool, _, name in (o.rpartition("=") for o in options["observer"])}
    return ModelChoice(
        model=options["model"],
        planner=options["planner"],
        observer=observers.pop("", None),
        verifier=options["verifier"],
        transcriber=options["transcriber"],
        tool_observers=observers,
        fallback=not options["no_fallback"],
    )


def limits(options: Mapping[str, Any]) -> dict[str, float]:
    given = {name: options[f"max_{name}"] for name in _CEILINGS}
    return {name: value for name, value in given.items() if value is not None}


def optional_time(text: str | None) -> float | None:
    return None if text is None else parse_time(text)


def span(text: str) -> Span:
    """Read `2:11-2:20`, or one time."""
    start, _, end = text.replace("\u2013", "-").partition("-")
    read = Span(parse_time(start), parse_time(end or start))
    if read.length < 0:
        raise BadInputError(f"The span {text} ends before it starts; swap its two times.")
    return read
