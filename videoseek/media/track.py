"""The main video stream of an open file, and its clock."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.stream import Discard

from videoseek.media import limits
from videoseek.media.clock import SECOND
from videoseek.media.container import main_video, read_packets
from videoseek.media.losses import marking_losses
from videoseek.media.palette import read_palette

Packet = av.Packet[Any]

_LARGEST_FILLER = 19
# Their readers skip what is damaged without a word.
_LOSSY_FORMATS = ("matroska", "flv", "mpegts")
LONGEST_STREAMING_STEP = 10 * SECOND


class Track:
    def __init__(self, container: InputContainer, path: Path) -> None:
        self.container = container
        self.name = path.name
        self.format = container.format.name.partition(",")[0]
        self.stream = main_video(container, self.name)
        limits.check_resolution(self.name, self.stream.cctx.width, self.stream.cctx.height)
        self.origin = container.start_time or 0
        self._microseconds_per_tick = float(self.stream.time_base) * SECOND
        self.frame_length = round(SECOND / float(self.stream.guessed_rate or 25))
        has_palette = self.stream.cctx.pix_fmt == "pal8"
        self._palette = read_palette(path, self.stream.index) if has_palette else None

    def time(self, ticks: int) -> int:
        return self.length(ticks) - self.origin

    def length(self, ticks: int) -> int:
        return round(ticks * self._microseconds_per_tick)

    def ticks(self, time: int) -> int:
        return round((time + self.origin) / self._microseconds_per_tick)

    def end_of(self, packet: Packet) -> int:
        """When a packet of any stream stops playing."""
        ticks = (packet.pts or packet.dts or 0) + (packet.duration or 0)
        return round(ticks * float(packet.time_base) * SECOND) - self.origin

    def promised_end(self) -> int | None:
        """The end according to the header, which may be absent or wrong."""
        if self.format == "avi":  # FFmpeg scales an AVI's duration down to the bytes present.
            return self.length(self.stream.frames)
        if self.format == "mov" and self.stream.duration:
            return self.time((self.stream.start_time or 0) + self.stream.duration)
        if self.format in ("matroska", "flv") and self.container.duration:
            return self.container.duration - self.origin
        return None

    def packets(self) -> Iterator[Packet]:
        if self.format not in _LOSSY_FORMATS:
            return map(self._checked, read_packets(self.container, self.stream))
        packets = read_packets(self.container)
        packets = marking_losses(packets, self.stream.index, self._is_packed, self._is_gap)
        return map(self._checked, packets)

    def packets_with_sound(self) -> Iterator[Packet]:
        streams = self.stream, *self.container.streams.audio
        return map(self._checked, read_packets(self.container, *streams))

    def ignore_other_streams(self) -> None:
        if self._is_packed:
            return  # Their bytes would pass for a loss.
        for stream in self.container.streams:
            if stream.index != self.stream.index:
                stream.discard = Discard.all

    @property
    def _is_packed(self) -> bool:
        return self.format in ("matroska", "flv")

    def _is_gap(self, ticks: int) -> bool:
        step = self.length(ticks)
        return step > 1.5 * self.frame_length and (self._is_packed or step < LONGEST_STREAMING_STEP)

    def _checked(self, packet: Packet) -> Packet:
        # DivX and Xvid pack two frames together, then add a filler that can pass for a keyframe.
        if packet.size <= _LARGEST_FILLER and self.stream.cctx.codec.name == "mpeg4":
            packet.is_keyframe = False
        if self._palette and packet.is_keyframe and packet.stream_index == self.stream.index:
            packet.set_sidedata(self._palette)
        return packet
