"""Where two runs part, and how they end."""

from collections.abc import Callable
from contextlib import suppress
from itertools import zip_longest
from typing import Literal

from pydantic import ValidationError

from audit.runs import narration
from audit.runs.models import Run
from audit.runs.record import Record
from audit.runs.summary import RunSummary, summarise
from videoseek.evidence import Leads
from videoseek.frozen import Frozen
from videoseek.steps.act import action_of
from videoseek.timecode import format_time
from videoseek.trajectory import Call, Trajectory, Turn

Aspect = Literal["request", "action", "result", "hint"]


class Parting(Frozen):
    turn: int
    over: Aspect
    first: str
    second: str


class Comparison(Frozen):
    runs: tuple[RunSummary, RunSummary]
    parting: Parting | None
    """None where they did and saw the same throughout."""
    same_answer: bool
    frames_in_common: int


def compare(first: Run, second: Run) -> Comparison:
    records = Record.of(first), Record.of(second)
    one, other = (record.trajectory for record in records)
    answers = [
        t.answer and (t.answer.status, t.answer.choice or t.answer.text) for t in (one, other)
    ]
    return Comparison(
        runs=(summarise(records[0]), summarise(records[1])),
        parting=_parting(one, other),
        same_answer=answers[0] is not None and answers[0] == answers[1],
        frames_in_common=len(_frames(one) & _frames(other)),
    )


def _parting(one: Trajectory, other: Trajectory) -> Parting | None:
    specs = one.spec, other.spec
    if len({(spec.video.sha256, spec.question, spec.span) for spec in specs}) > 1:
        first, second = (f"{spec.video.name}: {spec.question}" for spec in specs)
        return Parting(turn=0, over="request", first=first, second=second)
    aspects: dict[Aspect, Callable[[Turn], list[tuple[object, str]]]] = {
        "action": lambda turn: [_action(call) for call in turn.calls],
        "result": lambda turn: [line for call in turn.calls for line in _result(call)],
        "hint": lambda turn: [(hint.text, hint.text) for hint in turn.hints],
    }
    for number, turns in enumerate(zip_longest(one.turns, other.turns, fillvalue=Turn(0))):
        for aspect, lines_of in aspects.items():
            for a, b in zip_longest(*map(lines_of, turns), fillvalue=(None, "nothing")):
                if a[0] != b[0]:
                    return Parting(turn=number, over=aspect, first=a[1], second=b[1])
    return None


def _action(call: Call) -> tuple[object, str]:
    """What to compare, and how to say it. Thoughts may differ between runs that act alike."""
    line = narration.call_line(call.called)
    with suppress(KeyError, ValidationError):
        action = action_of(call).but(thought="")
        return action, " ".join([line, getattr(action, "text", "")]).strip()
    return call.called.arguments, line


def _result(call: Call) -> list[tuple[object, str]]:
    if call.refusal:
        return [(call.refusal.reason, f"refused: {call.refusal.reason}")]
    if isinstance(call.evidence, Leads):
        return [(call.evidence, " ".join(narration.evidence_lines(call.evidence)))]
    lines = [f"{format_time(s.still.time)} {s.found}: {s.note}" for s in call.sightings]
    return [(line, line) for line in lines]


def _frames(trajectory: Trajectory) -> set[tuple[str, float]]:
    sightings = (seen for call in trajectory.calls.values() for seen in call.sightings)
    return {(trajectory.spec.video.sha256, seen.still.time) for seen in sightings}
