"""Frames and subtitles of a video file.

Names load on first use, so that code which only reads stored runs never imports a decoder.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from videoseek.media.cues import Cue
    from videoseek.media.frame import Frame
    from videoseek.media.glimpse import Glimpse
    from videoseek.media.isolation.video import IsolatedVideo
    from videoseek.media.subtitles.files import read_subtitles
    from videoseek.media.video import Video

__all__ = ["Cue", "Frame", "Glimpse", "IsolatedVideo", "Video", "read_subtitles"]

_MODULES = {
    "Cue": "cues",
    "Frame": "frame",
    "Glimpse": "glimpse",
    "IsolatedVideo": "isolation.video",
    "Video": "video",
    "read_subtitles": "subtitles.files",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
