"""Tokens, and what they cost."""

from pydantic import NonNegativeFloat

from videoseek.frozen import Frozen


class Usage(Frozen):
    """As the server reported it. The details are parts of the two totals, never additions."""

    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    cache_write_tokens: int = 0
    reasoning_tokens: int = 0


class Rates(Frozen):
    """US dollars for a million tokens."""

    input: NonNegativeFloat
    output: NonNegativeFloat
    cached: NonNegativeFloat | None = None
    cache_write: NonNegativeFloat | None = None
    above: int = 0
    """These rates apply to a whole request with more input tokens than this."""

    def cost(self, usage: Usage) -> float:
        plain = max(usage.input_tokens - usage.cached_tokens - usage.cache_write_tokens, 0)
        millionths = (
            plain * self.input
            + usage.cached_tokens * (self.input if self.cached is None else self.cached)
            + usage.cache_write_tokens * (self.cache_write or self.input)
            + usage.output_tokens * self.output
        )
        return round(millionths / 1e6, 9)


class Charge(Frozen):
    """What an attempt counts against the ceilings. An unknown cost is None."""

    tokens: int = 0
    cost_usd: float | None = 0
