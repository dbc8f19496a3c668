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
from audit.work.draining import drain, waiting

logger = logging.getLogger(__name__)

_SECONDS_BETWEEN_POLLS = 0.2
_SECONDS_BETWEEN_SWEEPS = 2.0
_SECONDS_BETWEEN_CHORES = 60.0


def work() -> None:
    _in_background(lambda: _every(_SECONDS_BETWEEN_CHORES, _chores))
    if not settings.BROKER_URL:
        _every(_SECONDS_BETWEEN_POLLS, lambda: _wake(lambda lane: _in_background(drain, lane)))
    # The sweeper: it rings again for runs whose message was lost or whose lease ran out.
    _in_background(lambda: _every(_SECONDS_BETWEEN_SWEEPS, lambda: _wake(doorbell.ring)))
    app = doorbell.celery_app()
    app.conf.worker_hijack_root_logger = False
    app.task(name=doorbell.TASK)(drain)
    # Threads, so that runs share the local models. The spare ones answer rings for full lanes.
    app.Worker(pool="threads", concurrency=sum(SLOTS.values()) + 4, quiet=True).start()


def _wake(wake_one: Callable[[str], None]) -> None:
    for lane, count in waiting().items():
        for _ in range(count):
            wake_one(lane)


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
