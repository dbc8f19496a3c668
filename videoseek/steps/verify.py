"""A second model judges each claim by its cited evidence, and sees none of the reasoning."""

from videoseek.answers import Claim
from videoseek.events import ClaimChecked, Step
from videoseek.evidence import Look, Span, Transcript
from videoseek.journal import Journal
from videoseek.prompts import render
from videoseek.sight.inspection import inspect
from videoseek.speech import cues_in
from videoseek.steps.think import room_for_answer
from videoseek.trajectory import Trajectory
from videoseek.wording import quoted

_FRAMES_A_CITATION = 3
_FRAMES_A_CLAIM = 24
_REJECTION_BYTES = 2000


def verify(
    journal: Journal, step: Step, claims: list[Claim], answer: str, is_last: bool
) -> tuple[list[Claim], list[str]]:
    """The claims with their verdicts, and a sentence for each that was not confirmed."""
    trajectory = journal.trajectory
    shown = [_look(trajectory, claim) for claim in claims]
    # The local verifier can check a frame or a line, and cannot reason about an answer.
    if trajectory.spec.cast.observers("verify")[0].is_hosted:
        pairs = zip(shown, claims, strict=True)
        shown = [_in_context(trajectory, look, claim, answer) for look, claim in pairs]
    looks = {
        place: look
        for place, look in enumerate(shown)
        if look.stills or look.subtitles or look.query != claims[place].text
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
        # With only a sweep's result to go by, it can object, but it has seen nothing to confirm.
        saw_evidence = looks[place].stills or looks[place].subtitles
        judged[place] = claim.but(verified=agrees if saw_evidence or not agrees else None)
        if not agrees:
            notes = [observation.summary, *(seen.note for seen in observation.sightings)]
            why = next(filter(None, notes), "It gave no reason.")
            doubts.append(f"The verifier did not confirm claim {place + 1}: {why}")
    return judged, doubts


def _in_context(trajectory: Trajectory, look: Look, claim: Claim, answer: str) -> Look:
    """With what its sweeps found and read, and the answer that it is offered for."""
    sweeps = [cited for cited in claim.citations if cited.kind == "sweep" and cited.call]
    swept = [trajectory.calls[cited.call or ""].evidence for cited in sweeps]
    read = [cue for each in swept if isinstance(each, Transcript) for cue in each.cues]
    query = render(
        trajectory.spec,
        "verify_context",
        claim=quoted(claim.text),
        sweeps=quoted("; ".join(cited.quote for cited in sweeps)) or "none",
        question=quoted(trajectory.spec.question),
        answer=quoted(answer),
    )
    return look.but(query=query, subtitles=tuple(dict.fromkeys([*read, *look.subtitles])))


def _look(trajectory: Trajectory, claim: Claim) -> Look:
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
    return Look(
        tool="verify",
        query=claim.text,
        span=Span(min(c.start for c in claim.citations), max(c.end for c in claim.citations)),
        stills=tuple(stills[time] for time in sorted(stills))[:_FRAMES_A_CLAIM],
        subtitles=tuple(cues),
        detail="high",
    )
