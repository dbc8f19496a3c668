"""Leads from words, spoken or shown."""

from collections.abc import Sequence
from math import log

from videoseek.evidence import Lead, Span
from videoseek.index.catalogue import Screen
from videoseek.media.cues import Cue
from videoseek.models.local import words
from videoseek.models.local.query import Query
from videoseek.models.local.screen_text import answering_rows, trusted

_WEIGHT_OF_MEANING = 0.4
_RELATED = 0.2
_LONGEST_TEXT = 300
_SHOWN_BRIEFLY = 0.2


def speech_leads(
    query: Query, cues: Sequence[Cue], likeness: Sequence[float] | None, span: Span
) -> list[Lead]:
    """`likeness` is that of each cue's meaning to the query's, where a model can tell."""
    scores = _scores(query, [spoken(cue) for cue in cues], likeness)
    leads = []
    for cue, score in zip(cues, scores, strict=True):
        if score and span.touches(cue.start, cue.end):
            start, end = max(cue.start, span.start), min(cue.end, span.end)
            middle, text = (start + end) / 2, cue.text[:_LONGEST_TEXT]
            leads.append(
                Lead(source="speech", start=start, end=end, time=middle, score=score, text=text)
            )
    return leads


def text_leads(
    query: Query, screens: Sequence[Screen], likeness: Sequence[float], span: Span, duration: float
) -> list[Lead]:
    """`likeness` is that of each of `rows_of(screens)`."""
    rows = rows_of(screens)
    row_scores = dict(zip(rows, _scores(query, rows, likeness), strict=True))
    screen_shares = _scores(query, [" ".join(screen.rows) for screen in screens], None)
    ends = [*(screen.start for screen in screens[1:]), duration]
    leads = []
    for screen, share, next_start in zip(screens, screen_shares, ends, strict=True):
        start, end = max(screen.start, span.start), min(next_start, span.end)
        if not (own := trusted(screen.rows)) or start >= end:
            continue
        # By its best row, so that a clock or a busy slide does not drown one line of small print.
        best = max(own, key=lambda row: row_scores[row])
        score, text = row_scores[best], best
        if not words.covers(query.gist, best) and (together := answering_rows(query.gist, own)):
            score, text = (
                max(score, round((1 - _WEIGHT_OF_MEANING) * share, 3)),
                " / ".join(together),
            )
        if query.wants_whatever_is_written and not score:
            # With no words to go by, a passing sign is likelier meant than a lasting logo.
            score = round(_SHOWN_BRIEFLY * (1 - (end - start) / (duration + 1)), 3)
            text = " / ".join(own)
        if score:
            time = screen.time if start <= screen.time < end else start
            text = text[:_LONGEST_TEXT]
            leads.append(
                Lead(source="text", start=start, end=end, time=time, score=score, text=text)
            )
    return _joined(leads)


def spoken(cue: Cue) -> str:
    return f"{cue.speaker}: {cue.text}" if cue.speaker else cue.text


def rows_of(screens: Sequence[Screen]) -> list[str]:
    return list(dict.fromkeys(row for screen in screens for row in screen.rows))


def _scores(query: Query, passages: list[str], likeness: Sequence[float] | None) -> list[float]:
    """The share of the query's terms that each holds, rare ones weighing more; and its meaning."""
    wanted = words.terms(query.gist)
    held = [words.stems(passage) for passage in passages]
    weights = {
        term: log(1 + (len(held) + 1) / (1 + sum(term in stems for stems in held)))
        for term in wanted
    }
    total = sum(weights.values()) or 1
    shares = [sum(weights[term] for term in wanted if term in stems) / total for stems in held]
    if likeness is None:
        return [round(share, 3) for share in shares]
    return [
        round((1 - _WEIGHT_OF_MEANING) * share + _WEIGHT_OF_MEANING * min(max(alike, 0), 1), 3)
        if share or alike >= _RELATED
        else 0
        for share, alike in zip(shares, likeness, strict=True)
    ]


def _joined(leads: list[Lead]) -> list[Lead]:
    """Words that stay while others come and go make one lead."""
    joined: list[Lead] = []
    for lead in leads:
        if (
            joined
            and joined[-1].end == lead.start
            and words.split(joined[-1].text) == words.split(lead.text)
        ):
            joined[-1] = joined[-1].but(end=lead.end, score=max(lead.score, joined[-1].score))
        else:
            joined.append(lead)
    return joined
