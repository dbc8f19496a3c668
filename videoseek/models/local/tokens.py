"""The tokens that the language models of this process read and write."""

from collections.abc import Callable
from contextvars import ContextVar

from videoseek.models.usage import Usage

_used = ContextVar("used", default=(0, 0))


def count(read: int, written: int) -> None:
    so_far = _used.get()
    _used.set((so_far[0] + read, so_far[1] + written))


def counted[T](work: Callable[[], T]) -> tuple[T, Usage]:
    _used.set((0, 0))
    result = work()
    read, written = _used.get()
    return result, Usage(input_tokens=read, output_tokens=written)
