"""Waiting for a run's next event. One thread asks the database on behalf of all who wait."""

import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import DatabaseError, InterfaceError, connection
from django.db.models import Max

from audit.home import release_connection
from audit.ledger.models import Event

MOST_WAITERS = 200
"""Each holds one of the server's threads, which has more than this."""

_SECONDS_BETWEEN_POLLS = 0.1


class _Watcher:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._watched: Counter[str] = Counter()
        self._heads: dict[str, int] = {}
        self._is_polling = False

    @property
    def has_room(self) -> bool:
        with self._changed:
            return self._watched.total() < MOST_WAITERS

    def wait(self, stream: str, after: int, seconds: float) -> bool:
        """Whether the stream grew past this sequence number in time."""
        release_connection()
        with self._changed, self._watching(stream):
            return self._changed.wait_for(lambda: self._heads.get(stream, 0) > after, seconds)

    @contextmanager
    def _watching(self, stream: str) -> Iterator[None]:
        self._watched[stream] += 1
        if not self._is_polling:
            self._is_polling = True
            threading.Thread(target=self._poll, daemon=True).start()
        try:
            yield
        finally:
            self._watched -= Counter([stream])

    def _poll(self) -> None:
        while streams := self._still_watched():
            try:
                events = Event.objects.filter(stream__in=streams).values_list("stream")
                heads = dict(events.annotate(Max("sequence")))
            except DatabaseError, InterfaceError:
                heads = {}
                connection.close()
            with self._changed:
                if heads != self._heads:
                    self._heads = heads
                    self._changed.notify_all()
            time.sleep(_SECONDS_BETWEEN_POLLS)
        connection.close()

    def _still_watched(self) -> list[str]:
        with self._changed:
            self._is_polling = bool(self._watched)
            return list(self._watched)


watcher = _Watcher()
