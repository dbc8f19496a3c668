"""Format version 1 of an event: a permanent header, and an erasable body with its salt."""

import secrets
from collections.abc import Sequence
from datetime import UTC, datetime
from hashlib import sha256
from typing import Any, NamedTuple

from pydantic_core import from_json

from videoseek.content import canonical

VERSION = 1
NO_PREVIOUS = "0" * 64


class Head(NamedTuple):
    """The last event of a stream, whose hash depends on every event before it."""

    stream: str
    sequence: int = 0
    hash: str = NO_PREVIOUS

    def as_leaf(self) -> bytes:
        return canonical(self._asdict())


class Entry(NamedTuple):
    """The stored bytes of one event."""

    stream: str
    sequence: int
    type: str
    header: bytes
    body: bytes | None
    salt: bytes | None

    @property
    def head(self) -> Head:
        return Head(self.stream, self.sequence, sha256(self.header).hexdigest())

    @property
    def time(self) -> datetime:
        return datetime.fromisoformat(from_json(self.header)["time"])

    def read(self) -> Body:
        return Body(**from_json(self.body or b""))


class Body(NamedTuple):
    project: str
    actor: str
    event: dict[str, Any]
    content: Sequence[str] = ()
    """Hashes of the stored content that this event brings into its stream."""


def entry_after(head: Head, body: Body) -> Entry:
    fields = body._asdict()
    if not body.content:
        del fields["content"]
    data, salt = canonical(fields), secrets.token_bytes(16)
    header = {
        "version": VERSION,
        "stream": head.stream,
        "sequence": head.sequence + 1,
        "type": body.event["type"],
        "time": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ"),
        "previous": head.hash,
        "body": body_hash(data, salt),
    }
    return Entry(head.stream, head.sequence + 1, body.event["type"], canonical(header), data, salt)


def body_hash(body: bytes, salt: bytes) -> str:
    """Salted, so that an erased body cannot be confirmed by guessing it."""
    return sha256(salt + body).hexdigest()
