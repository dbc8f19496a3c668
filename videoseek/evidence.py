"""What tools gather from a video, and what observers make of it. Times are seconds."""

from typing import Literal, NamedTuple

from videoseek.frozen import Frozen
from videoseek.media.cues import Cue

Found = Literal["yes", "no", "unsure"]


class Span(NamedTuple):
    start: float
    end: float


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
    stands_for: Span | None = None
    """In a sweep, the span in which the picture was checked and did not change."""


class Look(Frozen):
    """One request to look at frames."""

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

    span: Span
    cues: tuple[Cue, ...]
    left_out: tuple[Span, ...] = ()


class Sighting(Frozen):
    """What an observer made of one frame that it really saw."""

    still: Still
    found: Found
    note: str
    observer: str
    """The profile that saw it."""


class Observation(Frozen):
    sightings: tuple[Sighting, ...]
    summary: str = ""
    unseen: tuple[float, ...] = ()
    """Times of frames that were sent but did not reach a model."""
    degraded: bool = False
    """A fallback model took part."""
