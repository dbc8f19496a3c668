"""The files of one project's video: its copy, and its frames, messages and subtitles by hash."""

import shutil
from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path
from threading import Lock

from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage

from audit.home import home
from audit.storage import write_whole
from videoseek.content import digest

_downloads: defaultdict[str, Lock] = defaultdict(Lock)


class VideoContent:
    """Remembers what it is given, so that the next event can name it."""

    def __init__(self, video_id: str, already_named: Iterable[str] = ()) -> None:
        self._folder = f"{video_id}/content"
        self._known = set(already_named)
        self._unnamed: list[str] = []

    def put(self, data: bytes) -> str:
        sha256 = digest(data)
        if sha256 not in self._known and not default_storage.exists(self._name(sha256)):
            default_storage.save(self._name(sha256), ContentFile(data))
        self.refer([sha256])
        return sha256

    def get(self, sha256: str) -> bytes:
        with default_storage.open(self._name(sha256)) as file:
            data: bytes = file.read()
        return data

    def refer(self, hashes: Iterable[str]) -> None:
        new = [sha256 for sha256 in dict.fromkeys(hashes) if sha256 not in self._known]
        self._known.update(new)
        self._unnamed += new

    def take_unnamed(self) -> list[str]:
        unnamed, self._unnamed = self._unnamed, []
        return unnamed

    def delete_all_but(self, kept: Collection[str]) -> None:
        with suppress(FileNotFoundError):
            for name in default_storage.listdir(self._folder)[1]:
                if name not in kept:
                    default_storage.delete(self._name(name))

    def _name(self, sha256: str) -> str:
        return f"{self._folder}/{sha256}"


def copy_name(video_id: str) -> str:
    return f"{video_id}/video"


def store_copy(video_id: str, file: File[bytes]) -> None:
    default_storage.save(copy_name(video_id), file)


def cache_folder(video_id: str) -> Path:
    """On this machine, for what can be made again: the index, and a copy from remote storage."""
    return home() / "cache" / video_id


def local_copy(video_id: str) -> Path:
    if isinstance(default_storage, FileSystemStorage):
        return Path(default_storage.path(copy_name(video_id)))
    path = cache_folder(video_id) / "video"
    # Runs of one video often start together, and one download serves them all.
    with _downloads[video_id]:
        if not path.exists():
            with default_storage.open(copy_name(video_id)) as file:
                write_whole(path, file.chunks())
    return path


def delete_video_files(video_id: str) -> None:
    VideoContent(video_id).delete_all_but(())
    default_storage.delete(copy_name(video_id))
    shutil.rmtree(cache_folder(video_id), ignore_errors=True)
