"""Moving through the review queue."""

from django.db.models import Q

from audit.accounts.callers import Caller
from audit.diagnosis.reviewing import review_queue
from audit.runs.models import Run


def next_to_review(caller: Caller, after: Run) -> Run | None:
    """Those that were passed over come round again at the end."""
    others = review_queue(caller).exclude(id=after.id)
    is_later = Q(created_at__gt=after.created_at) | Q(id__gt=after.id)
    return others.filter(is_later, created_at__gte=after.created_at).first() or others.first()
