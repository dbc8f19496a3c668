"""What a project and a key allow. Every run passes here, whoever starts it and however."""

from audit.accounts.callers import Caller
from audit.accounts.models import ApiKey
from audit.errors import BudgetSpentError, ForbiddenError
from audit.runs.spending import Balance, spending_of
from videoseek.models.cast import Cast
from videoseek.models.profiles import LOCAL, Profile
from videoseek.modes import Mode
from videoseek.spec import RunSpec

# Under this share of its ceiling, a run could pay for little more than giving up.
_LEAST_SHARE = 0.1


def admit(caller: Caller, spec: RunSpec) -> RunSpec:
    """Call it under the log's lock, so that two runs never reserve the same money."""
    cast, mode = admitted_terms(caller, spec.cast, spec.mode)
    return spec.but(cast=cast, mode=mode, payer=caller.key.id if caller.key else None)


def admitted_terms(caller: Caller, cast: Cast, mode: Mode, runs: int = 1) -> tuple[Cast, Mode]:
    """Without fallbacks that are not allowed, and with no ceiling above a share of the budget."""
    if not allows_mode(caller, mode):
        raise ForbiddenError(f"This key may not use the {mode.name} mode; choose another.")
    named = {cast.planner, cast.observer, cast.verifier, *cast.tool_observers.values()}
    if cast.transcriber and cast.transcriber != LOCAL.name:
        named.add(cast.transcriber)
        has_budget = caller.key and (caller.key.monthly_usd, caller.key.monthly_tokens) != (
            None,
            None,
        )
        if has_budget:
            raise ForbiddenError(
                "Hosted transcription is not metered, so a key with a budget may not use it; "
                "upload subtitles, or leave the transcriber local."
            )
    for name in sorted(named):
        if objection := objection_to(caller, cast.profiles[name]):
            raise ForbiddenError(f"{objection}; choose another profile.")
    kept = {
        n: p for n, p in cast.profiles.items() if n == LOCAL.name or not objection_to(caller, p)
    }
    profiles = {
        name: profile.but(fallbacks=tuple(each for each in profile.fallbacks if each in kept))
        for name, profile in kept.items()
    }
    cast = cast.but(profiles=profiles)
    return cast, _within_budget(caller.key, cast, mode, runs) if caller.key else mode


def allows_mode(caller: Caller, mode: Mode) -> bool:
    return not caller.key or caller.key.modes is None or mode.name in caller.key.modes


def objection_to(caller: Caller, profile: Profile) -> str | None:
    key, name = caller.key, profile.name if profile.is_hosted else LOCAL.name
    if profile.is_hosted and not caller.project.allows_hosted:
        return f"This project forbids hosted models, and {name} is one"
    if ":" in name and not caller.attends:
        return f"{name} is not a profile that an administrator wrote"
    if key and key.profiles is not None and name not in key.profiles:
        return f"This key may not use {name}"
    if key and key.monthly_usd is not None and not profile.prices:
        return f"This key's budget is in money, and {name} has no price"
    return None


def _within_budget(key: ApiKey, cast: Cast, mode: Mode, runs: int) -> Mode:
    if key.monthly_usd is None and key.monthly_tokens is None:
        return mode
    spending, ceilings = spending_of(key), mode.ceilings

    def share(balance: Balance, ceiling: float, unit: str) -> float:
        if balance.left is None or balance.left / runs >= ceiling:
            return ceiling
        if balance.left / runs < _LEAST_SHARE * ceiling:
            raise BudgetSpentError(
                f"This key has {balance.left:,.10g} {unit} left until {spending.resets_at:%Y-%m-%d}"
                f", and {balance.reserved:,.10g} more reserved by runs in progress; "
                "wait, ask with lower ceilings, or have the budget raised."
            )
        return balance.left / runs

    tokens = max(int(share(spending.tokens, ceilings.tokens, "tokens")), 1)
    cost = ceilings.cost_usd
    cost = cost if cast.is_free else share(spending.cost_usd, cost, "dollars")
    return mode.but(ceilings=ceilings.but(tokens=tokens, cost_usd=cost))
