"""What people do to videos and runs, beside what the agent does in them."""

from datetime import datetime
from typing import Literal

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
