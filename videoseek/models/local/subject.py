"""The visible thing that a question or a description is about."""

import re
from dataclasses import dataclass

from videoseek.models.local import vocabulary as english

_WHERE_TO_LOOK = re.compile(
    rf"\b((in|during|throughout|of|from|at|on) )?(the|this|any|some) "
    rf"({'|'.join(sorted(english.RECORDING))}|time|start|beginning|end)\b|\bon[ -](the )?screen\b"
    r"|\b((at|around|from|between|and|to|after|before) )?\d+(:\d\d)+(\.\d)?"
    r"|\b(at|around|after|before) [\d.]+ ?(s|seconds?|minutes?)\b"
    r"|\b(in total|altogether|at once|at the same time|at all|show up|shows up)\b"
)
_ASKING = re.compile(
    r"^((at )?what time|how many times|how often|(for )?how long|how many|when|where|"
    r"(what|which) (is |are |was )?(the )?(colou?rs?|shape|kind|type|sort)s?( of)?|"
    r"what|which|(look|check) (for|if|whether)|find|locate|describe)\b"
)
_ANYBODY = re.compile(r"^who\b|\b(any|some|every)(one|body)\b|\b(he|she|they)\b")
_DROPPED = (
    english.AUXILIARIES
    | english.SEEING
    | english.FIRST
    | english.LAST
    | {"there", "you", "we", "i", "ever", "always", "different", "who", "that", "which", "it"}
    | {"doing", "happening", "happens", "say", "says", "read", "reads", "written", "anywhere"}
    | {"include", "includes", "contain", "contains", "every", "each", "all"}
)
_HAVING = {*english.HAVING.values(), "with"}
_PARTICIPLES = {
    form: participle
    for verb, participle in english.HAVING.items()
    for form in (verb, f"{verb}s", f"{verb[:-1]}ies")
} | {"wore": "wearing", "held": "holding"}
_ALWAYS_PLURAL = {
    "clothes",
    "glasses",
    "goggles",
    "jeans",
    "scissors",
    "shorts",
    "stairs",
    "sunglasses",
    "trousers",
}
_UNCOUNTED = {*english.SINGULARS, "smoke", "water", "snow", "rain", "clothing"}


@dataclass(frozen=True)
class Subject:
    """In "a man wearing a cap by the door", `thing` is "man" and `item` is "cap"."""

    phrase: str
    singular: str
    """The phrase for one of them, which the models know better than the plural."""
    thing: str
    item: str = ""
    lacks_item: bool = False
    """As in "a worker without a helmet"."""


def subject_of(question: str) -> Subject | None:
    text = _WHERE_TO_LOOK.sub(" ", question.lower()).strip()
    text = re.sub(r"^((?:is|are|was|were) the .*?) (an? )?\w+ or (an? )?\w+\W*$", r"\1", text)
    text = _ASKING.sub("", _ANYBODY.sub("person", text))
    text = re.sub(r"n['\u2019]t\b", " not", text)
    # In "the man's shirt" and "what colour shirt is the man wearing", both must be in view.
    text = re.sub(r"['\u2019]s\b", " with", text)
    text = re.sub(
        r"^ (\w+) (?:is|are|was|does) (the .+) (wear|hold)(ing)?\W*$", r"\2 with \1", text
    )
    words = [word for word in re.findall(r"[^\W_]+(?:-\w+)*", text) if word not in _DROPPED]
    words = _trimmed(words)
    if not words:
        return None
    thing, rest = _leading_noun(words)
    if not rest and len(thing) > 1 and thing[-1] in english.COLOURS:
        thing = [thing[-1], *thing[:-1]]
    if passing := [place for place, word in enumerate(rest) if word in english.PASSING]:
        after = rest[passing[0] + 1 :]
        rest = rest[: passing[0]] + (after if _HAVING.intersection(after[:1]) else [])
    rest = _trimmed([_PARTICIPLES.get(word, word) for word in rest], from_start=False)
    phrase = " ".join(thing + rest)
    lacks = bool(english.NEGATIONS.intersection(rest))
    one = [*thing[:-1], _singular(thing[-1])]
    return Subject(phrase, " ".join(one + rest), " ".join(one), _item(one, rest), lacks)


def names_a_common_thing(phrase: str) -> bool:
    return any(
        {word, word.removesuffix("s"), word.removesuffix("es")} & english.THINGS
        for word in re.findall(r"\w+", phrase.lower())
    )


def with_article(phrase: str) -> str:
    noun = _leading_noun(phrase.split())[0][-1]
    if noun in _UNCOUNTED or (noun.endswith("s") and not noun.endswith(("ss", "us"))):
        return phrase
    return f"an {phrase}" if phrase[0] in "aeiou" else f"a {phrase}"


def _singular(noun: str) -> str:
    if noun in english.SINGULARS or noun in _ALWAYS_PLURAL or noun.endswith(("ss", "us", "is")):
        return english.SINGULARS.get(noun, noun)
    return re.sub(r"(?<=x)es$|(?<=[cs]h|us|ss)es$|s$", "", re.sub(r"(?<=\w\w)ies$", "y", noun))


def _leading_noun(words: list[str]) -> tuple[list[str], list[str]]:
    for place, word in enumerate(words[1:], 1):
        if (
            word in english.PREPOSITIONS | english.ARTICLES | english.NEGATIONS | english.PASSING
            or word in _PARTICIPLES
            or (word.endswith("ing") and word not in english.NOUNS_IN_ING)
            or words[place - 1] in english.PEOPLE
        ):
            return words[:place], words[place:]
    return words, []


def _item(thing: list[str], rest: list[str]) -> str:
    for place, word in enumerate(rest):
        after = rest[place + 1 :]
        # "In a red coat" is worn, and "in the room" is not.
        is_worn = word == "in" and thing[-1] in english.PEOPLE and "the" not in after[:1]
        is_worn = is_worn or (word == "in" and bool(english.COLOURS.intersection(after[:2])))
        if (word in _HAVING or word == "without" or is_worn) and (item := _trimmed(after)):
            name = " ".join(_leading_noun(item)[0])
            return f"{name} clothing" if name in english.COLOURS else name
    return ""


def _trimmed(words: list[str], from_start: bool = True) -> list[str]:
    """Without the words that are left dangling once the question's own are gone."""
    loose = english.ARTICLES | english.PREPOSITIONS | _HAVING | {"no"}
    kept = [place for place, word in enumerate(words) if word not in loose]
    return words[kept[0] if from_start else 0 : kept[-1] + 1] if kept else []
