"""Refusals that an API tells apart by status. Each message is one sentence: cause, then remedy."""

from videoseek.errors import BadInputError


class NotFoundError(BadInputError):
    pass


class ConflictError(BadInputError):
    """The request is sound, but the state of things does not allow it."""


class ForbiddenError(BadInputError):
    pass
