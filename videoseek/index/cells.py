"""Change between two pictures, judged cell by cell so that a small one is not averaged away."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops

from videoseek.models.local.box import Box

Cells = NDArray[np.bool_]

ABOVE_NOISE = 14
ABOVE_LIGHTING = 40
"""Mean differences in a cell, out of 255: more than compression makes, and than shadows do."""

_SIDE = 6  # About one letter of small print in the scanned picture.


def changed(before: Image.Image, after: Image.Image, by: int = ABOVE_NOISE) -> Cells:
    return change(before, after) > by


def change(before: Image.Image, after: Image.Image) -> NDArray[np.uint8]:
    """The pictures are of one size, and the difference in any colour counts."""
    difference = ImageChops.difference(before, after).reduce(_SIDE)
    return np.asarray(np.maximum.reduce([np.asarray(band) for band in difference.split()]))


def copy_cells(source: Image.Image, target: Image.Image, cells: Cells) -> None:
    mask = cells.repeat(_SIDE, 0).repeat(_SIDE, 1)[: source.height, : source.width]
    target.paste(source, mask=Image.fromarray(mask))


def grown(cells: Cells, steps: int) -> Cells:
    for _ in range(steps):
        padded = np.pad(cells, 1)
        tall = padded[:-2] | padded[1:-1] | padded[2:]
        cells = tall[:, :-2] | tall[:, 1:-1] | tall[:, 2:]
    return cells


def regions(cells: Cells) -> Iterator[Cells]:
    """Each group of cells that lie close together."""
    remaining = cells.copy()
    while remaining.any():
        region = np.zeros_like(cells)
        region.flat[remaining.argmax()] = True
        while (wider := grown(region, 2) & remaining).sum() > region.sum():
            region = wider
        remaining &= ~region
        yield region


def box_of(region: Cells) -> Box:
    height, width = region.shape
    rows, columns = (places.tolist() for places in np.nonzero(region))
    return Box(
        min(columns) / width,
        min(rows) / height,
        (max(columns) + 1) / width,
        (max(rows) + 1) / height,
    )
