"""Files that a person names on the command line."""

import os
import shutil
from pathlib import Path
from typing import IO

from videoseek.errors import BadInputError


def check_writable(path: Path, suffix: str) -> Path:
    """Before the work, so that none is done or recorded in vain."""
    if path.is_dir() or not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        raise BadInputError(f"{path} cannot be written; name a file in a folder that exists.")
    if path.exists() and path.stat().st_size and path.suffix.lower() != suffix:
        raise BadInputError(f"{path} exists and is no {suffix} file; name another.")
    return path


def save(file: IO[bytes], path: Path) -> None:
    file.seek(0)
    with path.open("wb") as out:
        shutil.copyfileobj(file, out)


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", "it is not UTF-8 text")
        raise BadInputError(f"{path} cannot be read ({cause}); check the file.") from None
