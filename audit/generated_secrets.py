"""Secrets that nobody has to choose: made on first use, and readable by their owner only."""

import secrets
from functools import cache
from pathlib import Path

from django.conf import settings


def generated_secret(name: str) -> str:
    return _kept_in(Path(settings.HOME) / "keys" / f"{name}.secret")


@cache
def _kept_in(path: Path) -> str:
    from filelock import FileLock

    from audit.storage import write_whole

    with FileLock(path.parent.with_suffix(".lock")):
        if not path.exists():
            write_whole(path, [secrets.token_urlsafe(48).encode()])
    return path.read_text()
