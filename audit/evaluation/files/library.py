"""Finding the videos and subtitles that questions name, wherever under their folders they lie."""

import os
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

from audit.evaluation.question import Question
from videoseek.errors import BadInputError

_VIDEOS = (".mp4", ".mkv", ".webm", ".mov", ".avi", ".m4v", ".ts", ".mts", ".mpg", ".flv", ".wmv")
_SUBTITLES = (".srt", ".vtt", ".ass", ".ssa", ".ttml")


class Library:
    def __init__(self, videos: Path, subtitles: Path | None = None) -> None:
        self._videos = _Folder(videos)
        self._subtitles = _Folder(subtitles) if subtitles else self._videos

    def video(self, question: Question) -> Path | None:
        return self._videos.find(question.video, _VIDEOS)

    def subtitles(self, question: Question) -> Path | None:
        """The file that the question names, or else one that is named like its video."""
        if question.subtitles:
            return self._subtitles.find(question.subtitles, _SUBTITLES)
        video = self.video(question)
        if video is None:
            return None
        beside = (video.with_suffix(suffix) for suffix in _SUBTITLES)
        elsewhere = self._subtitles.named(video.stem, _SUBTITLES)
        # Of several with one name in other folders, none is known to be this video's.
        unique = elsewhere if len({path.parent for path in elsewhere}) == 1 else []
        return next(filter(Path.is_file, [*beside, *unique]), None)


class _Folder:
    def __init__(self, path: Path) -> None:
        if not path.is_dir():
            raise BadInputError(f"There is no folder at {path}; check the path.")
        self._path = path
        self._files: dict[str, list[Path]] = defaultdict(list)
        for folder, _, names in sorted(os.walk(path)):
            for name in sorted(names):
                self._files[name].append(Path(folder, name))

    def named(self, stem: str, suffixes: Collection[str]) -> list[Path]:
        spellings = [stem + each for suffix in suffixes for each in (suffix, suffix.upper())]
        return [path for name in spellings for path in self._files.get(name, ())]

    def find(self, name: str, suffixes: Collection[str]) -> Path | None:
        """Only files inside the folder are found, whatever path a question file gives."""
        given = Path(name.replace("\\", "/"))
        found = self._files.get(given.name) or self.named(given.name, suffixes)
        exact = [path for path in found if path.parent == self._path / given.parent]
        if len(found) > 1 and not exact:
            raise BadInputError(f"Both {found[0]} and {found[1]} may be {name}; keep one.")
        return next(iter(exact or found), None)
