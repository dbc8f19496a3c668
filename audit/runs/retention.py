"""What keeps a run or a video from being erased."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from audit.accounts.callers import Caller
from audit.accounts.models import Role
from audit.errors import ConflictError
from audit.ledger import log
from audit.runs import projection
from audit.runs.events import RetentionSet
from audit.runs.lookup import check_not_erased
from audit.runs.models import Run, Video
from videoseek.drafting import checked_note


@transaction.atomic
def set_retention(
    caller: Caller,
    subject: Run | Video,
    *,
    reason: str,
    held: bool | None = None,
    retain_until: datetime | None = None,
) -> None:
    """A hold can be placed and released. A date can only be moved later."""
    caller.require(Role.ADMIN)
    log.lock()
    check_not_erased(subject)
    if retain_until and subject.retain_until and retain_until < subject.retain_until:
        raise ConflictError(
            f"It is retained until {subject.retain_until:%Y-%m-%d}, which cannot be shortened; "
            "give a later date."
        )
    event = RetentionSet(
        held=subject.held if held is None else held,
        retain_until=retain_until or subject.retain_until,
        reason=checked_note(reason, "reason"),
    )
    caller.record(subject.stream, event)
    projection.refresh(subject.stream)
    subject.refresh_from_db()


def check_not_retained(subject: Run | Video) -> None:
    name = subject.stream.replace("/", " ").capitalize()
    if subject.held:
        raise ConflictError(f"{name} is under a legal hold; release the hold first.")
    minimum = subject.created_at + timedelta(days=settings.MIN_RETENTION_DAYS)
    until = max(minimum, subject.retain_until or minimum)
    if until > timezone.now():
        raise ConflictError(f"{name} must be kept until {until:%Y-%m-%d %H:%M} UTC; erase it then.")
