"""Diagnosing a run. Each diagnosis is an event; one that awaits forks is followed by another."""

from django.db import transaction

from audit.accounts.callers import Caller
from audit.accounts.models import Role
from audit.diagnosis.case import Case
from audit.diagnosis.experiments import Allowance, read_trials, start_trials
from audit.diagnosis.judging import read_judge, start_judge
from audit.diagnosis.rules import UNCLEAR_NOTE, read_record
from audit.errors import ConflictError
from audit.ledger import log
from audit.runs import projection
from audit.runs.events import CauseOverruled, Diagnosed, Truth
from audit.runs.judgements import known_truth, latest_diagnosis
from audit.runs.leases import SERVICE
from audit.runs.lookup import check_not_erased
from audit.runs.models import ACTIVE, Run
from audit.runs.record import Record
from videoseek import grading
from videoseek.drafting import checked_note
from videoseek.errors import BadInputError
from videoseek.timecode import format_span, format_time


@transaction.atomic
def diagnose(
    caller: Caller,
    run: Run,
    truth: Truth | None = None,
    *,
    is_wrong: bool = False,
    judge: str | None = None,
    confirm: Allowance | None = None,
    planner: str | None = None,
) -> Diagnosed:
    """With no truth, the last one given is used. `judge` and `confirm` queue runs."""
    if judge or confirm:
        caller.require(Role.OPERATOR)
    record = ended_record(run)
    is_given = truth and (truth.expected is not None or truth.evidence)
    case = Case(record, checked_truth(record, truth) if truth and is_given else known_truth(record))
    if confirm and not case.truth.expected:
        raise BadInputError("Forks are judged against the right answer; give the expected one.")
    pending = latest_diagnosis(record)
    if (
        pending
        and pending.awaits
        and (pending.expected, pending.evidence) == (case.truth.expected, case.truth.evidence)
    ):
        return settle(run) or pending  # Its runs are paid for, so their result is not thrown away.
    diagnosis = read_record(case, rejected=is_wrong or run.review in ("rejected", "disputed"))
    if judge and UNCLEAR_NOTE in diagnosis.undecided:
        diagnosis = start_judge(caller, run, case, diagnosis, judge)
    if confirm and diagnosis.causes:
        diagnosis = start_trials(caller, run, case, diagnosis, planner, confirm)
    return _noted(caller, run, diagnosis)


def diagnosis_of(run: Run) -> Diagnosed:
    """The latest on the record, or else just the warning signs."""
    record = Record.of(run)
    latest = latest_diagnosis(record)
    if latest and latest.awaits:
        return settle(run) or latest
    if run.is_active:
        raise ConflictError(f"Run {run.id} has not ended; ask again when it has.")
    return latest or read_record(Case(record, Truth()))


@transaction.atomic
def settle(run: Run) -> Diagnosed | None:
    """Once all that the latest diagnosis awaits has ended, record what came of it."""
    record = ended_record(run)
    started = latest_diagnosis(record)
    if not (started and started.awaits):
        return started
    if Run.objects.filter(id__in=started.awaits, state__in=ACTIVE).exists():
        return None
    case = Case(record, Truth(expected=started.expected, evidence=started.evidence))
    result = read_trials(read_judge(started), case).but(awaits=())
    return _noted(Caller(run.project, SERVICE), run, result)


def settle_parent(ended: Run) -> None:
    if ended.purpose == "experiment" and ended.parent and not ended.parent.erased:
        settle(ended.parent)


@transaction.atomic
def overrule(caller: Caller, run: Run, ruling: CauseOverruled) -> None:
    caller.require(Role.OPERATOR)
    if ended_record(run).trajectory.answer is None:
        raise ConflictError("A run with no answer has an error code, not a cause; choose another.")
    caller.record(run.stream, ruling.but(reason=checked_note(ruling.reason, "reason")))
    projection.refresh_run(run.id)


def ended_record(run: Run) -> Record:
    """Locks the log, so call it in the transaction that adds to the run."""
    log.lock()
    check_not_erased(run)
    if run.is_active:
        raise ConflictError(f"Run {run.id} has not ended; wait until it has.")
    return Record.of(run)


def checked_truth(record: Record, truth: Truth) -> Truth:
    spec = record.trajectory.spec
    for span in truth.evidence:
        if not 0 <= span.start <= min(span.end, spec.video.duration):
            raise BadInputError(
                f"{format_span(max(span.start, 0), max(span.end, 0))} is no span of the video; "
                f"give one from 0:00 to {format_time(spec.video.duration)}."
            )
    expected = None if truth.expected is None else checked_note(truth.expected, "right answer")
    if expected and spec.choices and not grading.letter_of(expected, spec.choices):
        raise BadInputError(
            f"The right answer is no option; give one of {', '.join(spec.choices)}."
        )
    return Truth(expected=expected, evidence=truth.evidence)


def _noted(caller: Caller, run: Run, diagnosis: Diagnosed) -> Diagnosed:
    caller.record(run.stream, diagnosis)
    projection.refresh_run(run.id)
    return diagnosis
