"""What time alone brings about. Workers do it regularly, and commands before they list or ask."""

from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from audit.accounts.callers import Caller
from audit.errors import ConflictError
from audit.ledger.erasing import flush_erased_pages
from audit.runs.ending import fail_abandoned_runs
from audit.runs.leases import SERVICE
from audit.runs.models import Run, Video


def keep_house() -> None:
    fail_abandoned_runs()
    if settings.MAX_RETENTION_DAYS:
        erase_expired()


def erase_expired() -> None:
    from audit.runs.erasure import erase_content

    oldest_kept = timezone.now() - timedelta(days=settings.MAX_RETENTION_DAYS)
    reason = f"Older than the maximum retention of {settings.MAX_RETENTION_DAYS:g} days."
    expired = {"erased": False, "held": False, "created_at__lt": oldest_kept}
    still_asked_about = Run.objects.filter(erased=False, created_at__gte=oldest_kept)
    videos = Video.objects.filter(**expired).exclude(run__in=still_asked_about)
    subjects: list[Run | Video] = [*videos, *Run.objects.filter(**expired)]
    erased = []
    for subject in subjects:
        with suppress(ConflictError):  # A hold or a retention date outranks the maximum.
            erased += erase_content(Caller(subject.project, SERVICE), subject, reason=reason)
    if erased:
        with suppress(ConflictError):
            flush_erased_pages()
