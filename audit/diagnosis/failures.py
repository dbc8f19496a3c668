"""Runs that went wrong alike, and taking them all up again at a known price."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from math import fsum
from typing import Literal, NamedTuple

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, QuerySet

from audit.accounts.callers import Caller
from audit.accounts.models import Role
from audit.errors import ConflictError
from audit.ledger import log, streams
from audit.ledger.models import Event
from audit.runs import catalogue
from audit.runs.forking import Changes, rerun
from audit.runs.listing import RunFilter, runs_of
from audit.runs.models import Run
from audit.runs.outages import continue_runs, to_continue
from videoseek.content import digest
from videoseek.errors import BadInputError
from videoseek.models.casting import ModelChoice, cast_for
from videoseek.spec import RunSpec

Column = Literal["cause", "error_code"]

MOST_AT_ONCE = 100
"""Starting them holds the log's lock, which every run's ending needs."""


class BatchQuote(NamedTuple):
    runs: int
    has_more: bool
    most_tokens: int
    most_cost_usd: float | None
    """Null where a model has no price."""
    earlier_cost_usd: float | None
    seal: str
    """Names these very runs at this very price."""


class Started(NamedTuple):
    runs: int
    refusals: list[str]


@dataclass(frozen=True)
class Batch:
    """The latest runs with this cause or error code that were not yet taken up in this way."""

    column: Column
    name: str
    continues: bool
    """From the last good step and on the same terms, in place of a rerun."""
    mode: str | None = None
    model: str | None = None


def counts(caller: Caller, column: Column, since: datetime | None = None) -> dict[str, int]:
    """The commonest first."""
    runs = _counted(runs_of(caller, RunFilter(since=since))).filter(**{f"{column}__gt": ""})
    rows = runs.order_by().values_list(column).annotate(runs=Count("*"))
    return dict(sorted(rows, key=lambda row: -row[1]))


def failing(caller: Caller, column: Column, name: str) -> QuerySet[Run]:
    return _counted(runs_of(caller, RunFilter.model_validate({column: name})))


def quote_batch(caller: Caller, batch: Batch) -> BatchQuote:
    caller.require(Role.OPERATOR)
    return _quote(batch, _waiting(caller, batch))


@transaction.atomic
def start_batch(caller: Caller, batch: Batch, *, seal: str) -> Started:
    """Only what was quoted starts, and only once."""
    caller.require(Role.OPERATOR)
    log.lock()
    waiting = _waiting(caller, batch)
    if not waiting or _quote(batch, waiting).seal != seal:
        raise ConflictError("The runs or their price changed since the quote; get a new quote.")
    runs, refusals = waiting[:MOST_AT_ONCE], []
    if batch.continues:
        results = continue_runs(caller, batch.name, since=runs[-1].created_at)
        refusals = [result.refusal for result in results if result.refusal]
        return Started(len(results) - len(refusals), refusals)
    for run in runs:
        try:
            rerun(caller, run, changes=Changes(batch.mode, ModelChoice(model=batch.model)))
        except BadInputError as refusal:
            refusals.append(str(refusal))
    return Started(len(runs) - len(refusals), refusals)


def _counted(runs: QuerySet[Run]) -> QuerySet[Run]:
    return runs.filter(erased=False).exclude(purpose="experiment")


def _waiting(caller: Caller, batch: Batch) -> list[Run]:
    """One more than a batch holds, if there are more."""
    if batch.continues and (batch.column == "cause" or batch.mode or batch.model):
        raise BadInputError("Only a failed run is continued, and as it was; re-run these instead.")
    if batch.continues:
        runs = to_continue(caller, batch.name).reverse()
    else:
        alike = Run.objects.filter(parent=OuterRef("id"), relation="rerun")
        alike = alike.filter(
            mode=batch.mode or OuterRef("mode"), observer=batch.model or OuterRef("observer")
        )
        runs = failing(caller, batch.column, batch.name).filter(~Exists(alike))
    return list(runs[: MOST_AT_ONCE + 1])


def _quote(batch: Batch, waiting: Sequence[Run]) -> BatchQuote:
    runs, profiles = waiting[:MOST_AT_ONCE], catalogue.profiles()
    chosen = catalogue.mode_named(batch.mode) if batch.mode else None
    tokens, costs = 0, []
    for spec in _specs(runs):
        ceilings = (chosen or spec.mode).ceilings
        cast = cast_for(ModelChoice(model=batch.model).in_place_of(spec.cast), profiles)
        tokens += ceilings.tokens
        costs.append(None if cast.unpriced else 0 if cast.is_free else ceilings.cost_usd)
    most = _total(costs)
    return BatchQuote(
        runs=len(runs),
        has_more=len(waiting) > len(runs),
        most_tokens=tokens,
        most_cost_usd=most,
        earlier_cost_usd=_total([run.cost_usd for run in runs]),
        seal=digest(f"{batch} {[run.id for run in runs]} {tokens} {most}".encode()),
    )


def _specs(runs: Sequence[Run]) -> list[RunSpec]:
    requests = Event.objects.filter(stream__in=[run.stream for run in runs], sequence=1)
    return [RunSpec.model_validate(each.read().event["spec"]) for each in streams.entries(requests)]


def _total(costs: Sequence[float | None]) -> float | None:
    return None if None in costs else fsum(filter(None, costs))
