"""Naming a run or a video, for the commands that act on either."""

import hashlib
from argparse import ArgumentParser
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from audit.accounts.callers import Caller
from audit.errors import NotFoundError
from audit.runs.lookup import find_run, find_video
from audit.runs.models import Run, Video


def add_subject(parser: ArgumentParser) -> None:
    either = parser.add_mutually_exclusive_group(required=True)
    either.add_argument("id", nargs="?", help="of a run or a video")
    either.add_argument("--run", metavar="ID")
    either.add_argument("--video", metavar="V", help="its id, its file, or a run on it")


def subject_of(caller: Caller, options: Mapping[str, Any]) -> Run | Video:
    if options["run"]:
        return find_run(caller, options["run"])
    given = options["id"] or options["video"] or ""
    with suppress(NotFoundError):
        run = find_run(caller, given)
        return run.video if options["video"] else run
    with suppress(NotFoundError):
        return find_video(caller, given)
    with suppress(OSError, Video.DoesNotExist), Path(given).open("rb") as file:
        sha256 = hashlib.file_digest(file, "sha256").hexdigest()
        return Video.objects.get(project=caller.project, sha256=sha256, erased=False)
    raise NotFoundError(f"There is no run or stored video {given!r}; see `videoseek runs --json`.")
