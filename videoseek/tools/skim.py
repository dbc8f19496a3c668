from videoseek.evidence import Look
from videoseek.speech import cues_in
from videoseek.tools.action import SMALL, Detail, RefusalError, SpanSeeking, check_frames
from videoseek.trajectory import Trajectory
from videoseek.wording import cues_that_fit
from videoseek.world import World

_MOST_SUBTITLE_BYTES = 24_000


class Skim(SpanSeeking):
    """Scan a long span in small frames for moments worth a closer look."""

    name = "skim"

    detail: Detail = "low"

    def check(self, trajectory: Trajectory) -> None:
        frames = trajectory.spec.mode.look_frames
        span = self.span(trajectory)
        if round(span.length, 3) < frames and span != trajectory.spec.span:
            raise RefusalError(f"A skim covers at least {frames} s. Widen it, or use focus.")
        check_frames(trajectory, frames)

    def gather(self, trajectory: Trajectory, world: World) -> Look:
        span = self.span(trajectory)
        size = SMALL if self.detail == "low" else 2 * SMALL
        frames = world.video.sample(*span, trajectory.spec.mode.look_frames, size)
        return Look(
            tool="skim",
            query=self.query,
            span=span,
            stills=world.keep_all(frames),
            subtitles=cues_that_fit(cues_in(trajectory.cues, span), _MOST_SUBTITLE_BYTES),
            detail=self.detail,
        )
