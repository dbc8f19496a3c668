from itertools import islice
from typing import Literal

from videoseek import budget
from videoseek.evidence import Look, Span, Still, Transcript
from videoseek.speech import cues_in
from videoseek.tools.action import LARGE, SMALL, Detail, RefusalError, SpanSeeking, check_frames
from videoseek.trajectory import Trajectory
from videoseek.wording import cues_that_fit
from videoseek.world import World

_FRAMES_IN_MEMORY = 64


class Sweep(SpanSeeking):
    """Check every distinct moment of a span, or read all its speech: for ever, always, totals."""

    name = "sweep"

    of: Literal["picture", "speech"] = "picture"
    # High, however many the frames: a sweep that cannot read small print gives a wrong "never".
    detail: Detail = "high"

    def check(self, trajectory: Trajectory) -> None:
        if self.span(trajectory).length <= 0:
            raise RefusalError("A sweep needs a span with a length. For one frame, use focus.")
        if self.of == "picture":
            check_frames(trajectory, 1)
        elif not (trajectory.speech or trajectory.transcription):
            raise RefusalError("There are no subtitles, so what was said is unknown.")

    def prepare(self, trajectory: Trajectory, world: World) -> None:
        if self.of == "picture":
            world.index(trajectory).prepare("sweep")

    def gather(self, trajectory: Trajectory, world: World) -> Look | Transcript:
        span = self.span(trajectory)
        if self.of == "speech":
            return self._speech(trajectory, span)
        moments = world.index(trajectory).moments(*span)
        frames_left = budget.left(trajectory).frames
        taken, skipped = iter(moments[:frames_left]), moments[frames_left:]
        size = LARGE if self.detail == "high" else 2 * SMALL
        stills: list[Still] = []
        while batch := list(islice(taken, _FRAMES_IN_MEMORY)):
            frames = world.video.frames_at([moment.time for moment in batch], size)
            spans = (Span(moment.start, moment.end) for moment in batch)
            stills.extend(map(world.keep, frames, spans, strict=True))
        return Look(
            tool="sweep",
            query=self.query,
            span=span,
            stills=tuple(stills),
            detail=self.detail,
            left_out=(Span(skipped[0].start, span.end),) if skipped else (),
        )

    def _speech(self, trajectory: Trajectory, span: Span) -> Transcript:
        cues = cues_in(trajectory.cues, span)
        read = cues_that_fit(cues, trajectory.spec.mode.transcript_bytes)
        rest = cues[len(read) :]
        unread = [Span(rest[0].start, span.end)] if rest else []
        unheard = trajectory.transcription.unclear if trajectory.transcription else ()
        left_out = tuple(span.gaps(span.gaps([*unread, *unheard])))
        return Transcript(span=span, query=self.query, cues=read, left_out=left_out)
