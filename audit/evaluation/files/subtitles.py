"""A question's subtitles, in an ordinary format or in LongVideoBench's two kinds of JSON."""

from math import isfinite
from pathlib import Path

from audit.evaluation.files.rows import Row, read_rows
from videoseek import media
from videoseek.drafting import checked_text
from videoseek.errors import BadInputError
from videoseek.timecode import parse_time


def read_cues(path: Path, offset: float, duration: float) -> list[media.Cue]:
    """`offset` is the time, in the file, at which the video begins."""
    if path.suffix.lower() != ".json":
        cues = media.read_subtitles(path)
    else:
        try:
            cues = [_cue(row, offset + duration) for row in read_rows(path)]
        except AttributeError, KeyError, TypeError, ValueError:
            raise BadInputError(
                f"{path.name} holds no timed lines; give each a timestamp and a text, "
                "or a start, an end and a line."
            ) from None
    return [
        cue.model_copy(update={"start": max(cue.start - offset, 0), "end": cue.end - offset})
        for cue in sorted(cues, key=lambda cue: cue.start)
        if cue.text and cue.end > offset and cue.start - offset < duration
    ]


def _cue(row: Row, video_end: float) -> media.Cue:
    if "timestamp" in row:
        (start, end), text = row["timestamp"], row["text"]
        end = end if isinstance(end, int | float) and isfinite(end) else video_end
    else:
        start, end, text = parse_time(row["start"]), parse_time(row["end"]), row["line"]
    return media.Cue(start=start, end=max(start, end), text=" ".join(checked_text(text).split()))
