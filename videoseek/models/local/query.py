"""What a free-text question or description asks for, by rules of English."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from videoseek.choices import split_choices
from videoseek.models.local import vocabulary as english
from videoseek.models.local.phrasing import plainly, topic_of
from videoseek.models.local.screen_text import quotations
from videoseek.models.local.subject import Subject, names_a_common_thing, subject_of
from videoseek.models.local.words import split, stem, terms

Form = Literal["summary", "count", "when", "who", "what", "whether"]
Source = Literal["speech", "text", "appearance"]

_FORMS: dict[Form, str] = {
    "summary": r"\b(summar|overview\b|recap\b|gist\b|main (topic|point|subject)s?\b)"
    r"|^what( is|'s) (this|the) \w+ about\W*$"
    r"|^what \w+ (they|he|she|(this|the) \w+) ((talk|speak)(ing)? about|discuss(ing)?)\W*$"
    r"|^(what( is|'s)? (happen\w*|going on|shown)|describe( what happens)?|what does)"
    r"( in)?( (the|this) (video|clip|footage|recording|scene|frame|image))?( show)?\W*$",
    "count": r"\bhow (many|often)\b|^count\b|^what number of\b",
    "when": r"^(when|at (what|which) (time|point|moment)|what time (does|did|do))\b",
    "who": r"^who\b",
    "what": r"^(\w+ )?(what|which|where|how|why|whose)\b|^(read|describe|list|name)\b"
    r"|, (what|which|where|how)\b|^(is|are|was|were) the .*\w (an? )?\w+ or (an? )?\w+\W*$",
}
# Asked anything else, such as a name or an age, the vision model would make it up.
_PICTURE_CAN_TELL = re.compile(
    r"\b(colou?rs?|shape|doing|happen(s|ing)|wear(s|ing)?|hold(s|ing)?|carry(ing)?|riding|weather"
    r"|look like|made of|(kind|type|sort) of)\b|^(where|describe)\b"
    r"|^(is|are|was|were) the .* or "
    r"|^(what|which) (is|are|was) (\w+ing )?(on|in|under|behind|beside|next|near)\b"
)
_LOOKS = re.compile(r"\b(colou?rs?|shape|wear(s|ing)?|holding|look like)\b")
_WHATEVER_IS_WRITTEN = re.compile(
    r"^what (does|do|did) (?!.*\babout\b).*\b(say|read)\b|^what( is|'s| was) (written|printed)\b"
    r"|^(what|which) (text|words?)\b|\b(title|heading|headline)\b|^read\b"
    r"|^(is|was) there (any )?text\W*$"
)
_ALWAYS = re.compile(
    r"\b(always|throughout|all the time|at all times|the (whole|entire) \w+"
    r"|every \w+|every(one|body))\b"
)
_WHO_OR_WHEN_SAID = re.compile(
    r"^(who|(when|at what \w+) (does|did|is|was) [\w ]{1,30}?) (say|says|said) ", re.IGNORECASE
)
_WRITING_SAYS = re.compile(
    r"^(does|do) (an?|the|any) (slide|screen|sign|text)s? (say|state) ", re.IGNORECASE
)
_SAID_ABOUT = re.compile(r"what (does|do|did|is|was) .*\b(say|said) about\b", re.IGNORECASE)
_NOT_AN_ORDER = re.compile(
    r"\b(first|last|final) (year|quarter|month|week|night|aid|name|floor|class)\b"
    r"|\b(does|did|will|do) .* last\b\W*$"
)
_ABOUT_WRITING = re.compile(r"\b(notice|sign|message|displayed|shown) (about|regarding|saying)\b")
_IN_VIEW = re.compile(r"\b(in (view|shot|frame)|(on[ -](the )?screen|there|up)( for)?\W*$)")
_HOW_LONG_A_THING_IS = re.compile(r"how long (is|are) \w+ \w+\W*$|.*\b(last|take)\W*$")
_KINDS_OF_OPTION = {stem(word) for word in ("object", "item", "thing", "topic", "one")}
_OVER_TIME = english.PASSING | english.RECORDING | {"total", "altogether", "different"}


@dataclass(frozen=True)
class Query:
    text: str
    """Without its options."""
    form: Form
    """A description or a statement counts as "whether"."""
    sources: tuple[Source, ...]
    """Where an answer may come from, likeliest first."""
    subject: Subject | None
    options: dict[str, str]
    order: Literal["first", "last"] | None
    topic: str
    """Where any words about this will do, as for "Who mentions the delay?"."""

    @property
    def gist(self) -> str:
        return self.topic or self.text

    @property
    def asks_whether_it_holds(self) -> bool:
        """Or who says so, or when: the words need not add anything to the question."""
        return self.form == "whether" or bool(_WHO_OR_WHEN_SAID.match(self.text))

    @property
    def as_yes_or_no(self) -> str:
        asked = _WHO_OR_WHEN_SAID.sub("Does someone say ", self.text)
        return _WRITING_SAYS.sub("Does someone say ", asked)

    def mentions(self, words: frozenset[str] | set[str]) -> bool:
        return not words.isdisjoint(split(self.text))

    @property
    def wants_whatever_is_written(self) -> bool:
        """As "What does the sign say?" does: the words to look for are not in the question."""
        return "text" in self.sources and bool(_WHATEVER_IS_WRITTEN.search(self.text.lower()))

    @property
    def only_options_say_what(self) -> bool:
        """As in "Which of these appears?"."""
        own = set(terms(self.text)) - _KINDS_OF_OPTION
        return bool(self.options) and not (own or self.wants_whatever_is_written)

    @property
    def counts_occasions(self) -> bool:
        return self.form == "count" and self.mentions({"times", "often"})

    @property
    def wants_total(self) -> bool:
        """A count over the whole video, and not of what is in view at once."""
        at_once = self.mentions({"once", "same"})
        return self.form == "count" and self.mentions(_OVER_TIME) and not at_once

    @property
    def asks_whether_of_the_first(self) -> bool:
        """Or of the last, as in "Is the last car red?"."""
        is_seen = self.subject is not None and self.sources == ("appearance",)
        return self.form == "whether" and self.order is not None and is_seen

    @property
    def wants_always(self) -> bool:
        return self.form == "whether" and bool(_ALWAYS.search(self.text.lower()))

    def option_in(self, finding: str) -> str | None:
        """The letter of the one option that the finding bears out best."""
        held = {stem(word) for word in split(finding)}
        wanted = {
            letter: {stem(word) for word in split(option) if word not in english.FUNCTION_WORDS}
            for letter, option in self.options.items()
        }
        common = set.intersection(*wanted.values()) if wanted else set()
        shares = {
            letter: len(held & (own - common)) / max(len(own - common), 1)
            for letter, own in wanted.items()
        }
        best = [letter for letter in shares if shares[letter] == max(shares.values()) >= 0.5]
        return best[0] if len(best) == 1 else None


@lru_cache(maxsize=256)
def parse(text: str) -> Query:
    question, options = split_choices(text)
    question = plainly(question)
    lowered = question.lower()
    form = _form(lowered)
    subject = subject_of(question)
    words = set(split(_NOT_AN_ORDER.sub("", lowered)))
    is_open = form in ("whether", "when", "who") or bool(words & {"times", "often"})
    is_open = is_open or bool(_SAID_ABOUT.match(question))
    return Query(
        text=question,
        form=form,
        sources=_sources(lowered, form, subject),
        subject=subject,
        options=options,
        order="first" if words & english.FIRST else "last" if words & english.LAST else None,
        topic=topic_of(question) if is_open else "",
    )


def _form(question: str) -> Form:
    if re.match(r"(for )?how long\b", question):
        return "when" if _asks_for_time_in_view(question) else "what"
    for form, shape in _FORMS.items():
        if re.search(shape, question):
            return form
    return "whether"


def _asks_for_time_in_view(question: str) -> bool:
    """Unlike "How long does the warranty last?" and "How long is the ladder?"."""
    if english.SEEING.intersection(split(question)) or _IN_VIEW.search(question):
        return True
    return names_a_common_thing(question) and not _HOW_LONG_A_THING_IS.match(question)


def _sources(question: str, form: Form, subject: Subject | None) -> tuple[Source, ...]:
    words = set(split(question))
    is_said = bool(words & english.SAYING)
    is_seen = bool(words & english.SEEING) or "screen" in words
    if _LOOKS.search(question) and not words & (english.SAYING | english.SPEAKING):
        return ("appearance",)
    if words & english.WRITING - {"screen", "word", "words"} or (is_said and words & english.SIGNS):
        return ("text",)
    if _ABOUT_WRITING.search(question):
        return ("text",)
    if words & english.SPEAKING or (form == "who" and is_said):
        return ("speech", "text") if form in ("what", "count") else ("speech",)
    if words & english.SPEAKERS and not is_seen and "doing" not in words:
        return ("speech",) if form == "whether" else ("speech", "text")
    if is_said or quotations(question):
        return ("text",) if is_seen else ("speech", "text")
    written: tuple[Source, ...] = ("text",) if is_seen else ("text", "speech")
    if (
        subject is None
        or words & (english.ASSERTING | english.WRITING - {"screen"})
        or subject.thing.split()[-1] in english.WORDINGS
    ):
        return written
    is_a_thing = names_a_common_thing(f"{subject.thing} {subject.item}")
    asks_which = names_a_common_thing(" ".join(question.split()[1:2]))
    if form == "what" and not (asks_which or _PICTURE_CAN_TELL.search(question)):
        return written
    if form == "when" and not (is_a_thing or is_seen or words & english.PASSING):
        return written
    # "How many drivers will be hired?" names a thing, and no picture shows the answer.
    may_be_told = form in ("count", "who", "when") and not (is_seen or words & _OVER_TIME)
    may_be_told = may_be_told or (asks_which and "which" in words and not is_seen)
    # People do much with words alone, as in "Does anyone apologise?".
    acts = re.match(r"(does|do|did) ", question) and not (
        subject.item or words & _OVER_TIME - english.RECORDING
    )
    may_be_told = may_be_told or bool(acts and subject.thing in english.PEOPLE and not is_seen)
    return ("appearance",) if is_a_thing and not may_be_told else (*written, "appearance")
