"""Turning a scan into moments, and its chosen pictures into vectors and text."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from io import BytesIO
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from videoseek.index.catalogue import Catalogue, Screen
from videoseek.index.scan import Sample, scan
from videoseek.models.local.embedders import Vectors, picture_embedder, sentence_embedder
from videoseek.models.local.reader import reader
from videoseek.progress import Progress

if TYPE_CHECKING:
    from videoseek.media import IsolatedVideo

_PICTURES_A_BATCH = 8
_SENTENCES_A_BATCH = 32


def find_moments(video: IsolatedVideo, progress: Progress) -> list[float]:
    """The time at which each moment begins."""
    return [sample.time for sample in _samples(video, False, progress) if sample.begins_moment]


def build_catalogue(video: IsolatedVideo, progress: Progress) -> tuple[Catalogue, list[float]]:
    """With the moments, which the same scan gives for nothing."""
    embedder, text_reader = picture_embedder(progress), reader(progress)
    moments, times, is_close_up, vectors = [], [], [], []
    screens: list[Screen] = []
    waiting: list[Image.Image] = []
    for sample in _samples(video, True, progress):
        if sample.begins_moment:
            moments.append(sample.time)
        if not sample.jpeg:
            continue
        picture = Image.open(BytesIO(sample.jpeg))
        if sample.text_since is not None:
            rows = [row.text for row in text_reader.read(picture)]
            if not screens or rows != screens[-1].rows:
                screens.append(Screen(sample.text_since, sample.time, rows))
        views = [picture] * sample.is_view + [box.close_up(picture) for box in sample.close_ups]
        if len(waiting) >= _PICTURES_A_BATCH and views:
            vectors.append(embedder.pictures(waiting))
            waiting = []
        waiting += views
        times += [sample.time] * len(views)
        is_close_up += [view is not picture for view in views]
    vectors.append(embedder.pictures(waiting))
    catalogue = Catalogue(np.array(times), np.array(is_close_up), np.concatenate(vectors), screens)
    return catalogue, moments


def embed_passages(passages: Sequence[str], progress: Progress) -> Vectors:
    embedder, batches = sentence_embedder(progress), []
    for done in range(0, len(passages), _SENTENCES_A_BATCH):
        progress("Indexing the words", done, len(passages))
        batches.append(embedder.sentences(passages[done : done + _SENTENCES_A_BATCH]))
    progress("Indexing the words", len(passages), len(passages))
    return np.concatenate(batches)


def _samples(video: IsolatedVideo, for_search: bool, progress: Progress) -> Iterator[Sample]:
    task = "Indexing the video" if for_search else "Finding the distinct moments"
    progress(task, 0, video.duration)
    with closing(video.stream(scan, for_search)) as samples:
        for sample in samples:
            yield sample
            progress(task, min(sample.time, 0.999 * video.duration), video.duration)
    progress(task, video.duration, video.duration)
