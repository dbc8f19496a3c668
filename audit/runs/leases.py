"""One process at a time holds a run, for as long as it keeps saying so."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime, timedelta
from functools import reduce
from operator import or_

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
    return _heart.renewing(Q(id=run.id, epoch=run.epoch))


def kept_waiting(runs: Sequence[Run]) -> AbstractContextManager[None]:
    """For a terminal's runs that wait their turn, so that they do not count as abandoned."""
    return _heart.renewing(Q(id__in=[run.id for run in runs], state=State.QUEUED, attended=True))


class _Heart:
    """Renews all the leases of a process together, on a connection that it keeps.

    A beat for each run would queue for connections behind the runs, just when they are many.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._held: list[Q] = []
        self._stopped = threading.Event()

    @contextmanager
    def renewing(self, runs: Q) -> Iterator[None]:
        with self._lock:
            if not self._held:
                self._stopped = threading.Event()
                threading.Thread(target=self._beat, args=[self._stopped], daemon=True).start()
            self._held.append(runs)
        try:
            yield
        finally:
            with self._lock:
                self._held.remove(runs)
                if not self._held:
                    self._stopped.set()

    def _beat(self, stopped: threading.Event) -> None:
        while not stopped.wait(settings.LEASE_SECONDS / 3):
            held = Run.objects.filter(reduce(or_, list(self._held), Q(id__in=[])))
            try:
                with transaction.atomic():
                    # Waiting for one row while holding the others could deadlock.
                    free = held.select_for_update(skip_locked=True, no_key=True)
                    Run.objects.filter(id__in=free).update(lease_until=lease_end())
            except DatabaseError, InterfaceError:
                connection.close()  # The database may be restarting; the next beat tries again.
        connection.close()


_heart = _Heart()
