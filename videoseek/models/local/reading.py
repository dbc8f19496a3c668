"""Answers from the text in a frame. It is matched and quoted, and never put into a prompt."""

from videoseek.models.local import vocabulary as english
from videoseek.models.local import words
from videoseek.models.local.embedders import sentence_embedder
from videoseek.models.local.picture import Picture
from videoseek.models.local.query import Query
from videoseek.models.local.reader import Row
from videoseek.models.local.screen_text import answering_rows, quote
from videoseek.models.local.seeing import Verdict
from videoseek.progress import silent

_MOST_ROWS = 8
_RELATED = 0.4
_ON_THE_SURFACE = 0.5


def read(picture: Picture, query: Query) -> Verdict:
    rows = [row for row in picture.rows if not words.gives_orders(row.text)]
    texts = [row.text for row in rows]
    if not rows:
        return "no", "No text on screen."
    if answering := answering_rows(query.text, texts):
        return _quoting(answering)
    if query.wants_whatever_is_written and (written := _written_on(picture, query, rows)):
        return _quoting([row.text for row in written])
    # Other words may mean the same, and a wrong "no" could end up in a "never".
    if related := _related(query, texts):
        return "unsure", f"On screen, perhaps related: {quote([related])}"
    return "no", "The text on screen is about something else."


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


def _related(query: Query, texts: list[str]) -> str | None:
    if text := next((text for text in texts if words.touches_on(query.text, text)), None):
        return text
    asked = query.subject.phrase if query.subject else query.text
    vectors = sentence_embedder(silent).sentences([asked, *texts])
    likeness = vectors[1:] @ vectors[0]
    return texts[int(likeness.argmax())] if likeness.max() >= _RELATED else None


def _quoting(texts: list[str]) -> Verdict:
    return "yes", f"On screen: {quote(texts[:_MOST_ROWS])}"
