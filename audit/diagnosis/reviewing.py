"""Reviews. Each is an event of its own, so a second reviewer never overwrites the first."""

from django.db import transaction
from django.db.models import QuerySet

from audit.accounts.callers import Caller
from audit.diagnosis.diagnosing import checked_truth, diagnose, ended_record
from audit.errors import ConflictError
from audit.runs import projection
from audit.runs.events import Diagnosed, Reviewed
from audit.runs.models import Run, State
from videoseek.drafting import checked_note
from videoseek.errors import BadInputError


@transaction.atomic
def review(caller: Caller, run: Run, given: Reviewed) -> Diagnosed | None:
    """A rejection gets a diagnosis from the record at once."""
    record = ended_record(run)
    answer = record.trajectory.answer
    if answer is None:
        raise ConflictError(f"Run {run.id} has no answer to review; fork it to get one.")
    if len(given.citations) > len(answer.citations):
        raise BadInputError(
            f"The answer has {len(answer.citations)} citations; give no more verdicts than that."
        )
    truth = checked_truth(record, given)
    note = given.note.strip() and checked_note(given.note, "note")
    caller.record(run.stream, given.but(note=note, expected=truth.expected))
    projection.refresh_run(run.id)
    return diagnose(caller, run, truth) if given.verdict == "rejected" else None


def review_queue(caller: Caller) -> QuerySet[Run]:
    """Answers that nobody has reviewed, oldest first. Experiments and evaluations stay out."""
    waiting = Run.objects.filter(project=caller.project, review="", state=State.FINISHED)
    return waiting.filter(purpose="question", erased=False).order_by("created_at", "id")
