"""A decoded picture that is cheap to compare, and encoded only if it proves worth keeping."""

from typing import Self

import av
import numpy as np
from numpy.typing import NDArray

from videoseek.media.clock import SECOND
from videoseek.media.display import Display
from videoseek.media.frame import Frame


class Glimpse:
    """Holds the picture at full size, so keep the `frame()` and let the glimpse go."""

    def __init__(self, picture: av.VideoFrame, display: Display, short_side: int | None) -> None:
        self.is_damaged = False
        self.time: float = (picture.pts or 0) / SECOND
        self.pixels: NDArray[np.uint8] = np.array(display.image(picture, short_side))
        self._picture = picture
        self._display = display

    @classmethod
    def of_damage(
        cls, time: int, size: tuple[int, int], display: Display, short_side: int | None
    ) -> Self:
        """Flat grey, so that a comparison sees a change, and no neighbour stands for this time."""
        width, height = size
        grey = av.VideoFrame.from_ndarray(np.full((height, width), 128, np.uint8), "gray")
        grey.pts = time
        glimpse = cls(grey, display, short_side)
        glimpse.is_damaged = True
        return glimpse

    def frame(self, short_side: int | None = None) -> Frame:
        return self._display.frame(self._picture, short_side)
