"""Whether something stays in view for long enough."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from math import ceil

from videoseek.coverage import unswept
from videoseek.evidence import Lead, Sighting, Span
from videoseek.models.guided import findings
from videoseek.models.guided.inquiry import Inquiry
from videoseek.models.guided.sweeping import ever_by_sweep, sweep_citation, whole_sweep
from videoseek.models.local.phrasing import Lasting
from videoseek.models.local.query import Query, parse
from videoseek.models.local.screen_text import quotations
from videoseek.tools import ProposedAnswer

_MOST_LEADS = 2
_MOST_FRAMES_A_LEAD = 11


def for_long_enough(
    inquiry: Inquiry, lasting: Lasting, leads: list[Lead]
) -> Iterator[ProposedAnswer]:
    """Lengths are right to within a second, which is how often the picture is checked."""
    query = parse(lasting.question)
    needed = int(lasting.seconds) + 1 if lasting.must_exceed else max(ceil(lasting.seconds), 1)
    own = [lead for lead in leads if lead.source in query.sources and lead.source != "speech"]
    for lead in own[:_MOST_LEADS] if needed <= _MOST_FRAMES_A_LEAD else ():
        if lead.end - lead.start < needed:
            continue
        spans = [Span(lead.start + second, lead.start + second) for second in range(needed)]
        for shown in (spans[:1], spans):
            seen = inquiry.look(
                query.text, shown, "The lead is long enough, so I check each second."
            )
            if [each.found for each in seen] != ["yes"] * len(shown):
                break
        else:
            yield from _answer(inquiry, query, f"Yes, for at least {needed} s", seen)
    yield from _by_sweep(inquiry, query, lasting)


def _by_sweep(inquiry: Inquiry, query: Query, lasting: Lasting) -> Iterator[ProposedAnswer]:
    sweep = whole_sweep(inquiry, query, "picture", "A sweep shows each time that it is in view.")
    if sweep is None:
        return
    runs = groupby(sweep.sightings, lambda seen: seen.found == "yes")
    longest = max((list(run) for is_in, run in runs if is_in), key=_seconds, default=None)
    if longest is None:
        yield from ever_by_sweep(inquiry, query)
        return
    seconds = round(_seconds(longest))
    if lasting.is_met_by(seconds):
        yield from _answer(inquiry, query, f"Yes, for about {seconds} s", longest)
        return
    # Words that were read are known to be gone. A thing may only have been unclear.
    doubts = groupby(sweep.sightings, lambda seen: seen.found != "no")
    most = max(_seconds(list(run)) for may_be_in, run in doubts if may_be_in)
    is_settled = bool(quotations(longest[0].note)) or not lasting.is_met_by(most)
    if is_settled and not unswept(inquiry.span, [sweep]):
        for answer in _answer(inquiry, query, f"No, for about {seconds} s at most", longest):
            [claim] = answer.claims
            cited = (*claim.citations, sweep_citation(inquiry, sweep, "sometimes"))
            yield answer.but(claims=(claim.but(scope="whole", citations=cited),))


def _answer(
    inquiry: Inquiry, query: Query, verdict: str, found: Sequence[Sighting]
) -> list[ProposedAnswer]:
    claim = findings.frame_claim(
        inquiry, findings.statement(query, found[0]), [found[0], found[-1]]
    )
    text = f"{verdict} ({findings.when(found)}). {claim.text}"
    return findings.answer(query, text, [claim], "These frames show for how long it is in view.")


def _seconds(run: Sequence[Sighting]) -> float:
    return sum(seen.still.stands_for.length for seen in run if seen.still.stands_for)
