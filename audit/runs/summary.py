"""A run as the command line and the API give it, built from its events alone."""

from datetime import datetime
from math import fsum
from typing import Literal

from audit.runs.models import State
from audit.runs.record import Record
from videoseek import events as e
from videoseek.answers import Answer, Citation, Limit, Status
from videoseek.coverage import Coverage, coverage_of
from videoseek.frozen import Frozen
from videoseek.models.profiles import LOCAL
from videoseek.models.usage import Usage
from videoseek.modes import Ceilings
from videoseek.spec import Origin, VideoFacts
from videoseek.timecode import format_span
from videoseek.trajectory import Trajectory


class CitedEvidence(Citation):
    event: int
    """The sequence number of the event that holds the evidence."""


class CitedClaim(Frozen):
    text: str
    scope: Literal["moment", "whole"]
    verified: bool | None
    citations: tuple[int, ...]
    """Places in the answer's list of citations, from 0."""


class AnswerSummary(Frozen):
    status: Status
    verified: bool
    text: str
    choice: str | None
    citations: tuple[CitedEvidence, ...]
    claims: tuple[CitedClaim, ...]
    forced_by: Limit | None
    doubts: tuple[str, ...]
    unsupported_text: str | None

    @property
    def lettered(self) -> str:
        """The text after the letter of a supported choice, unless it begins with that."""
        if not (self.choice and self.claims):
            return self.text
        return f"({self.choice}) {self.text.removeprefix(f'({self.choice}) ')}"

    @property
    def standing(self) -> str:
        """The status in plain words."""
        if self.status == "supported":
            return "Cited and verified" if self.verified else "Cited, not verified"
        name = "Tentative" if self.status == "tentative" else "Insufficient evidence"
        return f"{name}: forced by the limit on {self.forced_by}" if self.forced_by else name


class UsageSummary(Usage):
    """Sums of what servers reported. Turns inherited by a fork are not counted."""

    model_calls: int
    calls_without_usage: int
    cost_usd: float | None
    seconds: float


class RunErrorSummary(Frozen):
    code: str
    message: str


class Intervention(Frozen):
    """A person's hand in the run."""

    kind: Literal["hint", "correction"]
    actor: str
    text: str


class Models(Frozen):
    planner: str
    observer: str
    verifier: str | None
    took_part: tuple[str, ...]


class RunSummary(Frozen):
    id: str
    state: Literal["queued", "running", "finished", "failed", "cancelled"]
    mode: str
    question: str
    error: RunErrorSummary | None
    degraded: bool
    answer: AnswerSummary | None
    coverage: Coverage
    usage: UsageSummary
    turns: int
    ceilings: Ceilings
    models: Models
    video: VideoFacts
    origin: Origin | None
    interventions: tuple[Intervention, ...]
    actor: str
    created_at: datetime


def summarise(record: Record) -> RunSummary:
    trajectory = record.trajectory
    spec, ending = trajectory.spec, trajectory.ending
    replied = [
        a.called for a in trajectory.attempts.values() if isinstance(a.ended, e.ModelReplied)
    ]
    return RunSummary.model_validate(
        {
            "id": record.id,
            "state": _state(trajectory).value,
            "mode": spec.mode.name,
            "question": spec.question,
            "error": RunErrorSummary(code=ending.code, message=ending.message)
            if isinstance(ending, e.RunFailed)
            else None,
            "degraded": _is_degraded(trajectory, replied),
            "answer": trajectory.answer and _answer(record, trajectory.answer),
            "coverage": coverage_of(trajectory),
            "usage": _usage(trajectory),
            "turns": trajectory.turn.number,
            "ceilings": spec.mode.ceilings,
            "models": Models(
                planner=spec.cast.planner,
                observer=spec.cast.observer,
                verifier=spec.cast.verifier if spec.mode.verifies else None,
                took_part=tuple(dict.fromkeys(called.profile for called in replied)),
            ),
            "video": spec.video,
            "origin": spec.origin,
            "interventions": _interventions(trajectory),
            "actor": spec.actor,
            "created_at": record.entries[0].time,
        }
    )


def _state(trajectory: Trajectory) -> State:
    if trajectory.ending:
        return State(trajectory.ending.type.removeprefix("run."))
    return State.RUNNING if trajectory.started else State.QUEUED


def _is_degraded(trajectory: Trajectory, replied: list[e.ModelCalled]) -> bool:
    calls = trajectory.calls.values()
    observations = [c.observation for c in calls] + [k.observation for c in calls for k in c.checks]
    planner_fell_back = any(called.role == "planner" and called.step.part for called in replied)
    return planner_fell_back or any(each and each.degraded for each in observations)


def _answer(record: Record, answer: Answer) -> AnswerSummary:
    holders, citations = record.outcome_events, answer.citations
    return AnswerSummary(
        **answer.model_dump(exclude={"claims"}),
        citations=tuple(CitedEvidence(**c.model_dump(), event=holders[c.call]) for c in citations),
        claims=tuple(
            CitedClaim(
                **claim.model_dump(exclude={"citations"}),
                citations=tuple(map(citations.index, claim.citations)),
            )
            for claim in answer.claims
        ),
    )


def _usage(trajectory: Trajectory) -> UsageSummary:
    endings = [attempt.ended for attempt in trajectory.own_attempts]
    reported = [ended.usage for ended in endings if ended and ended.usage]
    costs = [ended.cost_usd for ended in endings if ended and ended.cost_usd is not None]
    heard = trajectory.transcription
    # Hosted transcription reports no usage that could be priced.
    is_unmetered = heard and not heard.inherited and heard.transcriber != LOCAL.name
    return UsageSummary(
        **{name: sum(getattr(usage, name) for usage in reported) for name in Usage.model_fields},
        model_calls=len(endings),
        calls_without_usage=len(endings) - len(reported),
        cost_usd=round(fsum(costs), 9) if len(costs) == len(endings) and not is_unmetered else None,
        seconds=round(trajectory.clock, 3),
    )


def _interventions(trajectory: Trajectory) -> list[Intervention]:
    hints = [hint for turn in trajectory.turns for hint in turn.hints]
    return [Intervention(kind="hint", actor=hint.actor, text=hint.text) for hint in hints] + [
        Intervention(
            kind="correction",
            actor=correction.actor,
            text=f"{format_span(*correction.span)}, {correction.found}: {correction.note}",
        )
        for correction in trajectory.corrections
    ]
