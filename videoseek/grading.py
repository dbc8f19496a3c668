"""Whether an answer is the expected one, and whether it cites the right place. No model judges."""

import re
from collections.abc import Iterable, Mapping, Sequence

import snowballstemmer

from videoseek.answers import Answer, Citation
from videoseek.evidence import Span
from videoseek.speech import words
from videoseek.timecode import parse_time

_ROUNDING = 0.5  # People name times to the second.
_TIME = r"\d+(?::\d\d){1,2}(?:\.\d+)?"
_TIME_OR_SPAN = re.compile(rf"({_TIME})(?:\s*[-\u2013]\s*({_TIME}))?", re.ASCII)
_QUOTATION = re.compile(r'\u201c.*?\u201d|".*?"')
_DENIALS = {"no", "not", "never", "none", "nobody", "nothing", "nowhere", "isnt", "doesnt", "didnt"}
_FILLERS = {"a", "an", "the", "at", "least", "about", "$", "\u20ac", "\u00a3"}
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
_SAME_AS = {word: str(number) for number, word in enumerate(_NUMBERS.split())} | {
    "once": "1",
    "twice": "2",
    "%": "percent",
    "gray": "grey",
}


def is_right(answer: Answer, expected: str | None, choices: Mapping[str, str]) -> bool:
    """`expected` is a text, or one of the choices by letter or text, or None for "no answer"."""
    if expected is None:
        return not asserts_something(answer)
    if choices:
        return answer.choice is not None and answer.choice == letter_of(expected, choices)
    return answer.status != "insufficient_evidence" and says(answer.text, expected)


def asserts_something(answer: Answer) -> bool:
    """False where it gives up, or reports only that a sweep did not find the thing."""
    is_absence = _denies(answer.text) and all(c.kind == "sweep" for c in answer.citations)
    return answer.status != "insufficient_evidence" and not is_absence


def letter_of(expected: str, choices: Mapping[str, str]) -> str | None:
    wanted = words(expected)
    by_letter = (letter for letter in choices if wanted == words(letter))
    by_text = (k for k, text in choices.items() if wanted in (words(text), words(f"{k} {text}")))
    return next(by_letter, None) or next(by_text, None)


def says(text: str, expected: str) -> bool:
    """Whether the text gives the expected yes or no, time, number or words."""
    if words(expected) in (["yes"], ["no"]):
        return _denies(text) == (words(expected) == ["no"])
    if times := _TIME_OR_SPAN.fullmatch(expected.strip()):
        span = Span(parse_time(times[1]), parse_time(times[2] or times[1]))
        named = re.findall(_TIME, text, re.ASCII)
        is_then = any(span.touches(t, t, 2 * _ROUNDING) for t in map(parse_time, named[:1]))
        return is_then or times[0] in named
    wanted = _terms(expected)
    # The times that an answer cites are not the numbers that it gives.
    given = _terms(text if re.search(_TIME, expected) else re.sub(_TIME, " ", text))
    if len(wanted) == 1 and wanted[0].isdecimal() and given and given[0].isdecimal():
        return given[0] == wanted[0]
    if _DENIALS.isdisjoint(wanted):
        given = [t for before, t in zip(["", *given], given, strict=False) if before != "not"]
    return bool(wanted) and set(wanted) <= set(given)


def hits(citations: Iterable[Citation], spans: Sequence[Span]) -> bool:
    """Whether a cited frame or line lies in a span. A sweep covers everything, so it never hits."""
    places = [
        place
        for cited in citations
        if cited.kind != "sweep"
        for place in [(time, time) for time in cited.times] or [(cited.start, cited.end)]
    ]
    return any(span.touches(*place, _ROUNDING) for span in spans for place in places)


def _denies(text: str) -> bool:
    opening = words(re.split(r"[.;!]\s", _QUOTATION.sub(" ", text))[0])
    return opening[:1] != ["yes"] and not _DENIALS.isdisjoint(opening)


def _terms(text: str) -> list[str]:
    text = re.sub(r"(?<=\d),(?=\d{3})", "", text)
    text = re.sub(r"(?<=\d)\.(?=\d)", "point", text)
    text = re.sub(r"(\d)(?!point)([^\W\d])", r"\1 \2", text)
    plain = [_SAME_AS.get(word, word) for word in words(text) if word not in _FILLERS]
    return list(snowballstemmer.stemmer("english").stemWords(plain))
