"""Causes and operational errors, added up. Experiments count toward neither."""

from datetime import datetime
from typing import Literal

from django.db.models import Count, F, QuerySet
from django.db.models.functions import TruncWeek

from audit.accounts.callers import Caller
from audit.runs.models import Run
from videoseek.frozen import Frozen

Grouping = Literal["planner", "observer", "mode", "question_type", "week"]


class Total(Frozen):
    group: str
    name: str
    """A cause, or an error code."""
    runs: int


class Totals(Frozen):
    by: Grouping
    causes: tuple[Total, ...]
    errors: tuple[Total, ...]


def totals(caller: Caller, by: Grouping) -> Totals:
    group = TruncWeek("created_at") if by == "week" else F(by)
    runs = Run.objects.filter(project=caller.project).exclude(purpose="experiment")
    grouped = runs.annotate(group=group)
    return Totals(by=by, causes=_counted(grouped, "cause"), errors=_counted(grouped, "error_code"))


def _counted(runs: QuerySet[Run], column: str) -> tuple[Total, ...]:
    rows = runs.filter(**{f"{column}__gt": ""}).values_list("group", column).annotate(Count("id"))
    return tuple(
        Total(group=str(group.date() if isinstance(group, datetime) else group), name=name, runs=n)
        for group, name, n in sorted(rows)
    )
