"""Decoding a plan on every core, in order and in bounded memory."""

import heapq
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Generic, TypeVar

import av

from videoseek.media.decoder import Decoder
from videoseek.media.plan import Batch

T = TypeVar("T")

_LANES = min(os.cpu_count() or 1, 4)
_PIXELS_AHEAD = 24 * 1280 * 720
_MAX_BATCHES_AHEAD = 24


def decode(
    stream: av.VideoStream, batches: Iterable[Batch], finish: Callable[[av.VideoFrame], T]
) -> Iterator[tuple[int, T | None]]:
    """Each wanted time with `finish` of its picture, if any. That runs on the decoder's thread."""
    pixels = max(stream.cctx.width * stream.cctx.height, 1)
    ahead = min(max(_PIXELS_AHEAD // pixels, _LANES), _MAX_BATCHES_AHEAD)
    lanes = [_Lane(Decoder(stream, threads=2), finish) for _ in range(_LANES)]
    pending: deque[Future[list[tuple[int, T | None]]]] = deque()
    lane = lanes[0]
    try:
        for batch in batches:
            pending.append(lane.submit(batch))
            if batch.is_last:
                lanes.append(lanes.pop(0))
                lane = lanes[0]
            if len(pending) > ahead:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    finally:
        for lane in lanes:
            lane.close()


class _Lane(Generic[T]):
    """A decoder on a thread of its own."""

    def __init__(self, decoder: Decoder, finish: Callable[[av.VideoFrame], T]) -> None:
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
