"""Erasing a run with its forks and reruns, or a video with all that was made of it."""

from django.db import transaction

from audit.accounts.callers import Caller
from audit.accounts.models import Role
from audit.errors import ConflictError
from audit.ledger import erasing, log, streams
from audit.ledger.chain import content_named
from audit.runs import content, projection
from audit.runs.models import ACTIVE, KnownFile, Run, Video
from audit.runs.retention import check_not_retained
from videoseek.drafting import checked_note


def erase(caller: Caller, subject: Run | Video, *, reason: str) -> list[str]:
    """Returns the streams erased. Erasing again completes an erasure that was cut short."""
    caller.require(Role.ADMIN)
    erased = erase_content(caller, subject, reason=checked_note(reason, "reason"))
    erasing.flush_erased_pages()
    return erased


def erase_content(caller: Caller, subject: Run | Video, *, reason: str) -> list[str]:
    """Follow it with `flush_erased_pages`, once for any number of erasures."""
    video = subject.video if isinstance(subject, Run) else subject
    # The event commits before any file goes, so that no file is ever missing without one.
    with transaction.atomic():
        _hold_still(video)
        erased = _erase_record(caller, subject, video, reason)
    with transaction.atomic():
        _hold_still(video)
        _delete_unnamed_files(video)
    return erased


def targets_of(subject: Run | Video) -> list[Run | Video]:
    if isinstance(subject, Video):
        rows: list[Run | Video] = [subject, *subject.run_set.all()]
    else:
        rows, generation = [], [subject]
        while generation:
            rows += generation
            generation = list(Run.objects.filter(parent__in=generation))
    return [row for row in rows if not row.erased]


def _hold_still(video: Video) -> None:
    log.lock()
    video.refresh_from_db()
    # A run in progress may rely on a stored frame that none of its events names yet.
    if active := video.run_set.filter(state__in=ACTIVE).first():
        raise ConflictError(f"Run {active.id} on this video has not ended; wait, or cancel it.")


def _erase_record(caller: Caller, subject: Run | Video, video: Video, reason: str) -> list[str]:
    subject.refresh_from_db()
    targets = targets_of(subject)
    if not targets:
        return []
    for target in [*targets, video]:
        check_not_retained(target)
    names = [target.stream for target in targets]
    erasing.erase_streams(names, project=caller.project.id, actor=caller.actor, reason=reason)
    for stream in names:
        projection.refresh(stream)
    KnownFile.objects.filter(video=video, video__erased=True).delete()
    return names


def _delete_unnamed_files(video: Video) -> None:
    if video.erased:
        content.delete_video_files(video.id)
        return
    entries = (entry for row in targets_of(video) for entry in streams.read(row.stream))
    named = {sha256 for entry in entries for sha256 in content_named(entry)}
    content.VideoContent(video.id).delete_all_but(named)
