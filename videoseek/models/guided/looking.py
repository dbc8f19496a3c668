"""Answers about one moment: follow the leads, a frame at a time, until one holds."""

from collections import Counter
from collections.abc import Iterator

from videoseek.evidence import Lead, Sighting, Span
from videoseek.models.guided import findings
from videoseek.models.guided.inquiry import Inquiry
from videoseek.models.local import vocabulary as english
from videoseek.models.local import words
from videoseek.models.local.query import Query, parse
from videoseek.models.local.screen_text import quotations
from videoseek.models.local.subject import with_article
from videoseek.timecode import format_time
from videoseek.tools import ProposedAnswer

_KINDS = {"text": "on-screen text", "appearance": "appearance", "speech": "speech"}
_ONLY_LOOK = 3


def from_frames(
    inquiry: Inquiry, query: Query, asked: str, leads: list[Lead]
) -> Iterator[ProposedAnswer]:
    """`asked` is what the observer is told: the question with its options."""
    for lead in leads:
        sightings = _follow(inquiry, query, asked, lead)
        found = [seen for seen in sightings if seen.found == "yes"]
        # Whatever comes after it is not the first, however well it answers.
        is_the_one = query.order and query.form in ("what", "who") and lead.source == "appearance"
        if not found:
            if is_the_one and any(seen.found == "unsure" for seen in sightings):
                return
            continue
        if query.form == "when":
            found = _with_edges(inquiry, asked, lead, found)
        elif query.form != "whether" and not quotations(found[0].note):
            found = _agreeing(_second_opinions(inquiry, asked, found))
        yield from answer_from(inquiry, query, found, lead)
        if is_the_one:
            return


def about_the_first(inquiry: Inquiry, query: Query, asked: str) -> Iterator[ProposedAnswer]:
    """For "Is the first car red?": a later red car is no yes, so the car is found first."""
    assert query.subject
    kind, colour = query.subject.thing, words.split(query.text)[-1]
    if colour in english.COLOURS and kind.startswith(f"{colour} "):
        question = f"What colour is the {query.order} {kind.partition(' ')[2]}?"
        leads = _appearance_leads(inquiry, question)
        for answer in from_frames(inquiry, parse(question), question, leads):
            verdict = "Yes. " if words.stem(colour) in words.stems(answer.text) else "No. "
            yield from findings.answer(
                query, verdict + answer.text, answer.claims, answer.thought, verdict
            )
        return
    for lead in _appearance_leads(inquiry, f"the {query.order} {kind}"):
        if any(seen.found == "yes" for seen in _follow(inquiry, query, with_article(kind), lead)):
            yield from from_frames(inquiry, query, asked, [lead])
            return


def _appearance_leads(inquiry: Inquiry, text: str) -> list[Lead]:
    leads = inquiry.search(text, "I must find the thing itself before I ask about it.")
    return [lead for lead in leads if lead.source == "appearance"]


def _second_opinions(inquiry: Inquiry, asked: str, found: list[Sighting]) -> list[Sighting]:
    found = found + _around(inquiry, asked, found[0], "One frame can mislead", 1)
    if len(_agreeing(found)) == 1 and sum(seen.found == "yes" for seen in set(found)) > 1:
        found += _around(inquiry, asked, found[0], "The frames disagree", 2)
    return found


def _follow(inquiry: Inquiry, query: Query, asked: str, lead: Lead) -> list[Sighting]:
    which = {"first": "earliest", "last": "latest", None: "best"}[query.order]
    thought = (
        f"The {which} lead still open, by {_KINDS[lead.source]}, is at {format_time(lead.time)}. "
        "A lead is no evidence, so I look at the frame."
    )
    if "focus" in inquiry.mode.once:
        start = max(lead.start, lead.time - 1)
        span = Span(start, max(min(start + _ONLY_LOOK - 1, lead.end), lead.time))
        return _agreeing(inquiry.look(asked, [span], thought))
    sightings = inquiry.look(asked, [Span(lead.time, lead.time)], thought)
    if lead.source == "appearance" and [seen.found for seen in sightings] == ["unsure"]:
        return _around(inquiry, asked, sightings[0], "That frame was unclear", 1)
    return sightings


def _around(inquiry: Inquiry, asked: str, seen: Sighting, why: str, seconds: int) -> list[Sighting]:
    times = (seen.still.time - seconds, seen.still.time + seconds)
    spans = [Span(time, time) for time in times if inquiry.span.touches(time, time)]
    return inquiry.look(asked, spans, f"{why}, so I look {seconds} s before and after.")


def _with_edges(inquiry: Inquiry, asked: str, lead: Lead, found: list[Sighting]) -> list[Sighting]:
    times = (lead.start, max(lead.end - 1, lead.start))
    spans = [Span(time, time) for time in times if abs(time - lead.time) > 0.5]
    edges = inquiry.look(asked, spans, "It is there. Its lead's two ends tell for how long.")
    return sorted(found + [s for s in edges if s.found == "yes"], key=lambda s: s.still.time)


def _agreeing(sightings: list[Sighting]) -> list[Sighting]:
    """Those that give the commonest answer. In a tie, the earlier in the list wins."""
    found = [seen for seen in dict.fromkeys(sightings) if seen.found == "yes"]
    votes = Counter(_gist(seen) for seen in found).most_common(1)
    return [seen for seen in found if _gist(seen) == votes[0][0]]


def _gist(seen: Sighting) -> frozenset[str]:
    return frozenset(words.terms(seen.note))


def answer_from(
    inquiry: Inquiry, query: Query, found: list[Sighting], lead: Lead | None = None
) -> list[ProposedAnswer]:
    note, statement = found[0].note, findings.statement(query, found[0])
    claim = findings.frame_claim(inquiry, statement, found)
    opening = findings.yes_or_no(query, " ".join(quotations(note)))
    text = statement.partition("? ")[2] if statement.startswith(query.text[:-1]) else statement
    text = f"{opening}{text or statement} (at {findings.when(found)})"
    if query.mentions({"long"}) and query.form == "when" and len(found) > 1:
        seconds = round(found[-1].still.time - found[0].still.time + 1)
        is_bounded = lead is not None and lead.end - lead.start < seconds + 0.5
        text = f"It is in view for {'about' if is_bounded else 'at least'} {seconds} s. {text}"
    thought = f"{len(found)} of the frames that I looked at answer the question, so I cite them."
    if len(found) == 1:
        thought = "That frame answers the question, so I cite it."
    finding = text if query.form == "when" else opening + note
    return findings.answer(query, text, [claim], thought, finding)
