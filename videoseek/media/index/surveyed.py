"""An index made from a survey, for a file that carries none."""

from collections.abc import Iterator
from itertools import dropwhile

from videoseek.media.index.protocol import Keyframe
from videoseek.media.index.survey import STREAMING_FORMATS, Survey
from videoseek.media.track import Packet, Track

_SEEKABLE_BY_BYTE = (*STREAMING_FORMATS, "flv")


class SurveyedIndex:
    def __init__(self, track: Track, survey: Survey) -> None:
        self._track = track
        self._times, self._keyframes, self.end = survey
        self._keyframe_times = self._times[self._keyframes[:, 0]]
        self.shifts: list[int] = sorted(set(self._keyframes[:, 4].tolist()))

    def keyframe_before(self, time: int) -> Keyframe:
        row = max(int(self._keyframe_times.searchsorted(time, side="right")) - 1, 0)
        return Keyframe(int(self._keyframe_times[row]), row)

    def seek(self, track: Track, keyframe: Keyframe) -> int:
        _, position, _, ticks, shift = self._keyframes[keyframe.address].tolist()
        if track.format in _SEEKABLE_BY_BYTE:
            track.container.seek(position, unsupported_byte_offset=True)
        else:
            track.container.seek(ticks, stream=track.stream)
        return int(shift)

    def packets_from(self, keyframe: Keyframe) -> Iterator[Packet]:
        number, position, size, _, _ = self._keyframes[keyframe.address].tolist()

        def is_earlier(packet: Packet) -> bool:
            return bool(packet.size != size or (packet.pos or position) < position)

        self.seek(self._track, keyframe)
        packets = dropwhile(is_earlier, self._track.packets())
        for time, packet in zip(self._times[number:], packets, strict=False):
            packet.pts = int(time)
            yield packet
