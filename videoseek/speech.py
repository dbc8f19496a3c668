"""The words of a video, as a run stores, selects and compares them."""

import json
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Literal

from videoseek.content import ContentStore, canonical
from videoseek.evidence import Span
from videoseek.frozen import Frozen
from videoseek.media.cues import Cue

# These scripts put no spaces between words, so each character counts as one.
_UNSPACED = "\u0e00-\u0eff\u2e80-\u9fff\uf900-\ufaff"
_WORD = re.compile(rf"[{_UNSPACED}%$€£]|[^\W_{_UNSPACED}]+")
_APOSTROPHES = re.compile("['\u2019]")


class Speech(Frozen):
    """Names a stored list of cues."""

    sha256: str
    cues: int
    origin: Literal["file", "embedded", "transcribed"]
    file_sha256: str | None = None

    @classmethod
    def store(
        cls,
        content: ContentStore,
        cues: Sequence[Cue],
        origin: Literal["file", "embedded", "transcribed"],
        file_sha256: str | None = None,
    ) -> Speech:
        sha256 = content.put(canonical([cue.model_dump() for cue in cues]))
        return cls(sha256=sha256, cues=len(cues), origin=origin, file_sha256=file_sha256)

    def load(self, content: ContentStore) -> tuple[Cue, ...]:
        return tuple(Cue(**cue) for cue in json.loads(content.get(self.sha256)))


def cues_in(cues: Iterable[Cue], span: Span, slack: float = 0) -> tuple[Cue, ...]:
    return tuple(cue for cue in cues if span.touches(cue.start, cue.end, slack))


def words(text: str) -> list[str]:
    """What is left of a text when case and punctuation do not count."""
    return _WORD.findall(_APOSTROPHES.sub("", unicodedata.normalize("NFKC", text).casefold()))


def cues_saying(quote: str, cues: Sequence[Cue]) -> Sequence[Cue]:
    """The first run of cues that holds these words in this order, or nothing."""
    wanted = words(quote)
    spoken = [(word, place) for place, cue in enumerate(cues) for word in words(cue.text)]
    for first in range(len(spoken) if wanted else 0):
        stretch = spoken[first : first + len(wanted)]
        if [word for word, _ in stretch] == wanted:
            return cues[stretch[0][1] : stretch[-1][1] + 1]
    return ()
