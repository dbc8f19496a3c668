"""The Responses API, used without server-side state."""

import json

from videoseek.content import ContentStore
from videoseek.models.hosted import wire
from videoseek.models.hosted.wire import Json
from videoseek.models.messages import Image, Message, Native, Reply
from videoseek.models.profiles import Profile
from videoseek.models.protocol import Completion, Request


def write(request: Request, profile: Profile, content: ContentStore) -> Json:
    body: Json = {
        "model": profile.model,
        "input": [item for m in request.messages for item in _items(m, profile, content)],
        "max_output_tokens": request.max_output_tokens,
        "store": False,
    }
    summary = "auto" if profile.reasoning_summary else None
    if reasoning := {
        k: v for k, v in [("effort", profile.reasoning_effort), ("summary", summary)] if v
    }:
        body["reasoning"] = reasoning
        body["include"] = ["reasoning.encrypted_content"]
    if request.tools:
        body["tools"] = [
            {"type": "function", "strict": False, **tool.model_dump()} for tool in request.tools
        ]
    elif profile.explicit_cache:
        body["prompt_cache_options"] = {"mode": "explicit"}
    if request.must_call:
        body["tool_choice"] = {"type": "function", "name": request.must_call}
    return body


def read(body: Json, request: Request, profile: Profile) -> Completion:
    items = body["output"]
    parts = [part for item in _of_type(items, "message") for part in item["content"]]
    sent = _of_type(items, "function_call")
    found = [(call.get("call_id"), call.get("name"), call.get("arguments")) for call in sent]
    summaries = [
        part for item in _of_type(items, "reasoning") for part in item.get("summary") or []
    ]
    reply = Reply(
        text="\n".join(part["text"] for part in _of_type(parts, "output_text")),
        calls=wire.tool_calls(found, len(request.messages)),
        reasoning_summary="\n".join(part["text"] for part in summaries),
        # Only a planner's reply is ever sent back.
        native=Native(origin=profile.origin, items=json.dumps(items)) if request.tools else None,
        model=body.get("model") or "",
    )
    status = body.get("status") or "completed"
    reason = (body.get("incomplete_details") or {}).get("reason") or status
    usage = wire.usage_of(body.get("usage"), "input", "output")
    # `transformers serve` calls a reply completed even where the cap ended it.
    is_at_cap = usage is not None and usage.output_tokens == request.max_output_tokens
    return wire.whole(
        request,
        reply,
        usage,
        stopped_by=reason if status != "completed" else "max_output_tokens" * is_at_cap,
        refusal=" ".join(part["refusal"] for part in _of_type(parts, "refusal")),
    )


def _of_type(items: list[Json], kind: str) -> list[Json]:
    return [item for item in items if item.get("type") == kind]


def _items(message: Message, profile: Profile, content: ContentStore) -> list[Json]:
    if message.role == "tool":
        output = {"call_id": message.answers_call, "output": message.text}
        return [{"type": "function_call_output", **output}]
    if message.role == "assistant":
        return _assistant_items(message, profile)
    parts = [_part(part, content) for part in message.parts] if message.images else message.text
    return [{"role": message.role, "content": parts}]


def _assistant_items(message: Message, profile: Profile) -> list[Json]:
    items: list[Json] | None = wire.native_items(message, profile)
    if items is None:
        items = [{"role": "assistant", "content": message.text}] if message.text else []
        items += [{"type": "function_call", "name": call.name} for call in message.calls]
    for item, call in zip(_of_type(items, "function_call"), message.calls, strict=True):
        item.update(call_id=call.id, arguments=wire.sendable(call.arguments))
    # With nothing stored, the server cannot look up reasoning that came without its content.
    return [
        item for item in items if item.get("type") != "reasoning" or item.get("encrypted_content")
    ]


def _part(part: str | Image, content: ContentStore) -> Json:
    if isinstance(part, str):
        return {"type": "input_text", "text": part}
    return {"type": "input_image", "image_url": wire.data_url(part, content), "detail": part.detail}
