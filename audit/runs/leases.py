"""One process at a time holds a run, for as long as it keeps saying so."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import datetime, timedelta

from django.conf import settings
from django.db import DatabaseError, InterfaceError, connection, transaction
from django.db.models import F, Q
from django.utils import timezone

from audit.ledger import log, streams
from audit.ledger.format import Head
from audit.runs.models import ACTIVE, Run, State
from videoseek.events import RunStarted

SERVICE = "videoseek"
"""The actor of events that no person caused."""


def lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.LEASE_SECONDS)


def is_unheld() -> Q:
    return Q(state__in=ACTIVE) & (Q(lease_until=None) | Q(lease_until__lt=timezone.now()))


@transaction.atomic
def take(run: Run) -> Head | None:
    """The head from which to write, or None if the run is held or over."""
    log.lock()
    # A message delivered twice makes two workers race here, and the UPDATE lets one through.
    taken = Run.objects.filter(
        is_unheld() | Q(state=State.QUEUED, attended=True), id=run.id
    ).update(state=State.RUNNING, epoch=F("epoch") + 1, lease_until=lease_end())
    if not taken:
        return None
    run.refresh_from_db()
    body = streams.body_of(RunStarted(), project=run.project_id, actor=SERVICE)
    return streams.append_last(run.stream, body).head


def kept_alive(run: Run) -> AbstractContextManager[None]:
    return _renewed(Q(id=run.id, epoch=run.epoch))


def kept_waiting(runs: Sequence[Run]) -> AbstractContextManager[None]:
    """For a terminal's runs that wait their turn, so that they do not count as abandoned."""
    return _renewed(Q(id__in=[run.id for run in runs], state=State.QUEUED, attended=True))


@contextmanager
def _renewed(held: Q) -> Iterator[None]:
    done = threading.Event()

    def beat() -> None:
        while not done.wait(settings.LEASE_SECONDS / 3):
            # The database may be restarting; the next beat tries again.
            with suppress(DatabaseError, InterfaceError):
                Run.objects.filter(held).update(lease_until=lease_end())
            connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        done.set()
