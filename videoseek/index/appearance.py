"""Leads from how well each indexed picture fits a description."""

import numpy as np
from numpy.typing import NDArray

from videoseek.evidence import Lead, Span
from videoseek.index.catalogue import Catalogue

# SigLIP's own probability is near 0 for most true matches, so it is spread out.
_MIDDLE, _SPREAD = -7.0, 3.0
_DEEPEST_DIP = 5.0
_AS_GOOD = 1.5


def appearance_leads(
    catalogue: Catalogue, log_odds: NDArray[np.float32], span: Span, duration: float
) -> list[Lead]:
    """One for each stretch of pictures around a peak, so that one event gives one lead."""
    starts, first_rows = np.unique(catalogue.times, return_index=True)
    # A close-up adds to the whole picture that came last, and does not replace it.
    wholes = np.maximum.accumulate(np.where(catalogue.is_close_up, 0, np.arange(len(log_odds))))
    fits = np.maximum.reduceat(np.maximum(log_odds, log_odds[wholes]), first_rows)
    ends = np.append(starts[1:], max(duration, starts[-1] + 1e-3))
    free = (ends > span.start) & (starts <= span.end)
    background = float(np.percentile(fits, 5))
    leads = []
    for peak in np.argsort(-fits, kind="stable").tolist():
        if not free[peak]:
            continue
        floor = max(fits[peak] - _DEEPEST_DIP, (fits[peak] + background) / 2)
        first, last = (_reach(fits >= floor, free, peak, step) for step in (-1, 1))
        # What enters or leaves at the edges belongs to the same event.
        free[max(first - 1, 0) : last + 2] = False
        # At the ends of a stretch the thing is often half out of the picture.
        good = [place for place in range(first, last + 1) if fits[place] >= fits[peak] - _AS_GOOD]
        leads.append(
            Lead(
                source="appearance",
                start=max(float(starts[first]), span.start),
                end=min(float(ends[last]), span.end),
                time=max(float(starts[good[len(good) // 2]]), span.start),
                score=round(float(1 / (1 + np.exp((_MIDDLE - fits[peak]) / _SPREAD))), 3),
            )
        )
    return leads


def _reach(fitting: NDArray[np.bool_], free: NDArray[np.bool_], place: int, step: int) -> int:
    while 0 <= place + step < len(free) and free[place + step] and fitting[place + step]:
        place += step
    return place
