"""Whether evidence bears a claim out, judged from the claim's own words."""

import re
from collections.abc import Sequence

from videoseek.media.cues import Cue
from videoseek.models.local import vocabulary as english
from videoseek.models.local import words
from videoseek.models.local.picture import Picture
from videoseek.models.local.query import parse
from videoseek.models.local.screen_text import answering_rows, quotations, quote, shows
from videoseek.models.local.seeing import Verdict, see

_TIMES = re.compile(r"\b((at|from|to|and|between) )?\d+(:\d\d)+(\.\d)?,?", re.IGNORECASE)
_COLOURED = re.compile(rf"^(?:the|an?) (.+) (?:is|are|was|were) ({'|'.join(english.COLOURS)})\W*$")
_COUNTED = re.compile(r"^(?:there (?:is|are|were) )?(\w+) (.+)")


def verify_in_frame(picture: Picture, claim: str) -> Verdict:
    if quoted := quotations(claim):
        rows = [row.text for row in picture.rows]
        if missing := [quotation for quotation in quoted if not shows(quotation, rows)]:
            return "no", f"Not on screen: {quote(missing)}"
        return "yes", f"On screen: {quote(quoted)}"
    statement = " ".join(_TIMES.sub("", claim).lower().split())
    question, _, answer = statement.partition("? ")
    if answer:
        found, note = see(picture, parse(f"{question}?"))
        agrees = words.stems(note).intersection(words.terms(answer))
        return ("no" if found == "yes" and not agrees else found), note
    if coloured := _COLOURED.match(statement):
        return verify_in_frame(picture, f"What colour is the {coloured[1]}? {coloured[2]}")
    query = parse(statement)
    if "text" in query.sources:
        rows = answering_rows(statement, [row.text for row in picture.rows])
        if rows and _agree(statement, " ".join(rows)):
            return "yes", f"On screen: {quote(rows)}"
    if (counted := _COUNTED.match(statement)) and words.stem(counted[1]).isdigit():
        return verify_in_frame(picture, f"How many {counted[2].rstrip('.')}? {counted[1]}")
    if "appearance" not in query.sources or query.subject is None:
        return "no", "The text on screen does not say this."
    return see(picture, query)


def verify_in_speech(cues: Sequence[Cue], claim: str) -> Verdict:
    lines = [f"{cue.speaker}: {cue.text}" if cue.speaker else cue.text for cue in cues]
    spoken = " ".join(lines)
    if quoted := quotations(claim):
        said = [cue.text for cue in cues]
        holds = all(shows(quotation, said) or shows(quotation, lines) for quotation in quoted)
    else:
        statement = _TIMES.sub("", claim)
        holds = words.covers(statement, spoken) and _agree(statement, spoken)
    return ("yes", "The cited words say this.") if holds else ("no", "The cited words differ.")


def _agree(statement: str, passage: str) -> bool:
    return words.denies(statement, statement) == words.denies(statement, passage)
