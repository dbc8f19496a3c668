"""What each subtitle format is parsed into, before it is tidied into cues."""

from typing import NamedTuple


class Line(NamedTuple):
    text: str
    speaker: str | None = None


class Caption(NamedTuple):
    start: float
    end: float
    lines: list[Line]
    has_word_times: bool = False


def plain_lines(text: str, speaker: str | None = None) -> list[Line]:
    """The lines of `text` that hold something, with their spacing evened out."""
    lines = (" ".join(line.split()) for line in text.split("\n"))
    return [Line(line, (speaker or "").strip() or None) for line in lines if line]
