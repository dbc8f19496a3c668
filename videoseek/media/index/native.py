"""The index that an MP4 or Matroska file carries. Only the parts asked about are read."""

from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from itertools import dropwhile

import av

from videoseek.media.clock import SECOND
from videoseek.media.index.protocol import Keyframe
from videoseek.media.track import Packet, Track

_LONGEST_UNINDEXED_TAIL = 60 * SECOND


def has_native_index(track: Track) -> bool:
    if track.format not in ("mov", "matroska"):
        return False
    _seek(track, 0)  # Matroska loads its index at the first seek.
    entries, promised = track.stream.index_entries, track.promised_end()
    if not entries or promised is None:
        return False
    tail = promised - track.time(entries[-1].timestamp)
    return track.format == "mov" or tail <= _LONGEST_UNINDEXED_TAIL


class NativeIndex:
    def __init__(self, track: Track) -> None:
        self._track = track
        self.shifts = [0]
        entries = track.stream.index_entries
        present = bisect_left(entries, track.container.size or 0, key=lambda entry: entry.pos)
        self._first = track.time(entries[0].timestamp)
        last = track.time(entries[max(present - 1, 0)].timestamp)
        _seek(track, self.keyframe_before(last).address)
        tail = (p for p in track.packets_with_sound() if not (p.is_discard or p.is_corrupt))
        self.end = max(map(track.end_of, tail), default=0)

    def keyframe_before(self, time: int) -> Keyframe:
        # MP4 lists decoding times, so a seek can land on a keyframe that is shown too late.
        address, step = time, SECOND // 10
        while True:
            packet = next(self.packets_from(Keyframe(time, address)), None)
            shown = packet.pts if packet else None
            if shown is not None and (shown <= time or address < self._first):
                return Keyframe(shown, address)
            if address < self._first:
                return Keyframe(self._first, address)
            address, step = address - step, step * 2

    def seek(self, track: Track, keyframe: Keyframe) -> int:
        _seek(track, keyframe.address)
        return 0

    def packets_from(self, keyframe: Keyframe) -> Iterator[Packet]:
        _seek(self._track, keyframe.address)
        for packet in dropwhile(lambda packet: not packet.is_keyframe, self._track.packets()):
            if packet.pts is not None and not packet.is_corrupt:
                packet.pts = self._track.time(packet.pts)
                yield packet


def _seek(track: Track, time: int) -> None:
    # A seek fails past the end of a cut-off file, and callers judge by the packets that follow.
    with suppress(av.FFmpegError):
        track.container.seek(track.ticks(time), stream=track.stream)
