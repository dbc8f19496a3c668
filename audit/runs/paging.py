"""Pages by cursor, which cost the same however deep they are and never skip a row."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from datetime import UTC, datetime

from django.db.models import Q, QuerySet

from audit.runs.models import Run, Video
from videoseek.errors import BadInputError


def page_of[R: (Run, Video)](
    newest_first: QuerySet[R], cursor: str | None, limit: int
) -> tuple[list[R], str | None]:
    """The rows after the cursor, and the cursor of the next page if there is one."""
    if cursor:
        time, row_id = _place(cursor)
        is_later_in_list = Q(created_at__lt=time) | Q(id__lt=row_id)
        newest_first = newest_first.filter(is_later_in_list, created_at__lte=time)
    rows = list(newest_first[: limit + 1])
    if len(rows) <= limit:
        return rows, None
    last = rows[limit - 1]
    return rows[:limit], urlsafe_b64encode(
        f"{last.created_at.isoformat()} {last.id}".encode()
    ).decode()


def _place(cursor: str) -> tuple[datetime, str]:
    try:
        time, row_id = urlsafe_b64decode(cursor).decode().split()
        return datetime.fromisoformat(time).astimezone(UTC), bytes.fromhex(row_id).hex()
    except ValueError, OverflowError:
        raise BadInputError("That is no cursor; pass `next` from the page before.") from None
