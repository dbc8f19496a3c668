"""Changing what a key may spend, without replacing the key."""

from typing import Literal

from django.db import transaction
from pydantic import Field

from audit.accounts.callers import Caller
from audit.accounts.models import ApiKey, Role
from audit.errors import NotFoundError
from audit.ledger import log
from videoseek.drafting import checked_text
from videoseek.frozen import Frozen


class BudgetSet(Frozen):
    """Null is no limit."""

    type: Literal["budget.set"] = "budget.set"
    key: str
    monthly_usd: float | None = Field(ge=0)
    monthly_tokens: int | None = Field(ge=0, lt=2**53)


def keys_of(caller: Caller) -> list[ApiKey]:
    caller.require(Role.ADMIN)
    return sorted(caller.project.keys.order_by("created_at"), key=lambda key: bool(key.revoked_at))


@transaction.atomic
def set_budget(caller: Caller, budget: BudgetSet) -> None:
    """Runs in progress keep what they have reserved."""
    caller.require(Role.ADMIN)
    log.lock()
    key = caller.project.keys.filter(id=checked_text(budget.key), revoked_at=None)
    if not key.update(monthly_usd=budget.monthly_usd, monthly_tokens=budget.monthly_tokens):
        raise NotFoundError(f"There is no live key {budget.key!r}; choose one from the list.")
    caller.record(caller.project.stream, budget)
