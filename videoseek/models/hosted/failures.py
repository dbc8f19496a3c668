"""Each way in which a server says no, under one stable code."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from videoseek.models.protocol import ModelError
from videoseek.models.usage import Usage

_LONGEST_MESSAGE = 400
_LONGEST_WAIT = 86_400.0

# Checked before the status, which misleads: a spent quota is a 429, and no projector a 500.
_PERMANENT_BY_WORDS = {
    "quota_spent": (
        "insufficient_quota",
        "credit_balance_exhausted",
        "spend_limit_exceeded",
        "usage_limit_exceeded",
    ),
    "bad_key": ("invalid_api_key", "api key not valid", "valid api key"),
    "content_filtered": ("content_filter", "content_policy_violation", "responsibleai"),
    "too_many_images": ("too many images", "maximum number of images", "image(s) may be provided"),
    "no_vision": ("mmproj", "support image", "image input is not supported", "not a multimodal"),
    "context_overflow": ("context_length_exceeded", "context length", "context size"),
}
_PERMANENT_BY_STATUS = {401: "bad_key", 402: "quota_spent", 403: "bad_key", 404: "model_not_found"}
_REMEDIES = {
    "bad_key": "The server refused the key; check the variable that the profile names.",
    "quota_spent": "The quota is spent; add credit or name another profile.",
    "too_many_images": "Lower max_images in the profile.",
    "no_vision": "The model takes no images; name an observer that does.",
    "model_not_found": "Check the model's name and base_url.",
    "context_overflow": "Give the model a longer context, or lower max_output_tokens.",
}


def failure(status: int, body: str, headers: Mapping[str, str]) -> ModelError:
    """`status` is 200 for an error inside a reply that claims success."""
    error = _error_in(body)
    if status == 200 and isinstance(error.get("code"), int):
        status = int(str(error["code"]))
    code, passes = _classify(status, body.lower())
    # Servers quote part of a key that they refuse.
    said = "" if code == "bad_key" else " ".join(str(error.get("message", body)).split())
    message = f"HTTP {status}: {said[:_LONGEST_MESSAGE]} {_REMEDIES.get(code, '')}"
    return ModelError(
        code,
        " ".join(message.encode(errors="replace").decode().split()),
        passes=passes and headers.get("x-should-retry") != "false",
        retry_after=_retry_after(headers),
        # A gateway that gave up waiting may have left the model running.
        usage=None if status in (200, 504, 524) else Usage(),
    )


def _classify(status: int, body: str) -> tuple[str, bool]:
    for code, phrases in _PERMANENT_BY_WORDS.items():
        if any(phrase in body for phrase in phrases):
            return code, False
    if status in _PERMANENT_BY_STATUS:
        return _PERMANENT_BY_STATUS[status], False
    if status == 429 or "rate_limit_exceeded" in body:
        return "rate_limited", True
    if status in (408, 409) or status >= 500 or "server_error" in body:
        return "server_error", status != 501
    return "request_refused", False


def _error_in(body: str) -> Mapping[str, object]:
    with suppress(ValueError):
        match json.loads(body):
            case {"error": dict(error)} | [{"error": dict(error)}, *_]:
                return error
            case {"error": str(message)} | {"message": str(message)} | {"detail": str(message)}:
                return {"message": message}
    return {}


def _retry_after(headers: Mapping[str, str]) -> float | None:
    waits: tuple[Callable[[], float], ...] = (
        lambda: float(headers["retry-after-ms"]) / 1000,
        lambda: float(headers["retry-after"]),
        lambda: (parsedate_to_datetime(headers["retry-after"]) - datetime.now(UTC)).total_seconds(),
    )
    for wait in waits:
        with suppress(KeyError, ValueError, TypeError):
            return min(_LONGEST_WAIT, max(0.0, wait()))
    return None
