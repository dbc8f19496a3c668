"""Decoding a plan on every core, in order and in bounded memory."""

import heapq
import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Generic, TypeVar

import av

from videoseek.media.decoder import Decoder
from videoseek.media.plan import Batch, Plan

T = TypeVar("T")

_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_MAX_LANES = min(_CORES, 4)
_MAX_THREADS_PER_LANE = 4
_MAX_BYTES_AHEAD = 24 * 10**6
_PACKET_OVERHEAD = 4000  # Generous, so that a still picture's tiny packets do not pile up.


def decode(
    stream: av.VideoStream, plan: Plan, finish: Callable[[av.VideoFrame], T], result_bytes: int = 0
) -> Iterator[tuple[int, T | None]]:
    """Each wanted time with `finish` of its picture, if any. That runs on the decoder's thread."""
    # Separate decoders never wait for each other, as the threads of one decoder do.
    count = max(min(plan.keyframes, _MAX_LANES), 1)
    threads = min(_CORES // count, _MAX_THREADS_PER_LANE)
    lanes = [_Lane(Decoder(stream, threads=threads), finish) for _ in range(count)]
    pending: deque[tuple[Future[list[tuple[int, T | None]]], int]] = deque()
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


class _Lane(Generic[T]):
    """A decoder on a thread of its own."""

    def __init__(self, decoder: Decoder, finish: Callable[[av.VideoFrame], T]) -> None:
        self.load = 0
        self._decoder = decoder
        self._finish = finish
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="decoder")
        self._awaited: list[int] = []
        self._on_screen: av.VideoFrame | None = None

    def submit(self, batch: Batch) -> Future[list[tuple[int, T | None]]]:
        return self._thread.submit(lambda: list(self._results(batch)))

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)

    def _results(self, batch: Batch) -> Iterator[tuple[int, T | None]]:
        if batch.wanted is not None:
            heapq.heappush(self._awaited, batch.wanted)
        for frame in self._frames(batch):
            yield from self._held_until(frame.pts or 0)
            self._on_screen = frame
            yield from self._held_until((frame.pts or 0) + 1)
        if batch.is_last:
            yield from self._held_until(max(self._awaited, default=0) + 1)
            self._on_screen = None

    def _frames(self, batch: Batch) -> Iterator[av.VideoFrame]:
        for packet in batch.packets:
            yield from self._decoder.decode(packet, wanted=packet.pts == batch.wanted)
        if batch.is_last:
            yield from self._decoder.decode(None)

    def _held_until(self, time: int) -> Iterator[tuple[int, T | None]]:
        # A packet can yield no picture. A player then goes on showing the one before it.
        while self._awaited and self._awaited[0] < time:
            picture = self._on_screen
            yield heapq.heappop(self._awaited), self._finish(picture) if picture else None
