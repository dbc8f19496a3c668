"""Ending a run from outside its loop."""

from django.db import transaction
from django.db.models import Q

from audit.accounts.callers import Caller
from audit.accounts.models import Role
from audit.errors import ConflictError
from audit.ledger import log, streams
from audit.runs import leases, projection
from audit.runs.models import ACTIVE, Run
from audit.runs.record import Record
from videoseek.events import RunCancelled, RunFailed


def cancel(caller: Caller, run: Run) -> Run:
    if Record.of(run).trajectory.spec.actor != caller.actor:
        caller.require(Role.OPERATOR)
    if not _end(run, RunCancelled(actor=caller.actor), caller.actor, Q(state__in=ACTIVE)):
        raise ConflictError(f"Run {run.id} has already ended; there is nothing to cancel.")
    return Run.objects.get(id=run.id)


def fail_unheld(run: Run, code: str, message: str) -> None:
    failure = RunFailed(code=code, message=message, imposed=True)
    _end(run, failure, leases.SERVICE, leases.is_unheld())


def fail_abandoned_runs() -> None:
    """Nobody waits for the answer of a terminal that is gone, so its run is not resumed."""
    for run in Run.objects.filter(leases.is_unheld(), attended=True):
        fail_unheld(run, "abandoned", "The command that ran it was killed; fork it to go on.")


@transaction.atomic
def _end(run: Run, ending: RunCancelled | RunFailed, actor: str, condition: Q) -> bool:
    log.lock()  # The loop's own ending takes it too, so a run ends exactly once.
    if not Run.objects.filter(condition, id=run.id).exists():
        return False
    streams.record(run.stream, streams.body_of(ending, project=run.project_id, actor=actor))
    projection.refresh_run(run.id)
    return True
