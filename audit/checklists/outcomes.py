"""What a run makes of an item. Where anything is in doubt, a person decides."""

import re

from audit.checklists.events import Item, Outcome
from audit.runs.models import Run, State
from videoseek import grading
from videoseek.answers import Answer
from videoseek.choices import split_choices
from videoseek.speech import words

_ABOUT_SPEECH = re.compile(
    r"\b(say|says|said|tell|tells|told|spoken|aloud|mention\w*|suggest\w*|promis\w*|ask\w*)\b", re.I
)
_DENIAL = re.compile(r"\b(no|not|none|never|nobody|nothing|neither|without|\w+n['\u2019]t)\b", re.I)
_ABOUT_ALL = re.compile(
    r"\b(always|every\w*|all|throughout|never|only|"
    r"entire\w*|whole|constantly|continuous\w*|free (of|from))\b",
    re.I,
)


def outcome_of(item: Item, run: Run, answer: Answer | None) -> tuple[Outcome, str]:
    """The outcome, and the reason for it in a sentence."""
    if answer is None or run.erased:
        return "needs_review", _why_unanswered(run)
    if doubt := _doubt(run, answer):
        return "needs_review", doubt
    complies = _complies(item, answer)
    if complies is None:
        return "needs_review", "The answer is not plain enough to compare with the expected one."
    if not complies:
        return "exception", f"The answer is not \u201c{item.expected}\u201d."
    stem, choices = split_choices(item.question)
    expected = choices.get(item.expected, item.expected)
    if _DENIAL.search(expected) or _ABOUT_ALL.search(f"{stem} {expected}"):
        # A moment can show a breach, but never that there is none.
        if all(claim.scope == "moment" for claim in answer.claims):
            return "needs_review", "It would pass only on a sweep of the whole video."
        if not (_ABOUT_SPEECH.search(stem) or _swept_the_picture(answer)):
            return "needs_review", "Only the speech was swept, and the question is not about that."
        if (run.video.facts or {}).get("notes"):
            return "needs_review", "Part of the file could not be read."
    return "pass", "The answer is as expected."


def _why_unanswered(run: Run) -> str:
    if run.erased:
        return "Its run was erased."
    if run.state == State.FAILED:
        return f"Its run failed ({run.error_code})."
    return "Its run has not ended." if run.is_active else "Its run was stopped."


def _doubt(run: Run, answer: Answer) -> str | None:
    if answer.status == "insufficient_evidence":
        return "No evidence was found either way."
    if answer.status == "tentative":
        return "The answer is tentative."
    if run.degraded:
        return "A fallback model took part."
    return "A reviewer doubts the answer." if run.review not in ("", "approved") else None


def _swept_the_picture(answer: Answer) -> bool:
    return any(cited.kind == "sweep" and cited.observer for cited in answer.citations)


def _complies(item: Item, answer: Answer) -> bool | None:
    if choices := split_choices(item.question)[1]:
        return grading.is_right(answer, item.expected, choices)
    if item.expected not in ("yes", "no"):
        # "It isn't green" holds the word "green".
        is_qualified = _DENIAL.search(answer.text) and not _DENIAL.search(item.expected)
        return None if is_qualified else grading.says(answer.text, item.expected)
    first = "".join(words(answer.text)[:1])
    # "No warning is missing" begins with the word, and does not answer with it.
    is_plain = re.match(r"\W*(yes\b|no\s*([^\w\s]|$))", answer.text, re.I)
    return first == item.expected if is_plain else None
