"""An index made from a survey, for a file that carries none."""

from collections.abc import Iterator
from itertools import dropwhile

from videoseek.media.index.protocol import Keyframe
from videoseek.media.index.survey import Survey, checksum, seek_to
from videoseek.media.track import Packet, Track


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
        *_, target, shift = self._keyframes[keyframe.address].tolist()
        seek_to(track, target)
        return int(shift)

    def packets_from(self, keyframe: Keyframe) -> Iterator[Packet]:
        number, position, expected, _, _ = self._keyframes[keyframe.address].tolist()

        def is_earlier(packet: Packet) -> bool:
            return bool((packet.pos or 0) < position or checksum(packet) != expected)

        self.seek(self._track, keyframe)
        packets = dropwhile(is_earlier, self._track.packets())
        for time, packet in zip(self._times[number:], packets, strict=False):
            packet.pts = int(time)
            yield packet
