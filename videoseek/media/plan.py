"""Which packets give the frames on screen at given times. Nothing is decoded here."""

import heapq
from bisect import bisect_left
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from videoseek.errors import BadInputError
from videoseek.media.clock import SECOND
from videoseek.media.index.protocol import Index, Keyframe
from videoseek.media.track import Packet
from videoseek.timecode import format_time

_FOREVER = 2**62
_MAX_REORDER = 16  # H.264 and HEVC hold back at most this many frames.
_MAX_BATCH = 64


@dataclass
class Batch:
    """Consecutive packets for one decoder, of which only the last may be wanted."""

    packets: list[Packet] = field(default_factory=list)
    wanted: int | None = None
    is_last: bool = False
    """The next batch starts at a keyframe, and so can go to another decoder."""


class Plan(NamedTuple):
    batches: Iterator[Batch]
    keyframes: int
    """How many times decoding starts afresh."""


def plan(index: Index, times: Sequence[int], go_back: int = 0) -> Plan:
    """The least to decode for rising `times`, in batches, since a keyframe can be hours away.

    `go_back` starts that many keyframes earlier than should be needed.
    """
    groups = _by_keyframe(index, times)
    return Plan(_batches(index, times, groups, go_back), len(groups))


def _batches(
    index: Index, times: Sequence[int], groups: list[tuple[Keyframe, int, int]], go_back: int
) -> Iterator[Batch]:
    for keyframe, first, stop in groups:
        for _ in range(go_back):
            keyframe = index.keyframe_before(keyframe.time - 1)
        batch, remaining = Batch(), stop - first
        for packet, start, end in screen_spans(index.packets_from(keyframe)):
            batch.packets.append(packet)
            served = bisect_left(times, end, first, stop) - bisect_left(times, start, first, stop)
            remaining -= served
            if served:
                batch.wanted = start
            if not remaining:
                break
            if served or len(batch.packets) == _MAX_BATCH:
                yield batch
                batch = Batch()
        else:
            raise damaged_at(times[first])
        batch.is_last = True
        yield batch


def damaged_at(time: int) -> BadInputError:
    return BadInputError(
        f"The video is damaged near {format_time(time / SECOND)}, where no true picture can be "
        "decoded; give an intact copy, or leave that part out."
    )


def frame_times(index: Index, start: int, end: int) -> list[int]:
    """The time of each frame that is on screen at `start`, or after it and before `end`."""
    times, beyond = [], 0
    for _, shown, replaced in screen_spans(index.packets_from(index.keyframe_before(start))):
        if shown > start and shown >= end:
            beyond += 1
        elif replaced > max(start, shown):
            times.append(shown)
        if beyond > _MAX_REORDER:
            break
    return sorted(times)


def screen_spans(packets: Iterable[Packet]) -> Iterator[tuple[Packet, int, int]]:
    """Each packet, still in decoding order, with the times when it is shown and replaced.

    A packet that is never shown, such as one that an edit list hides, gets an empty span.
    """
    waiting: deque[tuple[Packet, list[int]]] = deque()
    unordered: list[list[int]] = []

    def close_earliest() -> None:
        span = heapq.heappop(unordered)
        span.append(max(unordered[0][0], span[0]) if unordered else _FOREVER)

    def closed() -> Iterator[tuple[Packet, int, int]]:
        while waiting and len(waiting[0][1]) == 2:
            packet, (shown, replaced) = waiting.popleft()
            yield packet, shown, replaced

    for packet in packets:
        span = [packet.pts or 0]
        waiting.append((packet, span))
        if packet.is_discard:
            span.append(span[0])
        else:
            heapq.heappush(unordered, span)
        if len(unordered) > _MAX_REORDER + 1:
            close_earliest()
        yield from closed()
    while unordered:
        close_earliest()
    yield from closed()


def _by_keyframe(index: Index, times: Sequence[int]) -> list[tuple[Keyframe, int, int]]:
    """Slices of `times` that share a keyframe. Working backwards takes one look-up for each."""
    groups = []
    stop = len(times)
    while stop:
        keyframe = index.keyframe_before(times[stop - 1])
        first = min(bisect_left(times, keyframe.time, 0, stop), stop - 1)
        groups.append((keyframe, first, stop))
        stop = first
    return groups[::-1]
