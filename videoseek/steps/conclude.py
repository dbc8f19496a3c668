"""Code, not the planner, decides what an answer is worth."""

from videoseek import wording
from videoseek.answers import Answer, Claim, Limit
from videoseek.choices import split_choices
from videoseek.citations import CitationError, check_claim, denies_existence, sweeping_word
from videoseek.coverage import coverage_of
from videoseek.events import Step
from videoseek.journal import Journal
from videoseek.steps.act import refusals_noted
from videoseek.steps.verify import verify
from videoseek.tools import ProposedAnswer
from videoseek.tools.action import RefusalError
from videoseek.trajectory import Trajectory


def conclude(journal: Journal, proposed: ProposedAnswer, forced_by: Limit | None) -> Answer | None:
    """The checked answer, or None if it went back to the planner."""
    [step] = [call.called.step for call in journal.trajectory.turn.calls if not call.refusal]
    with refusals_noted(journal, step):
        return _judge(journal, step, proposed, forced_by)
    return None


def unanswered(trajectory: Trajectory, forced_by: Limit | None) -> Answer:
    """Worded by code, so that "not found" can never read as "did not happen"."""
    frames = coverage_of(trajectory).frames
    inspected = f"{frames} frame{'s' * (frames != 1)} seen"
    if trajectory.cues:
        inspected += ", and the subtitles"
    return Answer(
        status="insufficient_evidence",
        text=f"Not found in what was inspected ({inspected}). It may still be in the video.",
        forced_by=forced_by,
    )


def _judge(
    journal: Journal, step: Step, proposed: ProposedAnswer, forced_by: Limit | None
) -> Answer:
    trajectory = journal.trajectory
    claims, doubts = _checked_claims(trajectory, proposed)
    choice = _choice(trajectory, proposed)
    if claims and trajectory.spec.choices and not choice:
        doubts.append(f"The choice must be one of {', '.join(trajectory.spec.choices)}.")
    if doubts and not forced_by:
        raise RefusalError(" ".join(doubts), "citations")
    if not claims:
        return unanswered(trajectory, forced_by).but(
            choice=choice, doubts=tuple(doubts), unsupported_text=proposed.text
        )
    if trajectory.spec.mode.verifies:
        is_last = bool(forced_by) or _was_rejected(trajectory)
        claims, rejections = verify(
            journal, step, claims, f"{choice or ''} {proposed.text}".strip(), is_last
        )
        if rejections and not is_last:
            raise RefusalError(wording.quoted(" ".join(rejections)), "verifier")
        doubts += rejections
    return Answer(
        status="tentative" if forced_by or doubts else "supported",
        text=_with_absence_worded(proposed.text, claims),
        choice=choice,
        claims=tuple(claims),
        verified=not doubts and all(claim.verified for claim in claims),
        forced_by=forced_by,
        doubts=tuple(doubts),
    )


def _checked_claims(
    trajectory: Trajectory, proposed: ProposedAnswer
) -> tuple[list[Claim], list[str]]:
    claims, doubts = [], []
    for number, claim in enumerate(proposed.claims, 1):
        try:
            claims.append(check_claim(trajectory, claim))
        except CitationError as error:
            doubts.append(f"Claim {number} is not accepted: {error}.")
    stem, choices = split_choices(trajectory.spec.question)
    given = choices.get(_choice(trajectory, proposed) or "", proposed.text)
    word = sweeping_word(proposed.text, claims) or (denies_existence(stem, given) and "no")
    if claims and word and all(claim.scope == "moment" for claim in claims):
        doubts.append(f'The answer says "{word}", and no claim covers the whole video.')
    return claims, doubts


def _choice(trajectory: Trajectory, proposed: ProposedAnswer) -> str | None:
    given = (proposed.choice or "").strip()
    for letter, option in trajectory.spec.choices.items():
        spellings = (letter, option, f"{letter}) {option}", f"{letter}. {option}")
        if given.strip("().").casefold() in [s.strip("().").casefold() for s in spellings]:
            return letter
    return None


def _was_rejected(trajectory: Trajectory) -> bool:
    refusals = (call.refusal for call in trajectory.calls.values())
    return any(refusal and refusal.cause == "verifier" for refusal in refusals)


def _with_absence_worded(text: str, claims: list[Claim]) -> str:
    unseen = [claim for claim in claims if all(c.kind == "sweep" for c in claim.citations)]
    basis = dict.fromkeys(citation.quote for claim in unseen for citation in claim.citations)
    return f"{text} ({'; '.join(basis)}.)" if basis else text
