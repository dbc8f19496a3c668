"""Subtitle files, told apart by what they hold, since their extensions are often wrong."""

import re
from pathlib import Path

import chardet

from videoseek.media import limits
from videoseek.media.cues import Cue
from videoseek.media.subtitles.ass import parse_ass
from videoseek.media.subtitles.tidy import tidy
from videoseek.media.subtitles.ttml import parse_ttml
from videoseek.media.subtitles.webvtt import parse_webvtt

_TTML = re.compile(r"\s*<.*?(?<=<|:)tt[\s>]", re.DOTALL)
_ASS = re.compile(r"^ *\[(?:Script Info|Events)\]", re.MULTILINE | re.IGNORECASE)


def read_subtitles(path: Path | str) -> list[Cue]:
    """The cues of an SRT, WebVTT, ASS, SSA or TTML file, in order of start."""
    path = Path(path)
    limits.check_file(path, "subtitle", limits.MAX_SUBTITLE_BYTES)
    encoding = chardet.detect(path.read_bytes(), max_bytes=limits.MAX_SUBTITLE_BYTES)["encoding"]
    text = path.read_text(encoding or "utf-8", errors="replace")
    parse = parse_ttml if _TTML.match(text) else parse_ass if _ASS.search(text) else parse_webvtt
    return tidy(parse(text, path.name), path.name)
