"""Adding a video to a project. The same content is stored once."""

import hashlib
import os
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from django.core.files.uploadedfile import TemporaryUploadedFile
from django.db import transaction

from audit.accounts.callers import Caller
from audit.identifiers import new_id
from audit.ledger import log
from audit.runs import content, projection
from audit.runs.events import SubtitlesAdded, VideoAdded
from audit.runs.lookup import check_not_erased
from audit.runs.models import KnownFile, Video
from audit.runs.probing import Probe, probe
from videoseek import media
from videoseek.content import digest
from videoseek.drafting import checked_text
from videoseek.errors import BadInputError
from videoseek.progress import Progress, silent
from videoseek.spec import VideoFacts
from videoseek.speech import Speech

_CHUNK_BYTES = 4 << 20
_SECOND_NS = 10**9


def add_video_file(caller: Caller, path: Path, *, progress: Progress = silent) -> Video:
    """Copy a file in, unless this very file, unchanged, was added before."""
    fingerprint = _fingerprint(caller, path)
    known = KnownFile.objects.filter(fingerprint=fingerprint).select_related("video").first()
    if known:
        return known.video
    with _Draft() as draft:
        probed = probe(path, cache_dir=draft.cache)
        with TemporaryUploadedFile("video", None, 0, None) as copy:
            sha256 = _copy(path, copy, progress)
            if _fingerprint(caller, path) != fingerprint:
                raise BadInputError(f"{path.name} is still being written; ask when it is complete.")
            video = draft.keep(caller, copy, path.name, sha256, probed)
    # Where a file system counts in seconds, a change just after the last would not show.
    if path.stat().st_ctime_ns % _SECOND_NS or _age(path) > 2:
        KnownFile.objects.update_or_create(fingerprint=fingerprint, defaults={"video": video})
    return video


def add_uploaded_video(
    caller: Caller, upload: TemporaryUploadedFile, *, recorded_at: datetime | None = None
) -> Video:
    with _Draft() as draft:
        with _named(upload) as path, path.open("rb") as file:
            probed = probe(path, cache_dir=draft.cache)
            sha256 = hashlib.file_digest(file, "sha256").hexdigest()
        return draft.keep(caller, upload, upload.name or "video", sha256, probed, recorded_at)


def add_uploaded_subtitles(caller: Caller, video: Video, upload: TemporaryUploadedFile) -> Video:
    """Later runs on the video use them."""
    with _named(upload) as path:
        return add_subtitle_file(caller, video, path)


def add_subtitle_file(caller: Caller, video: Video, path: Path) -> Video:
    store, cues = content.VideoContent(video.id), media.read_subtitles(path)
    with transaction.atomic():
        log.lock()
        check_not_erased(video)
        speech = store_subtitles(store, path, cues)
        if speech.model_dump(mode="json") != video.speech:
            caller.record(video.stream, SubtitlesAdded(speech=speech), store.take_unnamed())
        return projection.refresh_video(video.id)


@contextmanager
def _named(upload: TemporaryUploadedFile) -> Iterator[Path]:
    """The upload's file, which refusals call by the name that its sender knows."""
    path = Path(upload.temporary_file_path())
    try:
        yield path
    except BadInputError as error:
        said = str(error).replace(str(path), path.name)
        raise BadInputError(said.replace(path.name, upload.name or "The file")) from None


def store_subtitles(store: content.VideoContent, path: Path, cues: list[media.Cue]) -> Speech:
    return Speech.store(store, cues, "file", digest(path.read_bytes()))


class _Draft:
    """The files of a video that is not on the record yet. They go unless it gets there."""

    def __init__(self) -> None:
        self._id = new_id()
        self.cache = content.cache_folder(self._id)

    def __enter__(self) -> _Draft:
        return self

    def __exit__(self, *exception: object) -> None:
        if not Video.objects.filter(id=self._id).exists():
            content.delete_video_files(self._id)

    def keep(
        self,
        caller: Caller,
        file: TemporaryUploadedFile,
        name: str,
        sha256: str,
        probed: Probe,
        recorded_at: datetime | None = None,
    ) -> Video:
        same = Video.objects.filter(project=caller.project, sha256=sha256, erased=False)
        if video := same.first():
            return video
        size = os.fstat(file.fileno()).st_size
        content.store_copy(self._id, file)
        store = content.VideoContent(self._id)
        speech = Speech.store(store, probed.cues, "embedded") if probed.cues else None
        facts = VideoFacts(
            id=self._id,
            sha256=sha256,
            name=checked_text(name),
            duration=probed.duration,
            width=probed.width,
            height=probed.height,
            has_audio=probed.has_audio,
            notes=tuple(map(checked_text, probed.notes)),
        )
        added = VideoAdded(facts=facts, size=size, speech=speech, recorded_at=recorded_at)
        with transaction.atomic():
            log.lock()
            # Another process may have added the same content while this one copied.
            if video := same.first():
                return video
            caller.record(f"video/{self._id}", added, store.take_unnamed())
            return projection.refresh_video(self._id)


def _copy(path: Path, copy: TemporaryUploadedFile, progress: Progress) -> str:
    hashed, size = hashlib.sha256(), path.stat().st_size
    with path.open("rb") as original, ThreadPoolExecutor(1) as other_core:
        while chunk := original.read(_CHUNK_BYTES):
            hashing = other_core.submit(hashed.update, chunk)
            copy.write(chunk)
            hashing.result()
            progress("Storing the video", original.tell(), size)
    copy.flush()
    return hashed.hexdigest()


def _fingerprint(caller: Caller, path: Path) -> str:
    try:
        stat = path.stat()
    except OSError:
        return ""  # The probe words the error.
    # The change time, unlike the modification time, cannot be set back.
    identity = (stat.st_dev, stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)
    return digest(f"{caller.project.id} {identity}".encode())


def _age(path: Path) -> float:
    return time.time() - path.stat().st_ctime
