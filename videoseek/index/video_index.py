"""The index of one video. Decoders, arrays and models are imported when it is first used."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from videoseek.evidence import Leads, Moment, Span
from videoseek.media.cues import Cue
from videoseek.models import local
from videoseek.progress import Progress

if TYPE_CHECKING:
    from videoseek.index.searching import Searcher
    from videoseek.index.shelf import Shelf
    from videoseek.media import IsolatedVideo


class VideoIndex:
    def __init__(
        self, video: IsolatedVideo, cues: Sequence[Cue], folder: Path, progress: Progress
    ) -> None:
        """`folder` must belong to this video's content alone. It is created if needed."""
        self._video = video
        self._cues = cues
        self._folder = folder
        self._progress = progress

    def prepare(self, tool: str) -> None:
        """Build and load what "search" or "sweep" needs, so that the tool itself is quick."""
        _ = self._searcher if tool == "search" else self._starts

    def search(self, query: str, start: float, end: float, limit: int) -> Leads:
        """Where the query says "first" or "last", plausible leads come in that order."""
        return self._searcher.search(query, Span(start, end), limit)

    def moments(self, start: float, end: float) -> list[Moment]:
        """Every visually distinct moment of the span. Together they cover all of it."""
        # The first picture may come a little after time zero, and is on screen from then.
        starts = [0.0, *self._starts[1:]]
        return [
            Moment(max(begins, start), max(begins, start), min(ends, end))
            for begins, ends in zip(starts, [*starts[1:], float("inf")], strict=True)
            if ends > start and (begins < end or begins <= start)
        ]

    @cached_property
    def _shelf(self) -> Shelf:
        from videoseek.index.shelf import Shelf

        return Shelf(self._video, self._folder, self._progress)

    @cached_property
    def _starts(self) -> list[float]:
        return self._shelf.moment_starts()

    @cached_property
    def _searcher(self) -> Searcher:
        from videoseek.index.searching import FullSearcher, SubtitleSearcher

        if not local.is_installed():
            return SubtitleSearcher(self._cues)
        return FullSearcher(self._shelf, self._cues, self._video.duration, self._progress)
