"""Executing the runs that wait in a lane. Both kinds of worker call `drain`."""

import logging
import threading

from django.db import DatabaseError, InterfaceError, connection
from django.db.models import Count, Max, Q, QuerySet

from audit.diagnosis.diagnosing import settle_parent
from audit.home import release_connection
from audit.ledger.models import Event
from audit.runs import leases
from audit.runs.ending import fail_unheld
from audit.runs.execution import execute
from audit.runs.lanes import SLOTS, SUSPECT
from audit.runs.models import PausedProfile, Run
from audit.runs.outages import pause_if_needed

logger = logging.getLogger(__name__)

_DEATHS_UNTIL_SUSPECT = 3
_DEATHS_UNTIL_FAILED = 5
_PROGRESS = ("model.replied", "evidence.gathered", "speech.transcribed")

_slots = {lane: threading.BoundedSemaphore(slots) for lane, slots in SLOTS.items()}
# Threads that all chose the oldest run would all but one lose the race for it.
_choosing = threading.Lock()
_chosen: set[str] = set()


def due() -> QuerySet[Run]:
    """Runs that nobody holds: new ones, and those whose worker is gone."""
    paused = PausedProfile.objects.values("name")
    runs = Run.objects.filter(leases.is_unheld(), attended=False)
    return runs.exclude(Q(planner__in=paused) | Q(observer__in=paused))


def waiting() -> dict[str, int]:
    """For each lane, how many runs one worker could take up at most."""
    counts = due().values_list("lane").annotate(Count("id"))
    return {lane: min(count, SLOTS[lane]) for lane, count in counts}


def has_room(lane: str) -> bool:
    if is_free := _slots[lane].acquire(blocking=False):
        _slots[lane].release()
    return is_free


def drain(lane: str) -> None:
    """With no slot free it does nothing, since each busy slot goes on to the next run."""
    if not _slots[lane].acquire(blocking=False):
        return
    try:
        while run := _choose(lane):
            try:
                _work_on(run)
            finally:
                _chosen.discard(run.id)
    except DatabaseError, InterfaceError:
        logger.warning("database away", extra={"lane": lane})
    finally:
        _slots[lane].release()
        connection.close()


def _choose(lane: str) -> Run | None:
    release_connection()  # The thread that has the lock may need one.
    with _choosing:
        run = due().filter(lane=lane).exclude(id__in=list(_chosen)).order_by("created_at").first()
        if run:
            _chosen.add(run.id)
        return run


def _work_on(run: Run) -> None:
    deaths = _starts_without_progress(run) if run.epoch else 0
    if deaths >= _DEATHS_UNTIL_FAILED:
        message = (
            f"Its worker died {deaths} times at the same step, as when memory runs out; "
            "see the worker's log, then continue the run."
        )
        fail_unheld(run, "worker_died", message)
    elif deaths >= _DEATHS_UNTIL_SUSPECT and run.lane != SUSPECT:
        Run.objects.filter(id=run.id).update(lane=SUSPECT)
    else:
        execute(run)
        run.refresh_from_db()
        pause_if_needed(run)
        settle_parent(run)
        logger.info("run left", extra={"run": run.id, "state": run.state, "code": run.error_code})


def _starts_without_progress(run: Run) -> int:
    events = Event.objects.filter(stream=run.stream)
    last = events.filter(type__in=_PROGRESS).aggregate(last=Max("sequence", default=0))["last"]
    return events.filter(type="run.started", sequence__gt=last).count()
