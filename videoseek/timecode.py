"""Times as people read and type them."""

import re

from videoseek.errors import BadInputError

_TIMECODE = re.compile(r"(?:(?:(\d+):)?(\d+):)?(\d+(?:[.,]\d+)?)", re.ASCII)


def parse_time(text: str) -> float:
    """Read `95`, `1:35` or `1:02:03.5` as seconds."""
    match = _TIMECODE.fullmatch(text.strip())
    if not match:
        raise BadInputError(f"{text!r} is not a time; write seconds (95) or 1:35 or 1:02:03.5.")
    hours, minutes, seconds = (float(part.replace(",", ".")) for part in match.groups("0"))
    return hours * 3600 + minutes * 60 + seconds


def format_time(seconds: float) -> str:
    """Write `2:11`, `2:11.5` or `1:02:03`, to the nearest tenth of a second."""
    whole, tenths = divmod(round(seconds * 10), 10)
    minutes, second = divmod(whole, 60)
    hours, minute = divmod(minutes, 60)
    clock = f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"
    return f"{clock}.{tenths}" if tenths else clock


def format_span(start: float, end: float) -> str:
    first, last = format_time(start), format_time(end)
    return first if first == last else f"{first}-{last}"
