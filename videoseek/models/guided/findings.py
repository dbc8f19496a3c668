"""What was seen or said, put into an answer with its citations."""

import re
from collections.abc import Sequence

from videoseek.evidence import Sighting
from videoseek.media.cues import Cue
from videoseek.models.guided.inquiry import Inquiry
from videoseek.models.local import vocabulary as english
from videoseek.models.local import words
from videoseek.models.local.query import Query
from videoseek.models.local.screen_text import quotations, quote
from videoseek.models.local.subject import with_article
from videoseek.timecode import format_span, format_time
from videoseek.tools import ProposedAnswer, ProposedCitation, ProposedClaim

_LABEL = re.compile(r"^[-> ]*([A-Z][\w.'-]*(?: [\w.'-]+){0,2}): ")
_PLAIN_COLOUR = re.compile(r"^what colou?r (is|are|was|were) (.+?)\W*$", re.IGNORECASE)


def frame_claim(inquiry: Inquiry, text: str, sightings: Sequence[Sighting]) -> ProposedClaim:
    citations = []
    for seen in dict.fromkeys(sightings):
        call = next(call for call in inquiry.trajectory.calls.values() if seen in call.sightings)
        time = seen.still.time
        citations.append(ProposedCitation(kind="frame", start=time, end=time, call=call.id))
    return ProposedClaim(text=text, citations=tuple(citations))


def speech_claim(cues: Sequence[Cue]) -> ProposedClaim:
    spoken = " ".join(cue.text for cue in cues)
    citation = ProposedCitation(kind="speech", start=cues[0].start, end=cues[-1].end, quote=spoken)
    speakers = set(map(speaker_of, cues))
    speaker = speakers.pop() if len(speakers) == 1 else None
    said = quote([_LABEL.sub("", spoken) if speaker else spoken])
    who = f"{speaker} says" if speaker else "the subtitles say"
    return ProposedClaim(
        text=f"At {format_time(cues[0].start)}, {who}: {said}", citations=(citation,)
    )


def speaker_of(cue: Cue) -> str | None:
    label = _LABEL.match(cue.text)
    return cue.speaker or (label[1] if label else None)


def words_of(cue: Cue) -> str:
    return cue.text if cue.speaker else _LABEL.sub("", cue.text)


def statement(query: Query, seen: Sighting) -> str:
    """What the frame shows, in words that a verifier can check without the question's context."""
    note = seen.note.strip()
    if quoted := quotations(note):
        return f"The screen reads {quote(quoted)}"
    if query.subject is None:
        return note
    if query.form == "count" and (number := number_in(note)):
        if number == 1:
            return f"There is 1 {query.subject.singular}."
        return f"There are {number} {query.subject.phrase}."
    if query.form not in ("what", "who"):
        return f"Visible: {with_article(query.subject.singular)}."
    if (asked := _PLAIN_COLOUR.match(query.text)) and note.lower().strip(".") in english.COLOURS:
        return f"{asked[2][0].upper()}{asked[2][1:]} {asked[1]} {note.lower().strip('.')}."
    return f"{query.text.rstrip('?. ')}? {note}"


def when(sightings: Sequence[Sighting]) -> str:
    stills = [seen.still for seen in sightings]
    times = [time for still in stills for time in still.stands_for or (still.time,)]
    return format_span(round(min(times)), round(max(times)))


def number_in(note: str) -> int | None:
    return next((int(s) for s in map(words.stem, words.split(note)) if s.isdecimal()), None)


def is_negated(query: Query) -> bool:
    """As in "Is it never shown?", but not "Is anyone not wearing a helmet?"."""
    around = words.split(
        query.text.replace(query.topic, "") if "appearance" not in query.sources else query.text
    )
    return bool(english.NEGATIONS.intersection(around)) and not (
        query.subject and query.subject.item
    )


def yes_or_no(query: Query, passage: str = "") -> str:
    """The opening of an answer. A negated question has no plain yes or no."""
    if query.form != "whether" or is_negated(query):
        return ""
    # "There are no fees" does mention fees, and "not guaranteed" shows no guarantee.
    is_mention = query.topic and (
        query.mentions(english.MENTIONING) or words.denies(query.topic, query.topic)
    )
    return "No. " if words.denies(query.gist, passage) and not is_mention else "Yes. "


def answer(
    query: Query, text: str, claims: Sequence[ProposedClaim], thought: str, finding: str = ""
) -> list[ProposedAnswer]:
    """No answer, if there are options and the finding bears out none of them."""
    choice = query.option_in(finding or text)
    if query.options and choice is None:
        return []
    if choice:
        text = f"({choice}) {query.options[choice].rstrip('.')}. {text}"
    return [ProposedAnswer(text=text, choice=choice, claims=tuple(claims), thought=thought)]
