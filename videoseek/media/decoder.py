"""A decoder that is not tied to a file, so that several can share one demuxer."""

from typing import cast

import av

from videoseek.media import progress
from videoseek.media.limits import MAX_PIXELS
from videoseek.media.track import Packet

_STREAM_PARAMETERS = (
    "extradata",
    "width",
    "height",
    "pix_fmt",
    "bits_per_coded_sample",
    "reorder_depth",
    "color_range",
    "color_primaries",
    "color_trc",
    "colorspace",
)


class Decoder:
    def __init__(self, stream: av.VideoStream, *, threads: int = 0, rough: bool = False) -> None:
        """A `rough` decoder gives pictures in the right order, and not fit to look at."""
        codec = av.CodecContext.create(stream.cctx.codec.name, "r")
        self._codec = cast(av.VideoCodecContext, codec)
        for name in _STREAM_PARAMETERS:
            if (value := getattr(stream.cctx, name)) is not None:
                setattr(self._codec, name, value)
        # An MPEG-4 packet may carry a second frame, which would be skipped along with it.
        self._can_skip = codec.codec.name != "mpeg4"
        # The header was checked against the limit, but a stream can change size on the way.
        self._codec.options = {"max_pixels": str(2 * MAX_PIXELS)}
        if rough:
            self._codec.options |= {"skip_loop_filter": "all", "skip_idct": "all"}
        self._codec.thread_type = "AUTO"
        self._codec.thread_count = threads
        # Opened now, because dav1d would keep for good the `skip_frame` that it is opened with.
        self._codec.open()

    def decode(self, packet: Packet | None, *, wanted: bool = True) -> list[av.VideoFrame]:
        """The pictures that are ready. `None` gives the rest, and readies it for a keyframe."""
        progress.note()
        self._codec.skip_frame = "NONREF" if self._can_skip and not wanted else "DEFAULT"
        try:
            return self._codec.decode(packet)
        except av.FFmpegError:
            return []  # Like a player, carry on after a damaged packet.
        finally:
            if packet is None:
                self._codec.flush_buffers()
