"""Following a run to its end: as server-sent events, or by simply waiting."""

import time
from collections.abc import Callable, Iterator, Sequence

from django.http import StreamingHttpResponse

from audit.errors import BusyError
from audit.home import release_connection
from audit.ledger import streams
from audit.runs.listing import EventRow
from audit.runs.models import ACTIVE, Run
from audit.web.watching import watcher

_SECONDS_BETWEEN_HEARTBEATS = 10
_EVENTS_AT_ONCE = 200


def wait_for_end(runs: Sequence[Run], seconds: float) -> None:
    """A busy server does not wait, since the runs have been started whatever comes of this."""
    deadline = time.monotonic() + seconds
    for run in runs if seconds and watcher.has_room else ():
        while (left := deadline - time.monotonic()) > 0:
            seen = streams.head_of(run.stream).sequence
            run.refresh_from_db()
            if not run.is_active:
                break
            watcher.wait(run.stream, seen, left)


def event_stream(run: Run, after: int, still_allowed: Callable[[], bool]) -> StreamingHttpResponse:
    """Each event's id is its sequence number, from which a client resumes."""
    if not watcher.has_room:
        raise BusyError("Too many streams are open; page through the events, or try again soon.")
    return StreamingHttpResponse(
        _messages(run, after, still_allowed),
        content_type="text/event-stream",
        headers={"X-Accel-Buffering": "no"},
    )


def _messages(run: Run, after: int, still_allowed: Callable[[], bool]) -> Iterator[str]:
    yield "retry: 2000\n\n"
    while still_allowed():
        # The state first: an ending is committed along with it, so the read below has it.
        is_active = Run.objects.filter(id=run.id, state__in=ACTIVE).exists()
        rows = [EventRow.of(entry) for entry in streams.read(run.stream, after, _EVENTS_AT_ONCE)]
        release_connection()
        for row in rows:
            after = row.sequence
            yield f"id: {after}\nevent: {row.type}\ndata: {row.model_dump_json()}\n\n"
        if len(rows) == _EVENTS_AT_ONCE:
            continue
        if not is_active:
            return
        if not watcher.wait(run.stream, after, _SECONDS_BETWEEN_HEARTBEATS):
            yield ": still running\n\n"
