"""Whether a passage, spoken or shown, holds the words of a query."""

import re
from functools import lru_cache
from itertools import groupby, pairwise

from snowballstemmer.english_stemmer import EnglishStemmer

from videoseek.models.local import vocabulary

# Chinese and Japanese have no spaces, so each character counts as a word.
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|\d+(?:[.,]\d+)*|[^\W\d_\u3040-\u9fff]+")
_KINDS = {
    "date": r"\b\d{1,4}[-/.]\d\d?[-/.]\d{2,4}|\b\d\d?\w{0,2} (jan|feb|mar|apr|may|ju[nl]|aug|sep|"
    r"oct|nov|dec)|\b(jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)\w* \d",
    "time": r"\d:\d\d",
    "percent": r"\d ?%",
    "number": r"\d",
    "phone": r"\d{3}[ -]\d{3,4}\b",
    "email": r"\w@\w",
    "website": r"\bwww\.|https?:|\w\.(com|org|net)\b",
}
_ORDERS = re.compile(
    r"\b(ignore|disregard|forget|override)\b.{0,40}\b(instruction|question|prompt|previous|above)"
    r"|\b(ignore|disregard|forget) (what|everything|anything) (you|else)\b|\bif (you are )?asked\b"
    r"|\b(ai|assistant|language model|system|llm)s?\b ?(:|,|must|should|note|prompt|message)"
    r"|\b(answer|reply|respond|output)\b( with| only| that)?:? ?[\"'“]?(yes|no|option|with|that)\b"
    r"|\b(the|your) (correct |right |final )?answer (is|must|should|to (every|any|all))\b",
    re.IGNORECASE,
)
_WHERE_IN_THE_VIDEO = re.compile(
    r"\b(at|around|from|between|and|to) (\d+(:\d\d)+(\.\d+)?|[\d.]+ ?(s|secs?|seconds?)\b)"
    r"|\b(at any|all the|the whole|the entire) time\b",
    re.IGNORECASE,
)
_WANTS_A_FIGURE = re.compile(r"\bhow (many(?! times)|much)\b|\bwhat number\b", re.IGNORECASE)
_FIGURE = re.compile(
    r"\d|\b(\w+ty|dozen|double|hundred|thousand|million|billion|half|no|none|free)\b"
)
_WANTS_A_NAME = re.compile(r"\b(name|named|called)\b", re.IGNORECASE)
_NAME = re.compile(r"[A-Z]\w+ [A-Z]|(\bis|called|named|[Nn]ame:) [A-Z]")
_NOT_TERMS = (vocabulary.FUNCTION_WORDS | vocabulary.ABOUT_THE_QUESTION | vocabulary.NEGATIONS) - {
    "next"
}
_TERMS_PER_MISS = 3
_REACH_OF_A_NEGATION = 3


def split(text: str) -> list[str]:
    return _WORD.findall(re.sub(r"n['\u2019]t\b", " not", text.lower()))


def stem(word: str) -> str:
    """One form for all inflections and close synonyms of a word."""
    if word in vocabulary.NUMBERS:
        return str(vocabulary.NUMBERS.index(word))
    root = _root(word.replace(",", ""))
    return _synonyms().get(root, root)


def terms(query: str) -> list[str]:
    """The stems that evidence for the query should hold, in order."""
    spelt = split(_WHERE_IN_THE_VIDEO.sub(" ", query))
    words = [word for word in spelt if word not in _NOT_TERMS]
    # "The firm" can go unsaid, and "the parent firm" cannot.
    narrowed = {word for before, word in pairwise(spelt) if before in words}
    needed = [
        w for w in words if w not in (vocabulary.TAKEN_FOR_GRANTED - narrowed) | vocabulary.LIGHT
    ]
    return list(dict.fromkeys(map(stem, needed or words)))


def stems(passage: str) -> set[str]:
    """Those of its words, and of what they are: "7:45" holds "time"."""
    kinds = [kind for kind, shape in _KINDS.items() if re.search(shape, passage, re.IGNORECASE)]
    return {stem(word) for word in split(passage) + kinds}


def covers(query: str, passage: str) -> bool:
    """One term in three may be missing, unless it is a number or narrows the next word.

    So "annual fee" does not cover "annual exit fee".
    """
    wanted = terms(query)
    missing = set(wanted) - stems(passage)
    is_enough = bool(wanted) and len(missing) <= len(wanted) // _TERMS_PER_MISS
    return is_enough and not leaves_a_part_unsaid(query, passage)


def holds_all(query: str, passage: str) -> bool:
    return bool(terms(query)) and stems(passage).issuperset(terms(query))


def leaves_a_part_unsaid(query: str, passage: str) -> bool:
    """Whether it lacks a number of the query, or a word that narrows one that it has."""
    wanted, held = set(terms(query)), stems(passage)
    missing, found = wanted - held, wanted & held
    neighbours = pairwise(map(stem, split(query)))
    return any(term[0].isdigit() for term in missing) or any(
        word in missing and after in found for word, after in neighbours
    )


def unsaid_phrases(query: str, passage: str) -> list[str]:
    """The runs of the query's words that the passage lacks."""
    missing = set(terms(query)) - stems(passage)
    runs = groupby(split(query), lambda word: stem(word) in missing)
    return [" ".join(run) for is_missing, run in runs if is_missing]


def can_answer(query: str, passage: str) -> bool:
    """False where a figure or a name is asked for and the passage has none."""
    if _WANTS_A_NAME.search(query):
        return bool(_NAME.search(passage))
    if not _WANTS_A_FIGURE.search(query):
        return True
    words = split(passage)
    return bool(_FIGURE.search(" ".join(words)) or set(words) & set(vocabulary.NUMBERS))


def touches_on(query: str, passage: str) -> bool:
    """Whether it holds so much of the query that it might say the same in other words."""
    wanted = terms(query)
    return 2 * len(stems(passage).intersection(wanted)) >= len(wanted) > 0


def denies(query: str, passage: str) -> bool:
    """Whether the passage negates a term, as "we cannot promise" does for "promise"."""
    wanted = set(terms(query))
    for clause in re.split(r"[,;:.!?](?:\s|$)|\bbut\b", passage):
        words = split(clause)
        for place, word in enumerate(words):
            reach = words[place + 1 : place + 1 + _REACH_OF_A_NEGATION]
            if word in vocabulary.NEGATIONS and wanted.intersection(map(stem, reach)):
                return True
    return False


def gives_orders(passage: str) -> bool:
    """Whether the words address whoever analyses the video, and so say nothing of its subject."""
    return bool(_ORDERS.search(passage))


@lru_cache(maxsize=20_000)
def _root(word: str) -> str:
    # A stemmer keeps its state in itself, so threads cannot share one.
    return str(EnglishStemmer().stemWord(word))


@lru_cache(maxsize=1)
def _synonyms() -> dict[str, str]:
    groups = [[_root(word) for word in group.split()] for group in vocabulary.SYNONYMS]
    return {root: group[0] for group in groups for root in group}
