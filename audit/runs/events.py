"""What people do to videos and runs, beside what the agent does in them."""

from datetime import datetime
from typing import Literal

from videoseek.evidence import Span
from videoseek.frozen import Frozen
from videoseek.spec import VideoFacts
from videoseek.speech import Speech


class VideoAdded(Frozen):
    type: Literal["video.added"] = "video.added"
    facts: VideoFacts
    size: int
    speech: Speech | None
    recorded_at: datetime | None = None


class SubtitlesAdded(Frozen):
    """Later runs use these, in place of any before."""

    type: Literal["subtitles.added"] = "subtitles.added"
    speech: Speech


class RunExported(Frozen):
    type: Literal["run.exported"] = "run.exported"
    reason: str


class RetentionSet(Frozen):
    type: Literal["retention.set"] = "retention.set"
    held: bool
    retain_until: datetime | None
    reason: str


Verdict = Literal["approved", "rejected", "more_evidence"]
Cause = Literal["localization", "premature_stopping", "observation", "reasoning"]


class Truth(Frozen):
    """What a reviewer knows."""

    expected: str | None = None
    evidence: tuple[Span, ...] = ()
    """Where the video shows it."""


class Reviewed(Truth):
    type: Literal["reviewed"] = "reviewed"
    verdict: Verdict
    note: str = ""
    citations: tuple[bool | None, ...] = ()
    """Whether each citation of the answer holds, in their order."""


class Trial(Frozen):
    """Forks that make one change, beside controls that make none."""

    change: str
    forks: tuple[str, ...]
    controls: tuple[str, ...]
    forks_right: int | None = None
    controls_right: int | None = None


class Finding(Frozen):
    cause: Cause
    confirmed: bool = False
    turn: int
    """Where the run went wrong."""
    events: tuple[int, ...]
    why: str
    remedy: str
    call: str | None = None
    """The observation at fault, if one is."""
    suspected: bool = True
    """False for a cause that is only tried, because it looks like a suspected one."""
    trial: Trial | None = None


class Diagnosed(Truth):
    type: Literal["diagnosed"] = "diagnosed"
    outcome: Literal["right", "wrong", "unjudged", "operational_error"]
    error_code: str | None = None
    causes: tuple[Finding, ...] = ()
    """The likeliest first. A wrong answer with none is inconclusive."""
    undecided: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    judge: str | None = None
    """The run in which a model judged whether an observation held the fact."""
    awaits: tuple[str, ...] = ()
    """Runs that were started to test it. A later diagnosis gives their result."""


class CauseOverruled(Frozen):
    type: Literal["cause.overruled"] = "cause.overruled"
    cause: Cause | Literal["inconclusive"]
    reason: str
