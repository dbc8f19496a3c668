"""Whether a passage, spoken or shown, answers a query.

Shared words miss a paraphrase and take "door code" for "gate code"; a language model is loose
about what is merely close. So it must be surer where the words differ.
"""

import re
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from videoseek.evidence import Found
from videoseek.models import local
from videoseek.models.local import words
from videoseek.models.local.embedders import sentence_embedder
from videoseek.models.local.judge import Prompt, judge
from videoseek.models.local.query import Query
from videoseek.progress import silent

_LONGEST_PASSAGE, _LONGEST_QUESTION = 400, 300
_YES_OR_NO = "\nOPTIONS:\n- yes\n- no"
_WEIGHT_OF_WORDS = 0.5
_SURELY_UNMENTIONED = -1.0


class _Bars(NamedTuple):
    """Log-odds, set on model-labelled pairs of questions and passages."""

    possible: float
    in_the_same_words: float
    in_other_words: float
    with_a_part_unsaid: float


_FOR_AN_ANSWER = _Bars(-0.7, -0.2, 0.35, 1.75)
_FOR_A_TOPIC = _Bars(0.0, 0.0, 2.0, 2.0)
_FOR_A_STATEMENT = _Bars(0.5, 0.5, 3.0, 3.0)


class Bearing(NamedTuple):
    found: Found
    strength: float = 0
    """Orders passages of one verdict."""


def bearings(query: Query, passages: Sequence[str]) -> list[Bearing]:
    """A passage that denies what a yes-or-no question asks also answers it."""
    if not local.is_installed():
        return [_by_words_alone(query, passage) for passage in passages]
    prompts = [_prompts(query, passage[:_LONGEST_PASSAGE]) for passage in passages]
    odds = iter(judge(silent).log_odds([p for own in prompts for p in own]) if passages else ())
    return [
        _weighed(query, passage, fmean(next(odds) * _sign(prompt) for prompt in own))
        for passage, own in zip(passages, prompts, strict=True)
    ]


def nearest(query: Query, passages: Sequence[str], most: int, least: float = -1) -> list[int]:
    """The places of those worth judging, best first by meaning and by shared words."""
    wanted = set(words.terms(query.gist))
    scores = [
        _WEIGHT_OF_WORDS * len(wanted & words.stems(p)) / (len(wanted) or 1) for p in passages
    ]
    if passages and local.is_installed():
        vectors = sentence_embedder(silent).sentences([query.gist, *passages])
        scores = (vectors[1:] @ vectors[0] + scores).tolist()
    places = sorted(range(len(passages)), key=lambda place: -scores[place])
    return [place for place in places[:most] if scores[place] >= least]


def _prompts(query: Query, passage: str) -> list[Prompt]:
    question = query.text[:_LONGEST_QUESTION]
    if topic := query.topic[:_LONGEST_QUESTION]:
        entailed = f'Hypothesis: "This says something about {topic}."\n\nDoes the premise entail'
        return [
            _mentions(passage, topic),
            Prompt(f'Premise: "{passage}"\n\n{entailed} the hypothesis?{_YES_OR_NO}'),
        ]
    if query.asks_whether_it_holds:
        options = "\nOPTIONS:\n- yes\n- it is not possible to tell\n- no"
        return [Prompt(f'The speaker says: "{passage}"\n\n{_sharpened(query)}{options}')]
    valid = f'Does the sentence "{passage}" provide a valid answer to the question "{question}"?'
    task = 'Read this and answer the question. If the question is unanswerable, say "unanswerable".'
    return [Prompt(valid + _YES_OR_NO), Prompt(f"{task}\n\n{passage}\n\n{question}", ("un",))]


def _mentions(passage: str, topic: str) -> Prompt:
    return Prompt(f'Text: "{passage}"\n\nDoes the text mention {topic}?{_YES_OR_NO}')


def _sharpened(query: Query) -> str:
    """The model takes any talk of the future for a promise, unless a guarantee is named too."""
    question = query.as_yes_or_no[:_LONGEST_QUESTION]
    if "guarantee" in question:
        return question
    question = re.sub(r"\bpromised(?=\W*$)", "definitely promised or guaranteed", question)
    return re.sub(
        r"(?<!\ba )\bpromise (?=an?\b|any\b|that\b|\w+s\b)", "promise or guarantee ", question
    )


def _sign(prompt: Prompt) -> int:
    return 1 if "yes" in prompt.replies else -1


def _weighed(query: Query, passage: str, odds: float) -> Bearing:
    is_statement = query.asks_whether_it_holds and not query.topic
    bars = _FOR_A_TOPIC if query.topic else _FOR_A_STATEMENT if is_statement else _FOR_AN_ANSWER
    is_covered = words.covers(query.gist, passage)
    if is_statement and is_covered and words.denies(query.gist, passage):
        return Bearing("yes", odds)
    bar = bars.in_the_same_words if words.holds_all(query.gist, passage) else bars.in_other_words
    if words.leaves_a_part_unsaid(query.gist, passage):
        bar = bars.with_a_part_unsaid
    if odds >= bar and words.can_answer(query.text, passage):
        return Bearing("unsure" if _has_another_subject(query, passage) else "yes", odds)
    return Bearing("unsure" if odds > bars.possible or is_covered else "no", odds)


def _has_another_subject(query: Query, passage: str) -> bool:
    """Asked how long samples are stored, the model accepts a sentence on storing vaccines."""
    if query.topic or query.asks_whether_it_holds:
        return False
    unsaid = words.unsaid_phrases(query.text[:_LONGEST_QUESTION], passage)
    prompts = [_mentions(passage[:_LONGEST_PASSAGE], phrase) for phrase in unsaid]
    return any(odds < _SURELY_UNMENTIONED for odds in judge(silent).log_odds(prompts))


def _by_words_alone(query: Query, passage: str) -> Bearing:
    shared = len(words.stems(passage).intersection(words.terms(query.gist)))
    if words.covers(query.gist, passage) and words.can_answer(query.text, passage):
        return Bearing("yes", shared)
    return Bearing("unsure" if words.touches_on(query.gist, passage) else "no")
