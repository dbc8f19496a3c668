"""The stretches of sound that may be speech. Silence, hum and hiss never reach a model."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from videoseek.evidence import Span
from videoseek.media.sound import SAMPLE_RATE, Samples

_STEPS_A_SECOND = 10
_SECONDS_IN_MEMORY = 300
_VOICE_HERTZ = (200, 4000)
_FAINTEST_DECIBELS = -65
_ABOVE_BACKGROUND_DECIBELS = 4
# The rest are in steps.
_BACKGROUND_REACH = 10
_PAUSE = 15
_SHORTEST, _LONGEST = 2, 280
_MARGIN = 3

Levels = NDArray[np.float64]


def utterances(read: Callable[[float, float], Samples], duration: float) -> list[Span]:
    """Each is under 30 s. `read` gives the sound between two times."""
    starts = np.arange(0, duration, _SECONDS_IN_MEMORY).tolist()
    levels = np.concatenate([_levels(read(t, t + _SECONDS_IN_MEMORY)) for t in starts])
    if not len(levels):
        return []
    # Speech rises and falls with each syllable, and a steady noise does not.
    padded = np.pad(levels, _BACKGROUND_REACH, "edge")
    background = sliding_window_view(padded, 2 * _BACKGROUND_REACH + 1).min(1)
    least = np.maximum(background + _ABOVE_BACKGROUND_DECIBELS, _FAINTEST_DECIBELS)
    loud = np.flatnonzero(levels > least)
    runs = np.split(loud, np.flatnonzero(np.diff(loud) > _PAUSE) + 1)
    return [
        Span(first / _STEPS_A_SECOND, min(stop / _STEPS_A_SECOND, duration))
        for run in runs
        if len(run) >= _SHORTEST
        for first, stop in _cut(levels, max(int(run[0]) - _MARGIN, 0), int(run[-1]) + 1 + _MARGIN)
    ]


def _levels(sound: Samples) -> Levels:
    """Decibels below full scale in the band of the voice, for each step."""
    size = SAMPLE_RATE // _STEPS_A_SECOND
    steps = sound[: len(sound) // size * size].reshape(-1, size)
    low, high = (hertz // _STEPS_A_SECOND for hertz in _VOICE_HERTZ)
    band = np.fft.rfft(steps * np.hanning(size))[:, low:high]
    return np.asarray(10 * np.log10((np.abs(band) ** 2).sum(1) * 16 / 3 / size**2 + 1e-12))


def _cut(levels: Levels, first: int, stop: int) -> Iterator[tuple[int, int]]:
    """At the quietest places, so that no word is cut in two."""
    while stop - first > _LONGEST:
        earliest = first + _LONGEST // 2
        latest = min(first + _LONGEST, stop - _PAUSE)
        quietest = earliest + int(np.convolve(levels[earliest:latest], [1, 1], "valid").argmin())
        yield first, quietest + 1
        first = quietest + 1
    yield first, stop
