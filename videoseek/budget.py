"""What a run has left, and the most that a request can take of it."""

from collections.abc import Iterable, Sequence
from math import ceil, fsum

from videoseek.answers import Limit
from videoseek.events import Left
from videoseek.models.messages import Image, Message
from videoseek.models.profiles import Profile
from videoseek.models.protocol import Request
from videoseek.models.usage import Charge, Usage
from videoseek.trajectory import Trajectory

_TIME_KEPT_FOR_THE_ANSWER = 0.2
_TOKENS_AROUND_A_MESSAGE = 16
_TOKENS_PER_PATCH = 2.5
_LEAST_IMAGE_TOKENS = 1200


def left(trajectory: Trajectory) -> Left:
    ceilings = trajectory.spec.mode.ceilings
    spent = total(attempt.charge for attempt in trajectory.own_attempts)
    shown = sum(len(call.look.stills) for call in trajectory.calls.values() if call.look)
    return Left(
        turns=max(ceilings.turns - trajectory.turn.number, 0),
        frames=max(ceilings.frames - shown, 0),
        tokens=ceilings.tokens - spent.tokens,
        cost_usd=round(ceilings.cost_usd - (spent.cost_usd or 0), 9),
        seconds=round(ceilings.seconds - trajectory.clock, 6),
    )


def total(charges: Iterable[Charge]) -> Charge:
    """An unknown cost cannot be held to a ceiling, so it adds nothing here."""
    charges = list(charges)
    return Charge(
        tokens=sum(charge.tokens for charge in charges),
        cost_usd=fsum(charge.cost_usd or 0 for charge in charges),
    )


def seconds_allowed(trajectory: Trajectory, is_last: bool) -> float:
    ceiling = trajectory.spec.mode.ceilings.seconds
    return ceiling * (1 if is_last else 1 - _TIME_KEPT_FOR_THE_ANSWER) - trajectory.clock


def limit_against(
    trajectory: Trajectory, charges: Sequence[Charge], is_last: bool, delay: float = 0
) -> Limit | None:
    """The ceiling that these charges would pass, if any."""
    remaining, wanted = left(trajectory), total(charges)
    if wanted.tokens > remaining.tokens:
        return "tokens"
    if (wanted.cost_usd or 0) > remaining.cost_usd:
        return "cost"
    return "time" if seconds_allowed(trajectory, is_last) <= delay else None


def reservation(profile: Profile, request: Request, more_bytes: int = 0) -> Charge:
    """An upper bound: no tokenizer makes more than a token of each byte."""
    if not profile.is_hosted:
        return Charge()
    tools = sum(tool.size for tool in request.tools)
    most = tools + more_bytes + sum(_most_tokens(profile, m) for m in request.messages)
    usage = Usage(input_tokens=most, output_tokens=request.max_output_tokens)
    costs = [profile.cost(usage), profile.cost(usage.but(cache_write_tokens=most))]
    return Charge(
        tokens=most + request.max_output_tokens,
        cost_usd=max((cost for cost in costs if cost is not None), default=None),
    )


def _most_tokens(profile: Profile, message: Message) -> int:
    images = sum(profile.image_tokens or _most_image_tokens(image) for image in message.images)
    return len(message.stored) + images + _TOKENS_AROUND_A_MESSAGE


def _most_image_tokens(image: Image) -> int:
    patches = ceil(image.width / 32) * ceil(image.height / 32)
    return max(ceil(patches * _TOKENS_PER_PATCH), _LEAST_IMAGE_TOKENS)
