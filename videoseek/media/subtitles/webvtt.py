"""WebVTT, and SRT, which differs only in ways that a tolerant reader need not know about."""

import html
import re
from collections.abc import Iterator

from videoseek.errors import BadInputError
from videoseek.media.subtitles.caption import Caption, plain_lines
from videoseek.timecode import parse_time

_TIME = r"((?:\d+:)?\d+:\d+(?:[.,]\d+)?)"
_TIMING = re.compile(rf"\s*{_TIME}\s*[-\u2013\u2014]+>\s*{_TIME}(?:\s|$)", re.ASCII)
_BROKEN_TIMING = re.compile(r"\s*-?\d+:\d.*-->")
_VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s([^<>]*)>|</v>")
_WORD_TIME = re.compile(r"<[\d:]+\.\d+>")
# Only known tags, so that "a <b and c> d" and "<inaudible>" lose as little as possible.
_MARKUP = re.compile(
    r"</?(?:[biusc]|v|em|strong|ruby)(?:\.[^\s<>]*)?>|</?(?:font|span|lang)\b[^<>]*>"
    rf"|<rt>[^<]*(?:</rt>)?|{_WORD_TIME.pattern}|\{{\\[^{{}}]*\}}",
    re.IGNORECASE,
)
_BREAK = re.compile(r"<br\s*/?>|\\N", re.IGNORECASE)


def parse_webvtt(text: str, name: str) -> Iterator[Caption]:
    lines = text.split("\n")
    timings = [(n, match) for n, line in enumerate(lines) if (match := _timing(line, n, name))]
    stops = [number for number, _ in timings[1:]] + [len(lines)]
    is_webvtt = text.lstrip().startswith("WEBVTT")
    for (number, timing), stop in zip(timings, stops, strict=False):
        body = lines[number + 1 : stop]
        if stop < len(lines) and _ends_with_identifier(body, is_webvtt):
            body.pop()
        # WebVTT has comments and styles between cues. In SRT, all up to the next cue is text.
        if is_webvtt and "" in body:
            del body[body.index("") :]
        yield tagged_caption(parse_time(timing[1]), parse_time(timing[2]), "\n".join(body))


def tagged_caption(start: float, end: float, text: str) -> Caption:
    parts = ["", *_VOICE.split(_BREAK.sub("\n", text))]
    lines = [
        line
        for voice, words in zip(parts[::2], parts[1::2], strict=True)
        for line in plain_lines(html.unescape(_MARKUP.sub("", words)), html.unescape(voice or ""))
    ]
    return Caption(start, end, lines, has_word_times=bool(_WORD_TIME.search(text)))


def _timing(line: str, number: int, name: str) -> re.Match[str] | None:
    timing = _TIMING.match(line)
    if not timing and _BROKEN_TIMING.match(line):
        raise BadInputError(
            f"Line {number + 1} of {name} has unreadable times ({line.strip()[:60]}); "
            "write them as 00:01:02,500 --> 00:01:04,000."
        )
    return timing


def _ends_with_identifier(body: list[str], is_webvtt: bool) -> bool:
    if not body:
        return False
    follows_blank_line = len(body) > 1 and not body[-2].strip()
    if is_webvtt:  # Automatic captions open with a line of one space, which separates nothing.
        return follows_blank_line and len(body) > 2
    return follows_blank_line or body[-1].strip().isdigit()
