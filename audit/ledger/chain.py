"""Checking the events of one stream, the same way in a database and in a bundle."""

from collections.abc import Callable, Iterator
from hashlib import sha256
from typing import NamedTuple

from pydantic_core import from_json

from audit.ledger.format import NO_PREVIOUS, VERSION, Entry, body_hash


class Problem(NamedTuple):
    where: str
    """A stream, a file of a bundle, or the log."""
    sequence: int | None
    what: str

    def __str__(self) -> str:
        event = f", event {self.sequence}" if self.sequence else ""
        return f"{self.where}{event}: {self.what}"


class Chain:
    """Follows a stream event by event, and goes on after a fault so as to place each one."""

    def __init__(self, stream: str, was_erased: Callable[[str], bool]) -> None:
        self.stream = stream
        self.sequence = 0
        self.hash = NO_PREVIOUS
        self._was_erased = was_erased

    def follow(self, entry: Entry) -> list[Problem]:
        problems = list(self._problems(entry))
        self.sequence, self.hash = entry.sequence, sha256(entry.header).hexdigest()
        return problems

    def _problems(self, entry: Entry) -> Iterator[Problem]:
        stream, sequence, kind, header_bytes, body, salt = entry
        try:
            header = from_json(header_bytes)
            says = (header["version"], header["stream"], header["sequence"], header["type"])
            previous, hashed_body = header["previous"], header["body"]
        except ValueError, LookupError, TypeError:
            yield Problem(self.stream, sequence, "Its header cannot be read.")
            return
        if says != (VERSION, self.stream, sequence, kind):
            yield Problem(self.stream, sequence, "Its header belongs elsewhere, or was edited.")
        elif sequence != self.sequence + 1:
            yield Problem(self.stream, self.sequence + 1, "It is missing, or out of order.")
        elif previous != self.hash:
            what = f"Its header is not the one that event {sequence} follows; one was edited."
            yield Problem(self.stream, self.sequence or sequence, what)
        if body is None or salt is None:
            if not (body is salt and self._was_erased(stream)):
                yield Problem(self.stream, sequence, "Its body is gone, with no erasure event.")
        elif len(salt) != 16 or body_hash(body, salt) != hashed_body:
            yield Problem(self.stream, sequence, "Its body was edited.")


def content_named(entry: Entry) -> list[str]:
    """Call it only for an event that passed."""
    # Most events name none, and reading each body would halve the speed of a check.
    return list(entry.read().content) if entry.body and b'"content":[' in entry.body else []
