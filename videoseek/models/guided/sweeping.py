"""Answers about the whole video: never, always, and totals."""

from collections.abc import Iterator
from typing import Literal

from videoseek.coverage import unswept
from videoseek.evidence import Lead
from videoseek.models.guided import findings
from videoseek.models.guided.counting import stretches, tally
from videoseek.models.guided.inquiry import Inquiry
from videoseek.models.guided.looking import answer_from
from videoseek.models.local import words
from videoseek.models.local.query import Query
from videoseek.tools import ProposedAnswer, ProposedCitation, ProposedClaim, Sweep
from videoseek.trajectory import Call

_CLOSE_IN_MEANING = 0.25


def total_by_sweep(inquiry: Inquiry, query: Query) -> Iterator[ProposedAnswer]:
    sweep = _sweep(inquiry, query, "picture", "A total needs every distinct moment.")
    if sweep is None:
        return
    total, claims, where = tally(inquiry, query, sweep.sightings)
    if not claims:
        return
    text, thought = f"At least {total}: {where}", "The sweep was cut short, so I give a bound."
    if not unswept(inquiry.span, [sweep]):
        cited = (*claims[0].citations, _cited(inquiry, sweep, "sometimes"))
        claims[0] = claims[0].but(scope="whole", citations=cited)
        text, thought = f"{total}: {where}", "I added up the stretches that the sweep found."
    yield from findings.answer(query, text, claims, thought, str(total))


def always_by_sweep(inquiry: Inquiry, query: Query) -> Iterator[ProposedAnswer]:
    sweep = _sweep(inquiry, query, "picture", "Only every distinct moment can show an always.")
    if sweep is None or not (found := stretches(sweep.sightings)):
        return
    first = found[0][0]
    claim = findings.frame_claim(inquiry, findings.statement(query, first), [first])
    verdicts = {seen.found for seen in sweep.sightings}
    if verdicts == {"yes"}:
        cited, text = _cited(inquiry, sweep, "always"), f"Yes, in every frame swept. {claim.text}"
    elif "no" in verdicts:
        where = ", ".join(map(findings.when, found))
        cited, text = _cited(inquiry, sweep, "sometimes"), f"No, only at {where}. {claim.text}"
    else:
        return
    claim = claim.but(scope="whole", citations=(*claim.citations, cited))
    yield from findings.answer(query, text, [claim], "The sweep saw all of it.", text[:3])


def ever_by_sweep(inquiry: Inquiry, query: Query, leads: list[Lead]) -> Iterator[ProposedAnswer]:
    """Finds what search missed, or else shows that every place was checked."""
    sweeps: list[Call | None] = []
    if query.sources != ("speech",):
        thought = "No lead held, but search can miss things, so I check every distinct moment."
        sweeps.append(picture := _sweep(inquiry, query, "picture", thought))
        found = stretches(picture.sightings) if picture else []
        for stretch in found[:: -1 if query.order == "last" else 1]:
            yield from answer_from(inquiry, query, [stretch[len(stretch) // 2]])
        if not picture or any(seen.found != "no" for seen in picture.sightings):
            return
    if query.form != "whether" or _may_be_said(inquiry, query, leads):
        return
    if "speech" in query.sources and inquiry.trajectory.cues:
        thought = "No line holds these words, and only a sweep of the speech can show that."
        sweeps.append(_sweep(inquiry, query, "speech", thought))
    whole = [sweep for sweep in sweeps if sweep and not unswept(inquiry.span, [sweep])]
    if whole and len(whole) == len(sweeps):
        cited = tuple(_cited(inquiry, sweep, "never") for sweep in whole)
        claim = ProposedClaim(text=f"Not found: {query.text}", scope="whole", citations=cited)
        text = "No, it was not found." if findings.yes_or_no(query) else "It was not found."
        yield from findings.answer(query, text, [claim], "The sweep found it nowhere.", text[:3])


def _may_be_said(inquiry: Inquiry, query: Query, leads: list[Lead]) -> bool:
    """Other words can mean the same, and a wrong "never" is the worst answer there is."""
    if "speech" not in query.sources:
        return False
    if not inquiry.trajectory.cues:
        return inquiry.trajectory.spec.video.has_audio and not inquiry.trajectory.transcription
    if any(lead.source == "speech" and lead.score >= _CLOSE_IN_MEANING for lead in leads):
        return True
    return not words.terms(query.text) or any(
        words.touches_on(query.text, cue.text) for cue in inquiry.trajectory.cues
    )


def _sweep(
    inquiry: Inquiry, query: Query, of: Literal["picture", "speech"], thought: str
) -> Call | None:
    start, end = inquiry.span
    sweep = Sweep(start=start, end=end, query=query.text, of=of, thought=thought)
    return next(iter(inquiry.results([sweep], frames=int(of == "picture"))), None)


def _cited(
    inquiry: Inquiry, sweep: Call, occurs: Literal["never", "sometimes", "always"]
) -> ProposedCitation:
    start, end = inquiry.span
    return ProposedCitation(kind="sweep", start=start, end=end, call=sweep.id, occurs=occurs)
