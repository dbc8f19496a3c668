"""Frames, messages and subtitles are stored once, and events name them by hash."""

import hashlib
from typing import Any, Protocol

import rfc8785


class ContentStore(Protocol):
    def put(self, data: bytes) -> str:
        """Keep the bytes, and return their digest."""

    def get(self, sha256: str) -> bytes: ...


class MemoryContent:
    def __init__(self) -> None:
        self._stored: dict[str, bytes] = {}

    def put(self, data: bytes) -> str:
        self._stored[digest(data)] = data
        return digest(data)

    def get(self, sha256: str) -> bytes:
        return self._stored[sha256]


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def canonical(value: Any) -> bytes:
    """RFC 8785 JSON: the one spelling of a value, which any language can reproduce."""
    return rfc8785.dumps(value)
