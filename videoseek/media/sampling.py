"""Choosing the times of an evenly spread sample."""

from collections.abc import Collection

from videoseek.media.index.protocol import Index
from videoseek.media.plan import frame_times


def even_times(start: int, end: int, count: int) -> list[int]:
    """The middle of each of `count` equal parts."""
    return [start + (end - start) * (2 * part + 1) // (2 * count) for part in range(count)]


def nearby_keyframe(index: Index, time: int, reach: int) -> int:
    """A keyframe costs one packet to decode, and any other frame all those since the last."""
    for limit in (time, time + reach):
        keyframe = index.keyframe_before(limit)
        if abs(keyframe.time - time) <= reach:
            return keyframe.time
    return time


def further_times(
    index: Index, start: int, end: int, taken: Collection[int], count: int
) -> list[int]:
    """Up to `count` more frames, for when several even times fell on one held frame."""
    spare = [time for time in frame_times(index, start, end) if time not in taken]
    return [spare[n] for n in even_times(0, len(spare), min(count, len(spare)))]
