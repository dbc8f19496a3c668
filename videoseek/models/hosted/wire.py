"""What the two APIs share in writing a request and reading a reply."""

import json
from base64 import b64encode
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from videoseek.content import ContentStore
from videoseek.models.messages import Image, Message, Reply, ToolCall
from videoseek.models.profiles import Profile
from videoseek.models.protocol import Completion, ModelError, Request
from videoseek.models.usage import Usage

Json = dict[str, Any]

_MOST_TOKENS = 2**40


def data_url(image: Image, content: ContentStore) -> str:
    return "data:image/jpeg;base64," + b64encode(content.get(image.sha256)).decode()


def native_items(message: Message, profile: Profile) -> Any:
    """The reply in its provider's own form, for that provider alone."""
    if message.native and message.native.origin == profile.origin:
        return json.loads(message.native.items)
    return None


def sendable(arguments: str) -> str:
    """Some servers reject a history that holds the malformed arguments they themselves sent."""
    with suppress(ValueError):
        if isinstance(json.loads(arguments), dict):
            return arguments
    return "{}"


def tool_calls(found: Iterable[tuple[object, object, object]], turn: int) -> tuple[ToolCall, ...]:
    """From (id, name, arguments). Each result needs a distinct id to answer to."""
    calls: dict[str, ToolCall] = {}
    for place, (given, name, arguments) in enumerate(found):
        is_usable = isinstance(given, str) and given and given not in calls
        call_id = str(given) if is_usable else f"call_{turn}_{place}"
        text = arguments if isinstance(arguments, str) else json.dumps(arguments or {})
        calls[call_id] = ToolCall(id=call_id, name=str(name or ""), arguments=text)
    return tuple(calls.values())


def usage_of(reported: Mapping[str, Any] | None, given: str, made: str) -> Usage | None:
    """`given` and `made` are the API's words for input and output."""

    def count(holder: Mapping[str, Any] | None, key: str) -> int:
        value = (holder or {}).get(key)
        return value if isinstance(value, int) and 0 <= value < _MOST_TOKENS else 0

    inputs = count(reported, f"{given}_tokens")
    if not (reported and inputs):
        return None
    # Gemini leaves thinking out of its output count, but not out of the total.
    outputs = max(count(reported, f"{made}_tokens"), count(reported, "total_tokens") - inputs)
    return Usage(
        input_tokens=inputs,
        output_tokens=outputs,
        cached_tokens=count(reported.get(f"{given}_tokens_details"), "cached_tokens"),
        cache_write_tokens=count(reported.get(f"{given}_tokens_details"), "cache_write_tokens"),
        reasoning_tokens=count(reported.get(f"{made}_tokens_details"), "reasoning_tokens"),
    )


def whole(
    request: Request, reply: Reply, usage: Usage | None, stopped_by: str, refusal: str
) -> Completion:
    """The completion, unless the reply is a failure inside a 200."""
    if request.only_counts:
        return Completion(reply, usage)
    if refusal:
        code, message = "model_refused", f"It refused: {refusal}"
    elif stopped_by == "content_filter":
        code, message = "content_filtered", "The provider's content filter stopped the reply."
    elif stopped_by:
        code, message = "cut_off", f"The reply was cut off ({stopped_by}); raise max_output_tokens."
    elif not (reply.text.strip() or reply.calls):
        code, message = "empty_reply", "The reply was empty."
    else:
        return Completion(reply, usage)
    raise ModelError(code, message, usage=usage, reply=reply)
