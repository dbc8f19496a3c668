"""What deserves a second look, with no review at all."""

from collections.abc import Iterator

from audit.diagnosis.case import Case
from audit.runs.narration import counted
from videoseek import grading
from videoseek.timecode import format_span

_LEADS_NAMED = 3


def warning_signs(case: Case) -> Iterator[str]:
    answer = case.trajectory.answer
    if answer is None:
        return
    sources = {case.trajectory.calls[c.call].tool if c.call else c.kind for c in answer.citations}
    if sources == {"overview"}:
        yield "The answer rests on the overview alone, whose frames are small."
    cited = [(citation.start, citation.end) for citation in answer.citations]
    leads = [p.span for p in case.open_pointers() if not any(p.span.touches(*c) for c in cited)]
    # A search always has leads to spare, so they matter only where nothing was found.
    seen = [p.span for p in case.open_pointers() if p.call.look and p.span in leads]
    if left_open := list(dict.fromkeys(seen if answer.claims else leads)):
        places = ", ".join(format_span(*span) for span in left_open[:_LEADS_NAMED])
        yield f"The run left {counted(len(left_open), 'lead')} open: {places}."
    for call in case.calls:
        if call.refusal and call.refusal.cause in ("citations", "verifier"):
            yield f"An answer at turn {call.called.step.turn} was rejected. {call.refusal.reason}"
        if call.observation and call.observation.unseen:
            yield f"{counted(len(call.observation.unseen), 'frame')} of {call.id} reached no model."
    if answer.forced_by:
        yield f"The answer was forced by the limit on {answer.forced_by}."
    if (
        case.truth.evidence
        and answer.claims
        and not grading.hits(answer.citations, case.truth.evidence)
    ):
        yield f"No citation falls in {case.place}."
