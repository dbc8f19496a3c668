"""The broker only wakes workers. The database says what to do, so a lost message loses nothing."""

from functools import cache
from typing import Any

from django.conf import settings

TASK = "videoseek.drain"


def ring(lane: str) -> None:
    if settings.BROKER_URL:
        celery_app().send_task(TASK, [lane], retry=False, expires=settings.LEASE_SECONDS)


@cache
def celery_app() -> Any:
    from celery import Celery

    app = Celery("videoseek", broker=settings.BROKER_URL, fixups=[])
    app.conf.update(
        task_default_queue="videoseek",
        task_ignore_result=True,
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
    )
    return app
