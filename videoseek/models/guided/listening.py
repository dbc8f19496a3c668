"""Answers from the subtitles, which the planner can read for itself."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from videoseek.evidence import Lead
from videoseek.media.cues import Cue
from videoseek.models.guided import findings
from videoseek.models.guided.inquiry import Inquiry
from videoseek.models.local import words
from videoseek.models.local.query import Query
from videoseek.tools import ProposedAnswer

Passage = tuple[Cue, ...]

_PAUSE_IN_A_SENTENCE = 2.0
_PAUSE_BEFORE_A_REPLY = 10.0
_MOST_CITED = 12
_MOST_TRIED = 3


def from_speech(inquiry: Inquiry, query: Query, leads: list[Lead]) -> Iterator[ProposedAnswer]:
    passages = passages_about(inquiry, query)
    if query.counts_occasions:
        if passages:
            yield from _occasions(query, passages)
        return
    for passage in sorted(passages, key=lambda p: _rank(query, p, leads))[:_MOST_TRIED]:
        spoken, claim = _spoken(passage), findings.speech_claim(passage)
        opening = findings.yes_or_no(query, spoken)
        if query.form == "who" and query.sources == ("speech",):
            if not (speaker := findings.speaker_of(passage[0])):
                continue
            opening = spoken = f"{speaker}. "
        thought = "These subtitles hold the words of the question, so I quote them."
        yield from findings.answer(query, opening + claim.text, [claim], thought, opening + spoken)


def passages_about(inquiry: Inquiry, query: Query) -> list[Passage]:
    """In order of time. Each is one line, or two where a sentence or a reply runs on."""
    cues = [cue for cue in inquiry.trajectory.cues if not words.gives_orders(cue.text)]
    named = {
        speaker
        for speaker in set(map(findings.speaker_of, cues))
        if speaker and set(words.split(speaker)) <= set(words.split(query.text))
    }
    times = inquiry.named_spans(query.text)
    passages: list[Passage] = []
    for passage in _candidates(query, cues, is_timed=bool(times)):
        is_then = not times or any(t.touches(passage[0].start, passage[-1].end, 1) for t in times)
        is_theirs = not named or findings.speaker_of(passage[-1]) in named
        if is_then and is_theirs and words.can_answer(query.text, _spoken(passage)):
            passages.append(passage)
    return passages


def _candidates(query: Query, cues: Sequence[Cue], is_timed: bool) -> Iterator[Passage]:
    asked = query.text
    takes_any = not words.terms(asked) and (is_timed or query.order is not None)
    covering = {cue for cue in cues if takes_any or words.covers(asked, _spoken((cue,)))}
    is_about_saying = query.form == "who" or query.mentions({"ask", "asks", "asked", "mention"})
    for cue, following in pairwise([*cues, None]):
        assert cue is not None
        pause = following.start - cue.end if following else float("inf")
        ending = cue.text.rstrip()[-1:]
        runs_on = ending not in ".!?\u3002" and pause <= _PAUSE_IN_A_SENTENCE
        if cue in covering and ending == "?" and not is_about_saying:
            # A question in the video settles nothing, but the reply to it may.
            if following and pause <= _PAUSE_BEFORE_A_REPLY and query.form != "whether":
                yield cue, following
        elif following and runs_on and following not in covering:
            if cue in covering or words.covers(asked, _spoken((cue, following))):
                yield cue, following
        elif cue in covering:
            yield (cue,)


def _rank(query: Query, passage: Passage, leads: list[Lead]) -> tuple[float, ...]:
    start = passage[0].start
    if query.order:
        return (start if query.order == "first" else -start,)
    spoken = _spoken(passage)
    score = max((lead.score for lead in leads if lead.start == start), default=0)
    # One promise is not undone by a denial elsewhere.
    is_denial = query.form == "whether" and words.denies(query.text, spoken)
    return is_denial, -len(words.stems(spoken).intersection(words.terms(query.text))), -score, start


def _occasions(query: Query, passages: list[Passage]) -> list[ProposedAnswer]:
    claims = [findings.speech_claim(passage) for passage in passages[:_MOST_CITED]]
    times = f"{len(passages)} time{'s' * (len(passages) != 1)}"
    text = f"At least {times}; other wordings are not counted."
    thought = "I counted the subtitle lines that hold the words of the question."
    return findings.answer(query, text, claims, thought, str(len(passages)))


def _spoken(passage: Passage) -> str:
    return " ".join(f"{cue.speaker}: {cue.text}" if cue.speaker else cue.text for cue in passage)
