"""How many there are over time, from the separate stretches in which the thing is in view."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from videoseek.evidence import Lead, Sighting, Span
from videoseek.models.guided import findings
from videoseek.models.guided.inquiry import Inquiry
from videoseek.models.local.query import Query
from videoseek.tools import ProposedAnswer, ProposedClaim

_MOST_LEADS = 8
_LEADS_A_TURN = 4
_SHORTEST_ABSENCE = 1.5


def count_from_leads(inquiry: Inquiry, query: Query, leads: list[Lead]) -> Iterator[ProposedAnswer]:
    """A lower bound: without a sweep, what search missed is not counted."""
    sightings: list[Sighting] = []
    for first in range(0, min(len(leads), _MOST_LEADS), _LEADS_A_TURN):
        spans = [Span(lead.time, lead.time) for lead in leads[first : first + _LEADS_A_TURN]]
        sightings += inquiry.look(query.text, spans, "Each lead may be another occurrence.")
        if sightings and all(seen.found == "no" for seen in sightings[-2:]):
            break
    times = {seen.still.time for seen in sightings if seen.found == "yes"}
    found = sorted(
        (lead for lead in leads if any(abs(lead.time - time) < 0.5 for time in times)),
        key=lambda lead: lead.time,
    )
    between = [(earlier.end + later.start) / 2 for earlier, later in pairwise(found)]
    thought = "Two sightings count apart only if the thing is gone between them."
    sightings += inquiry.look(query.text, [Span(time, time) for time in between], thought)
    total, claims, where = tally(inquiry, query, sightings)
    if claims:
        thought = "Only a sweep could show that there are no more, so I give a lower bound."
        yield from findings.answer(query, f"At least {total}: {where}", claims, thought, str(total))


def tally(
    inquiry: Inquiry, query: Query, sightings: Sequence[Sighting]
) -> tuple[int, list[ProposedClaim], str]:
    """The total, a claim for each stretch, and a sentence on where they lie."""
    total, claims, places = 0, [], []
    for stretch in stretches(sightings):
        fullest = max(stretch, key=lambda seen: _number(query, seen))
        total += _number(query, fullest)
        claims.append(findings.frame_claim(inquiry, findings.statement(query, fullest), [fullest]))
        places.append(f"{_number(query, fullest)} at {findings.when(stretch)}")
    caveat = "" if query.counts_occasions else " One that comes back is counted again."
    return total, claims, f"{', '.join(places)}.{caveat}"


def stretches(sightings: Sequence[Sighting]) -> list[list[Sighting]]:
    """The frames with the thing in them, split wherever it was seen to be gone."""
    found: list[list[Sighting]] = []
    absence = float("inf")
    for seen in sorted(sightings, key=lambda seen: seen.still.time):
        if seen.found == "no":
            # In a sweep, one missed frame is likelier than a thing that leaves for a second.
            span = seen.still.stands_for
            absence += span.length if span else _SHORTEST_ABSENCE
        elif seen.found == "yes":
            if absence >= _SHORTEST_ABSENCE:
                found.append([])
            found[-1].append(seen)
            absence = 0
    return found


def _number(query: Query, seen: Sighting) -> int:
    return 1 if query.counts_occasions else findings.number_in(seen.note) or 1
