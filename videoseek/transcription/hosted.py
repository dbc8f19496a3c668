"""A profile that declares audio, through the transcriptions endpoint."""

import time
import wave
from io import BytesIO
from typing import Any

import numpy as np
from pydantic_core import from_json

from videoseek.content import ContentStore
from videoseek.errors import RunError
from videoseek.media.sound import SAMPLE_RATE, Samples
from videoseek.models.hosted.model import HostedModel
from videoseek.models.profiles import Profile
from videoseek.models.protocol import ModelError
from videoseek.transcription.heard import Segment

_LONGEST_WAIT = 30.0


class HostedTranscriber(HostedModel):
    """Sent as any model call is: no redirects, a deadline, and no key in what comes back."""

    def __init__(self, profile: Profile, content: ContentStore) -> None:
        super().__init__(profile, content)
        self._format = "verbose_json"

    def hear(self, sound: Samples) -> list[Segment]:
        failures = 0
        while True:
            try:
                return self._attempt(sound)
            except ModelError as error:
                if error.code == "request_refused" and self._format != "json":
                    # Some models give no times within the sound.
                    self._format = "json"
                    continue
                failures += 1
                if not error.passes or failures >= self._profile.max_attempts:
                    message = f"The transcriber {self._profile.name} failed: {error.message}"
                    raise RunError(error.code, message) from None
                wait = 2.0**failures if error.retry_after is None else error.retry_after
                time.sleep(min(wait, _LONGEST_WAIT))

    def _endpoint(self) -> Any:
        return self._client.audio.transcriptions.with_streaming_response

    def _attempt(self, sound: Samples) -> list[Segment]:
        if self._profile.key_env and not (self._key and self._key.isascii()):
            raise ModelError("bad_key", f"{self._profile.key_env} holds no usable key.")
        request = {
            "model": self._profile.model,
            "file": ("sound.wav", _wav(sound), "audio/wav"),
            "response_format": self._format,
        }
        text = self._post(request, self._profile.timeout)
        try:
            reply = from_json(text)
            whole = {"start": 0, "end": len(sound) / SAMPLE_RATE, "text": reply["text"]}
            return [
                Segment(
                    float(part["start"]),
                    float(part["end"]),
                    " ".join(part["text"].split()),
                    float(part.get("no_speech_prob") or 0),
                    float(part.get("avg_logprob") or 0),
                )
                for part in reply.get("segments") or [whole]
            ]
        except ValueError, LookupError, TypeError, AttributeError:
            message = "The server's reply is no transcription."
            raise ModelError("malformed_reply", message, passes=True) from None


def _wav(sound: Samples) -> bytes:
    file = BytesIO()
    with wave.open(file, "wb") as wav:
        wav.setnchannels(1)
        wav.setsampwidth(2)
        wav.setframerate(SAMPLE_RATE)
        wav.writeframes((np.clip(sound, -1, 1) * 32767).astype("<i2").tobytes())
    return file.getvalue()
