"""Erasure, the one way in which a body leaves the ledger."""

from collections.abc import Sequence

from django.db import connection, transaction

from audit.errors import ConflictError
from audit.ledger import streams
from audit.ledger.events import Erased
from audit.ledger.models import ErasedStream, Event


@transaction.atomic
def erase_streams(targets: Sequence[str], *, project: str, actor: str, reason: str) -> None:
    event = Erased(streams=tuple(targets), reason=reason)
    streams.record(f"project/{project}", streams.body_of(event, project=project, actor=actor))
    for stream in targets:
        ErasedStream.objects.create(stream=stream)
        Event.objects.filter(stream=stream).update(body=None, salt=None)


def flush_erased_pages() -> None:
    """SQLite keeps old pages in its write-ahead log until that is cut to nothing."""
    if connection.vendor != "sqlite":
        return
    with connection.cursor() as cursor:
        # Even with secure_delete, a row that once moved between pages can leave a copy behind.
        cursor.execute("VACUUM")
        cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        was_busy, _, _ = cursor.fetchone()
    if was_busy:
        raise ConflictError(
            "Another program is reading the database, so erased text is still in its "
            "write-ahead log; close that program and erase again."
        )
