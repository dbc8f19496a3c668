"""Which evidence to seek for which kind of question, cheapest first."""

from collections.abc import Iterator

from videoseek.evidence import Lead
from videoseek.models import local
from videoseek.models.guided import findings
from videoseek.models.guided.counting import count_from_leads
from videoseek.models.guided.inquiry import Inquiry, NotYetDone, leads_across
from videoseek.models.guided.listening import from_speech
from videoseek.models.guided.looking import about_the_first, from_frames
from videoseek.models.guided.summarising import summary
from videoseek.models.guided.sweeping import always_by_sweep, ever_by_sweep, total_by_sweep
from videoseek.models.guided.timing import for_long_enough
from videoseek.models.local import words
from videoseek.models.local.embedders import sentence_embedder
from videoseek.models.local.judge import judge
from videoseek.models.local.phrasing import lasting_in
from videoseek.models.local.query import Query, Source, parse
from videoseek.models.local.subject import Subject, with_article
from videoseek.models.local.vocabulary import SIGNS
from videoseek.progress import Progress
from videoseek.tools import Action, ProposedAnswer
from videoseek.trajectory import Trajectory

_LEADS_FOLLOWED = {"text": 3, "appearance": 5}
_LEADS_FOR_AN_OPTION = 2
_CLOSE_WORDS = 0.25
_NEARLY_BEST = 0.85
_LONGEST_QUERY = 2000


def plan(trajectory: Trajectory) -> list[Action]:
    """This turn's actions. The same record always gives the same."""
    inquiry = Inquiry(trajectory)
    try:
        for answer in _answers(inquiry, trajectory.spec.question[:_LONGEST_QUERY]):
            # An answer that is on the record was refused, or the run would be over.
            if inquiry.recorded(answer) is None:
                return [answer]
    except NotYetDone as step:
        return step.actions
    thought = "Nothing that I could check settles the question, so I claim nothing."
    return [ProposedAnswer(text="The evidence does not settle the question.", thought=thought)]


def prepare(trajectory: Trajectory, progress: Progress) -> None:
    """Load what judges the subtitles, if the question may turn on them."""
    sources = parse(trajectory.spec.question[:_LONGEST_QUERY]).sources
    if trajectory.cues and "speech" in sources and local.is_installed():
        sentence_embedder(progress)
        judge(progress)


def _answers(inquiry: Inquiry, question: str) -> Iterator[ProposedAnswer]:
    query = parse(question)
    is_timed = bool(inquiry.named_spans(query.text))
    if query.form == "summary" and not is_timed:
        yield from summary(inquiry, query)
    elif query.form == "whether" and (lasting := lasting_in(query.text)):
        yield from for_long_enough(inquiry, lasting, _search(inquiry, parse(lasting.question)))
    elif query.only_options_say_what and not is_timed:
        yield from _by_options(inquiry, query)
    elif query.asks_whether_of_the_first:
        yield from about_the_first(inquiry, query, question)
    elif query.wants_always and query.subject and query.subject.item:
        yield from _by_an_exception(inquiry, query, query.subject)
    elif query.wants_always:
        yield from always_by_sweep(inquiry, query)
        yield from ever_by_sweep(inquiry, query)
    else:
        if "speech" in query.sources and not query.order:
            # A plain answer in the subtitles costs neither a frame nor an index.
            yield from from_speech(inquiry, query, only_if_plain=True)
        for source in query.sources:
            if source == "speech":
                yield from from_speech(inquiry, query)
            else:
                yield from _from_source(inquiry, query, question, source, _search(inquiry, query))
        if query.form in ("whether", "when") and not is_timed:
            yield from ever_by_sweep(inquiry, query)


def _search(inquiry: Inquiry, query: Query) -> list[Lead]:
    if inquiry.named_spans(query.text):
        return []
    return inquiry.search(query.text, "Search costs no frames, so I ask it where to look.")


def _from_source(
    inquiry: Inquiry, query: Query, question: str, source: Source, leads: list[Lead]
) -> Iterator[ProposedAnswer]:
    own = [lead for lead in leads if lead.source == source]
    if source == "speech":
        yield from from_speech(inquiry, query)
        return
    if source == "text" and not query.wants_whatever_is_written:
        if "appearance" in query.sources:
            own = [lead for lead in own if lead.score >= _CLOSE_WORDS]
        # The same words elsewhere would be judged the same.
        own = [
            lead
            for place, lead in enumerate(own)
            if query.counts_occasions
            or query.order
            or all(words.split(lead.text) != words.split(other.text) for other in own[:place])
        ]
    elif source == "text" and query.subject and query.mentions(SIGNS):
        # Its words are unknown, so a sign is best found by its look.
        own = [lead for lead in leads if lead.source == "appearance"][:1] + own
    if named := inquiry.named_spans(query.text):
        own = leads_across(named, source)
    elif query.counts_occasions and source == "text" and "appearance" in query.sources:
        return  # The observer reads a frame as well as looks at it, so one count serves both.
    elif query.counts_occasions or (query.wants_total and source == "appearance"):
        yield from total_by_sweep(inquiry, query)
        yield from count_from_leads(inquiry, query, own)
        return
    if "focus" in inquiry.mode.once:
        # With one look to spend, an early but doubtful lead is not worth it.
        best = max((lead.score for lead in own), default=0)
        own = [lead for lead in own if lead.score >= _NEARLY_BEST * best]
    followed = own if query.order else own[: _LEADS_FOLLOWED[source]]
    yield from from_frames(inquiry, query, question, inquiry.hinted_leads(source) + followed)


def _by_an_exception(inquiry: Inquiry, query: Query, subject: Subject) -> Iterator[ProposedAnswer]:
    """One bare head settles "Does everyone wear a helmet?", and no number of helmets does."""
    if subject.lacks_item:
        return
    exception = f"Is there {with_article(subject.thing)} without {with_article(subject.item)}?"
    for answer in _answers(inquiry, exception):
        if answer.text.startswith("Yes. "):
            text = f"No. {answer.text.removeprefix('Yes. ')}"
            yield from findings.answer(query, text, answer.claims, answer.thought, "No")


def _by_options(inquiry: Inquiry, query: Query) -> Iterator[ProposedAnswer]:
    """For "Which of these appears?", where only the options say what to look for."""
    if findings.is_negated(query) or query.order:
        return
    verb = "mentioned" if "speech" in query.sources[:1] else "shown"
    options = {letter: option.rstrip(".") for letter, option in query.options.items()}
    asked = {letter: parse(f"Is {option} {verb}?") for letter, option in options.items()}
    leads = inquiry.search_together(
        [alone.text for alone in asked.values()], "Only the options say what to look for."
    )
    tries = []
    for letter, alone in asked.items():
        for source in alone.sources:
            own = [lead for lead in leads[alone.text] if lead.source == source]
            tries.append((letter, source, own[:_LEADS_FOR_AN_OPTION]))
    if "focus" in inquiry.mode.once:
        # The one look goes to the likeliest option, wherever it stands in the list.
        tries.sort(key=lambda each: -max((lead.score for lead in each[2]), default=0))
    for letter, source, own in tries:
        for answer in _from_source(inquiry, asked[letter], asked[letter].text, source, own):
            if answer.text.startswith("Yes. "):
                text = f"({letter}) {options[letter]}. {answer.text.removeprefix('Yes. ')}"
                yield answer.but(text=text, choice=letter)
