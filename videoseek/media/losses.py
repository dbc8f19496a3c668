"""Telling frames that were lost from a frame that is held, in files that do not list them all."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import av

Packet = av.Packet[Any]

_LARGEST_HEADER = 128
_PACKETS_OF_DELAY = 4  # Parsing and reordering put a gap a little after the sign of its loss.


def marking_losses(
    packets: Iterable[Packet], video: int, is_packed: bool, is_gap: Callable[[int], bool]
) -> Iterator[Packet]:
    """The packets of stream `video`. The last one shown before a loss turns corrupt.

    That happens after it is given out, so read ahead. A loss is a gap in time along with skipped
    bytes, in a file that `is_packed`, or else with a broken packet count. Each alone is ordinary.
    """
    position = reach = suspicion = latest_ticks = 0
    previous_ticks: int | None = None
    latest: Packet | None = None
    before_loss: Packet | None = None
    for packet in packets:
        if is_packed and packet.pos:
            if reach and packet.pos - reach > _LARGEST_HEADER:
                suspicion, before_loss = _PACKETS_OF_DELAY, latest
            # Laced packets share a position.
            reach = (reach if packet.pos == position else packet.pos) + packet.size
            reach += sum(extra.data_size for extra in packet.iter_sidedata())
            position = packet.pos
        if packet.stream_index != video:
            continue
        if packet.is_corrupt and not is_packed:
            packet.is_corrupt = False
            suspicion, before_loss = _PACKETS_OF_DELAY, latest
        if packet.dts is not None:
            if suspicion and previous_ticks is not None and is_gap(packet.dts - previous_ticks):
                for suspect in filter(None, (before_loss, latest)):
                    suspect.is_corrupt = True
            previous_ticks = packet.dts
        if packet.pts is not None and (packet.is_keyframe or packet.pts > latest_ticks):
            latest, latest_ticks = packet, packet.pts
        suspicion = max(suspicion - 1, 0)
        yield packet
