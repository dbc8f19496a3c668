"""A stand-in for a vision model. It knows only what the pixels that reach it show."""

from functools import cache
from typing import NamedTuple

import numpy as np

from videoseek.sight.stamps import ALPHABET, LABEL_LENGTH, draw_label, margin_for


class Tile(NamedTuple):
    label: str | None
    has_sign: bool


def look_at(picture):
    """Each frame in the picture, with the label above it if there is one."""
    for columns, rows in [(2, 2), (2, 1), (1, 1)]:
        width, height = picture.width // columns, picture.height // rows
        boxes = [(x * width, y * height) for y in range(rows) for x in range(columns)]
        tiles = [_tile(picture.crop((x, y, x + width, y + height))) for x, y in boxes]
        labelled = [tile for tile in tiles if tile.label]
        if len(labelled) > len(tiles) // 2:
            return labelled
    return tiles


def _tile(picture):
    margin = margin_for(picture.width, picture.height * 28 // 29)
    strip = np.asarray(picture.crop((0, 0, margin * LABEL_LENGTH, margin)).convert("L"), float)
    errors = [
        np.abs(_glyphs(margin) - cell).mean((1, 2)) for cell in np.hsplit(strip, LABEL_LENGTH)
    ]
    is_legible = max(error.min() for error in errors) < 8
    small = np.asarray(picture.reduce(8), int)
    red = (small[..., 0] > 180) & (small[..., 1] < 70)
    label = "".join(ALPHABET[error.argmin()] for error in errors)
    return Tile(label if is_legible else None, bool(red.mean() > 0.02))


@cache
def _glyphs(margin):
    return np.array([draw_label(character, margin) for character in ALPHABET], float)
