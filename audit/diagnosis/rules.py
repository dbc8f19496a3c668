"""Reading the record for a suspected cause. It is free, and calls no model."""

from audit.diagnosis import findings
from audit.diagnosis.case import Case, Seen, is_close
from audit.diagnosis.warning_signs import warning_signs
from audit.runs.events import Diagnosed, Finding
from videoseek import grading
from videoseek.events import ModelFailed, RunFailed
from videoseek.evidence import Span

NO_SPAN = (
    "Without the span that shows the answer, the record cannot tell a run that looked in the wrong "
    "place from an observer that missed it."
)
UNCLEAR_NOTE = (
    "Rules cannot tell whether the observation states the fact in other words; name a model to "
    "judge, or confirm."
)
NO_ANSWER = "Without the right answer, the record cannot tell observation from reasoning."


def read_record(case: Case, *, rejected: bool = False) -> Diagnosed:
    """`rejected` is a reviewer's word that the answer is wrong, where none is expected of it."""
    trajectory, truth = case.trajectory, case.truth
    base = Diagnosed(**dict(truth), outcome="unjudged", warnings=tuple(warning_signs(case)))
    if trajectory.answer is None:
        code = trajectory.ending.code if isinstance(trajectory.ending, RunFailed) else "cancelled"
        return base.but(outcome="operational_error", error_code=code)
    if truth.expected and grading.is_right(
        trajectory.answer, truth.expected, trajectory.spec.choices
    ):
        return base.but(outcome="right")
    if not (truth.expected or rejected):
        return base
    causes, undecided = _causes(case)
    if [each.cause for each in causes[:1]] != ["reasoning"] and (outage := _outage(case)):
        return base.but(outcome="operational_error", error_code=outage)
    return base.but(outcome="wrong", causes=tuple(causes), undecided=tuple(undecided))


def unclear_sightings(case: Case) -> list[Seen]:
    """Frames of the span in which something was found, but not in the expected words."""
    return [seen for seen in case.seen if is_close(seen.call) and seen.sighting.found == "yes"]


def _outage(case: Case) -> str | None:
    """A run may finish through a fault, which then took its look at the span, or its time."""
    attempts = case.trajectory.attempts.values()
    failures = [each.ended for each in attempts if isinstance(each.ended, ModelFailed)]
    if any(is_close(seen.call) for seen in case.seen) and case.truth.evidence:
        return None
    for call in case.calls:
        lost = call.observation.unseen if call.observation else ()
        was_sent = any(failure.step[:2] == call.called.step[:2] for failure in failures)
        if any(case.is_in_truth(Span(time, time)) or not case.truth.evidence for time in lost):
            return "model_failed" if was_sent else "frames_not_seen"
        if call.refusal and call.refusal.cause == "video":
            return "video_unreadable"
    out_of_time = case.trajectory.answer and case.trajectory.answer.forced_by == "time"
    return failures[-1].code if failures and out_of_time else None


def _causes(case: Case) -> tuple[list[Finding], list[str]]:
    held = [seen for seen in case.seen if case.holds_fact(seen.sighting)]
    close = [seen for seen in case.seen if is_close(seen.call)]
    if held and (is_close(held[-1].call) or not close or not case.truth.evidence):
        return [findings.reasoning(case, held[-1])], []
    if case.speech_with_fact:
        return [findings.reasoning(case, case.speech_with_fact)], []
    if not case.truth.evidence:
        stopped_early = not (case.close_looks or case.was_forced)
        return [findings.premature_stopping(case, None)] * stopped_early, [NO_SPAN]
    return _after_a_close_look(case, close) if close else (_without_a_close_look(case), [])


def _after_a_close_look(case: Case, close: list[Seen]) -> tuple[list[Finding], list[str]]:
    found = unclear_sightings(case)
    if not found:
        return [findings.observation(case, close[0])], []
    answer = case.trajectory.answer
    given = (
        answer and (case.trajectory.spec.choices.get(answer.choice or "") or answer.text)
    ) or ""
    for seen in found:
        note = seen.sighting.note
        # The wrong answer only repeats the observer.
        if grading.says(given, note) or grading.says(note, given):
            return [findings.observation(case, seen)], []
    if case.left_some_uncounted:
        return [findings.localization(case)], []
    both = [findings.observation(case, found[0]), findings.reasoning(case, found[0])]
    # A planner that gave up may have been told too little. One that asserts has made it up.
    if answer and answer.claims:
        both.reverse()
    return both, [UNCLEAR_NOTE if case.fact else NO_ANSWER]


def _without_a_close_look(case: Case) -> list[Finding]:
    lead = next((each for each in case.pointers() if case.is_in_truth(each.span)), None)
    stopped = not case.was_forced and (lead or not case.close_looks)
    main = findings.premature_stopping(case, lead) if stopped else findings.localization(case)
    # Looking closely where nothing pointed is seeking in the wrong place, whatever it left open.
    strayed = [findings.localization(case)] if stopped and case.stray_looks() else []
    # With no lead into the span, each small frame of it was passed as showing nothing.
    overlooked = [findings.observation(case, case.seen[-1])] if case.seen and not lead else []
    return [*overlooked, *strayed, main]
