"""A run as it stands: a pure fold over its events, for the loop and for every reader alike."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from videoseek import events as e
from videoseek.answers import Answer
from videoseek.content import ContentStore
from videoseek.evidence import Evidence, Look, Observation, Sighting
from videoseek.media.cues import Cue
from videoseek.models.messages import Reply
from videoseek.models.usage import Charge
from videoseek.spec import RunSpec
from videoseek.speech import cues_in


@dataclass
class Attempt:
    called: e.ModelCalled
    ended: e.ModelReplied | e.ModelFailed | None = None

    @property
    def charge(self) -> Charge:
        """The reported usage; with none reported, the reservation stands."""
        if self.ended is None or self.ended.usage is None:
            return self.called.reserved
        usage = self.ended.usage
        return Charge(tokens=usage.input_tokens + usage.output_tokens, cost_usd=self.ended.cost_usd)


@dataclass
class Call:
    """One use of a tool, with all that came of it."""

    called: e.ToolCalled
    refusal: e.ToolRefused | None = None
    evidence: Evidence | None = None
    observation: Observation | None = None
    checks: list[e.ClaimChecked] = field(default_factory=list)

    @property
    def id(self) -> str:
        return self.called.step.call_id

    @property
    def tool(self) -> str:
        return self.called.tool

    @property
    def look(self) -> Look | None:
        return self.evidence if isinstance(self.evidence, Look) else None

    @property
    def sightings(self) -> tuple[Sighting, ...]:
        return self.observation.sightings if self.observation else ()

    @property
    def is_settled(self) -> bool:
        return bool(self.refusal or self.observation or (self.evidence and not self.look))


@dataclass
class Turn:
    """Turn 0 has no planner: it holds what a run was given before it began."""

    number: int
    began: e.TurnBegan | None = None
    reply: Reply | None = None
    calls: list[Call] = field(default_factory=list)
    hints: list[e.HintGiven] = field(default_factory=list)


class Trajectory:
    def __init__(self, spec: RunSpec, content: ContentStore) -> None:
        self.spec = spec
        self.speech = spec.speech
        self.transcription: e.SpeechTranscribed | None = None
        self.turns = [Turn(0)]
        self.calls: dict[str, Call] = {}
        self.attempts: dict[e.Step, Attempt] = {}
        self.corrections: list[e.ObservationCorrected] = []
        self.clock = 0.0
        self.started = False
        self.ending: e.Ending | None = None
        self._content = content

    @classmethod
    def of(cls, events: Iterable[e.Event], content: ContentStore) -> Self:
        first, *rest = events
        if not isinstance(first, e.RunRequested):
            raise ValueError(f"A run begins with its request, not with {first.type}.")
        trajectory = cls(first.spec, content)
        for event in rest:
            trajectory.apply(event)
        return trajectory

    @cached_property
    def cues(self) -> tuple[Cue, ...]:
        """The speech of the run's span."""
        return cues_in(self.speech.load(self._content), self.spec.span) if self.speech else ()

    @property
    def turn(self) -> Turn:
        return self.turns[-1]

    @property
    def answer(self) -> Answer | None:
        return self.ending.answer if isinstance(self.ending, e.RunFinished) else None

    @property
    def own_attempts(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts.values() if not attempt.called.inherited]

    def uses_of(self, tool: str) -> list[Call]:
        return [call for call in self.calls.values() if call.tool == tool and not call.refusal]

    def apply(self, event: e.Event) -> None:
        if isinstance(event, e.Timed) and not event.inherited:
            self.clock = max(self.clock, round(event.began + event.latency, 6))
        match event:
            case e.RunStarted():
                self.started = True
            case e.SpeechTranscribed():
                self.transcription, self.speech = event, event.speech
                vars(self).pop("cues", None)
            case e.TurnBegan():
                self.turns.append(Turn(event.step.turn, event))
            case e.ModelCalled():
                self.attempts[event.step] = Attempt(event)
            case e.ModelReplied() | e.ModelFailed():
                self.attempts[event.step].ended = event
                if isinstance(event, e.ModelReplied) and event.step.call == 0:
                    self.turn.reply = event.reply
            case e.ToolCalled():
                self.calls[event.step.call_id] = call = Call(event)
                self.turn.calls.append(call)
            case e.ToolRefused():
                self.calls[event.step.call_id].refusal = event
            case e.EvidenceGathered():
                self.calls[event.step.call_id].evidence = event.evidence
            case e.Observed():
                self.calls[event.step.call_id].observation = event.observation
            case e.ClaimChecked():
                self.calls[event.step.call_id].checks.append(event)
            case e.HintGiven():
                self.turn.hints.append(event)
            case e.ObservationCorrected():
                self._correct(event)
            case e.RunFinished() | e.RunFailed() | e.RunCancelled():
                self.ending = event

    def _correct(self, correction: e.ObservationCorrected) -> None:
        self.corrections.append(correction)
        call = self.calls[correction.call]
        account = {
            "found": correction.found,
            "note": correction.note,
            "observer": f"{correction.actor} (a person's correction)",
        }
        sightings = tuple(
            seen.but(**account) if seen.still.shows(correction.span) else seen
            for seen in call.sightings
        )
        if call.observation:
            # The observer's summary would repeat the mistake.
            call.observation = call.observation.but(sightings=sightings, summary="")
