"""A summary: what frames from across the whole video show, in order."""

from collections.abc import Iterator
from itertools import groupby

from videoseek.models.guided import findings
from videoseek.models.guided.inquiry import Inquiry
from videoseek.models.local import words
from videoseek.models.local.query import Query
from videoseek.timecode import format_time
from videoseek.tools import Overview, ProposedAnswer, ProposedClaim

_MOST_SCENES = 12
_MOST_LINES = 3


def summary(inquiry: Inquiry, query: Query) -> Iterator[ProposedAnswer]:
    overview = Overview(thought="A summary needs wide coverage and has nothing to search for.")
    calls = inquiry.results([overview], inquiry.mode.overview_frames)
    found = [seen for call in calls for seen in call.sightings if seen.found == "yes"]
    scenes = [next(alike) for _, alike in groupby(found, lambda seen: words.terms(seen.note))]
    told: list[tuple[float, str, ProposedClaim]] = []
    for place in _spread(len(scenes), _MOST_SCENES):
        seen = scenes[place]
        claim = findings.frame_claim(inquiry, seen.note, [seen])
        told.append((seen.still.time, f"{format_time(seen.still.time)}: {seen.note}", claim))
    cues = [cue for cue in inquiry.trajectory.cues if not words.gives_orders(cue.text)]
    for place in _spread(len(cues), _MOST_LINES):
        claim = findings.speech_claim([cues[place]])
        told.append((cues[place].start, claim.text, claim))
    told.sort(key=lambda entry: entry[0])
    yield from _answer(query, told, "I list the scenes of the overview in order.")
    calls = list(inquiry.trajectory.calls.values())
    doubted = {c.claim for call in calls for c in call.checks if c.observation.found != "yes"}
    confirmed = [entry for entry in told if entry[2].text not in doubted]
    yield from _answer(query, confirmed, "I leave out what the verifier did not confirm.")


def _answer(
    query: Query, told: list[tuple[float, str, ProposedClaim]], thought: str
) -> list[ProposedAnswer]:
    text = "\n".join(line for _, line, _ in told)
    return findings.answer(query, text, [claim for *_, claim in told], thought) if told else []


def _spread(count: int, most: int) -> list[int]:
    taken = min(count, most)
    return [place * count // taken for place in range(taken)]
