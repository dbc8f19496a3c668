"""Erasure, holds and keys."""

from ninja import Router, Status
from pydantic import BaseModel

from audit.accounts.api_keys import KeyRow, KeyTerms, create_key, list_keys, revoke_key
from audit.api.access import ApiRequest
from audit.api.schemas import Moment, Reason
from audit.runs.erasure import erase
from audit.runs.lookup import find_run, find_video
from audit.runs.models import Run, Video
from audit.runs.retention import set_retention

router = Router(tags=["administering"])


class Erasure(BaseModel):
    erased: list[str]


class Retention(Reason):
    held: bool | None = None
    """A legal hold."""
    retain_until: Moment | None = None
    """It can only be moved later."""


@router.post("/runs/{run_id}/erase", response=Erasure)
def erase_run(request: ApiRequest, run_id: str, body: Reason) -> Erasure:
    """With its forks and reruns. The reason stays on the record for good."""
    return Erasure(erased=erase(request.auth, find_run(request.auth, run_id), reason=body.reason))


@router.post("/videos/{video_id}/erase", response=Erasure)
def erase_video(request: ApiRequest, video_id: str, body: Reason) -> Erasure:
    """With its runs, subtitles and index."""
    video = find_video(request.auth, video_id)
    return Erasure(erased=erase(request.auth, video, reason=body.reason))


@router.post("/runs/{run_id}/retention", response=Retention)
def retain_run(request: ApiRequest, run_id: str, body: Retention) -> Retention:
    return _retain(request, find_run(request.auth, run_id), body)


@router.post("/videos/{video_id}/retention", response=Retention)
def retain_video(request: ApiRequest, video_id: str, body: Retention) -> Retention:
    return _retain(request, find_video(request.auth, video_id), body)


@router.get("/keys", response=list[KeyRow])
def get_keys(request: ApiRequest) -> list[KeyRow]:
    return list_keys(request.auth)


@router.post("/keys", response={201: KeyRow})
def add_key(request: ApiRequest, body: KeyTerms) -> Status[KeyRow]:
    """The reply is the only place where the secret is ever shown."""
    return Status(201, create_key(request.auth, body))


@router.post("/keys/{key_id}/revoke", response=KeyRow)
def revoke(request: ApiRequest, key_id: str) -> KeyRow:
    return revoke_key(request.auth, key_id)


def _retain(request: ApiRequest, subject: Run | Video, body: Retention) -> Retention:
    set_retention(request.auth, subject, **body.model_dump())
    return Retention(reason=body.reason, held=subject.held, retain_until=subject.retain_until)
