"""The decoded pictures of a video file, by time."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import chain, islice
from pathlib import Path

import av

from videoseek.errors import BadInputError
from videoseek.media import lanes
from videoseek.media.container import open_container
from videoseek.media.decoder import Decoder
from videoseek.media.index.cache import cached_survey
from videoseek.media.index.native import NativeIndex, has_native_index
from videoseek.media.index.protocol import Index
from videoseek.media.index.survey import Survey
from videoseek.media.index.surveyed import SurveyedIndex
from videoseek.media.lanes import Missing
from videoseek.media.plan import plan
from videoseek.media.track import Track

_MAX_PACKETS_BEFORE_A_PICTURE = 10_000
_KEYFRAMES_TO_GO_BACK = 2


class Footage:
    """Has one position in the file, so it serves one reading at a time."""

    def __init__(self, path: Path, cache_dir: Path | None, survey: Survey | None = None) -> None:
        self._path = path
        self._survey = survey
        self.index: Index
        with ExitStack() as on_failure:
            self.track = Track(on_failure.enter_context(open_container(path)), path)
            if survey is None and has_native_index(self.track):
                self.index = NativeIndex(self.track)
            else:
                self._survey = survey or cached_survey(self.track, cache_dir)
                self.index = SurveyedIndex(self.track, self._survey)
            on_failure.pop_all()
        self.track.ignore_other_streams()

    def close(self) -> None:
        self.track.container.close()

    def reopened(self) -> closing[Footage]:
        """The same footage with a position of its own."""
        return closing(Footage(self._path, None, self._survey))

    def first_picture(self) -> av.VideoFrame:
        decoder = Decoder(self.track.stream, threads=1)
        packets = self.index.packets_from(self.index.keyframe_before(0))
        for packet in chain(islice(packets, _MAX_PACKETS_BEFORE_A_PICTURE), [None]):
            for picture in decoder.decode(packet):
                return picture
        raise BadInputError(
            f"{self._path.name} is damaged or encrypted, and no picture in it can be decoded; "
            "give an intact, unprotected copy."
        )

    def pictures[T](
        self, times: Sequence[int], finish: Callable[[av.VideoFrame], T], result_bytes: int = 0
    ) -> Iterator[tuple[int, T | None]]:
        """`finish` of each picture on screen at rising `times`, and the time from which it is.

        A damaged picture gives None. `result_bytes` is the memory that one result holds, which
        limits decoding ahead.
        """
        results = lanes.decode(self.track.stream, plan(self.index, times), finish, result_bytes)
        for time, result in results:
            if result is Missing.NO_PICTURE:
                result = self._from_further_back(time, finish)
            yield time, None if isinstance(result, Missing) else result

    def _from_further_back[T](self, time: int, finish: Callable[[av.VideoFrame], T]) -> T | Missing:
        # In live streams, a keyframe may refresh the picture only bit by bit.
        with self.reopened() as spare:
            longer = plan(spare.index, [time], go_back=_KEYFRAMES_TO_GO_BACK)
            [(_, result)] = lanes.decode(spare.track.stream, longer, finish)
        return result
