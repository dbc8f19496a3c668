"""Cost and latency by mode and model, and how each profile has fared, over the latest runs."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import ceil, fsum
from statistics import fmean, median
from typing import Any, NamedTuple

from audit.accounts.callers import Caller
from audit.runs.listing import RunFilter, runs_of
from audit.runs.models import ACTIVE, State

MOST_RUNS = 5000
"""Percentiles need every value, so the figures cover no more runs than this."""

_RUNS_FOR_HEALTH = 500


class Performance(NamedTuple):
    mode: str
    planner: str
    observer: str
    runs: int
    failed: int
    unpriced: int
    """Runs whose cost is unknown. The two costs leave them out."""
    total_usd: float | None
    mean_usd: float | None
    mean_tokens: float
    mean_frames: float
    median_seconds: float | None
    """Of the runs that finished, as is the percentile."""
    p95_seconds: float | None


class Health(NamedTuple):
    runs: int
    degraded: int
    errors: dict[str, int]


def performance(caller: Caller, wanted: RunFilter) -> list[Performance]:
    ended = runs_of(caller, wanted).exclude(state__in=ACTIVE)
    figures = ("state", "cost_usd", "tokens", "frames", "seconds")
    groups = defaultdict(list)
    for row in ended.values_list("mode", "planner", "observer", *figures)[:MOST_RUNS]:
        groups[row[:3]].append(row[3:])
    return [_performance(names, groups[names]) for names in sorted(groups)]


def health_by_profile(caller: Caller) -> dict[str, Health]:
    """A run counts for its planner and for its observer, whichever of them was at fault."""
    ended = runs_of(caller, RunFilter()).exclude(state__in=ACTIVE)
    rows = ended.values_list("planner", "observer", "degraded", "error_code")[:_RUNS_FOR_HEALTH]
    outcomes = defaultdict(list)
    for planner, observer, degraded, error_code in rows:
        for name in {planner, observer}:
            outcomes[name].append((degraded, error_code))
    return {
        name: Health(
            runs=len(runs),
            degraded=sum(degraded for degraded, _ in runs),
            errors=dict(Counter(code for _, code in runs if code).most_common()),
        )
        for name, runs in outcomes.items()
    }


def _performance(names: tuple[str, str, str], rows: Sequence[tuple[Any, ...]]) -> Performance:
    states, costs, tokens, frames, seconds = zip(*rows, strict=True)
    known = [cost for cost in costs if cost is not None]
    taken = sorted(s for state, s in zip(states, seconds, strict=True) if state == "finished")
    return Performance(
        *names,
        runs=len(rows),
        failed=states.count(State.FAILED.value),
        unpriced=len(rows) - len(known),
        total_usd=fsum(known) if known else None,
        mean_usd=fmean(known) if known else None,
        mean_tokens=fmean(tokens),
        mean_frames=fmean(frames),
        median_seconds=median(taken) if taken else None,
        p95_seconds=taken[ceil(0.95 * len(taken)) - 1] if taken else None,
    )
