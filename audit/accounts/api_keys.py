"""API keys. A secret is shown once, and only its hash is kept."""

import secrets
from datetime import datetime
from typing import Annotated, Literal

from django.db import transaction
from django.utils import timezone
from pydantic import ConfigDict, Field

from audit.accounts.callers import Caller
from audit.accounts.events import KeyCreated, KeyRevoked
from audit.accounts.models import ApiKey, Role
from audit.errors import NotFoundError
from audit.ledger import log
from videoseek.content import digest
from videoseek.drafting import checked_text
from videoseek.frozen import Frozen

Name = Annotated[str, Field(pattern=r"^[^\x00-\x1f]{1,100}$")]


class KeyTerms(Frozen):
    name: Name
    role: Literal["reviewer", "operator", "admin"] = "operator"
    modes: tuple[Name, ...] | None = None
    """Null allows all."""
    profiles: tuple[Name, ...] | None = None
    """Null allows all."""
    requests_per_minute: int = Field(600, ge=1, le=1_000_000)
    monthly_usd: float | None = Field(None, ge=0)
    monthly_tokens: int | None = Field(None, ge=0, lt=2**53)


class KeyRow(KeyTerms):
    model_config = ConfigDict(from_attributes=True)

    id: str
    created_at: datetime
    revoked_at: datetime | None
    secret: str | None = None
    """Only in the reply that creates it."""


@transaction.atomic
def create_key(caller: Caller, terms: KeyTerms) -> KeyRow:
    caller.require(Role.ADMIN)
    log.lock()
    secret = f"vsk_{secrets.token_urlsafe(32)}"
    key = ApiKey.objects.create(
        project=caller.project, secret_sha256=digest(secret.encode()), **terms.model_dump()
    )
    caller.record(caller.project.stream, KeyCreated(key=key.id, role=key.role))
    return KeyRow.model_validate(key).but(secret=secret)


@transaction.atomic
def revoke_key(caller: Caller, key_id: str) -> KeyRow:
    caller.require(Role.ADMIN)
    log.lock()
    key = caller.project.keys.filter(id=checked_text(key_id)).first()
    if key is None:
        raise NotFoundError(f"There is no key {key_id!r}; look its id up in the list of keys.")
    if key.revoked_at is None:
        key.revoked_at = timezone.now()
        key.save(update_fields=["revoked_at"])
        caller.record(caller.project.stream, KeyRevoked(key=key.id))
    return KeyRow.model_validate(key)


def list_keys(caller: Caller) -> list[KeyRow]:
    caller.require(Role.ADMIN)
    return [KeyRow.model_validate(key) for key in caller.project.keys.order_by("created_at")]


def caller_with(secret: str) -> Caller | None:
    # The secret is random and long, so a fast hash is as safe as a slow one.
    live = ApiKey.objects.filter(revoked_at=None).select_related("project")
    key = live.filter(secret_sha256=digest(secret.encode(errors="replace"))).first()
    return Caller(key.project, f"key:{key.id}", role=key.role, key=key) if key else None
