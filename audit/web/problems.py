"""The one shape of every error: RFC 9457."""

from http import HTTPStatus

from django.http import JsonResponse

from videoseek.frozen import Frozen

CONTENT_TYPE = "application/problem+json"

_HEADERS = {
    401: {"WWW-Authenticate": "Bearer"},
    429: {"Retry-After": "60"},
    503: {"Retry-After": "5"},
}


class Problem(Frozen):
    type: str = "about:blank"
    title: str
    status: int
    code: str
    """Stable, for programs."""
    detail: str
    """The cause and the remedy, for people."""


def problem(status: int, detail: str | None = None, code: str | None = None) -> JsonResponse:
    meaning = HTTPStatus(status)
    body = Problem(
        title=meaning.phrase,
        status=status,
        code=code or meaning.phrase.lower().replace(" ", "_"),
        detail=(detail or f"{meaning.description}.").encode(errors="replace").decode(),
    )
    return JsonResponse(
        body.model_dump(), status=status, content_type=CONTENT_TYPE, headers=_HEADERS.get(status)
    )
