"""Holding a verified bundle against the video that it claims to be about."""

import hashlib
from collections.abc import Iterator, Sequence
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from PIL import Image, ImageChops

from audit.bundles import layout
from audit.bundles.verification import BundleFindings
from audit.ledger.chain import Problem
from audit.ledger.format import Entry
from audit.runs.record import Record
from videoseek.content import MemoryContent
from videoseek.media import IsolatedVideo

_SAME_TIME = 0.002
_BLOCK = 8
_MOST_SHADES_APART = 16


def check_footage(bundle: Path, findings: BundleFindings, path: Path) -> Iterator[Problem]:
    with IsolatedVideo.open(path) as video, path.open("rb") as file, ZipFile(bundle) as files:
        sha256 = hashlib.file_digest(file, "sha256").hexdigest()
        for name, found in [("", findings), *findings.inner.items()]:
            first = found.entries[0].read().event
            if (first.get("facts") or first["spec"]["video"])["sha256"] != sha256:
                yield Problem(path.name, None, "It is not the video that the record is about.")
                return
            if "spec" in first:
                run_files = ZipFile(BytesIO(files.read(name))) if name else files
                yield from _check_frames(run_files, found.entries, video)


def _check_frames(
    files: ZipFile, entries: Sequence[Entry], video: IsolatedVideo
) -> Iterator[Problem]:
    answer = Record(entries, MemoryContent()).trajectory.answer
    citations = answer.citations if answer else ()
    for time, sha256 in sorted({p for c in citations for p in zip(c.times, c.frames, strict=True)}):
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
