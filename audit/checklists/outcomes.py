"""What a run makes of an item. Where anything is in doubt, a person decides."""

import re

from audit.checklists.events import Item, Outcome
from audit.runs.models import Run, State
from videoseek import grading
from videoseek.answers import Answer
from videoseek.choices import split_choices
from videoseek.speech import words

_ABOUT_ALL = re.compile(r"\b(always|every\w*|all|throughout|never|only|free (of|from))\b", re.I)


def outcome_of(item: Item, run: Run, answer: Answer | None) -> tuple[Outcome, str]:
    """The outcome, and the reason for it in a sentence."""
    if answer is None or run.erased:
        return "needs_review", _why_unanswered(run)
    if doubt := _doubt(run, answer):
        return "needs_review", doubt
    complies = _complies(item, answer)
    if complies is None:
        return "needs_review", "The answer is not a plain yes or no."
    if not complies:
        return "exception", f"The answer is not \u201c{item.expected}\u201d."
    if item.expected == "no" or _ABOUT_ALL.search(item.question):
        # A moment can show a breach, but never that there is none.
        if all(claim.scope == "moment" for claim in answer.claims):
            return "needs_review", "It would pass only on a sweep of the whole video."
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


def _complies(item: Item, answer: Answer) -> bool | None:
    if item.expected not in ("yes", "no"):
        return grading.is_right(answer, item.expected, split_choices(item.question)[1])
    first = "".join(words(answer.text)[:1])
    # "No warning is missing" begins with the word, and does not answer with it.
    is_plain = re.match(r"\W*(yes\b|no\s*([^\w\s]|$))", answer.text, re.I)
    return first == item.expected if is_plain else None
