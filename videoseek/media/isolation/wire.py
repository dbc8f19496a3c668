"""What the parent and the child say to each other."""

import pickle
from pathlib import Path
from typing import IO, NamedTuple

HEARTBEAT = b""


class Opened(NamedTuple):
    """Names an open video, with all that a restarted child needs to open it again."""

    handle: int
    path: Path
    cache_dir: Path | None


def send(pipe: IO[bytes], message: bytes) -> None:
    # Messages are already pickled, so one that cannot be unpickled leaves the pipe in step.
    pickle.dump(message, pipe)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes:
    message: bytes = pickle.load(pipe)
    return message
