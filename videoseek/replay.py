"""The real loop over recorded results, with no model, key, network or video."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from videoseek import loop
from videoseek.content import ContentStore
from videoseek.events import Event
from videoseek.frozen import Frozen
from videoseek.journal import DivergenceError, EndOfRecordError, Journal


class Difference(Frozen):
    event: int
    """Its sequence number."""
    field: str
    recorded: Any
    replayed: Any

    def __str__(self) -> str:
        return (
            f"At event {self.event}, {self.field} is {self.recorded!r} on the record "
            f"and {self.replayed!r} in the replay."
        )


def first_difference(events: Mapping[int, Event], content: ContentStore) -> Difference | None:
    """`events` are by sequence number. A run that was cut short is replayed as far as it went."""
    journal = Journal(list(events.values()), content)
    try:
        with suppress(EndOfRecordError):
            loop.run(journal)
        journal.check_all_recalled()
    except DivergenceError as divergence:
        recorded, instead = divergence.recorded, divergence.instead
        if isinstance(instead, str) or instead.type != recorded.type:
            found = "type", recorded.type, getattr(instead, "type", instead)
        else:
            dumps = [event.model_dump(mode="json") for event in (recorded, instead)]
            found = next(_differences(recorded.type, *dumps))
        sequence = list(events)[divergence.position]
        return Difference(event=sequence, field=found[0], recorded=found[1], replayed=found[2])
    return None


def _differences(path: str, one: Any, other: Any) -> Iterator[tuple[str, Any, Any]]:
    if isinstance(one, list) and isinstance(other, list):
        one, other = dict(enumerate(one)), dict(enumerate(other))
    if isinstance(one, dict) and isinstance(other, dict):
        for key in one | other:
            yield from _differences(f"{path}.{key}", one.get(key), other.get(key))
    elif one != other:
        yield path, one, other
