"""What a transcriber makes of sound, and how far it is believed."""

import zlib
from typing import TYPE_CHECKING, NamedTuple, Protocol

if TYPE_CHECKING:
    from videoseek.media.sound import Samples

# Whisper's own limits, from the paper that introduced it.
_NO_SPEECH = 0.6
_LEAST_LOG_PROBABILITY = -1.0
_MOST_COMPRESSIBLE = 2.4
_LONGEST_STOCK_PHRASE = 4  # Over noise it says "Thank you for watching", and is sure of it.


class Segment(NamedTuple):
    """Times count from the start of the sound that was given."""

    start: float
    end: float
    text: str
    no_speech: float = 0
    """The transcriber's probability that nobody speaks."""
    log_probability: float = 0
    """The mean over its tokens."""

    @property
    def is_speech(self) -> bool:
        is_a_caption = self.text[:1] in "[(*\u266a" and self.text[-1:] in "])*\u266a"
        is_invented = not self._is_fluent or len(self.text.split()) <= _LONGEST_STOCK_PHRASE
        is_noise = self.no_speech > _NO_SPEECH and is_invented
        return any(map(str.isalnum, self.text)) and not (is_a_caption or is_noise)

    @property
    def is_clear(self) -> bool:
        return self._is_fluent and self.no_speech <= _NO_SPEECH

    @property
    def _is_fluent(self) -> bool:
        """A model that invents is unsure of its words, or repeats them."""
        spelt = self.text.encode()
        repeats = len(spelt) > _MOST_COMPRESSIBLE * len(zlib.compress(spelt))
        return self.log_probability > _LEAST_LOG_PROBABILITY and not repeats


class Transcriber(Protocol):
    def hear(self, sound: Samples) -> list[Segment]:
        """Of at most 30 s. Raises `RunError`."""
