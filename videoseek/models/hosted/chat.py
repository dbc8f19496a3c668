"""The Chat Completions API."""

import json

from videoseek.content import ContentStore
from videoseek.models.hosted import wire
from videoseek.models.hosted.wire import Json
from videoseek.models.messages import Image, Message, Native, Reply
from videoseek.models.profiles import Profile
from videoseek.models.protocol import Completion, Request

# Opaque state that Gemini, OpenRouter and DeepSeek each want back unchanged.
_OPAQUE_FIELDS = ("extra_content", "reasoning_details", "reasoning_content")


def write(request: Request, profile: Profile, content: ContentStore) -> Json:
    body: Json = {
        "model": profile.model,
        "messages": [_message(message, profile, content) for message in request.messages],
        profile.output_cap_field: request.max_output_tokens,
    }
    if profile.is_openai:
        body["store"] = False  # Other servers store nothing, and some reject the field.
    if profile.reasoning_effort:
        body["reasoning_effort"] = profile.reasoning_effort
    if request.tools:
        body["tools"] = [{"type": "function", "function": t.model_dump()} for t in request.tools]
    if request.must_call:
        body["tool_choice"] = {"type": "function", "function": {"name": request.must_call}}
    return body


def read(body: Json, request: Request, profile: Profile) -> Completion:
    choice = body["choices"][0]
    message = choice["message"]
    sent = message.get("tool_calls") or []
    found = [(c.get("id"), c["function"].get("name"), c["function"].get("arguments")) for c in sent]
    opaque = {"message": _opaque(message), "calls": [_opaque(call) for call in sent]}
    has_opaque = opaque["message"] or any(opaque["calls"])
    text = message.get("content") or ""
    reply = Reply(
        text=text if isinstance(text, str) else "".join(part.get("text", "") for part in text),
        calls=wire.tool_calls(found, len(request.messages)),
        reasoning_summary=message.get("reasoning") or message.get("reasoning_content") or "",
        native=Native(origin=profile.origin, items=json.dumps(opaque)) if has_opaque else None,
        model=body.get("model") or "",
    )
    reason = choice.get("finish_reason")
    return wire.whole(
        request,
        reply,
        wire.usage_of(body.get("usage"), "prompt", "completion"),
        stopped_by=reason if reason in ("length", "content_filter", "error") else "",
        refusal=message.get("refusal") or "",
    )


def _opaque(item: Json) -> Json:
    return {field: item[field] for field in _OPAQUE_FIELDS if item.get(field)}


def _message(message: Message, profile: Profile, content: ContentStore) -> Json:
    written: Json = {"role": message.role, "content": message.text}
    if message.images:
        written["content"] = [_part(part, content) for part in message.parts]
    if message.answers_call:
        written["tool_call_id"] = message.answers_call
    opaque = wire.native_items(message, profile) or {"calls": [{}] * len(message.calls)}
    if message.calls:
        written["content"] = message.text or None
        written["tool_calls"] = [
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.name, "arguments": wire.sendable(call.arguments)},
                **extra,
            }
            for call, extra in zip(message.calls, opaque["calls"], strict=True)
        ]
    return {**written, **opaque.get("message", {})}


def _part(part: str | Image, content: ContentStore) -> Json:
    if isinstance(part, str):
        return {"type": "text", "text": part}
    image = {"url": wire.data_url(part, content), "detail": part.detail}
    return {"type": "image_url", "image_url": image}
