"""Published prices, pinned into a profile so that an old run's cost never changes."""

from decimal import Decimal
from functools import cache
from typing import Any
from urllib.parse import urlsplit

from videoseek.models.usage import Rates

_FIELDS = {
    "input": "input_mtok",
    "output": "output_mtok",
    "cached": "cache_read_mtok",
    "cache_write": "cache_write_mtok",
}


@cache
def list_prices(base_url: str, model: str) -> tuple[Rates, ...]:
    """Nothing for a server that is not a known provider, whatever it calls its model."""
    if urlsplit(base_url).scheme != "https":
        return ()
    from genai_prices import Usage, calc_price

    try:
        table = calc_price(Usage(input_tokens=1), model, provider_api_url=base_url).model_price
    except LookupError:
        return ()
    prices: dict[str, Any] = {ours: getattr(table, theirs) for ours, theirs in _FIELDS.items()}
    if prices["input"] is None or prices["output"] is None:
        return ()
    starts = {tier.start for price in prices.values() for tier in getattr(price, "tiers", ())}
    return tuple(
        Rates.model_validate({"above": start} | {k: _at(p, start) for k, p in prices.items()})
        for start in sorted({0, *starts})
    )


def _at(price: Any, start: int) -> float | None:
    if price is None or isinstance(price, Decimal):
        return None if price is None else float(price)
    reached = [tier.price for tier in price.tiers if tier.start <= start]
    return float(reached[-1] if reached else price.base)
