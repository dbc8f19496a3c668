"""Reviews and diagnoses."""

import json
from typing import Literal

from django.http import HttpResponse
from ninja import Router, Status
from pydantic import Field

from audit.api.access import ApiRequest, gives
from audit.api.schemas import Input, ProfileName, Reason, Seconds, Text
from audit.diagnosis.diagnosing import diagnose, diagnosis_of, overrule
from audit.diagnosis.experiments import Allowance
from audit.diagnosis.past_cases import past_cases
from audit.diagnosis.reviewing import review
from audit.diagnosis.totals import Grouping, Totals, totals
from audit.runs.detail import RunDetail, detail_of
from audit.runs.events import Cause, CauseOverruled, Diagnosed, Reviewed, Truth, Verdict
from audit.runs.lookup import find_run

router = Router(tags=["reviewing"])


class TruthIn(Input):
    expected: Text | None = None
    """The right answer; for multiple choice, its letter."""
    evidence: list[tuple[Seconds, Seconds]] = Field([], max_length=50)
    """The spans that show it."""

    def truth(self) -> Truth:
        return Truth.model_validate(self.model_dump(include=set(Truth.model_fields)))


class ReviewIn(TruthIn):
    verdict: Verdict
    note: Text = ""
    citations: list[bool | None] = Field([], max_length=500)
    """Whether each citation holds, in their order."""


class DiagnosisIn(TruthIn):
    judge: ProfileName | None = None
    """A model to ask where rules cannot tell whether an observation held the fact."""


class ConfirmationIn(DiagnosisIn):
    planner: ProfileName | None = None
    """A second planner, for testing reasoning."""
    tokens: int = Field(Allowance.tokens, ge=1000, lt=2**53)
    cost_usd: float = Field(Allowance.cost_usd, ge=0)


class Ruling(Reason):
    cause: Cause | Literal["inconclusive"]


@router.post("/runs/{run_id}/reviews", response={201: RunDetail})
def review_run(request: ApiRequest, run_id: str, body: ReviewIn) -> Status[RunDetail]:
    """A rejection is diagnosed at once."""
    run = find_run(request.auth, run_id)
    review(request.auth, run, Reviewed.model_validate(body.model_dump()))
    return Status(201, detail_of(run))


@router.get("/runs/{run_id}/diagnosis", response=Diagnosed)
def get_diagnosis(request: ApiRequest, run_id: str) -> Diagnosed:
    """The latest, or with none just the warning signs. It is final once `awaits` is empty."""
    return diagnosis_of(find_run(request.auth, run_id))


@router.post("/runs/{run_id}/diagnosis", response=Diagnosed)
def diagnose_run(request: ApiRequest, run_id: str, body: DiagnosisIn) -> Diagnosed:
    return diagnose(request.auth, find_run(request.auth, run_id), body.truth(), judge=body.judge)


@router.post("/runs/{run_id}/confirmation", response={202: Diagnosed})
def confirm_diagnosis(request: ApiRequest, run_id: str, body: ConfirmationIn) -> Status[Diagnosed]:
    """Queue the forks and controls, within `tokens` and `cost_usd` in all. The caller pays."""
    diagnosis = diagnose(
        request.auth,
        find_run(request.auth, run_id),
        body.truth(),
        judge=body.judge,
        confirm=Allowance(body.tokens, body.cost_usd),
        planner=body.planner,
    )
    return Status(202, diagnosis)


@router.post("/runs/{run_id}/cause", response=RunDetail)
def overrule_cause(request: ApiRequest, run_id: str, body: Ruling) -> RunDetail:
    run = find_run(request.auth, run_id)
    overrule(request.auth, run, CauseOverruled(cause=body.cause, reason=body.reason))
    return detail_of(run)


@router.get("/causes", response=Totals)
def add_up_causes(request: ApiRequest, by: Grouping = "week") -> Totals:
    return totals(request.auth, by)


@router.get("/reviewed", openapi_extra=gives("application/jsonl", "An eval set"))
def export_reviewed(request: ApiRequest) -> HttpResponse:
    """Reviewed runs as questions for `eval`. Each `video` begins with the id to download."""
    lines = [json.dumps(row) + "\n" for _, row in past_cases(request.auth)]
    return HttpResponse(lines, content_type="application/jsonl")
