"""A file that is slow to make, made once."""

from collections.abc import Callable
from pathlib import Path

from filelock import FileLock, Timeout

from videoseek.progress import Progress


def make_once(path: Path, make: Callable[[], bytes], progress: Progress) -> None:
    """Among all threads and processes. A reader never sees half a file."""
    if path.exists():
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path.with_suffix(".lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        task = "Waiting for another run to index the video"
        progress(task, 0, 1)
        lock.acquire()
        progress(task, 1, 1)
    try:
        if not path.exists():
            unfinished = path.with_suffix(".part")
            unfinished.write_bytes(make())
            unfinished.replace(path)
    finally:
        lock.release()
