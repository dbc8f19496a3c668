"""Decoding a plan on every core, in order and in bounded memory."""

import heapq
import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from enum import Enum, auto

import av

from videoseek.media.decoder import Decoder
from videoseek.media.plan import Batch, Plan

_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_MAX_LANES = min(_CORES, 4)
_MAX_THREADS_PER_LANE = 4
_MAX_BYTES_AHEAD = 24 * 10**6
_PACKET_OVERHEAD = 4000  # Generous, so that a still picture's tiny packets do not pile up.
_LONG_AGO = -(2**62)


class Missing(Enum):
    NO_PICTURE = auto()
    DAMAGED = auto()


def decode[T](
    stream: av.VideoStream, plan: Plan, finish: Callable[[av.VideoFrame], T], result_bytes: int = 0
) -> Iterator[tuple[int, T | Missing]]:
    """Each wanted time with `finish` of its picture, if any. That runs on the decoder's thread."""
    # Separate decoders never wait for each other, as the threads of one decoder do.
    count = max(min(plan.keyframes, _MAX_LANES), 1)
    threads = min(_CORES // count, _MAX_THREADS_PER_LANE)
    lanes = [_Lane(Decoder(stream, threads=threads), finish) for _ in range(count)]
    pending: deque[tuple[Future[list[tuple[int, T | Missing]]], int]] = deque()
    lane, bytes_ahead = lanes[0], 0
    try:
        for batch in plan.batches:
            size = sum(packet.size + _PACKET_OVERHEAD for packet in batch.packets)
            lane.load += size
            size += 0 if batch.wanted is None else result_bytes
            pending.append((lane.submit(batch), size))
            bytes_ahead += size
            if batch.is_last:
                lane = min(lanes, key=lambda lane: lane.load)
            while bytes_ahead > _MAX_BYTES_AHEAD and len(pending) > count:
                results, size = pending.popleft()
                bytes_ahead -= size
                yield from results.result()
        while pending:
            yield from pending.popleft()[0].result()
    finally:
        for lane in lanes:
            lane.close()


class _Lane[T]:
    """A decoder on a thread of its own."""

    def __init__(self, decoder: Decoder, finish: Callable[[av.VideoFrame], T]) -> None:
        self.load = 0
        self._decoder = decoder
        self._finish = finish
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="decoder")
        # Each wanted time goes with the latest time of the packets that it may be built on.
        self._awaited: list[tuple[int, int]] = []
        self._shown: deque[tuple[int, int, av.VideoFrame | None]] = deque()
        self._latest = _LONG_AGO
        self._on_screen: av.VideoFrame | None = None

    def submit(self, batch: Batch) -> Future[list[tuple[int, T | Missing]]]:
        return self._thread.submit(lambda: list(self._results(batch)))

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)

    def _results(self, batch: Batch) -> Iterator[tuple[int, T | Missing]]:
        for packet in batch.packets:
            self._latest = max(self._latest, packet.pts or 0)
        if batch.wanted is not None:
            heapq.heappush(self._awaited, (batch.wanted, self._latest))
        for frame in self._frames(batch):
            self._show_until(frame.pts or 0)
            self._on_screen = frame
            self._show_until((frame.pts or 0) + 1)
            yield from self._settled(frame.pts or 0)
        if batch.is_last:
            self._show_until(self._latest + 1)
            yield from self._settled(self._latest)
            self._on_screen, self._latest = None, _LONG_AGO
            self._decoder.has_met_damage = False

    def _frames(self, batch: Batch) -> Iterator[av.VideoFrame]:
        for packet in batch.packets:
            yield from self._decoder.decode(packet, wanted=packet.pts == batch.wanted)
        if batch.is_last:
            yield from self._decoder.decode(None)

    def _show_until(self, time: int) -> None:
        # An intact packet can yield no picture, which means that the one before it stays.
        while self._awaited and self._awaited[0][0] < time:
            self._shown.append((*heapq.heappop(self._awaited), self._on_screen))

    def _settled(self, time: int) -> Iterator[tuple[int, T | Missing]]:
        # A picture can be built on one that is shown later, whose damage is known only then.
        while self._shown and self._shown[0][1] <= time:
            wanted, _, picture = self._shown.popleft()
            if picture is None:
                yield wanted, Missing.NO_PICTURE
            elif self._decoder.has_met_damage or (
                self._decoder.shows_every_packet and picture.pts != wanted
            ):
                yield wanted, Missing.DAMAGED
            else:
                yield wanted, self._finish(picture)
