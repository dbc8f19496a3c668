"""Answers about the whole video: never, always, and totals."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal

from videoseek.coverage import unswept
from videoseek.evidence import Sighting
from videoseek.models import local
from videoseek.models.guided import findings
from videoseek.models.guided.counting import stretches, tally
from videoseek.models.guided.inquiry import Inquiry
from videoseek.models.guided.listening import from_speech, judged_passages
from videoseek.models.guided.looking import answer_from
from videoseek.models.local import words
from videoseek.models.local.query import Query
from videoseek.models.local.subject import names_a_common_thing
from videoseek.tools import ProposedAnswer, ProposedCitation, ProposedClaim, Sweep
from videoseek.trajectory import Call

_JUDGED_FOR_A_NEVER = 60


def total_by_sweep(inquiry: Inquiry, query: Query) -> Iterator[ProposedAnswer]:
    sweep = whole_sweep(inquiry, query, "picture", "A total needs every distinct moment.")
    if sweep is None:
        return
    total, claims, where = tally(inquiry, query, sweep.sightings)
    if not claims:
        return
    text, thought = f"At least {total}: {where}", "The sweep was cut short, so I give a bound."
    is_known = bool(query.subject and names_a_common_thing(query.subject.thing))
    if _may_hide_more(sweep.sightings) or not (is_known or query.sources == ("text",)):
        thought = "The sweep may have overlooked some, so I give a bound."
    elif not unswept(inquiry.span, [sweep]):
        cited = (*claims[0].citations, sweep_citation(inquiry, sweep, "sometimes"))
        claims[0] = claims[0].but(scope="whole", citations=cited)
        text, thought = f"{total}: {where}", "I added up the stretches that the sweep found."
    yield from findings.answer(query, text, claims, thought, str(total))


def _may_hide_more(sightings: Sequence[Sighting]) -> bool:
    """Whether unclear frames stand apart from those in which the thing was found."""
    runs = groupby(sightings, lambda seen: seen.found == "no")
    return any({seen.found for seen in run} == {"unsure"} for _, run in runs)


def always_by_sweep(inquiry: Inquiry, query: Query) -> Iterator[ProposedAnswer]:
    sweep = whole_sweep(inquiry, query, "picture", "Only every distinct moment can show an always.")
    if sweep is None or not (found := stretches(sweep.sightings)):
        return
    first = found[0][0]
    claim = findings.frame_claim(inquiry, findings.statement(query, first), [first])
    verdicts = {seen.found for seen in sweep.sightings}
    if verdicts == {"yes"}:
        cited, text = (
            sweep_citation(inquiry, sweep, "always"),
            f"Yes, in every frame swept. {claim.text}",
        )
    elif "no" in verdicts:
        where = ", ".join(map(findings.when, found))
        cited, text = (
            sweep_citation(inquiry, sweep, "sometimes"),
            f"No, only at {where}. {claim.text}",
        )
    else:
        return
    claim = claim.but(scope="whole", citations=(*claim.citations, cited))
    yield from findings.answer(query, text, [claim], "The sweep saw all of it.", text[:3])


def ever_by_sweep(inquiry: Inquiry, query: Query) -> Iterator[ProposedAnswer]:
    """Finds what search missed, or else shows that every place was checked."""
    if "sweep" not in inquiry.mode.tools:
        return
    sweeps: list[Call | None] = []
    if may_be_spoken := "speech" in query.sources:
        yield from from_speech(inquiry, query, _JUDGED_FOR_A_NEVER)
    if query.sources != ("speech",):
        thought = "No lead held, but search can miss things, so I check every distinct moment."
        sweeps.append(picture := whole_sweep(inquiry, query, "picture", thought))
        found = stretches(picture.sightings) if picture else []
        for stretch in found[:: -1 if query.order == "last" else 1]:
            yield from answer_from(inquiry, query, [stretch[len(stretch) // 2]])
        if not picture or any(seen.found != "no" for seen in picture.sightings):
            return
    if query.form != "whether" or (may_be_spoken and _may_be_said(inquiry, query)):
        return
    if may_be_spoken and (inquiry.trajectory.speech or inquiry.trajectory.transcription):
        thought = "No line says this, and only a sweep of the speech can show that."
        sweeps.append(whole_sweep(inquiry, query, "speech", thought))
    whole = [sweep for sweep in sweeps if sweep and not unswept(inquiry.span, [sweep])]
    if whole and len(whole) == len(sweeps):
        cited = tuple(sweep_citation(inquiry, sweep, "never") for sweep in whole)
        claim = ProposedClaim(text=f"Not found: {query.text}", scope="whole", citations=cited)
        text = "No, it was not found." if findings.yes_or_no(query) else "It was not found."
        yield from findings.answer(query, text, [claim], "The sweep found it nowhere.", text[:3])


def _may_be_said(inquiry: Inquiry, query: Query) -> bool:
    """Other words can mean the same, and a wrong "never" is the worst answer there is."""
    trajectory = inquiry.trajectory
    if not (trajectory.speech or trajectory.transcription):
        return trajectory.spec.video.has_audio
    if trajectory.cues and not local.is_installed():
        return True
    # A line that was set aside as an order may still be what the question is about.
    orders = (cue.text for cue in trajectory.cues if words.gives_orders(cue.text))
    judged = judged_passages(inquiry, query, _JUDGED_FOR_A_NEVER).values()
    return any(bearing.found != "no" for bearing in judged) or any(
        words.covers(query.gist, order) for order in orders
    )


def whole_sweep(
    inquiry: Inquiry, query: Query, of: Literal["picture", "speech"], thought: str
) -> Call | None:
    start, end = inquiry.span
    sweep = Sweep(start=start, end=end, query=query.text, of=of, thought=thought)
    return next(iter(inquiry.results([sweep], frames=int(of == "picture"))), None)


def sweep_citation(
    inquiry: Inquiry, sweep: Call, occurs: Literal["never", "sometimes", "always"]
) -> ProposedCitation:
    start, end = inquiry.span
    return ProposedCitation(kind="sweep", start=start, end=end, call=sweep.id, occurs=occurs)
