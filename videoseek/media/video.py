"""A video file, decoded in this process."""

from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import Self

from videoseek.errors import BadInputError
from videoseek.media import limits
from videoseek.media.clock import SECOND, microseconds
from videoseek.media.container import main_audio
from videoseek.media.cues import Cue
from videoseek.media.display import Display
from videoseek.media.footage import Footage
from videoseek.media.frame import Frame
from videoseek.media.glimpse import Glimpse
from videoseek.media.plan import damaged_at
from videoseek.media.sampling import even_times, further_times, nearby_keyframe
from videoseek.media.sound import Samples, read_sound
from videoseek.media.subtitles.embedded import read_embedded
from videoseek.timecode import format_time

_SHORTFALL_WORTH_A_NOTE = SECOND // 2
_SHORTEST_SCAN_STEP = 0.001


class Video:
    """Times are seconds from the container's start. One thread may use it at a time."""

    duration: float
    width: int
    height: int
    has_audio: bool
    notes: list[str]
    """Sentences for the record about what is wrong with the file."""

    def __init__(self, path: Path, footage: Footage) -> None:
        self._path = path
        self._footage = footage
        self._display = Display(footage.track.stream)
        self.duration = footage.index.end / SECOND
        limits.check_duration(path.name, self.duration)
        first = footage.first_picture()
        self._first_time = first.pts or 0
        self._stored_size = first.width, first.height
        self.width, self.height = self._display.size(first)
        self.has_audio = main_audio(footage.track.container) is not None
        self.notes = list(_shortfall(footage))

    @classmethod
    def open(cls, path: Path | str, cache_dir: Path | None = None) -> Self:
        """`cache_dir` must belong to this file's content alone. It is created if needed."""
        with ExitStack() as on_failure:
            video = cls(
                Path(path), on_failure.enter_context(closing(Footage(Path(path), cache_dir)))
            )
            on_failure.pop_all()
        return video

    def close(self) -> None:
        self._footage.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def frames_at(self, times: Iterable[float], short_side: int | None = None) -> list[Frame]:
        """The frame on screen at each time; outside the video, its first or last frame."""
        asked = [microseconds(time) for time in times]
        frames = self._frames(asked, short_side)
        if None in frames:
            raise damaged_at(self._clamp(asked[frames.index(None)]))
        return list(filter(None, frames))

    def sample(
        self,
        start: float,
        end: float,
        count: int,
        short_side: int | None = None,
        exact: bool = False,
    ) -> list[Frame]:
        """`count` distinct frames spread evenly over a span, or all of them if it has fewer.

        Unless `exact`, a frame may move to a keyframe within a quarter of the spacing. Damaged
        frames are left out.
        """
        index = self._footage.index
        begin, stop = self._span(start, end)
        times = even_times(begin, stop, count)
        if not exact:
            times = [nearby_keyframe(index, time, (stop - begin) // count // 4) for time in times]
        frames = set(filter(None, self._frames(times, short_side)))
        if len(frames) < count:
            taken = {microseconds(frame.time) for frame in frames}
            times = further_times(index, self._clamp(begin), stop, taken, count - len(frames))
            frames.update(filter(None, self._frames(times, short_side)))
        if times and not frames:
            raise damaged_at(begin)
        return sorted(frames, key=lambda frame: frame.time)

    def scan(
        self, start: float, end: float, every: float, short_side: int | None
    ) -> Iterator[Glimpse]:
        """The frame on screen at `start`, `start + every` and so on before `end`, each once."""
        if every < _SHORTEST_SCAN_STEP:
            raise BadInputError(f"A step of {every} s is too short; use at least a millisecond.")
        begin, stop = self._span(start, end)
        times = array("q", map(self._clamp, range(begin, stop, microseconds(every)) or [begin]))
        glimpse_of = partial(Glimpse, display=self._display, short_side=short_side)
        glimpse_bytes = self.width * self.height * 3 // 2
        latest = None
        # The caller may ask for other frames between two glimpses.
        with self._footage.reopened() as footage:
            for time, intact in footage.pictures(times, glimpse_of, glimpse_bytes):
                glimpse = intact or Glimpse.of_damage(
                    time, self._stored_size, self._display, short_side
                )
                if latest is None or glimpse.time > latest:
                    latest = glimpse.time
                    yield glimpse

    def audio(self, start: float, end: float) -> Samples:
        """Mono at 16 kHz. The first sample is at `start`, and gaps in the track are silent."""
        return read_sound(self._path, self._footage.index, *self._span(start, end))

    def cues(self) -> list[Cue]:
        """The embedded text track, or nothing if the file has no subtitle track."""
        return read_embedded(self._path)

    def _frames(self, times: list[int], short_side: int | None) -> list[Frame | None]:
        times = [self._clamp(time) for time in times]
        encode = partial(self._display.frame, short_side=short_side)
        frames = dict(self._footage.pictures(sorted(times), encode))
        starts = sorted(frames)
        return [frames[starts[bisect_right(starts, time) - 1]] for time in times]

    def _span(self, start: float, end: float) -> tuple[int, int]:
        if end < start:
            raise BadInputError(f"The span ends at {end} s, before its start; swap the two times.")
        last = self._footage.index.end
        return min(max(microseconds(start), 0), last), min(max(microseconds(end), 0), last)

    def _clamp(self, time: int) -> int:
        return max(min(time, self._footage.index.end), self._first_time)


def _shortfall(footage: Footage) -> Iterator[str]:
    promised, end = footage.track.promised_end(), footage.index.end
    if promised is not None and promised - end > _SHORTFALL_WORTH_A_NOTE:
        yield (
            f"The file's header promises {format_time(promised / SECOND)}, but it is cut off: "
            f"only the first {format_time(end / SECOND)} can be read."
        )
