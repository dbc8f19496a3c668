"""A part of a picture."""

from typing import NamedTuple

from PIL import Image

_SURROUNDINGS = 1.6
_SMALLEST_CLOSE_UP = 0.15


class Box(NamedTuple):
    """Edges are shares of the picture's width and height."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def height(self) -> float:
        return max(self.bottom - self.top, 0)

    @property
    def area(self) -> float:
        return max(self.right - self.left, 0) * self.height

    def overlap(self, other: Box) -> float:
        """The share of the smaller box that lies in the other."""
        top_left = map(max, self[:2], other[:2], strict=True)
        bottom_right = map(min, self[2:], other[2:], strict=True)
        common = Box(*top_left, *bottom_right)
        return common.area / max(min(self.area, other.area), 1e-9)

    def close_up(self, image: Image.Image) -> Image.Image:
        """A square around the box, with enough of its surroundings to make sense of it."""
        width, height = image.size
        longest = max((self.right - self.left) * width, self.height * height)
        side = max(longest * _SURROUNDINGS, _SMALLEST_CLOSE_UP * min(width, height), 1)
        left = max(min((self.left + self.right) * width - side, 2 * (width - side)) / 2, 0)
        top = max(min((self.top + self.bottom) * height - side, 2 * (height - side)) / 2, 0)
        return image.crop((left, top, min(left + side, width), min(top + side, height)))
