"""The parts of a question that are wording, and not what it asks about."""

import re
from typing import NamedTuple

from videoseek.models.local.vocabulary import NUMBERS

_REWORDINGS = (
    (r"^(please,? )?((can|could|would) you (please )?)?tell me,? (?=the\b)", "What is "),
    (r"^(please,? )?((can|could|would) you (please )?)?tell me,? (?=wh|how)", ""),
    (r"^(find|locate|show me) the (moment|point|time|part) (where|when|at which) ", "When "),
    (r"^according to the (video|recording|footage), ", ""),
    (r"^on how many (separate )?occasions\b", "How many times"),
    (r"^count (the number of |the |how many )times ", "How many times "),
    (r"^count how many ", "How many "),
    (
        r"^count (all )?the (appearances|occurrences|sightings) of (?P<thing>.+?)\W*$",
        r"How many times does \g<thing> appear?",
    ),
    (r"^which (speaker|presenter|panell?ist|participant) ", "Who "),
    (
        r"^(?P<thing>th(e|is|at) .+) (?P<verb>is|are|was|were) (what|which) (?P<noun>\w+)\W*$",
        r"What \g<noun> \g<verb> \g<thing>?",
    ),
)
_SOMEWHERE = re.compile(
    r"\b(ever|anywhere|at all|at (any|some) (point|time|moment)|on[ -](the )?screen"
    r"|(in|during) (the|this) (video|clip|footage|recording|webinar|presentation))\b ?",
    re.IGNORECASE,
)
_SHOWN = r"(shown|displayed|visible|seen|appears?|mentioned|discussed|stated|disclosed|given)"
_TOPICS = (
    r"\b(something|anything|text|notice|sign|caption|message|print|information|talk(s|ed)?|speaks?|say"
    rf"|spoken?|said|written|{_SHOWN}) (about|regarding|concerning) (?P<topic>.+?)( {_SHOWN})?$",
    r"\b(mention(s|ed)?|discuss(es|ed)?|brings? up|brought up|refers? to) (of )?(?P<topic>.+)$",
    rf"^(.*?\b(is|are|was|were|can|does|do|did) )(there )?(?P<topic>.+?) (be )?{_SHOWN}$",
    r"\b(slides?|screen|video) (show|display|contain|include|have) (?P<topic>.+)$",
    r"^(is|are|was|were) there (?P<topic>.+)$",
    r"\b(you|we) see (?P<topic>.+)$",
)
_LASTING = re.compile(
    r",? (for )?(?P<bound>at least|no less than|a minimum of|more than|longer than|over) "
    r"(?P<count>\d+(\.\d+)?|[a-z]+) (?P<unit>s|secs?|seconds?|minutes?)\b",
    re.IGNORECASE,
)


class Lasting(NamedTuple):
    question: str
    """Without the length of time, which no frame can show."""
    seconds: float
    must_exceed: bool

    def is_met_by(self, seconds: float) -> bool:
        return seconds > self.seconds if self.must_exceed else seconds >= self.seconds


def plainly(question: str) -> str:
    question = " ".join(question.split())
    for wording, plain in _REWORDINGS:
        question = re.sub(wording, plain, question, flags=re.IGNORECASE)
    return question


def topic_of(question: str) -> str:
    """What "Does anyone mention the delay?" is about. Empty where it asks for more than that."""
    bare = _SOMEWHERE.sub("", question).rstrip("?. ")
    for shape in _TOPICS:
        if found := re.search(shape, bare, re.IGNORECASE):
            return re.sub(r"^no | (never|not)$", "", found["topic"])
    return ""


def lasting_in(question: str) -> Lasting | None:
    """As in "Is the warning shown for at least five seconds?"."""
    found = _LASTING.search(question)
    if not found or not re.search(rf"\b({_SHOWN}|screen|view|stays?|remains?)\b", question):
        return None
    count = found["count"].lower()
    if not (count[0].isdigit() or count in NUMBERS):
        return None
    number = NUMBERS.index(count) if count in NUMBERS else float(count)
    seconds = number * (60 if found["unit"].lower().startswith("m") else 1)
    rest = re.sub(r"\b(stay|remain)s?\b", "appear", _LASTING.sub("", question))
    return Lasting(rest, seconds, found["bound"].lower() in ("more than", "longer than", "over"))
