from django.db.models import QuerySet

from audit.accounts.callers import Caller
from audit.runs.models import Video


def videos_of(caller: Caller) -> QuerySet[Video]:
    """Newest first, without the erased."""
    own = Video.objects.filter(project=caller.project, erased=False)
    return own.order_by("-created_at", "-id")
