"""Files in a folder, each of which appears whole or not at all."""

import os
from collections.abc import Iterable
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from django.core.files import File
from django.core.files.storage import FileSystemStorage


class DurableStorage(FileSystemStorage):
    """An event may name a file as soon as it is saved, so it must survive a power cut."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_overwrite=True, **options)

    def _save(self, name: str, content: File[bytes]) -> str:
        path = Path(self.path(name))
        if hasattr(content, "temporary_file_path"):
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            os.fsync(content.fileno())
            Path(content.temporary_file_path()).replace(path)
        else:
            write_whole(path, content.chunks())
        return name


def write_whole(path: Path, chunks: Iterable[bytes]) -> None:
    """Readable by its owner only."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with NamedTemporaryFile(dir=path.parent, prefix=".", delete=False) as draft:
        try:
            draft.writelines(chunks)
            draft.flush()
            os.fsync(draft.fileno())
        except BaseException:
            Path(draft.name).unlink()
            raise
    Path(draft.name).replace(path)
