"""The subtitle track inside a video file."""

from collections.abc import Iterator
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Discard, Disposition
from av.subtitles.stream import SubtitleStream
from av.subtitles.subtitle import AssSubtitle

from videoseek.errors import BadInputError
from videoseek.media.clock import SECOND
from videoseek.media.container import open_container, read_packets
from videoseek.media.cues import Cue
from videoseek.media.subtitles.ass import styled_caption
from videoseek.media.subtitles.caption import Caption
from videoseek.media.subtitles.tidy import tidy
from videoseek.media.subtitles.webvtt import tagged_caption

_REMEDY = "give the subtitles as an SRT, WebVTT, ASS or TTML file"


def read_embedded(path: Path) -> list[Cue]:
    with open_container(path) as container:
        tracks = container.streams.subtitles
        if not tracks:
            return []
        name = f"the subtitle track of {path.name}"
        readable = [track for track in tracks if track.cctx and track.cctx.codec.text_sub]
        if not readable:
            is_bitmap = any(track.cctx and track.cctx.codec.bitmap_sub for track in tracks)
            cause = "holds bitmap pictures, not text" if is_bitmap else "is in an unknown format"
            raise BadInputError(f"The subtitle track of {path.name} {cause}; {_REMEDY}.")
        try:
            return tidy(_captions(container, max(readable, key=_completeness)), name)
        except av.FFmpegError as error:
            raise BadInputError(f"Part of {name} is damaged; {_REMEDY}.") from error


def _completeness(track: SubtitleStream) -> tuple[bool, bool]:
    # A forced track holds only the lines in a foreign language.
    return not track.disposition & Disposition.forced, bool(track.disposition & Disposition.default)


def _captions(container: InputContainer, track: SubtitleStream) -> Iterator[Caption]:
    for stream in container.streams:
        if stream.index != track.index:
            stream.discard = Discard.all
    origin = (container.start_time or 0) / SECOND
    for packet in read_packets(container, track):
        start = (packet.pts or 0) * float(packet.time_base) - origin
        end = start + (packet.duration or 0) * float(packet.time_base)
        # FFmpeg's decoders for these would drop the speakers.
        if track.cctx.codec.canonical_name in ("subrip", "webvtt"):
            yield tagged_caption(start, end, bytes(packet).decode(errors="replace"))
            continue
        for event in track.decode(packet):
            if isinstance(event, AssSubtitle):
                fields = event.ass.decode(errors="replace").split(",", 8)
                if len(fields) == 9:
                    yield styled_caption(start, end, text=fields[8], speaker=fields[3])
