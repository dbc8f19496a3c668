"""Answers from what a frame shows. Nothing is said of a thing before it is found."""

import re

from videoseek.evidence import Found
from videoseek.models.local import vocabulary as english
from videoseek.models.local import words
from videoseek.models.local.picture import Picture, Presence
from videoseek.models.local.query import Query
from videoseek.models.local.subject import Subject, subject_of, with_article

Verdict = tuple[Found, str]

# Log-odds of the vision model alone, which leans to yes for anything plausible.
_CLEARLY_YES, _CLEARLY_NO = 1.8, -0.75
_TOO_SMALL_TO_DESCRIBE = 0.06
_NAMES_A_THING = re.compile(
    r"\b(wear(s|ing)?|hold(s|ing)?|carry(ing)?|riding|(kind|type|sort) of)\b"
    r"|^who\b"
    r"|^(what|which) ((is|are|was) (on|in|under|behind|beside|next|near)\b|(?!is|are|was|do))"
)


def see(picture: Picture, query: Query) -> Verdict:
    if query.subject is None:
        return describe(picture)
    subject, asks_about_it = query.subject, query.form in ("what", "who")
    presence = picture.presence(subject.thing)
    found = _fits(picture, subject, presence, is_lenient=asks_about_it or query.form == "count")
    if found != "yes":
        return found, f"{'Not' if found == 'no' else 'Not clearly'} visible: {subject.phrase}."
    if query.form == "count" and not query.counts_occasions:
        return _count(picture, subject)
    if asks_about_it:
        return _answer(picture, query, presence)
    return "yes", f"Visible: {with_article(subject.singular)}."


def is_surely_absent(picture: Picture, query: Query) -> bool:
    """For a frame in which it was not found. One frame hides an action, or a cap from behind."""
    subject = query.subject
    if subject is None:
        return False
    if picture.presence(subject.thing).found == "no":
        return picture.rules_out(subject.thing)
    # That nobody lacks a helmet rests on helmets that were seen.
    return subject.lacks_item


def describe(picture: Picture) -> Verdict:
    """The first clause of a caption, since the later ones are where the model invents most."""
    caption = picture.answer("Describe this image in one sentence.", 22, stop_at=".,")
    scene = re.sub(r"^.*?\b(shows|depicts|(view|photo\w*|image|picture) of) ", "", caption)
    subject = subject_of(scene)
    if subject is None or picture.presence(subject.thing).found != "yes":
        return "unsure", "Nothing that could be named with confidence."
    return "yes", _sentence(scene)


def _fits(picture: Picture, subject: Subject, presence: Presence, is_lenient: bool) -> Found:
    """Whether the rest of the description holds of the thing."""
    if presence.found != "yes" or subject.singular == subject.thing:
        return presence.found
    if subject.item:
        has_item = _has_item(picture, subject, presence)
        if not subject.lacks_item:
            return has_item
        # One helmet in view says nothing of a second worker.
        if has_item == "yes" and picture.count(subject.thing) <= picture.count(subject.item):
            return "no"
        return "yes" if has_item == "no" else "unsure"
    if subject.lacks_item:
        return "unsure"
    holds = picture.log_odds_of_yes(f"Is there {with_article(subject.singular)} in this image?")
    # A question about "the car on the road" takes the road for granted.
    return "yes" if is_lenient and holds > 0 else _judged(holds)


def _has_item(picture: Picture, subject: Subject, bearer: Presence) -> Found:
    if picture.presence(subject.item).found == "yes":
        return "yes"
    question = f"Does the {subject.thing} have {with_article(subject.item)}?"
    if subject.thing.split()[-1] in english.PEOPLE:
        verb = next((v for v in english.HAVING.values() if v in subject.phrase), "wearing")
        question = f"Is the {subject.thing} {verb} {with_article(subject.item)}?"
    return _judged(picture.close_up(bearer.box).log_odds_of_yes(question))


def _count(picture: Picture, subject: Subject) -> Verdict:
    detected = picture.count(subject.item or subject.thing)
    reply = picture.answer(f"How many {subject.phrase} are there? Answer with a number.", 4)
    if subject.lacks_item or str(detected) not in words.stems(reply):
        return "unsure", f"Visible, but the models disagree on the number: {subject.phrase}."
    return "yes", f"Count: {detected}."


def _answer(picture: Picture, query: Query, presence: Presence) -> Verdict:
    is_small = presence.box.area < _TOO_SMALL_TO_DESCRIBE and query.mentions({"colour", "color"})
    view = picture.close_up(presence.box) if is_small else presence.seen_in
    # One frame cannot tell which is first, and the word only distracts the model.
    question = re.sub(rf"\b({'|'.join(sorted(english.FIRST | english.LAST))}) ", "", query.text)
    reply = view.answer(f"{question} Give a very brief answer.")
    if query.options and not query.option_in(reply):
        reply = view.answer(f"{question} Answer with one of: {', '.join(query.options.values())}.")
    if not words.split(reply):
        return "unsure", "The model gave no answer."
    asks_for_a_quality = query.mentions({"colour", "color", "colours", "colors", "shape"})
    if _NAMES_A_THING.search(query.text.lower()) and not asks_for_a_quality:
        named = subject_of(reply.split(" and ")[0])
        if named is None or view.presence(named.thing).found != "yes":
            return "unsure", f"Perhaps {reply.lower()}, but that could not be found in the frame."
    return "yes", _sentence(reply)


def _judged(log_odds: float) -> Found:
    return "yes" if log_odds >= _CLEARLY_YES else "no" if log_odds <= _CLEARLY_NO else "unsure"


def _sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."
