"""How slow preparation, such as a download or indexing, tells a person that it is moving."""

from typing import Protocol


class Progress(Protocol):
    def __call__(self, task: str, done: float, total: float) -> None:
        """`task` reads like "Indexing the video"; it has ended once `done` reaches `total`."""


def silent(task: str, done: float, total: float) -> None:
    """For callers with nobody to tell."""
