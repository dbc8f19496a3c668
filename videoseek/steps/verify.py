"""A second model judges each claim by its cited evidence, and sees none of the reasoning."""

from videoseek.answers import Claim
from videoseek.events import ClaimChecked, Step
from videoseek.evidence import Look, Span
from videoseek.journal import Journal
from videoseek.sight.inspection import inspect
from videoseek.speech import cues_in
from videoseek.steps.think import room_for_answer
from videoseek.trajectory import Trajectory

_FRAMES_A_CITATION = 3
_FRAMES_A_CLAIM = 24
_REJECTION_BYTES = 2000


def verify(
    journal: Journal, step: Step, claims: list[Claim], is_last: bool
) -> tuple[list[Claim], list[str]]:
    """The claims with their verdicts, and a sentence for each that was not confirmed."""
    trajectory = journal.trajectory
    looks = {
        place: look for place, claim in enumerate(claims) if (look := _look(trajectory, claim))
    }
    keep = None if is_last else room_for_answer(trajectory, _REJECTION_BYTES)
    observations = inspect(journal, [(step, look) for look in looks.values()], keep)
    judged, doubts = list(claims), []
    for place, observation in zip(looks, observations, strict=True):
        claim = claims[place]
        if observation is None:
            doubts.append(f"The budget left no room to verify claim {place + 1}.")
            continue
        journal.note(ClaimChecked(step=step, claim=claim.text, observation=observation))
        agrees = observation.found == "yes" and not observation.unseen
        judged[place] = claim.but(verified=agrees)
        if not agrees:
            notes = [observation.summary, *(seen.note for seen in observation.sightings)]
            why = next(filter(None, notes), "It gave no reason.")
            doubts.append(f"The verifier did not confirm claim {place + 1}: {why}")
    return judged, doubts


def _look(trajectory: Trajectory, claim: Claim) -> Look | None:
    """None for a claim that cites only a sweep: an absence has no evidence to show."""
    stills, cues = {}, {}
    for citation in claim.citations:
        if citation.kind == "speech":
            span = Span(citation.start, citation.end)
            inside = (c for c in cues_in(trajectory.cues, span) if c.text in citation.quote)
            cues.update(dict.fromkeys(inside))
        elif citation.kind == "frame" and citation.call:
            seen = trajectory.calls[citation.call].sightings
            cited = [sighting.still for sighting in seen if sighting.still.time in citation.times]
            stride = -(-len(cited) // _FRAMES_A_CITATION)
            stills.update({still.time: still for still in cited[::stride]})
    if not (stills or cues):
        return None
    return Look(
        tool="verify",
        query=claim.text,
        span=Span(min(c.start for c in claim.citations), max(c.end for c in claim.citations)),
        stills=tuple(stills[time] for time in sorted(stills))[:_FRAMES_A_CLAIM],
        subtitles=tuple(cues),
        detail="high",
    )
