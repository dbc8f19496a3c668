"""Starting, reading and ending runs."""

from collections.abc import Callable
from typing import Annotated

from django.http.response import HttpResponseBase
from ninja import Header, Query, Router, Schema, Status
from pydantic import BaseModel, Field

from audit.accounts.models import ApiKey
from audit.api.access import ApiRequest, gives
from audit.api.schemas import Moment, Page, Scope, Text, Waiting
from audit.ledger import streams
from audit.runs.detail import RunDetail, detail_of
from audit.runs.ending import cancel
from audit.runs.listing import EventRow, RunFilter, RunRow, runs_of
from audit.runs.lookup import find_run, find_video
from audit.runs.models import Run
from audit.runs.paging import page_of
from audit.runs.submissions import ask_all, once
from audit.web.files import content_response
from audit.web.following import event_stream, wait_for_end

router = Router(tags=["runs"])

IdempotencyKey = Annotated[str | None, Header(alias="Idempotency-Key", max_length=200)]
Sequence = Annotated[int, Field(ge=0, lt=2**31)]


class Question(Scope, Waiting):
    question: Text


class Questions(Scope, Waiting):
    questions: list[Text] = Field(min_length=1, max_length=50)


class Runs(BaseModel):
    runs: list[RunDetail]


class RunQuery(Schema):
    state: str | None = None
    status: str | None = None
    mode: str | None = None
    model: str | None = None
    error_code: str | None = None
    review: str | None = None
    cause: str | None = None
    purpose: str | None = None
    video: str | None = None
    since: Moment | None = None
    until: Moment | None = None
    search: str | None = None
    cursor: str | None = None
    limit: int = Field(50, ge=1, le=200)


class EventQuery(Schema):
    after: Sequence = 0
    limit: int = Field(200, ge=1, le=1000)


def started(
    request: ApiRequest, key: str | None, body: Waiting, start: Callable[[], list[Run]]
) -> list[RunDetail]:
    runs = once(request.auth, key, request.path + body.model_dump_json(exclude={"wait"}), start)
    wait_for_end(runs, body.wait)
    return [detail_of(run) for run in runs]


def _asking(request: ApiRequest, scope: Scope, questions: list[str]) -> Callable[[], list[Run]]:
    video = find_video(request.auth, scope.video)
    return lambda: ask_all(
        request.auth, video, questions, terms=scope.terms(), start=scope.start, end=scope.end
    )


@router.post("/runs", response={201: RunDetail})
def create_run(
    request: ApiRequest, body: Question, key: IdempotencyKey = None
) -> Status[RunDetail]:
    """Ask a question. Repeating the request with the same `Idempotency-Key` gives the same run."""
    return Status(201, started(request, key, body, _asking(request, body, [body.question]))[0])


@router.post("/batches", response={201: Runs})
def create_runs(request: ApiRequest, body: Questions, key: IdempotencyKey = None) -> Status[Runs]:
    """Ask several questions about one video. All are accepted, or none."""
    return Status(
        201, Runs(runs=started(request, key, body, _asking(request, body, body.questions)))
    )


@router.get("/runs", response=Page[RunRow])
def list_runs(request: ApiRequest, query: Query[RunQuery]) -> Page[RunRow]:
    wanted = RunFilter(**query.model_dump(exclude={"cursor", "limit"}))
    runs, cursor = page_of(runs_of(request.auth, wanted), query.cursor, query.limit)
    return Page[RunRow](items=[RunRow.of(run) for run in runs], next=cursor)


@router.get("/runs/{run_id}", response=RunDetail)
def get_run(request: ApiRequest, run_id: str, query: Query[Waiting]) -> RunDetail:
    run = find_run(request.auth, run_id)
    wait_for_end([run], query.wait)
    return detail_of(run)


@router.post("/runs/{run_id}/cancel", response=RunDetail)
def cancel_run(request: ApiRequest, run_id: str) -> RunDetail:
    return detail_of(cancel(request.auth, find_run(request.auth, run_id)))


@router.get("/runs/{run_id}/events", response=Page[EventRow])
def list_events(request: ApiRequest, run_id: str, query: Query[EventQuery]) -> Page[EventRow]:
    """Pass `next` as `after`. An erased run's events have no body."""
    entries = streams.read(find_run(request.auth, run_id).stream, query.after, query.limit + 1)
    rows = [EventRow.of(entry) for entry in entries[: query.limit]]
    more = len(entries) > query.limit
    return Page[EventRow](items=rows, next=str(rows[-1].sequence) if more else None)


@router.get("/runs/{run_id}/stream", openapi_extra=gives("text/event-stream", "Its events"))
def stream_events(
    request: ApiRequest,
    run_id: str,
    after: Annotated[int, Query(ge=0, lt=2**31)] = 0,
    last: Annotated[int, Header(alias="Last-Event-ID", ge=0, lt=2**31)] = 0,
) -> HttpResponseBase:
    """Server-sent events until the run ends. Resume with `Last-Event-ID`."""
    live_key = ApiKey.objects.filter(id=request.auth.key and request.auth.key.id, revoked_at=None)
    return event_stream(find_run(request.auth, run_id), max(after, last), live_key.exists)


@router.get("/runs/{run_id}/frames/{sha256}", openapi_extra=gives("image/jpeg", "The frame"))
def get_frame(request: ApiRequest, run_id: str, sha256: str) -> HttpResponseBase:
    return content_response(find_run(request.auth, run_id), sha256)


@router.get("/runs/{run_id}/messages/{sha256}", openapi_extra=gives("application/json", "As sent"))
def get_message(request: ApiRequest, run_id: str, sha256: str) -> HttpResponseBase:
    """A message that a `model.called` event names, or the subtitles that the request does."""
    return content_response(find_run(request.auth, run_id), sha256)
