"""The files of one video's index, each made on first need."""

import json
from collections.abc import Callable, Sequence
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from videoseek.index.building import build_catalogue, embed_passages, find_moments
from videoseek.index.catalogue import Catalogue
from videoseek.index.once import make_once
from videoseek.models.local.embedders import Vectors
from videoseek.progress import Progress

if TYPE_CHECKING:
    from videoseek.media import IsolatedVideo

_FORMAT = 2
"""Raise it when the scan or a model changes, so that older files are passed over."""


class Shelf:
    def __init__(self, video: IsolatedVideo, folder: Path, progress: Progress) -> None:
        self._video = video
        self._folder = folder
        self._progress = progress
        self._moments = folder / f"moments-{_FORMAT}.json"

    def moment_starts(self) -> list[float]:
        self._keep_moments(lambda: find_moments(self._video, self._progress))
        return list(json.loads(self._moments.read_bytes()))

    def catalogue(self) -> Catalogue:
        def build() -> bytes:
            catalogue, moments = build_catalogue(self._video, self._progress)
            self._keep_moments(lambda: moments)
            return catalogue.encoded()

        path = self._folder / f"catalogue-{_FORMAT}.npz"
        make_once(path, build, self._progress)
        return Catalogue.load(path)

    def meanings(self, passages: Sequence[str]) -> Vectors:
        """Filed by their words, since one video can come with different subtitles."""

        def build() -> bytes:
            file = BytesIO()
            np.save(file, embed_passages(passages, self._progress).astype(np.float16))
            return file.getvalue()

        name = sha256(json.dumps(passages).encode()).hexdigest()[:32]
        path = self._folder / f"meanings-{_FORMAT}-{name}.npy"
        make_once(path, build, self._progress)
        return np.asarray(np.load(path), np.float32)

    def _keep_moments(self, find: Callable[[], list[float]]) -> None:
        make_once(self._moments, lambda: json.dumps(find()).encode(), self._progress)
