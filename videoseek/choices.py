"""The options of a multiple-choice question."""

import re
from string import ascii_uppercase

_MARKERS = (
    re.compile(r"^[ \t]*\(?([A-Za-z])[).:][ \t]*(?=\S)", re.MULTILINE),
    re.compile(r"\(([A-Za-z])\)\s*"),
    re.compile(r"(?<!\S)([A-Z])[).]\s+"),
)


def split_choices(question: str) -> tuple[str, dict[str, str]]:
    """The question proper, and its options by letter: `(A) red`, `A. red` or `A) red`."""
    for pattern in _MARKERS:
        markers: list[re.Match[str]] = []
        for marker in pattern.finditer(question):
            if marker[1].upper() == ascii_uppercase[len(markers) : len(markers) + 1]:
                markers.append(marker)
        if len(markers) > 1:
            ends = [marker.start() for marker in markers[1:]] + [len(question)]
            return question[: markers[0].start()].strip(), {
                marker[1].upper(): question[marker.end() : end].strip(" \t\r\n,;")
                for marker, end in zip(markers, ends, strict=True)
            }
    return question, {}
