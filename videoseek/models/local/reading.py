"""Answers from the text in a frame. It is judged and quoted, and never reworded."""

from collections.abc import Sequence

from videoseek.evidence import Found
from videoseek.models.local import vocabulary as english
from videoseek.models.local import words
from videoseek.models.local.bearing import bearings, nearest
from videoseek.models.local.picture import Picture
from videoseek.models.local.query import Query
from videoseek.models.local.reader import Row
from videoseek.models.local.screen_text import answering_rows, joined, passages, quote, trusted
from videoseek.models.local.seeing import Verdict

_MOST_ROWS = 8
_MOST_JUDGED = 2
_SURE_OF_SEVERAL_ROWS = 1.5
_RELATED = 0.15
_ON_THE_SURFACE = 0.5


def read(picture: Picture, query: Query) -> Verdict:
    texts = trusted([row.text for row in picture.rows])
    rows = [row for row in picture.rows if row.text in texts]
    if not rows:
        return "no", "No text on screen."
    found, answering = _best(query, texts) if words.terms(query.gist) else ("no", ())
    if found == "yes":
        return _quoting(answering)
    if query.wants_whatever_is_written and (written := _written_on(picture, query, rows)):
        return _quoting([row.text for row in written])
    if found == "unsure" or not words.terms(query.gist):
        return "unsure", f"On screen, perhaps related: {quote(answering or texts[:1])}"
    return "no", "The text on screen is about something else."


def _best(query: Query, texts: list[str]) -> tuple[Found, Sequence[str]]:
    """One row if it answers alone, or else the few that do together."""
    # Words that match exactly can lie rows apart, as a heading and its list do.
    exact = tuple(answering_rows(query.gist, texts))
    singles = [(text,) for text in texts]
    wider = [*filter(None, [exact]), *(p for p in passages(texts) if len(p) > 1)]
    doubtful: Sequence[str] = ()
    for candidates in (singles, wider):
        places = nearest(query, [" ".join(each) for each in candidates], _MOST_JUDGED, _RELATED)
        near = [candidates[place] for place in places]
        judged = list(zip(bearings(query, [joined(each) for each in near]), near, strict=True))
        sure = [
            (bearing, each)
            for bearing, each in judged
            if bearing.found == "yes"
            # Rows that are put together by chance often look like an answer.
            and (len(each) == 1 or each == exact or bearing.strength >= _SURE_OF_SEVERAL_ROWS)
        ]
        if sure:
            best = max(sure)[1]
            is_heading = exact[:1] == best and not set(words.terms(best[0])) - set(
                words.terms(query.gist)
            )
            return "yes", exact if is_heading else best
        doubtful = doubtful or next((each for b, each in judged if b.found != "no"), ())
    return ("unsure" if doubtful else "no"), doubtful


def title(rows: list[Row]) -> Row:
    """The highest of the tallest rows."""
    tallest = max(row.box.height for row in rows)
    return next(row for row in rows if row.box.height > 0.8 * tallest)


def _written_on(picture: Picture, query: Query, rows: list[Row]) -> list[Row]:
    if not (words.terms(query.text) or query.mentions(english.SIGNS)):
        return [title(rows)] if query.mentions({"title", "heading", "headline"}) else rows
    if query.subject is None:
        return []
    surface = picture.presence(query.subject.thing)
    if surface.found != "yes":
        return []
    return [row for row in rows if row.box.overlap(surface.box) > _ON_THE_SURFACE]


def _quoting(texts: Sequence[str]) -> Verdict:
    return "yes", f"On screen: {quote(texts[:_MOST_ROWS])}"
