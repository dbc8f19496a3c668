"""The sound of a span, as a file that any player takes."""

import wave
from io import BytesIO
from typing import TYPE_CHECKING

import numpy as np

from videoseek.errors import BadInputError
from videoseek.media.sound import SAMPLE_RATE, Samples

if TYPE_CHECKING:
    from videoseek.media import IsolatedVideo, Video

_LONGEST_SECONDS = 600
_MARGIN = 0.5  # A transcriber's times are rough.


def listen(video: "Video | IsolatedVideo", start: float, end: float) -> bytes:
    """A mono WAV of the span, with half a second more at each end."""
    if not 0 <= end - start <= _LONGEST_SECONDS or not 0 <= start < video.duration:
        raise BadInputError(
            f"{start:g} to {end:g} cannot be played; give a span of the video "
            f"of at most {_LONGEST_SECONDS} seconds."
        )
    return wav_of(video.audio(start - _MARGIN, end + _MARGIN))


def wav_of(sound: Samples) -> bytes:
    file = BytesIO()
    with wave.open(file, "wb") as wav:
        wav.setnchannels(1)
        wav.setsampwidth(2)
        wav.setframerate(SAMPLE_RATE)
        wav.writeframes((np.clip(sound, -1, 1) * 32767).astype("<i2").tobytes())
    return file.getvalue()
