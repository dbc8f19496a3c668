"""Finding a caller's runs and videos. Another project's are as absent as those that never were."""

import re

from django.db.models import QuerySet

from audit.accounts.callers import Caller
from audit.errors import ConflictError, NotFoundError
from audit.runs.models import Run, Video

_ID_OR_ITS_START = re.compile("[0-9a-f]{4,16}")


def find_run(caller: Caller, run_id: str) -> Run:
    return _find(Run.objects.filter(project=caller.project), run_id, "run")


def find_video(caller: Caller, video_id: str) -> Video:
    return _find(Video.objects.filter(project=caller.project), video_id, "video")


def check_not_erased(subject: Run | Video) -> None:
    """Reads the row again, so call it under the lock that the change needs."""
    subject.refresh_from_db()
    if subject.erased:
        raise ConflictError(f"That {subject._meta.model_name} was erased; choose another.")


def _find[R: (Run, Video)](rows: QuerySet[R], given: str, kind: str) -> R:
    bounds = (given.ljust(16, "0"), given.ljust(16, "f"))
    found = list(rows.filter(id__range=bounds)[:2]) if _ID_OR_ITS_START.fullmatch(given) else []
    if len(found) > 1:
        raise ConflictError(f"Several {kind}s begin with {given}; give more of the id.")
    if not found:
        raise NotFoundError(f"There is no {kind} {given!r}; look its id up in the list of {kind}s.")
    return found[0]
