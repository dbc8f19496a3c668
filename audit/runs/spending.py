"""What an API key has spent and reserved in this calendar month, in UTC."""

from datetime import UTC, datetime, timedelta

from django.db.models import Q, Sum

from audit.accounts.models import ApiKey
from audit.runs.models import ACTIVE, Run
from videoseek.frozen import Frozen


class Balance(Frozen):
    spent: float
    reserved: float
    """The ceilings of runs that have not ended."""
    budget: float | None
    left: float | None


class Spending(Frozen):
    cost_usd: Balance
    tokens: Balance
    resets_at: datetime


def spending_of(key: ApiKey) -> Spending:
    month = datetime.now(UTC).replace(day=1, hour=0, minute=0, second=0, microsecond=0)
    own = Run.objects.filter(payer=key.id, created_at__gte=month)
    # One statement, so that a run that ends meanwhile is counted exactly once.
    sums = own.aggregate(
        usd=Sum("billed_usd", default=0),
        tokens_=Sum("billed_tokens", default=0),
        reserved_usd=Sum("billed_usd", default=0, filter=Q(state__in=ACTIVE)),
        reserved_tokens=Sum("billed_tokens", default=0, filter=Q(state__in=ACTIVE)),
    )
    return Spending(
        cost_usd=_balance(sums["usd"], sums["reserved_usd"], key.monthly_usd),
        tokens=_balance(sums["tokens_"], sums["reserved_tokens"], key.monthly_tokens),
        resets_at=(month + timedelta(days=32)).replace(day=1),
    )


def _balance(billed: float, reserved: float, budget: float | None) -> Balance:
    left = None if budget is None else max(round(budget - billed, 9), 0)
    return Balance(spent=round(billed - reserved, 9), reserved=reserved, budget=budget, left=left)
