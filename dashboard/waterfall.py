"""Where a turn's time and tokens went."""

from collections import defaultdict
from typing import NamedTuple

from audit.runs.record import Record
from videoseek import events as e
from videoseek.models.usage import Usage


class Stage(NamedTuple):
    label: str
    began: float
    seconds: float
    request: int | None = None
    """The sequence number of the model call."""
    usage: Usage | None = None
    failure: e.ModelFailed | None = None


class Waterfall(NamedTuple):
    stages: list[Stage]
    began: float
    seconds: float
    tokens: int


def waterfalls_of(record: Record) -> dict[int, Waterfall]:
    """By turn. A model call that never ended is a stage of no length."""
    stages: dict[int, list[Stage]] = defaultdict(list)
    clock = 0.0
    for sequence, event in record.steps.items():
        if isinstance(event, e.Timed):
            clock = event.began + event.latency
        if isinstance(event, e.EvidenceGathered | e.FramesStamped):
            work = "labelling frames" if isinstance(event, e.FramesStamped) else "gathering"
            label = f"{event.step.call_id} {work}"
            stages[event.step.turn].append(Stage(label, event.began, event.latency))
        elif isinstance(event, e.ModelCalled):
            ended = record.trajectory.attempts[event.step].ended
            stages[event.step.turn].append(_model_stage(sequence, event, ended, clock))
    return {turn: _waterfall(each) for turn, each in stages.items()}


def _model_stage(
    sequence: int, called: e.ModelCalled, ended: e.ModelReplied | e.ModelFailed | None, clock: float
) -> Stage:
    call = f"{called.step.call_id} " if called.step.call else ""
    label = f"{call}{called.role}: {called.profile}"
    if ended is None:
        return Stage(f"{label} (no reply)", clock, 0, sequence)
    failure = ended if isinstance(ended, e.ModelFailed) else None
    return Stage(label, ended.began, ended.latency, sequence, ended.usage, failure)


def _waterfall(stages: list[Stage]) -> Waterfall:
    began = min(stage.began for stage in stages)
    return Waterfall(
        stages=[stage._replace(began=stage.began - began) for stage in stages],
        began=began,
        seconds=max(stage.began + stage.seconds for stage in stages) - began,
        tokens=sum(s.usage.input_tokens + s.usage.output_tokens for s in stages if s.usage),
    )
