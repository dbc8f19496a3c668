from videoseek.evidence import Look, Span
from videoseek.speech import cues_in
from videoseek.tools.action import LARGE, Detail, RefusalError, SpanSeeking, check_frames
from videoseek.trajectory import Trajectory
from videoseek.world import World

_HELD_FROM = 0.5


class Focus(SpanSeeking):
    """Ask about a short span, in large frames, one a second."""

    name = "focus"

    detail: Detail = "high"

    def check(self, trajectory: Trajectory) -> None:
        longest = trajectory.spec.mode.look_frames
        if round(self.span(trajectory).length, 3) > longest:
            raise RefusalError(f"A focus covers at most {longest} s. Narrow it, or split it.")
        check_frames(trajectory, len(self._times(trajectory)))

    def gather(self, trajectory: Trajectory, world: World) -> Look:
        span, times = self.span(trajectory), self._times(trajectory)
        # A frame that stays on screen for several of the times is shown once, for all of them.
        last_asked = dict(zip(world.video.frames_at(times, LARGE), times, strict=True))
        stills = tuple(
            world.keep(
                frame, Span(frame.time, t + _HELD_FROM) if t - frame.time > _HELD_FROM else None
            )
            for frame, t in last_asked.items()
        )
        return Look(
            tool="focus",
            query=self.query,
            span=span,
            stills=stills,
            subtitles=cues_in(trajectory.cues, span),
            detail=self.detail,
        )

    def _times(self, trajectory: Trajectory) -> list[float]:
        span = self.span(trajectory)
        count = min(int(round(span.length, 3)) + 1, trajectory.spec.mode.look_frames)
        return [span.start + second for second in range(count)]
