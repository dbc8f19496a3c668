"""Executing a run. A terminal and both kinds of worker call this one function."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from django.db import InterfaceError, OperationalError

from audit.home import release_connection
from audit.runs import content, leases
from audit.runs.models import Run
from audit.runs.record import Record
from audit.runs.writer import SupersededError, Writer
from videoseek import loop, media
from videoseek.errors import BadInputError, RunError
from videoseek.events import Event, RunFailed
from videoseek.journal import Journal
from videoseek.models.connect import connect
from videoseek.progress import Progress, silent
from videoseek.spec import LOOP_VERSION
from videoseek.world import World

logger = logging.getLogger(__name__)


def execute(
    run: Run, *, progress: Progress = silent, watch: Callable[[Event], None] | None = None
) -> None:
    """Take the run from wherever its record stands to its end, unless another process has it."""
    head = leases.take(run)
    if head is None:
        return
    with leases.kept_alive(run), suppress(SupersededError):
        record = Record.of(run)
        store = content.VideoContent(run.video_id, record.named_content)
        writer = Writer(run, head, record.trajectory.spec.actor, store)
        release_connection()

        def commit(event: Event) -> None:
            writer.commit(event)
            release_connection()
            if watch:
                watch(event)

        try:
            _run_loop(record, store, commit, progress)
        except SupersededError, OperationalError, InterfaceError:
            raise  # With the database away, the lease runs out and the run is resumed.
        except Exception as error:
            commit(_failure(run, error))


def _run_loop(
    record: Record,
    store: content.VideoContent,
    commit: Callable[[Event], None],
    progress: Progress,
) -> None:
    if record.trajectory.spec.loop_version != LOOP_VERSION:
        raise RunError("loop_changed", "The loop changed while this run waited; rerun it.")
    cache = content.cache_folder(record.video_id)
    with media.IsolatedVideo.open(content.local_copy(record.video_id), cache) as video:
        models = partial(connect, content=store, progress=progress)
        world = World(commit, store, video, cache / "index", models, progress)
        loop.run(Journal(list(record.steps.values()), store, world))


def _failure(run: Run, error: Exception) -> RunFailed:
    match error:
        case RunError():
            code, message = error.code, error.message
        case BadInputError():
            code, message = "video_unreadable", str(error)
        case OSError():
            code, message = "storage_error", f"A file could not be used: {error.strerror}."
        case _:
            logger.error("run failed", exc_info=error, extra={"run": run.id})
            code, message = "internal_error", f"A fault in the program: {type(error).__name__}."
    return RunFailed(code=code, message=message, imposed=True)
