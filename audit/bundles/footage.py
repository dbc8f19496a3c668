"""Holding a verified bundle against the video that it claims to be about."""

import hashlib
from collections.abc import Iterator, Sequence
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from PIL import Image, ImageChops

from audit.bundles import layout
from audit.ledger.chain import Problem
from audit.ledger.format import Entry
from audit.runs.record import Record
from videoseek.content import MemoryContent
from videoseek.media import IsolatedVideo

_SAME_TIME = 0.002
_BLOCK = 8
_MOST_SHADES_APART = 16


def check_footage(bundle: Path, entries: Sequence[Entry], path: Path) -> Iterator[Problem]:
    record = Record(entries, MemoryContent())
    answer = record.trajectory.answer
    cited = {
        pair
        for citation in (answer.citations if answer else ())
        for pair in zip(citation.times, citation.frames, strict=True)
    }
    with IsolatedVideo.open(path) as video, path.open("rb") as file, ZipFile(bundle) as files:
        if hashlib.file_digest(file, "sha256").hexdigest() != record.trajectory.spec.video.sha256:
            yield Problem(path.name, None, "It is not the video that the run was about.")
            return
        for time, sha256 in sorted(cited):
            name = layout.content_names(sha256)[0]
            kept = Image.open(BytesIO(files.read(name))) if name in files.NameToInfo else None
            [frame] = video.frames_at([time], min(kept.size) if kept else None)
            is_there = kept and _look_alike(kept, Image.open(BytesIO(frame.jpeg)))
            if not is_there or abs(frame.time - time) > _SAME_TIME:
                yield Problem(name, None, f"It is not the video's frame at {time} s.")


def _look_alike(one: Image.Image, other: Image.Image) -> bool:
    """In every small block, since another decoder's JPEG differs a little everywhere."""
    blocks = [each.convert("RGB").resize(one.size).reduce(_BLOCK) for each in (one, other)]
    return max(ImageChops.difference(*blocks).tobytes()) <= _MOST_SHADES_APART
