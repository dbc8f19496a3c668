"""Replaying, forking, re-running and comparing."""

from typing import Any

from ninja import Router, Status
from pydantic import BaseModel

from audit.accounts.models import Role
from audit.api.access import ApiRequest
from audit.api.runs import IdempotencyKey, started
from audit.api.schemas import Input, Moment, TermsIn, Text, Waiting
from audit.runs.comparing import Comparison, compare
from audit.runs.detail import RunDetail
from audit.runs.forking import Correction, fork, rerun
from audit.runs.lookup import find_run
from audit.runs.outages import Continuation, continue_runs, to_continue
from audit.runs.replaying import Replay, replay

router = Router(tags=["operating"])


class Fork(TermsIn, Waiting):
    after_turn: int | None = None
    """The last good step by default."""
    hint: Text | None = None
    correction: Correction | None = None


class Rerun(TermsIn, Waiting):
    same_evidence: bool = False


class Outage(Input):
    error_code: Text
    since: Moment | None = None
    dry_run: bool = False


class Continuations(BaseModel):
    runs: list[Continuation]


@router.post("/runs/{run_id}/replay", response=Replay)
def replay_run(request: ApiRequest, run_id: str) -> Replay:
    """The real loop over the record. It calls no model and costs nothing."""
    return replay(find_run(request.auth, run_id))


@router.post("/runs/{run_id}/fork", response={201: RunDetail})
def fork_run(
    request: ApiRequest, run_id: str, body: Fork, key: IdempotencyKey = None
) -> Status[RunDetail]:
    run = find_run(request.auth, run_id)
    options: dict[str, Any] = body.model_dump(include={"after_turn", "hint"}) | {
        "correction": body.correction
    }
    [child] = started(
        request, key, body, lambda: [fork(request.auth, run, changes=body.changes(), **options)]
    )
    return Status(201, child)


@router.post("/runs/{run_id}/rerun", response={201: RunDetail})
def rerun_run(
    request: ApiRequest, run_id: str, body: Rerun, key: IdempotencyKey = None
) -> Status[RunDetail]:
    run, same = find_run(request.auth, run_id), body.same_evidence
    [child] = started(
        request,
        key,
        body,
        lambda: [rerun(request.auth, run, changes=body.changes(), same_evidence=same)],
    )
    return Status(201, child)


@router.get("/runs/{run_id}/compare/{other_id}", response=Comparison)
def compare_runs(request: ApiRequest, run_id: str, other_id: str) -> Comparison:
    return compare(find_run(request.auth, run_id), find_run(request.auth, other_id))


@router.post("/continuations", response=Continuations)
def continue_failed_runs(request: ApiRequest, body: Outage) -> Continuations:
    """After an outage, go on with every run that failed with this code. Safe to repeat."""
    request.auth.require(Role.OPERATOR)
    if body.dry_run:
        failed = to_continue(request.auth, body.error_code, body.since)
        return Continuations(runs=[Continuation(run=run.id, successor=None) for run in failed])
    return Continuations(runs=continue_runs(request.auth, body.error_code, since=body.since))
