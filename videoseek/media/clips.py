"""Short clips that any browser plays. Give these functions to `IsolatedVideo.stream`."""

from collections.abc import Iterator
from fractions import Fraction
from io import BytesIO
from pathlib import Path
from typing import Any

import av
import numpy as np
from numpy.typing import NDArray

from videoseek.media.clock import SECOND
from videoseek.media.container import main_audio, open_container
from videoseek.media.sound import SAMPLE_RATE, Samples
from videoseek.media.track import Track
from videoseek.media.video import Video

_RATE = 15
_SHORT_SIDE = 720
_TICK = Fraction(1, 1000)
_ENCODING = {"preset": "ultrafast", "crf": "26", "g": str(_RATE)}
# With its defaults, the encoder can hang on sound of this low a sample rate.
_SOUND_ENCODING = {"b": "40000", "aac_coder": "fast"}

_BROWSER_FORMATS = ("mov", "matroska")
_BROWSER_PICTURES = ("h264", "vp8", "vp9", "av1")
_BROWSER_SOUNDS = ("aac", "mp3", "opus", "vorbis", "flac")
# Browsers disagree on whether a file's time is counted from its start or from zero.
_LATEST_START = SECOND // 4


def suits_browsers(video: Video, path: Path) -> Iterator[bool]:
    """Whether a browser plays the file itself, with its sound, and on our clock."""
    with open_container(path) as container:
        track, sound = Track(container, path), main_audio(container)
        yield (
            track.format in _BROWSER_FORMATS
            and track.stream.cctx.codec.canonical_name in _BROWSER_PICTURES
            and len(container.streams.video) == 1
            and (sound is None or sound.cctx.codec.canonical_name in _BROWSER_SOUNDS)
            and abs(track.origin) <= _LATEST_START
        )


def clip(video: Video, start: float, end: float) -> Iterator[bytes]:
    """One MP4, whose time zero is `start`."""
    end = min(end, video.duration)
    file = BytesIO()
    with av.open(file, "w", format="mp4") as container:
        pictures = container.add_stream("libx264", _RATE, _ENCODING)
        sound = None
        if video.has_audio:
            sound = container.add_stream("aac", SAMPLE_RATE, _SOUND_ENCODING, layout="mono")
        for number, pixels in enumerate(_steady_pictures(video, start, end)):
            if number == 0:
                # H.264 stores colour for pairs of pixels.
                pictures.height, pictures.width = (side + side % 2 for side in pixels.shape[:2])
            picture = av.VideoFrame.from_ndarray(pixels, "rgb24")
            picture.pts, picture.time_base = number, Fraction(1, _RATE)
            container.mux(pictures.encode(picture))
        container.mux(pictures.encode(None))
        if sound:
            container.mux(_encoded(sound, video.audio(start, end)))
    yield file.getvalue()


def _steady_pictures(video: Video, start: float, end: float) -> Iterator[NDArray[np.uint8]]:
    """The picture on screen at each step, so that a slide that is held lasts as long."""
    glimpses = video.scan(start, end, 1 / _RATE, _SHORT_SIDE)
    shown, upcoming = next(glimpses), next(glimpses, None)
    for number in range(max(round((end - start) * _RATE), 1)):
        while upcoming and upcoming.time <= start + number / _RATE + _TICK:
            shown, upcoming = upcoming, next(glimpses, None)
        yield shown.pixels


def _encoded(stream: av.AudioStream, samples: Samples) -> list[av.Packet[Any]]:
    sound = av.AudioFrame.from_ndarray(samples[np.newaxis], "flt", "mono")
    sound.sample_rate, sound.time_base, sound.pts = SAMPLE_RATE, Fraction(1, SAMPLE_RATE), 0
    return [*stream.encode(sound), *stream.encode(None)]
