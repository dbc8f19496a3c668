"""Lists of runs and of events."""

from datetime import datetime
from typing import Any, Self

from django.db.models import Q, QuerySet

from audit.accounts.callers import Caller
from audit.ledger.format import Entry
from audit.runs.models import Run
from videoseek.drafting import checked_text
from videoseek.frozen import Frozen


class RunFilter(Frozen):
    state: str | None = None
    status: str | None = None
    mode: str | None = None
    error_code: str | None = None
    review: str | None = None
    cause: str | None = None
    purpose: str | None = None
    video: str | None = None
    model: str | None = None
    """As planner or as observer."""
    since: datetime | None = None
    until: datetime | None = None
    search: str | None = None
    """Text in the question or the answer."""


class RunRow(Frozen):
    id: str
    created_at: datetime
    state: str
    status: str | None
    error_code: str | None
    mode: str
    question: str
    answer_text: str | None
    video_id: str
    video_name: str
    planner: str
    observer: str
    parent: str | None
    purpose: str
    review: str | None
    cause: str | None
    degraded: bool
    erased: bool
    frames: int
    tokens: int
    cost_usd: float | None
    seconds: float

    @classmethod
    def of(cls, run: Run) -> Self:
        derived = {
            "status": run.status or None,
            "error_code": run.error_code or None,
            "review": run.review or None,
            "cause": run.cause or None,
            "answer_text": run.answer or None,
            "video_name": run.video.name,
            "parent": run.parent_id,
        }
        same = {name: getattr(run, name) for name in cls.model_fields if name not in derived}
        return cls.model_validate(same | derived)

    @property
    def outcome(self) -> str:
        if self.erased:
            return "erased"
        return f"failed: {self.error_code}" if self.error_code else self.status or self.state


class EventRow(Frozen):
    sequence: int
    type: str
    time: datetime
    hash: str
    actor: str | None
    body: dict[str, Any] | None
    """None once it is erased."""

    @classmethod
    def of(cls, entry: Entry) -> Self:
        body = entry.read() if entry.body else None
        return cls(
            sequence=entry.sequence,
            type=entry.type,
            time=entry.time,
            hash=entry.head.hash,
            actor=body.actor if body else None,
            body=body.event if body else None,
        )


def runs_of(caller: Caller, wanted: RunFilter) -> QuerySet[Run]:
    conditions = []
    for name, given in wanted:
        value = checked_text(given) if isinstance(given, str) else given
        if not value:
            continue
        if name == "model":
            conditions.append(Q(planner=value) | Q(observer=value))
        elif name == "search":
            conditions.append(Q(question__icontains=value) | Q(answer__icontains=value))
        else:
            lookup = {"since": "created_at__gte", "until": "created_at__lt"}.get(name, name)
            conditions.append(Q(**{lookup: value}))
    runs = Run.objects.filter(*conditions, project=caller.project)
    return runs.select_related("video").order_by("-created_at", "-id")
