"""The colour table of a video whose pixels are numbers into one."""

import re
from pathlib import Path

from av.packet import PacketSideData

from videoseek.errors import BadInputError
from videoseek.media.container import open_container, read_packets

_HEADER_BYTES = 1 << 16
# An AVI's video header, up to the byte that holds its flag for palette changes.
_AVI_FLAGS = re.compile(rb"strh.{4}vids.{6}(.)", re.DOTALL)


def read_palette(path: Path, stream_index: int) -> PacketSideData | None:
    """FFmpeg gives it once for an opening, with the first packet, and a seek can lose it."""
    with open_container(path) as container:
        if container.format.name == "avi" and _changes_palette(path):
            # Read by its index, an AVI skips the chunks that hold the changes.
            raise BadInputError(
                f"{path.name} changes its colour palette as it plays, so its colours would be "
                "wrong; convert it to H.264."
            )
        first = next(read_packets(container, container.streams[stream_index]), None)
        return first.get_sidedata("palette") if first and first.has_sidedata("palette") else None


def _changes_palette(path: Path) -> bool:
    with path.open("rb") as file:
        return any(flags[0] & 1 for flags in _AVI_FLAGS.findall(file.read(_HEADER_BYTES)))
