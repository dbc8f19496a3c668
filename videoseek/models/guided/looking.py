"""Answers about one moment: follow the leads, a frame at a time, until one holds."""

from collections import Counter
from collections.abc import Iterator

from videoseek.evidence import Lead, Sighting, Span
from videoseek.models.guided import findings
from videoseek.models.guided.inquiry import Inquiry
from videoseek.models.local import words
from videoseek.models.local.query import Query
from videoseek.models.local.screen_text import quotations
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
        if not found:
            continue
        if query.form == "when":
            found = _with_edges(inquiry, asked, lead, found)
        elif query.form != "whether" and not quotations(found[0].note):
            found = _agreeing(found + _around(inquiry, asked, found[0]))
        yield from answer_from(inquiry, query, found)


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
        return _around(inquiry, asked, sightings[0], "That frame was unclear")
    return sightings


def _around(
    inquiry: Inquiry, asked: str, seen: Sighting, why: str = "One frame can mislead"
) -> list[Sighting]:
    times = (seen.still.time - 1, seen.still.time + 1)
    spans = [Span(time, time) for time in times if inquiry.span.touches(time, time)]
    return inquiry.look(asked, spans, f"{why}, so I look a second before and after it.")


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


def answer_from(inquiry: Inquiry, query: Query, found: list[Sighting]) -> list[ProposedAnswer]:
    note, statement = found[0].note, findings.statement(query, found[0])
    claim = findings.frame_claim(inquiry, statement, found)
    opening = findings.yes_or_no(query, " ".join(quotations(note)))
    text = statement.partition("? ")[2] if statement.startswith(query.text[:-1]) else statement
    text = f"{opening}{text or statement} (at {findings.when(found)})"
    if query.mentions({"long"}) and query.form == "when" and len(found) > 1:
        seconds = round(found[-1].still.time - found[0].still.time + 1)
        text = f"It stays in view for about {seconds} seconds. {text}"
    thought = f"{len(found)} of the frames that I looked at answer the question, so I cite them."
    if len(found) == 1:
        thought = "That frame answers the question, so I cite it."
    finding = text if query.form == "when" else opening + note
    return findings.answer(query, text, [claim], thought, finding)
