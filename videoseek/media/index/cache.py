"""Keeping a survey, so that a file without an index is read through only once."""

from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from zipfile import BadZipFile

import numpy as np

from videoseek.media.index.survey import Survey, survey
from videoseek.media.track import Track

_NAME = "survey-1.npz"


def cached_survey(track: Track, cache_dir: Path | None) -> Survey:
    if cache_dir is None:
        return survey(track)
    with suppress(OSError, ValueError, EOFError, BadZipFile), np.load(cache_dir / _NAME) as stored:
        return Survey(stored["times"], stored["keyframes"], int(stored["end"]))
    found = survey(track)
    cache_dir.mkdir(parents=True, exist_ok=True)
    # Renamed into place, because another worker may be reading it.
    with NamedTemporaryFile(dir=cache_dir, delete=False) as draft:
        np.savez(draft, times=found.times, keyframes=found.keyframes, end=found.end)
    Path(draft.name).replace(cache_dir / _NAME)
    return found
