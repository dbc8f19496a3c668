"""The tiers that a client chooses among. Each number is a ceiling for one run."""

from typing import Literal

from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from videoseek.frozen import Frozen

ToolName = Literal["overview", "search", "skim", "focus", "sweep"]

_LONG_VIDEO_SECONDS = 3600


class Ceilings(Frozen):
    turns: NonNegativeInt
    """Not counting the one last call that must answer."""
    frames: NonNegativeInt
    tokens: PositiveInt
    cost_usd: NonNegativeFloat
    seconds: PositiveFloat


class Mode(Frozen):
    name: str
    ceilings: Ceilings
    tools: tuple[ToolName, ...]
    once: tuple[ToolName, ...] = ("overview",)
    """Tools that a run may use one time only."""
    alpha: PositiveInt = 2
    """Scales how many frames each tool takes."""
    long_video_alpha: PositiveInt = 4
    overview_frames_per_alpha: PositiveInt = 16
    transcript_bytes: NonNegativeInt = 120_000
    """Longer subtitles are left out of the planner's context and reached through search."""
    verifies: bool = False

    def for_length(self, seconds: float) -> Mode:
        is_long = round(seconds) >= _LONG_VIDEO_SECONDS
        return self.but(alpha=self.long_video_alpha) if is_long else self

    @property
    def overview_frames(self) -> int:
        return self.overview_frames_per_alpha * self.alpha

    @property
    def look_frames(self) -> int:
        """The frames of a skim or a focus; also the shortest skim and longest focus in seconds."""
        return 4 * self.alpha


DEFAULT_MODE = "standard"

MODES = {
    mode.name: mode
    for mode in (
        Mode(
            name="fast",
            ceilings=Ceilings(turns=4, frames=24, tokens=250_000, cost_usd=1, seconds=300),
            tools=("overview", "search", "focus"),
            once=("overview", "focus"),
            long_video_alpha=2,
            overview_frames_per_alpha=8,
            transcript_bytes=24_000,
        ),
        Mode(
            name="standard",
            ceilings=Ceilings(turns=20, frames=256, tokens=1_500_000, cost_usd=10, seconds=1800),
            tools=("overview", "search", "skim", "focus"),
        ),
        Mode(
            name="audit",
            ceilings=Ceilings(turns=20, frames=2048, tokens=6_000_000, cost_usd=40, seconds=7200),
            tools=("overview", "search", "skim", "focus", "sweep"),
            verifies=True,
        ),
    )
}
