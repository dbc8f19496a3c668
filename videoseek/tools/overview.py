from videoseek.choices import split_choices
from videoseek.evidence import Look
from videoseek.tools.action import SMALL, Seeking, check_frames
from videoseek.trajectory import Trajectory
from videoseek.world import World


class Overview(Seeking):
    """A timed storyline from small frames across the whole video."""

    name = "overview"

    def check(self, trajectory: Trajectory) -> None:
        check_frames(trajectory, trajectory.spec.mode.overview_frames)

    def gather(self, trajectory: Trajectory, world: World) -> Look:
        spec = trajectory.spec
        frames = world.video.sample(*spec.span, spec.mode.overview_frames, SMALL)
        times = [frame.time for frame in frames]
        return Look(
            tool="overview",
            query=split_choices(spec.question)[0] or spec.question,
            span=spec.span,
            stills=world.keep_all(frames),
            # The planner has all the speech; the observer needs only what goes with its frames.
            subtitles=tuple(
                cue for cue in trajectory.cues if any(cue.start <= t <= cue.end for t in times)
            ),
        )
