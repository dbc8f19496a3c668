"""A decoded picture that is cheap to compare, and encoded only if it proves worth keeping."""

import av

from videoseek.media.clock import SECOND
from videoseek.media.display import Display, Pixels
from videoseek.media.frame import Frame


class Glimpse:
    """Holds the picture at full size, so keep the `frame()` and let the glimpse go."""

    def __init__(self, picture: av.VideoFrame, display: Display, short_side: int | None) -> None:
        self.time: float = (picture.pts or 0) / SECOND
        self.pixels: Pixels = display.pixels(picture, short_side)
        self._picture = picture
        self._display = display

    def frame(self, short_side: int | None = None) -> Frame:
        return self._display.frame(self._picture, short_side)
