"""One pass over a file without an index, which lists its packets on one rising timeline."""

from array import array
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import NamedTuple
from zlib import crc32

import av
import numpy as np
from numpy.typing import NDArray

from videoseek.errors import BadInputError
from videoseek.media import limits
from videoseek.media.clock import SECOND
from videoseek.media.container import still_image
from videoseek.media.decoder import Decoder
from videoseek.media.track import LONGEST_STREAMING_STEP, Packet, Track

# Broadcast and camcorder clocks restart where recordings were joined. Elsewhere, a gap is a
# held frame. The bound on a gap is FFmpeg's, and its guessed times can step back a little.
_STREAMING_FORMATS = ("mpegts", "mpeg")
_STREAMING_STEPS = range(-SECOND // 2, LONGEST_STREAMING_STEP)
_SEEKABLE_BY_BYTE = (*_STREAMING_FORMATS, "flv")


class Survey(NamedTuple):
    times: NDArray[np.int64]
    """When each packet is shown, in decoding order."""
    keyframes: NDArray[np.int64]
    """A row for each: packet number, byte position, checksum, where to seek, clock shift."""
    end: int


def survey(track: Track) -> Survey:
    clock = _Clock(track)
    times, keyframes = array("q"), array("q")
    previous_position = sound_end = 0
    is_cut_short = False
    for packet in track.packets_with_sound():
        if packet.stream_index != track.stream.index:
            sound_end = track.end_of(packet)
            continue
        time = clock.time_of(packet)
        # A GIF paints each picture over the last, and a packet without a position cannot be found.
        if packet.is_keyframe and (not keyframes or (packet.pos and track.format != "gif")):
            target = _seek_target(track, packet, previous_position)
            keyframes.extend((len(times), packet.pos or 0, checksum(packet), target, clock.shift))
        previous_position = packet.pos or previous_position
        times.append(time)
        is_cut_short = packet.is_corrupt
        limits.check_duration(track.name, clock.end / SECOND)
    if is_cut_short:
        times.pop()
    rows = np.array(keyframes).reshape(-1, 5)
    rows = rows[rows[:, 0] < len(times)]
    if not len(rows):
        raise BadInputError(f"{track.name} holds no complete picture; copy or download it again.")
    if track.format == "gif" and len(times) == 1:
        raise still_image(track.name)
    end = clock.end if clock.shift else max(clock.end, sound_end)
    found = Survey(np.array(times), rows, end)
    if not clock.knows_order and track.stream.cctx.has_b_frames:
        _put_in_display_order(track, found, track.frame_length)
    return found


def checksum(packet: Packet) -> int:
    """Tells apart the packets that share a position, as several can in a WMV file."""
    return crc32(memoryview(packet))


def seek_to(track: Track, target: int) -> None:
    # Callers judge by the packets that follow.
    with suppress(av.FFmpegError):
        if track.format in _SEEKABLE_BY_BYTE:
            track.container.seek(target, unsupported_byte_offset=True)
        else:
            track.container.seek(target, stream=track.stream)


def _seek_target(track: Track, keyframe: Packet, previous_position: int) -> int:
    if track.format == "mpeg":  # Its frames straddle the packs that positions refer to.
        return previous_position
    if track.format in _SEEKABLE_BY_BYTE:
        return keyframe.pos or previous_position
    return (keyframe.pts or 0) if keyframe.dts is None else keyframe.dts


def has_jumped(track: Track, step: int) -> bool:
    """Whether the clock was reset between two packets that are `step` apart."""
    return track.format in _STREAMING_FORMATS and step not in _STREAMING_STEPS


class _Clock:
    """Gives each packet a time, bridging missing timestamps and jumps."""

    def __init__(self, track: Track) -> None:
        self._track = track
        self._previous: int | None = None
        # AVI and ASF store no presentation times; those that FFmpeg reports are guesses.
        self._has_display_times = track.format not in ("avi", "asf")
        self.knows_order = self._has_display_times
        self.shift = 0
        self.end = 0

    def time_of(self, packet: Packet) -> int:
        ticks = packet.pts if self._has_display_times else packet.dts
        if ticks is None:
            self.knows_order = False
            time = self.end
        else:
            time = self._track.time(ticks) + self.shift
        if packet.dts is not None:  # Unlike display times, these only ever rise.
            step = 0 if self._previous is None else self._track.length(packet.dts - self._previous)
            self._previous = packet.dts
            if has_jumped(self._track, step):
                self.shift += self.end - time
                time = self.end
        length = self._track.length(packet.duration or 0) or self._track.frame_length
        self.end = max(self.end, time + length)
        return time


def _put_in_display_order(track: Track, found: Survey, frame_length: int) -> None:
    """Only a decoder knows the order of such frames: its nth picture takes the nth time."""
    decoder, delay = Decoder(track.stream, rough=True), track.stream.cctx.reorder_depth
    seek_to(track, int(found.keyframes[0, 3]))
    numbers = range(int(found.keyframes[0, 0]), len(found.times))
    packets = _numbered(track.packets(), numbers)
    frames = (frame for packet in chain(packets, [None]) for frame in decoder.decode(packet))
    order = np.fromiter((frame.pts for frame in frames), np.int64)
    times = np.sort(found.times[order])
    # A picture leaves the decoder some packets late, and so does any pause before it.
    steps = np.append(np.diff(times), [frame_length] * delay)[delay:]
    found.times[order] = np.cumsum(np.append(times[:1], steps))


def _numbered(packets: Iterator[Packet], numbers: range) -> Iterator[Packet]:
    for number, packet in zip(numbers, packets, strict=False):
        packet.pts = number
        yield packet
