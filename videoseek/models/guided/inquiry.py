"""The record as the policy sees it.

The policy is straight-line code that runs from its top on every turn. What it asks for is either
on the record already, or becomes the turn's action.
"""

import re
from contextlib import suppress

from pydantic import ValidationError

from videoseek import budget
from videoseek.evidence import Lead, Leads, Sighting, Span
from videoseek.models.local.query import Source
from videoseek.timecode import parse_time
from videoseek.tools import Action, Focus, Search
from videoseek.trajectory import Call, Trajectory

_CALLS_A_TURN = 12
_TIME = r"\d+(?::\d\d)+(?:\.\d+)?|\d+(?:\.\d+)?(?= ?(?:s|secs?|seconds?)\b)"
_SPAN = re.compile(rf"({_TIME}|\d+(?:\.\d+)?)\s*(?:-|\u2013|to|and)\s*({_TIME})|({_TIME})")


class NotYetDone(Exception):  # noqa: N818
    def __init__(self, actions: list[Action]) -> None:
        self.actions = actions


class Inquiry:
    def __init__(self, trajectory: Trajectory) -> None:
        self.trajectory = trajectory
        self.span = trajectory.spec.span
        self.mode = trajectory.spec.mode

    def recorded(self, action: Action) -> Call | None:
        for call in self.trajectory.calls.values():
            if call.tool == action.name:
                with suppress(ValidationError):
                    earlier = type(action).model_validate_json(call.called.arguments)
                    if earlier.but(thought="") == action.but(thought=""):
                        return call
        return None

    def results(self, actions: list[Action], frames: int = 0) -> list[Call]:
        """Of those that the run could do. Each needs room for so many frames."""
        calls = [self.recorded(action) for action in actions]
        new = [action for action, call in zip(actions, calls, strict=True) if call is None]
        if new and (room := self._room_for(new[0].name, frames)):
            raise NotYetDone(new[:room])
        return [call for call in calls if call and not call.refusal]

    def search(self, text: str, thought: str) -> list[Lead]:
        calls = self.results([Search(query=text, thought=thought)])
        found = [call.evidence for call in calls if isinstance(call.evidence, Leads)]
        return [lead for leads in found for lead in leads.leads]

    def search_together(self, texts: list[str], thought: str) -> dict[str, list[Lead]]:
        """The leads of each text, for the price of one turn."""
        self.results([Search(query=text, thought=thought) for text in dict.fromkeys(texts)])
        return {text: self.search(text, thought) for text in texts}

    def look(self, text: str, spans: list[Span], thought: str) -> list[Sighting]:
        """A frame for each second of the spans."""
        spans = list(dict.fromkeys(map(self._inside, spans)))
        actions: list[Action] = [
            Focus(start=start, end=end, query=text, thought=thought) for start, end in spans
        ]
        frames = max((int(span.length) + 1 for span in spans), default=0)
        return [seen for call in self.results(actions, frames) for seen in call.sightings]

    def named_spans(self, text: str) -> list[Span]:
        """The times that the words point to, as far as they lie in the run's span."""
        spans = []
        for start, end, only in _SPAN.findall(text):
            first, last = sorted((parse_time(start or only), parse_time(end or only)))
            if self.span.touches(first, last):
                spans.append(self._inside(Span(first, last)))
        return spans

    def hinted_leads(self, source: Source) -> list[Lead]:
        hints = [hint.text for turn in self.trajectory.turns for hint in turn.hints]
        return leads_across(self.named_spans(" ".join(hints)), source)

    def _inside(self, span: Span) -> Span:
        return Span(*(round(min(max(t, self.span.start), self.span.end), 6) for t in span))

    def _room_for(self, tool: str, frames: int) -> int:
        """How many calls of the tool this turn may hold."""
        began = self.trajectory.turn.began
        if tool not in self.mode.tools or (began and began.forced_by):
            return 0
        room = budget.left(self.trajectory).frames // frames if frames else _CALLS_A_TURN
        if tool in self.mode.once:
            return 0 if self.trajectory.uses_of(tool) else min(room, 1)
        return min(room, _CALLS_A_TURN)


def leads_across(spans: list[Span], source: Source) -> list[Lead]:
    return [
        Lead(source=source, start=start, end=end, time=time, score=1)
        for start, end in spans
        for time in dict.fromkeys(start + (end - start) * share for share in (0.5, 0.2, 0.8))
    ]
