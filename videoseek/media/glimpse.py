"""A decoded picture that is cheap to compare, and encoded only if it proves worth keeping."""

import av
import numpy as np
from numpy.typing import NDArray

from videoseek.media.clock import SECOND
from videoseek.media.display import Display
from videoseek.media.frame import Frame


class Glimpse:
    """Holds the picture at full size, so keep the `frame()` and let the glimpse go."""

    def __init__(self, picture: av.VideoFrame, display: Display, short_side: int | None) -> None:
        self.time: float = (picture.pts or 0) / SECOND
        self.pixels: NDArray[np.uint8] = np.array(display.image(picture, short_side))
        self._picture = picture
        self._display = display

    def frame(self, short_side: int | None = None) -> Frame:
        return self._display.frame(self._picture, short_side)
