"""Appending a run's events, for the one process that holds the run."""

from django.db import transaction

from audit.ledger import log, streams
from audit.ledger.format import Body, Entry, Head
from audit.runs import projection
from audit.runs.content import VideoContent
from audit.runs.models import Run
from videoseek.events import EVENT_TYPES, Ending, Event


class SupersededError(Exception):
    """The run was cancelled, or taken up by another process. This one may write no more."""


class Writer:
    def __init__(self, run: Run, head: Head, actor: str, content: VideoContent) -> None:
        self._run = run
        self._head = head
        self._actor = actor
        self._content = content

    def commit(self, event: Event) -> None:
        named = self._content.take_unnamed()
        body = streams.body_of(
            event, project=self._run.project_id, actor=self._actor, content=named
        )
        if not isinstance(event, Ending):
            self._append(body)
            return
        with transaction.atomic():
            log.lock()
            log.add(self._append(body).head)
            projection.refresh_run(self._run.id)

    def _append(self, body: Body) -> Entry:
        while True:
            try:
                entry = streams.append(self._head, body)
            except streams.StaleHeadError:
                self._catch_up()
            else:
                self._head = entry.head
                return entry

    def _catch_up(self) -> None:
        # Taking a run up and ending it both append to it, so the append itself is the fence.
        missed = streams.read(self._head.stream, after=self._head.sequence)
        if any(entry.type in EVENT_TYPES for entry in missed):
            raise SupersededError
        self._head = missed[-1].head
