"""Opening a file as one self-contained video, or saying why it is not one."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.stream import Disposition, Stream

from videoseek.errors import BadInputError
from videoseek.media import limits, progress

_OPTIONS = {
    # An AVI is then read by its index. Otherwise a lost chunk would shift every later time.
    "fflags": "+sortdts",
    # None of these formats follows a reference to another file or address.
    "format_whitelist": "mov,matroska,avi,flv,mpegts,mpeg,asf,gif",
    "protocol_whitelist": "file",
}
_PLAYLIST_MARKS = (b"#EXTM3U", b"ffconcat", b"<MPD", b"[playlist]")
_STILL_BRANDS = ("avif", "heic", "heix", "mif1")
_STILL_MARKS = (b"\x89PNG", b"\xff\xd8\xff")
_NOT_FOOTAGE = Disposition.attached_pic | Disposition.timed_thumbnails


def open_container(path: Path) -> InputContainer:
    limits.check_file(path, "video", limits.MAX_VIDEO_BYTES)
    try:
        return av.open(f"file:{path.absolute()}", container_options=_OPTIONS)
    except av.FFmpegError as error:
        raise _unreadable(path) from error


def main_video(container: InputContainer, name: str) -> av.VideoStream:
    streams = [s for s in container.streams.video if not s.disposition & _NOT_FOOTAGE]
    if not streams:
        raise BadInputError(f"{name} has no video track; give a file with moving pictures.")
    if container.metadata.get("major_brand") in _STILL_BRANDS:
        raise still_image(name)
    decodable = [stream for stream in streams if stream.cctx is not None]
    if not decodable:
        raise BadInputError(f"{name} uses an unknown video codec; convert it to H.264.")
    return max(decodable, key=_prominence)


def main_audio(container: InputContainer) -> av.AudioStream | None:
    decodable = [stream for stream in container.streams.audio if stream.cctx is not None]
    return max(decodable, key=lambda stream: stream.disposition & Disposition.default, default=None)


def still_image(name: str) -> BadInputError:
    return BadInputError(f"{name} is a still image, not a video; give a file with moving pictures.")


def read_packets(container: InputContainer, *streams: Stream) -> Iterator[av.Packet[Any]]:
    """Packets from the current position to the end of what can be read."""
    with suppress(av.FFmpegError):
        for packet in container.demux(*streams):
            progress.note()
            if packet.size:
                yield packet


def _prominence(stream: av.VideoStream) -> tuple[bool, bool, int]:
    is_default = bool(stream.disposition & Disposition.default)
    return stream.frames != 1, is_default, stream.cctx.width * stream.cctx.height


def _unreadable(path: Path) -> BadInputError:
    with path.open("rb") as file:
        head = file.read(512)
    if head.startswith(_STILL_MARKS):
        return still_image(path.name)
    if any(mark in head for mark in _PLAYLIST_MARKS):
        why = "is a playlist that points to other files; give the video file itself"
    elif head[4:8] == b"ftyp":
        why = "is damaged or cut off before its index; copy or download it again"
    else:
        why = "is not a readable video; give an MP4, MOV, MKV, WebM, AVI, FLV, MPEG-TS or GIF file"
    return BadInputError(f"{path.name} {why}.")
