"""Receipts, checkpoints and bundles."""

from django.http.response import HttpResponseBase
from ninja import Query, Router
from pydantic import BaseModel

from audit.api.access import ApiRequest, gives
from audit.errors import NotFoundError
from audit.ledger import keys, log
from audit.ledger.notes import Checkpoint
from audit.ledger.receipts import Receipt
from audit.runs.integrity import verify_run
from audit.runs.lookup import find_run
from audit.web.files import bundle_response
from videoseek.errors import BadInputError

router = Router(tags=["proofs"])


class SignedCheckpoint(BaseModel):
    checkpoint: str
    public_keys: list[str]
    """The present key first, then those retired."""
    proof: tuple[str, ...] | None
    """That the log has only grown since the size asked about."""


class Integrity(BaseModel):
    ok: bool
    events: int
    problems: list[str]


@router.get("/runs/{run_id}/receipt", response=Receipt)
def get_receipt(request: ApiRequest, run_id: str) -> Receipt:
    """Keep it: nobody can rewrite the run afterwards without contradicting it."""
    return log.receipt_for(find_run(request.auth, run_id).stream)


@router.get("/runs/{run_id}/integrity", response=Integrity)
def check_run(request: ApiRequest, run_id: str) -> Integrity:
    found = verify_run(find_run(request.auth, run_id))
    problems = [str(problem) for problem in found.problems]
    return Integrity(ok=not problems, events=found.events, problems=problems)


@router.post("/runs/{run_id}/export", openapi_extra=gives("application/zip", "The bundle"))
def export_run(request: ApiRequest, run_id: str, reason: Query[str] = "") -> HttpResponseBase:
    return bundle_response(request.auth, find_run(request.auth, run_id), reason)


@router.get("/checkpoint", response=SignedCheckpoint)
def get_checkpoint(request: ApiRequest, since: Query[int | None] = None) -> SignedCheckpoint:
    """With `since`, the size of an earlier checkpoint, also the proof that it has only grown."""
    note = log.latest_checkpoint()
    if note is None:
        raise NotFoundError("The log is empty; ask something first.")
    size = Checkpoint.parse(note).size
    if since is not None and not 0 < since <= size:
        raise BadInputError(f"since is the size of an earlier checkpoint; give 1 to {size}.")
    return SignedCheckpoint(
        checkpoint=note,
        public_keys=[str(key) for key in keys.public_keys()],
        proof=None if since is None else log.consistency_proof(since, size),
    )
