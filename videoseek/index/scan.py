"""One pass over a video, in the decoder's process, that picks the pictures worth keeping."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from PIL import Image

from videoseek.index import cells
from videoseek.index.arrivals import ThingWatch, WritingWatch
from videoseek.media.glimpse import Glimpse
from videoseek.media.video import Video
from videoseek.models.local.box import Box

_STEP = 1.0
_SHORT_SIDE = 360
_READABLE_SIDE = 720
_SECONDS_BETWEEN_REPORTS = 30

_NEW_VIEW = 0.015
_NEW_SCENE = 0.25
_VIEWS_A_VIDEO = 720
_LONGEST_VIEW_SPACING = 5.0
_LEAST_READ_SPACING = 2.0
_SHORT_VIDEO, _MIDDLING_VIDEO = 300, 900


@dataclass(frozen=True)
class Sample:
    time: float
    begins_moment: bool = False
    jpeg: bytes = b""
    """Only where there is something to embed or to read."""
    is_view: bool = False
    """Its appearance is to be searchable."""
    close_ups: tuple[Box, ...] = ()
    """Small things that have just come to rest, and would be lost in the whole picture."""
    text_since: float | None = None
    """If its text is to be read, since when that has been on screen."""


@dataclass(frozen=True)
class _Kept:
    time: float
    picture: Image.Image

    def departs_from(self, earlier: _Kept, share: float, seconds: float) -> bool:
        if self.time - earlier.time < seconds - _STEP / 2:
            return False
        changed = cells.changed(earlier.picture, self.picture, cells.ABOVE_LIGHTING)
        return bool(changed.mean() > share)


def scan(video: Video, for_search: bool) -> Iterator[Sample]:
    """The samples that matter, and enough others to tell progress by."""
    moment = picker = None
    reported = 0.0
    for glimpse in _glimpses(video):
        now = _Kept(glimpse.time, Image.fromarray(glimpse.pixels))
        if moment is None or picker is None or moment.size != now.picture.size:
            moment, picker = now.picture, _Picker(now, video.duration)
            sample = Sample(now.time, begins_moment=True, is_view=True, text_since=now.time)
        else:
            sample = picker.pick(now) if for_search else Sample(now.time)
            # Against the moment's first picture and not the last, so that slow drift adds up.
            if cells.changed(moment, now.picture).any():
                moment, sample = now.picture, replace(sample, begins_moment=True)
        if sample.is_view or sample.close_ups or sample.text_since is not None:
            sample = replace(sample, jpeg=glimpse.frame(_READABLE_SIDE).jpeg)
        if sample.begins_moment or sample.jpeg or now.time - reported >= _SECONDS_BETWEEN_REPORTS:
            reported = now.time
            yield sample


def _glimpses(video: Video) -> Iterator[Glimpse]:
    """A frame that is held, as in a screen recording, comes twice, so that it is seen to rest."""
    previous = None
    for glimpse in video.scan(0, video.duration, _STEP, _SHORT_SIDE):
        if previous and glimpse.time - previous.time > 1.5 * _STEP:
            yield previous
        yield glimpse
        previous = glimpse
    if previous:
        yield previous


class _Picker:
    """Embedding and reading cost a hundred times a comparison, so they go where the news is."""

    def __init__(self, first: _Kept, duration: float) -> None:
        self._spacing = min(duration / _VIEWS_A_VIDEO, _LONGEST_VIEW_SPACING)
        # A short video can afford a view of nearly every change.
        self._new_view = _NEW_VIEW * min(duration / _MIDDLING_VIDEO, 1)
        self._new_scene = _NEW_SCENE * min(duration / _SHORT_VIDEO, 1)
        self._writing, self._things = WritingWatch(first.picture), ThingWatch(first.picture)
        self._previous = self._viewed = self._read = first
        self._delay = 0.0

    def pick(self, now: _Kept) -> Sample:
        close_ups = self._things.arrivals(now.picture)
        # A close-up is paid for in part by the next view, so that busy footage stays affordable.
        self._delay = min(self._delay + len(close_ups) * self._spacing / 2, self._spacing)
        is_view = now.departs_from(self._viewed, self._new_view, self._spacing + self._delay)
        text_since = None
        if self._writing.has_changed(now.picture):
            text_since = self._previous.time
        elif now.departs_from(self._read, self._new_scene, max(self._spacing, _LEAST_READ_SPACING)):
            # Before a moving camera nothing comes to rest.
            text_since = now.time
        self._previous = now
        if is_view:
            self._viewed, self._delay = now, 0.0
        if text_since is not None:
            self._read = now
        return Sample(now.time, is_view=is_view, close_ups=close_ups, text_since=text_since)
