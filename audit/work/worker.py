"""The worker process. It may be killed at any moment; its runs resume when their leases end."""

import logging
import shutil
import threading
import time
from collections.abc import Callable
from typing import NoReturn

from django.conf import settings
from django.db import connection

from audit.home import home, release_connection
from audit.runs import doorbell
from audit.runs.housekeeping import keep_house
from audit.runs.lanes import SLOTS
from audit.runs.models import Video
from audit.work.draining import drain, has_room, waiting

logger = logging.getLogger(__name__)

_SECONDS_BETWEEN_POLLS = 0.2
_SECONDS_BETWEEN_STARTS = 0.02
_SECONDS_BETWEEN_SWEEPS = 2.0
_SECONDS_BETWEEN_CHORES = 60.0


def work() -> None:
    _in_background(lambda: _every(_SECONDS_BETWEEN_CHORES, _chores))
    if not settings.BROKER_URL:
        _every(_SECONDS_BETWEEN_POLLS, _start_waiting_runs)
    # The sweeper: it rings again for runs whose message was lost or whose lease ran out.
    _in_background(lambda: _every(_SECONDS_BETWEEN_SWEEPS, _ring_for_waiting_runs))
    app = doorbell.celery_app()
    app.conf.worker_hijack_root_logger = False
    app.task(name=doorbell.TASK)(drain)
    # Threads, so that runs share the local models. The spare ones answer rings for full lanes.
    app.Worker(pool="threads", concurrency=sum(SLOTS.values()) + 4, quiet=True).start()


def _start_waiting_runs() -> None:
    # One by one, since a burst of starts would keep requests waiting for SQLite's write lock.
    while lanes := [lane for lane in waiting() if has_room(lane)]:
        for lane in lanes:
            _in_background(drain, lane)
        time.sleep(_SECONDS_BETWEEN_STARTS)


def _ring_for_waiting_runs() -> None:
    for lane, count in waiting().items():
        for _ in range(count):
            doorbell.ring(lane)


def _chores() -> None:
    keep_house()
    # Erasure on another machine cannot reach this one's cache.
    cached = {folder.name: folder for folder in (home() / "cache").glob("*")}
    for video in Video.objects.filter(id__in=list(cached), erased=True):
        shutil.rmtree(cached[video.id], ignore_errors=True)


def _every(seconds: float, task: Callable[[], None]) -> NoReturn:
    while True:
        try:
            task()
            release_connection()
        except Exception:
            logger.exception("periodic task failed")
            connection.close()
        time.sleep(seconds)


def _in_background(target: Callable[..., object], *arguments: str) -> None:
    threading.Thread(target=target, args=arguments, daemon=True).start()
