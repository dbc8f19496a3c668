"""A finished run held against the truth: what it saw of the right span, and what it passed over."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from audit.runs.events import Truth
from audit.runs.record import Record
from videoseek import grading, wording
from videoseek.choices import split_choices
from videoseek.evidence import Leads, Sighting, Span, Transcript
from videoseek.media.cues import Cue
from videoseek.question_types import type_of
from videoseek.speech import cues_in, words
from videoseek.timecode import format_span
from videoseek.trajectory import Call

_LEADS_THAT_COUNT = 3
_NEAR = 2.0


class Seen(NamedTuple):
    call: Call
    sighting: Sighting


class Pointer(NamedTuple):
    """A coarse look or a search that suggested a place."""

    call: Call
    span: Span
    words: str


def is_close(call: Call) -> bool:
    return call.tool in ("focus", "sweep") and call.is_settled and not call.refusal


class Case:
    def __init__(self, record: Record, truth: Truth) -> None:
        self.record = record
        self.truth = truth
        self.trajectory = record.trajectory
        self.calls = list(self.trajectory.calls.values())
        self.answer_turn = self.trajectory.turn.number
        self.close_looks = [call for call in self.calls if is_close(call)]

    @property
    def place(self) -> str:
        return ", ".join(format_span(*span) for span in self.truth.evidence)

    @cached_property
    def uninspected(self) -> list[Span]:
        close = [seen.sighting for seen in self.seen if is_close(seen.call)]
        return [span for span in self.truth.evidence if not any(_is_inside(s, span) for s in close)]

    @property
    def left_some_uncounted(self) -> bool:
        """One span settles most questions, but a count needs every one."""
        stem = split_choices(self.trajectory.spec.question)[0]
        return type_of(stem) == "how many" and bool(self.uninspected)

    @property
    def was_forced(self) -> bool:
        return bool(self.trajectory.answer and self.trajectory.answer.forced_by)

    @property
    def turns_left(self) -> int:
        return max(self.trajectory.spec.mode.ceilings.turns - self.answer_turn, 0)

    @cached_property
    def fact(self) -> str | None:
        """The right answer in words, also where it was given as an option's letter."""
        expected, choices = self.truth.expected, self.trajectory.spec.choices
        return expected and choices.get(grading.letter_of(expected, choices) or "", expected)

    @cached_property
    def seen(self) -> list[Seen]:
        """Frames of the right span that an observer had; without a span, all frames."""
        spans = self.truth.evidence
        return [
            Seen(call, sighting)
            for call in self.calls
            for sighting in call.sightings
            if not spans or any(_is_inside(sighting, span) for span in spans)
        ]

    def holds_fact(self, sighting: Sighting) -> bool:
        if not self.fact:
            return False
        if words(self.fact) in (["yes"], ["no"]):
            return bool(self.truth.evidence) and [sighting.found] == words(self.fact)
        return sighting.found == "yes" and grading.says(sighting.note, self.fact)

    @cached_property
    def speech_with_fact(self) -> Cue | None:
        """A line of the right span that states the fact, and that the planner was given."""
        if not self.fact or words(self.fact) in (["yes"], ["no"]):
            return None
        spans = self.truth.evidence or (self.trajectory.spec.span,)
        lines = (cue for span in spans for cue in cues_in(self._speech_given(), span))
        return next(
            (c for c in lines if grading.says(f"{c.speaker or ''} {c.text}", self.fact)), None
        )

    def pointers(self) -> Iterator[Pointer]:
        for call in self.calls:
            if isinstance(call.evidence, Leads):
                for lead in call.evidence.leads[:_LEADS_THAT_COUNT]:
                    yield Pointer(call, Span(lead.start, lead.end), lead.text or "a likely frame")
            elif not is_close(call):
                for seen in (each for each in call.sightings if each.found != "no"):
                    yield Pointer(call, Span(seen.still.time, seen.still.time), seen.note)

    def open_pointers(self) -> list[Pointer]:
        """Those that no close look followed."""
        looked = [call.look.span for call in self.close_looks if call.look]
        return [p for p in self.pointers() if not any(s.touches(*p.span, _NEAR) for s in looked)]

    def stray_looks(self) -> list[Call]:
        """Following a lead is no mistake. These are the close looks that nothing suggested."""
        pointers = list(self.pointers())
        return [
            call
            for call in self.close_looks
            if call.look
            and not any(
                call.look.span.touches(*each.span, _NEAR)
                and each.call.called.step < call.called.step
                for each in pointers
            )
        ]

    def is_in_truth(self, span: Span) -> bool:
        return any(true.touches(*span) for true in self.truth.evidence)

    def events_of(self, *calls: Call) -> tuple[int, ...]:
        return tuple(dict.fromkeys(self.record.outcome_events[call.id] for call in calls))

    def _speech_given(self) -> list[Cue]:
        cues, spec = self.trajectory.cues, self.trajectory.spec
        fits = wording.cues_that_fit(cues, spec.mode.transcript_bytes) == cues
        if fits and spec.cast.planners()[0].is_hosted:
            return list(cues)
        given: list[Cue] = []
        for evidence in (call.evidence for call in self.calls):
            if isinstance(evidence, Transcript):
                given += evidence.cues
            elif isinstance(evidence, Leads):
                heard = [lead for lead in evidence.leads if lead.source == "speech"]
                given += [c for lead in heard for c in cues_in(cues, Span(lead.start, lead.end))]
        return given


def _is_inside(sighting: Sighting, span: Span) -> bool:
    # No rounding: a frame just outside the span shows nothing, and its observer is not to blame.
    still = sighting.still
    if (
        still.stands_for
        and still.stands_for.start <= span.start <= span.end <= still.stands_for.end
    ):
        return True
    return span.start <= still.time < span.end or (not span.length and still.shows(span))
