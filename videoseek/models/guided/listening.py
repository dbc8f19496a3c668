"""Answers from the subtitles, which the planner can read for itself."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from videoseek.evidence import Found
from videoseek.media.cues import Cue
from videoseek.models.guided import findings
from videoseek.models.guided.inquiry import Inquiry
from videoseek.models.local import words
from videoseek.models.local.bearing import Bearing, bearings, nearest
from videoseek.models.local.query import Query
from videoseek.tools import ProposedAnswer

Passage = tuple[Cue, ...]

_PAUSE_IN_A_SENTENCE = 2.0
_PAUSE_BEFORE_A_REPLY = 10.0
_MOST_CITED = 12
_MOST_JUDGED = 4
_MOST_TRIED = 3
_PLAIN = 1.5


def from_speech(
    inquiry: Inquiry, query: Query, most: int = _MOST_JUDGED, only_if_plain: bool = False
) -> Iterator[ProposedAnswer]:
    """`most` is how many passages are judged, of those nearest to the question."""
    judged = judged_passages(inquiry, query, _MOST_CITED if query.counts_occasions else most)
    sure = {passage: bearing for passage, bearing in judged.items() if bearing.found == "yes"}
    if only_if_plain and all(bearing.strength < _PLAIN for bearing in sure.values()):
        return
    if query.counts_occasions:
        if sure:
            yield from _occasions(query, sorted(sure, key=lambda passage: passage[0].start))
        return
    has_doubts = any(bearing.found == "unsure" for bearing in judged.values())
    for passage in sorted(sure, key=lambda p: _rank(query, p, sure[p]))[:_MOST_TRIED]:
        spoken, claim = _spoken(passage), findings.speech_claim(passage)
        opening = findings.yes_or_no(query, spoken)
        if opening.startswith("No") and has_doubts:
            return
        if query.form == "who" and query.sources == ("speech",):
            if not (speaker := findings.speaker_of(passage[0])):
                continue
            opening = spoken = f"{speaker}. "
        finding = claim.text if query.form == "when" and query.topic else opening + spoken
        thought = "These subtitles answer the question, so I quote them."
        yield from findings.answer(query, opening + claim.text, [claim], thought, finding)


def judged_passages(inquiry: Inquiry, query: Query, most: int) -> dict[Passage, Bearing]:
    cues = [cue for cue in inquiry.trajectory.cues if not words.gives_orders(cue.text)]
    asked = set(words.split(query.text))
    speakers = filter(None, set(map(findings.speaker_of, cues)))
    named = {speaker for speaker in speakers if set(words.split(speaker)) <= asked}
    times = inquiry.named_spans(query.text)
    passages = [
        passage
        for passage in _passages(query, cues)
        if (not named or findings.speaker_of(passage[-1]) in named)
        and (not times or any(t.touches(passage[0].start, passage[-1].end, 1) for t in times))
    ]
    if not set(words.terms(query.gist)) - words.stems(" ".join(named)):
        # "What does the host say at 2:11?" gives nothing to judge by.
        found: Found = "yes" if times or query.order else "unsure"
        return dict.fromkeys(passages, Bearing(found))
    near = [passages[place] for place in nearest(query, list(map(_spoken, passages)), most)]
    # A speaker's name is left out unless it is asked about, since it sways the judgement.
    texts = [_spoken(p) if named else " ".join(map(findings.words_of, p)) for p in near]
    return dict(zip(near, bearings(query, texts), strict=True))


def _passages(query: Query, cues: Sequence[Cue]) -> Iterator[Passage]:
    """Each is one line, or two where a sentence or a reply runs on."""
    is_about_saying = bool(query.topic) or query.mentions({"ask", "asks", "asked"})
    for cue, following in zip_longest(cues, cues[1:]):
        pause = following.start - cue.end if following else float("inf")
        ending = cue.text.rstrip()[-1:]
        if ending == "?" and not (
            is_about_saying or (query.sources == ("speech",) and query.form == "who")
        ):
            # A question in the video settles nothing, but the reply to it may.
            if pause <= _PAUSE_BEFORE_A_REPLY:
                yield cue, following
        elif ending not in ".!?\u3002" and pause <= _PAUSE_IN_A_SENTENCE:
            yield cue, following
        else:
            yield (cue,)


def _rank(query: Query, passage: Passage, bearing: Bearing) -> tuple[float, ...]:
    start = passage[0].start
    if query.order:
        return (start if query.order == "first" else -start,)
    # One promise is not undone by a denial elsewhere.
    is_denial = findings.yes_or_no(query, _spoken(passage)).startswith("No")
    return is_denial, -bearing.strength, start


def _occasions(query: Query, passages: list[Passage]) -> list[ProposedAnswer]:
    claims = [findings.speech_claim(passage) for passage in passages[:_MOST_CITED]]
    times = f"{len(passages)} time{'s' * (len(passages) != 1)}"
    text = f"At least {times}; distant wordings may not be counted."
    thought = "I counted the subtitle lines that bear on the question."
    return findings.answer(query, text, claims, thought, str(len(passages)))


def _spoken(passage: Passage) -> str:
    return " ".join(f"{cue.speaker}: {cue.text}" if cue.speaker else cue.text for cue in passage)
