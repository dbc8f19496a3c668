"""The sound of a video, on the same clock as its pictures."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from videoseek.errors import BadInputError
from videoseek.media.clock import SECOND
from videoseek.media.container import main_audio, open_container, read_packets
from videoseek.media.index.protocol import Index
from videoseek.media.index.survey import has_jumped
from videoseek.media.track import Track

Samples = NDArray[np.float32]

SAMPLE_RATE = 16_000
_INTERLEAVING = 2 * SECOND  # Sound can be stored this far ahead of its picture.
_WARM_UP = SECOND // 2  # Each packet overlaps those before it.
_JITTER = SAMPLE_RATE // 50  # Timestamps are rounded, and following them exactly would click.
_MIX = {"rematrix_maxval": "1"}  # Or else channels add up past full scale.


def read_sound(path: Path, index: Index, start: int, end: int) -> Samples:
    sound = np.zeros(_samples(end - start), np.float32)
    with open_container(path) as container:
        stream = main_audio(container)
        if stream is None:
            raise BadInputError(f"{path.name} has no readable sound track; give one with sound.")
        track = Track(container, path)
        position = None
        for time, piece in _resampled(_frames(track, stream, index, start, end)):
            stamped = _samples(time - start)
            if position is None or abs(stamped - position) > _JITTER:
                position = stamped
            first, stop = max(position, 0), min(position + len(piece), len(sound))
            if first < stop:
                sound[first:stop] = piece[first - position : stop - position]
            position += len(piece)
    return sound


def _samples(time: int) -> int:
    return round(time * SAMPLE_RATE / SECOND)


def _frames(
    track: Track, stream: av.AudioStream, index: Index, start: int, end: int
) -> Iterator[tuple[int, av.AudioFrame]]:
    keyframe = index.keyframe_before(start - _INTERLEAVING)
    shift = index.seek(track, keyframe) if keyframe.time <= start - _INTERLEAVING else 0
    previous = None
    for packet in read_packets(track.container, stream):
        packet_end = track.end_of(packet) + shift
        if previous is not None and has_jumped(track, packet_end - previous):
            # Where another recording was joined on, its sound moves with its pictures.
            seamless = previous - track.end_of(packet)
            _, shift = min((abs(known - seamless), known) for known in index.shifts)
            packet_end = track.end_of(packet) + shift
        if previous is not None and previous > end + _WARM_UP:
            return
        previous = packet_end
        if packet_end >= start - _WARM_UP:
            with suppress(av.FFmpegError):  # Like a player, fall silent for a damaged packet.
                for frame in stream.decode(packet):
                    yield round((frame.time or 0) * SECOND) - track.origin + shift, frame


def _resampled(frames: Iterator[tuple[int, av.AudioFrame]]) -> Iterator[tuple[int, Samples]]:
    # Broadcasts switch between stereo and surround, and a resampler takes one form only.
    resamplers: dict[tuple[str, str, int], av.AudioResampler] = {}
    for time, frame in frames:
        form = frame.format.name, frame.layout.name, frame.sample_rate
        if form not in resamplers:
            resamplers[form] = av.AudioResampler("flt", "mono", SAMPLE_RATE, options=_MIX)
        for piece in resamplers[form].resample(frame):
            yield time, np.asarray(piece.to_ndarray()[0], np.float32)
