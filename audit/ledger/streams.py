"""Appending to a stream, and reading it."""

from collections.abc import Sequence
from contextlib import suppress

from django.db import connection, transaction
from django.db.models import QuerySet
from pydantic import BaseModel

from audit.ledger import log
from audit.ledger.format import Body, Entry, Head, entry_after
from audit.ledger.models import Event

_INSERT = f"INSERT INTO ledger_event ({', '.join(Entry._fields)}) VALUES (%s, %s, %s, %s, %s, %s)"


class StaleHeadError(Exception):
    """Someone else has appended to the stream since this head was read."""


def body_of(event: BaseModel, *, project: str, actor: str, content: Sequence[str] = ()) -> Body:
    return Body(project, actor, event.model_dump(mode="json"), content)


def append(head: Head, body: Body) -> Entry:
    entry = entry_after(head, body)
    with connection.cursor() as cursor:
        # Not the ORM, whose query building costs more than the insert, on every step of a run.
        cursor.execute(f"{_INSERT} ON CONFLICT (stream, sequence) DO NOTHING", entry)
        if not cursor.rowcount:
            raise StaleHeadError(head)
    return entry


def append_last(stream: str, body: Body) -> Entry:
    while True:
        # A running run may append in between.
        with suppress(StaleHeadError):
            return append(head_of(stream), body)


@transaction.atomic
def record(stream: str, body: Body) -> Entry:
    """Append after whatever is last, and put the new head in the log."""
    log.lock()
    entry = append_last(stream, body)
    log.add(entry.head)
    return entry


def head_of(stream: str) -> Head:
    last = entries(Event.objects.filter(stream=stream).order_by("-sequence")[:1])
    return last[0].head if last else Head(stream)


def read(stream: str, after: int = 0, limit: int | None = None) -> list[Entry]:
    events = Event.objects.filter(stream=stream, sequence__gt=after).order_by("sequence")
    return entries(events[:limit])


def entries(events: QuerySet[Event]) -> list[Entry]:
    return [Entry(*row) for row in events.values_list(*Entry._fields)]
