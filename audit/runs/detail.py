"""A run with what has happened to it since: its children, reviews and receipt."""

from datetime import datetime

from audit.ledger import log
from audit.ledger.receipts import Receipt
from audit.runs.events import Reviewed
from audit.runs.judgements import review_state, standing_cause
from audit.runs.models import Run
from audit.runs.outages import waiting_for
from audit.runs.record import Record
from audit.runs.summary import RunSummary, summarise
from videoseek.frozen import Frozen


class Child(Frozen):
    id: str
    kind: str


class Review(Reviewed):
    actor: str
    time: datetime

    @property
    def verdict_in_words(self) -> str:
        return (
            "More evidence asked for" if self.verdict == "more_evidence" else self.verdict.title()
        )


class RunDetail(RunSummary):
    children: tuple[Child, ...]
    successor: str | None
    """The run that took this failed one up."""
    waiting_for: tuple[str, ...]
    """Paused profiles."""
    review: str | None
    reviews: tuple[Review, ...]
    cause: str | None
    receipt: Receipt | None


def detail_of(run: Run, record: Record | None = None) -> RunDetail:
    record = record or Record.of(run)
    summary = summarise(record)
    rows = run.children.order_by("created_at").values_list("id", "relation")
    children = [Child(id=child, kind=relation) for child, relation in rows]
    return RunDetail(
        **dict(summary),
        children=tuple(children),
        successor=next((child.id for child in children if child.kind == "continuation"), None),
        waiting_for=tuple(waiting_for(run)),
        review=review_state(record) or None,
        reviews=reviews_of(record),
        cause=standing_cause(record) or None,
        receipt=log.receipt_for(run.stream) if record.trajectory.ending else None,
    )


def reviews_of(record: Record) -> tuple[Review, ...]:
    return tuple(
        Review(**dict(review), actor=said.actor, time=said.time)
        for said, review in record.all_of(Reviewed)
    )
