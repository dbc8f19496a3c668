"""High dynamic range, brought down to what an ordinary screen and a model expect.

The curves are those of ITU-R BT.2100. FFmpeg's own mapping takes half a second to set up, for
each thread and each size of picture.
"""

from functools import cache

import numpy as np
from av.video.reformatter import ColorTrc
from numpy.typing import NDArray
from PIL import ImageFilter

Colours = NDArray[np.float64]

HDR_TRANSFERS = (ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67)

_GRID = 33
_PAPER_WHITE_NITS = 203
_KNEE = 0.6  # Light up to this share of white is kept, and all above it shares the rest.
_BT2020_LUMA = np.array([0.2627, 0.678, 0.0593])
_BT2020_TO_BT709 = np.array(
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]]
)


@cache
def tone_map(transfer: int) -> ImageFilter.Color3DLUT:
    signal = np.indices((_GRID,) * 3).reshape(3, -1)[::-1].T / (_GRID - 1)
    nits = _pq_nits(signal) if transfer == ColorTrc.SMPTE2084 else _hlg_nits(signal)
    light = np.maximum(nits @ _BT2020_TO_BT709.T / _PAPER_WHITE_NITS, 0)
    # All three channels are dimmed alike, which keeps the hue.
    excess = np.maximum(light.max(axis=1, keepdims=True) - _KNEE, 0)
    light *= (_KNEE + (1 - _KNEE) * excess / (excess + 1 - _KNEE)) / (_KNEE + excess)
    return ImageFilter.Color3DLUT(_GRID, (light ** (1 / 2.2)).astype(np.float32).ravel())


def _pq_nits(signal: Colours) -> Colours:
    power = signal ** (1 / 78.84375)
    share = np.maximum(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power)
    return np.asarray(10_000 * share ** (1 / 0.1593017578125))


def _hlg_nits(signal: Colours) -> Colours:
    bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
    scene = np.where(signal <= 0.5, signal**2 / 3, bright)
    return np.asarray(1000 * scene * (scene @ _BT2020_LUMA)[:, np.newaxis] ** 0.2)
