"""What the rest of the package needs from an index."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

from videoseek.media.track import Packet, Track


class Keyframe(NamedTuple):
    time: int
    address: int
    """How the index that gave out this keyframe finds it again."""


class Index(Protocol):
    end: int
    """When the last picture or sound that the file really holds stops playing."""
    shifts: list[int]
    """What is added to the timestamps of each recording that was joined into the file."""

    def keyframe_before(self, time: int) -> Keyframe:
        """A keyframe at or shortly before `time`, or else the first. Ends any reading."""

    def seek(self, track: Track, keyframe: Keyframe) -> int:
        """Move any opening of the file to a keyframe. Gives what to add to timestamps there."""

    def packets_from(self, keyframe: Keyframe) -> Iterator[Packet]:
        """Packets in decoding order, each `pts` in microseconds. Ends any earlier reading."""
