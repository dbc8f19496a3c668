"""Counting requests in fixed windows. Both caches that we use count atomically."""

import time

from django.core.cache import cache

from videoseek.content import digest


def is_over(name: str, *, limit: int, seconds: int) -> bool:
    """Count one more, and tell whether that passes the limit."""
    counter = _counter(name, seconds)
    cache.add(counter, 0, timeout=2 * seconds)
    return bool(cache.incr(counter) > limit)


def forget(name: str, *, seconds: int) -> None:
    cache.delete(_counter(name, seconds))


def _counter(name: str, seconds: int) -> str:
    return f"count:{digest(name.encode(errors='replace'))}:{int(time.time()) // seconds}"
