"""Pausing a profile whose key or quota failed, and going on once it is mended."""

from datetime import datetime

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from audit.accounts.callers import Caller
from audit.accounts.models import Role
from audit.ledger import log
from audit.runs.forking import fork
from audit.runs.listing import RunFilter, runs_of
from audit.runs.models import PausedProfile, Run, State
from audit.runs.record import Record
from videoseek.drafting import checked_text
from videoseek.errors import BadInputError
from videoseek.frozen import Frozen

_NEEDS_A_PERSON = ("bad_key", "quota_spent")


class Continuation(Frozen):
    run: str
    successor: str | None
    refusal: str | None = None


def pause_if_needed(run: Run) -> None:
    if run.error_code in _NEEDS_A_PERSON:
        for name in _profiles_that_failed(run):
            PausedProfile.objects.get_or_create(name=name, defaults={"error_code": run.error_code})


def resume_profile(caller: Caller, name: str) -> None:
    caller.require(Role.OPERATOR)
    PausedProfile.objects.filter(name=checked_text(name)).delete()


def waiting_for(run: Run) -> list[str]:
    if run.state != State.QUEUED:
        return []
    paused = PausedProfile.objects.filter(name__in=[run.planner, run.observer])
    return list(paused.values_list("name", flat=True))


def to_continue(caller: Caller, error_code: str, since: datetime | None = None) -> QuerySet[Run]:
    successor = Run.objects.filter(parent=OuterRef("id"), relation="continuation")
    failed = runs_of(caller, RunFilter(state=State.FAILED, error_code=error_code, since=since))
    return failed.filter(~Exists(successor), erased=False).exclude(purpose="experiment").reverse()


def continue_runs(
    caller: Caller, error_code: str, *, since: datetime | None = None
) -> list[Continuation]:
    """Fork each run that failed so from its last good step, once, and resume its profiles."""
    caller.require(Role.OPERATOR)
    results = []
    for run in to_continue(caller, error_code, since):
        try:
            with transaction.atomic():
                log.lock()
                successor = run.children.filter(relation="continuation").first() or fork(
                    caller, run
                )
                PausedProfile.objects.filter(name__in=_profiles_that_failed(run)).delete()
            results.append(Continuation(run=run.id, successor=successor.id))
        except BadInputError as refusal:
            results.append(Continuation(run=run.id, successor=None, refusal=str(refusal)))
    return results


def _profiles_that_failed(run: Run) -> set[str]:
    attempts = Record.of(run).trajectory.own_attempts
    return {a.called.profile for a in attempts if getattr(a.ended, "code", "") == run.error_code}
