"""What a video file holds, read without storing it."""

from dataclasses import dataclass
from pathlib import Path

from videoseek import media
from videoseek.errors import BadInputError, RunError


@dataclass(frozen=True)
class Probe:
    duration: float
    width: int
    height: int
    has_audio: bool
    cues: list[media.Cue]
    notes: list[str]


def probe(path: Path, *, subtitles: Path | None = None, cache_dir: Path | None = None) -> Probe:
    try:
        with media.IsolatedVideo.open(path, cache_dir) as video:
            notes = list(video.notes)
            cues = media.read_subtitles(subtitles) if subtitles else _embedded(video, notes)
            return Probe(video.duration, video.width, video.height, video.has_audio, cues, notes)
    except RunError as error:
        raise BadInputError(f"{path.name} cannot be read: {error}") from None


def _embedded(video: media.IsolatedVideo, notes: list[str]) -> list[media.Cue]:
    try:
        return video.cues()
    except BadInputError as error:
        notes.append(str(error))  # The pictures are still of use.
        return []
