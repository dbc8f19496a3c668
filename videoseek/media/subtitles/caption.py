"""What each subtitle format is parsed into, before it is tidied into cues."""

import re
import unicodedata
from typing import NamedTuple

_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f\ufeff]")


class Line(NamedTuple):
    text: str
    speaker: str | None = None


class Caption(NamedTuple):
    start: float
    end: float
    lines: list[Line]
    has_word_times: bool = False


def plain_lines(text: str, speaker: str | None = None) -> list[Line]:
    """The lines of `text` that hold something."""
    lines = map(_plain, text.split("\n"))
    return [Line(line, _plain(speaker or "") or None) for line in lines if line]


def _plain(text: str) -> str:
    """One spelling for what looks the same, so that a quotation can be matched."""
    return " ".join(unicodedata.normalize("NFC", _CONTROLS.sub("", text)).split())
