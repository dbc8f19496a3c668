"""Frames, messages and subtitles are stored once, and events name them by hash."""

import hashlib
from typing import Any, Protocol

import rfc8785


class ContentStore(Protocol):
    def put(self, data: bytes) -> str:
        """Keep the bytes, and return their digest."""

    def get(self, sha256: str) -> bytes: ...


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def canonical(value: Any) -> bytes:
    """RFC 8785 JSON: the one spelling of a value, which any language can reproduce."""
    return rfc8785.dumps(value)
