"""One list of leads from several sources, whose scores cannot be compared."""

from collections.abc import Iterable

from videoseek.evidence import Lead
from videoseek.models.local.query import Query

_PLAUSIBLE = 0.5
"""The least share of its source's best score at which a lead may be the first or last."""
_BEST_KEPT = 3
_SIDE_SOURCE_COST = 4


def ranked(query: Query, sources: Iterable[list[Lead]], limit: int) -> tuple[Lead, ...]:
    """The sources take turns, and those that the query points to get more of them."""
    places = []
    for leads in sources:
        for rank, lead in enumerate(_in_order(query, leads, limit), 1):
            is_meant = lead.source in query.sources
            places.append((rank if is_meant else rank * _SIDE_SOURCE_COST, -lead.score, lead))
    return tuple(lead for *_, lead in sorted(places, key=lambda place: place[:2])[:limit])


def _in_order(query: Query, leads: list[Lead], limit: int) -> list[Lead]:
    best = sorted(leads, key=lambda lead: (-lead.score, lead.start))
    if not (query.order and best):
        return best[:limit]
    plausible = [lead for lead in best if lead.score >= _PLAUSIBLE * best[0].score]
    by_time = sorted(plausible, key=lambda lead: lead.start, reverse=query.order == "last")
    # The likeliest stay in, in case all of the earliest prove false.
    kept = by_time[: max(limit // 2, 1)] + plausible[:_BEST_KEPT]
    return [lead for lead in by_time if lead in kept]
