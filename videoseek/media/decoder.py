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
        # With these, a packet without a picture is damaged. Others may leave out an unchanged one.
        self.shows_every_packet = codec.codec.name in ("hevc", "libdav1d")
        # The header was checked against the limit, but a stream can change size on the way.
        self._codec.options = {"max_pixels": str(2 * MAX_PIXELS)}
        if rough:
            self._codec.options |= {"skip_loop_filter": "all", "skip_idct": "all"}
        self._codec.thread_type = "AUTO"
        # FFmpeg loses errors and marks of damage between the threads of one decoder.
        self._codec.thread_count = threads if rough or self.shows_every_packet else 1
        # Opened now, because dav1d would keep for good the `skip_frame` that it is opened with.
        self._codec.open()
        self.has_met_damage = False
        """Once set, it stays, until the caller starts afresh at a keyframe and clears it."""

    def decode(self, packet: Packet | None, *, wanted: bool = True) -> list[av.VideoFrame]:
        """The pictures that are ready. `None` gives the rest, and readies it for a keyframe."""
        progress.note()
        self._codec.skip_frame = "NONREF" if self._can_skip and not wanted else "DEFAULT"
        try:
            pictures = self._codec.decode(packet)
        except av.FFmpegError:
            self.has_met_damage = True
            return []
        finally:
            if packet is None:
                self._codec.flush_buffers()
        self.has_met_damage |= packet is not None and packet.is_corrupt
        self.has_met_damage |= any(p.is_corrupt or p.decode_error_flags for p in pictures)
        return pictures
