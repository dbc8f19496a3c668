"""From the captions of any format to cues."""

from collections.abc import Iterable
from itertools import groupby, islice

from videoseek.errors import BadInputError
from videoseek.media import limits
from videoseek.media.cues import Cue
from videoseek.media.subtitles.caption import Caption
from videoseek.media.subtitles.rolling import unroll


def tidy(captions: Iterable[Caption], name: str) -> list[Cue]:
    """Cues in order of start, each of one speaker, with nothing that is only drawn twice."""
    ordered = sorted(islice(captions, limits.MAX_CUES + 1), key=lambda caption: caption.start)
    limits.check_cue_count(name, len(ordered))
    cues = [
        Cue(
            start=round(max(caption.start, 0), 3),
            end=round(max(caption.start, caption.end, 0), 3),
            text=" ".join(line.text for line in lines),
            speaker=speaker,
        )
        for caption in unroll(ordered)
        for speaker, lines in groupby(caption.lines, key=lambda line: line.speaker)
    ]
    if not cues:
        raise BadInputError(
            f"No cue was found in {name}; give an SRT, WebVTT, ASS or TTML file with timed text."
        )
    return list(dict.fromkeys(cues))
