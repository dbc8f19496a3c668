"""What tools gather from a video, and what observers make of it. Times are seconds."""

from collections.abc import Iterable
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from videoseek.frozen import Frozen
from videoseek.media.cues import Cue

Found = Literal["yes", "no", "unsure"]

_ROUNDING = 0.5  # People and models name times to the second.


class Span(NamedTuple):
    start: float
    end: float

    @property
    def length(self) -> float:
        return self.end - self.start

    def touches(self, start: float, end: float, slack: float = 0) -> bool:
        return start <= self.end + slack and end >= self.start - slack

    def gaps(self, covered: Iterable[tuple[float, float]]) -> list[Span]:
        """The parts of this span that are left between the covered ones."""
        gaps, reached = [], self.start
        for start, end in [*sorted(covered), (self.end, self.end)]:
            if min(start, self.end) > reached:
                gaps.append(Span(reached, min(start, self.end)))
            reached = max(reached, end)
        return gaps


class Lead(Frozen):
    """A moment that the index suggests. It is a place to look, never evidence."""

    source: Literal["speech", "text", "appearance"]
    start: float
    end: float
    time: float
    """The best single time to look at."""
    score: float
    """From 0 to 1, comparable among leads of one source."""
    text: str = ""
    """The words spoken or shown, if any."""


class Leads(Frozen):
    kind: Literal["leads"] = "leads"
    leads: tuple[Lead, ...]
    """Best first."""
    frames_indexed: int = 0
    notes: tuple[str, ...] = ()
    """Sentences on what the search could not cover."""


class Moment(NamedTuple):
    """The picture at `time` stands for the span, in which no region of it changed."""

    time: float
    start: float
    end: float


class Still(Frozen):
    """A clean frame in the content store."""

    time: float
    sha256: str
    width: int
    height: int
    size: int = 0
    """Bytes of JPEG."""
    stands_for: Span | None = None
    """The span in which the picture is known not to change: a held frame, or a swept moment."""

    def shows(self, span: Span) -> bool:
        if self.stands_for and self.stands_for.start < span.end < self.stands_for.end:
            return True
        return span.touches(self.time, self.time, _ROUNDING)


class Look(Frozen):
    """One request to look at frames."""

    kind: Literal["look"] = "look"
    tool: Literal["overview", "skim", "focus", "sweep", "verify"]
    query: str
    span: Span
    stills: tuple[Still, ...]
    subtitles: tuple[Cue, ...] = ()
    """Only those of the span."""
    detail: Literal["low", "high"] = "low"
    left_out: tuple[Span, ...] = ()
    """The spans that a sweep had no budget for."""


class Transcript(Frozen):
    """All the speech of a span, as far as it fits."""

    kind: Literal["transcript"] = "transcript"
    span: Span
    query: str
    cues: tuple[Cue, ...]
    left_out: tuple[Span, ...] = ()


Evidence = Annotated[Look | Leads | Transcript, Field(discriminator="kind")]


class Sighting(Frozen):
    """What an observer made of one frame that it really saw."""

    still: Still
    found: Found
    note: str
    observer: str
    """The profile that saw it."""


class Observation(Frozen):
    sightings: tuple[Sighting, ...]
    found: Found = "unsure"
    """The observer's verdict on the look as a whole."""
    summary: str = ""
    unseen: tuple[float, ...] = ()
    """Times of frames that reached no model: lost on the way, or past the budget."""
    degraded: bool = False
    """A fallback model took part."""
