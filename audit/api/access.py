"""Who is calling."""

from typing import Any

from django.http import HttpRequest
from ninja.security import HttpBearer

from audit.accounts import throttle
from audit.accounts.api_keys import caller_with
from audit.accounts.callers import Caller
from audit.errors import RateLimitedError


class ApiRequest(HttpRequest):
    auth: Caller


class ApiKey(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Caller | None:
        caller = caller_with(token)
        if caller and caller.key:
            limit = caller.key.requests_per_minute
            if throttle.is_over(caller.actor, limit=limit, seconds=60):
                raise RateLimitedError(f"This key may make {limit} requests a minute; slow down.")
        return caller


def gives(content_type: str, description: str) -> dict[str, Any]:
    """Describes a response that is not JSON."""
    return {"responses": {200: {"description": description, "content": {content_type: {}}}}}
