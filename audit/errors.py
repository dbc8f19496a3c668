"""Refusals that an API tells apart by status. Each message is one sentence: cause, then remedy."""

from videoseek.errors import BadInputError


class RefusedError(BadInputError):
    status: int
    code: str


class NotFoundError(RefusedError):
    status, code = 404, "not_found"


class ConflictError(RefusedError):
    """The request is sound, but the state of things does not allow it."""

    status, code = 409, "conflict"


class ForbiddenError(RefusedError):
    status, code = 403, "forbidden"


class BudgetSpentError(RefusedError):
    status, code = 402, "budget_spent"


class BusyError(RefusedError):
    status, code = 503, "busy"


class RateLimitedError(RefusedError):
    status, code = 429, "rate_limited"
