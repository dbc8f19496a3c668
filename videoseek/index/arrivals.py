"""Noticing that writing or a small thing has come into the picture and holds still."""

from collections import deque

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image, ImageChops

from videoseek.index import cells
from videoseek.models.local.box import Box

_FAINT_STROKES, _CLEAR_STROKES = 8, 14
_CALM_STEPS = 6
_WORD_CELLS, _STROKED_CELLS = 7, 5
_SMALLEST_THING, _LARGEST_THING = 0.002, 0.08
_THINGS_AT_ONCE = 2
_FROZEN = 4


class WritingWatch:
    """Writing is a row of upright strokes, which a shadow or a person's outline is not."""

    def __init__(self, first: Image.Image) -> None:
        self._previous = _strokes(first)
        self._at_rest = self._previous.copy()
        self._moved = deque[bool](maxlen=_CALM_STEPS)

    def has_changed(self, picture: Image.Image) -> bool:
        strokes = _strokes(picture)
        moving = cells.changed(self._previous, strokes, _FAINT_STROKES)
        resting = ~cells.grown(moving, 1)
        faint = cells.changed(self._at_rest, strokes, _FAINT_STROKES) & resting
        clear = cells.changed(self._at_rest, strokes, _CLEAR_STROKES) & resting
        cells.copy_cells(strokes, self._at_rest, faint)
        self._previous = strokes
        self._moved.append(bool(moving.any()))
        # Where all else is calm, as on a slide, one changed digit or the palest print matters.
        if not self._moved[-1] and sum(self._moved) <= _CALM_STEPS // 2 and faint.any():
            return True
        padded = np.pad(clear, ((0, 0), (0, _WORD_CELLS)))
        return bool(sliding_window_view(padded, _WORD_CELLS, 1).sum(2).max() >= _STROKED_CELLS)


class ThingWatch:
    def __init__(self, first: Image.Image) -> None:
        self._previous = first
        self._at_rest = first.copy()
        self._moved = cells.changed(first, first)

    def arrivals(self, picture: Image.Image) -> tuple[Box, ...]:
        change = cells.change(self._previous, picture)
        moving = change > cells.ABOVE_LIGHTING
        arrived = cells.changed(self._at_rest, picture, cells.ABOVE_LIGHTING) & ~moving
        cells.copy_cells(picture, self._at_rest, arrived)
        frozen = arrived & self._moved & (change <= _FROZEN)
        self._previous, self._moved = picture, moving
        if arrived.mean() < _SMALLEST_THING:
            return ()
        boxes = _apart(arrived, moving)
        boxes += [box for box in _solid(frozen) if all(box.overlap(b) < 0.5 for b in boxes)]
        small = sorted((box for box in boxes if box.area <= _LARGEST_THING), key=lambda b: -b.area)
        return tuple(small[:_THINGS_AT_ONCE])


def _apart(arrived: cells.Cells, moving: cells.Cells) -> list[Box]:
    """A part of something larger that still moves, such as a leg, is no thing of its own."""
    near_motion = cells.grown(moving, 2)
    return [
        cells.box_of(region)
        for region in cells.regions(arrived & ~near_motion)
        if region.mean() >= _SMALLEST_THING
        and (cells.grown(region, 1) & near_motion).sum() < region.sum() / 10
    ]


def _solid(frozen: cells.Cells) -> list[Box]:
    """What came and then kept quite still is a thing of its own, whatever moves around it."""
    cores = ~cells.grown(~frozen, 1)
    shapes = (cells.grown(core, 3) & frozen for core in cells.regions(cores))
    return [cells.box_of(shape) for shape in shapes if shape.mean() >= _SMALLEST_THING]


def _strokes(picture: Image.Image) -> Image.Image:
    grey = picture.convert("L")
    return ImageChops.subtract(grey, ImageChops.offset(grey, 1, 0), offset=128)
