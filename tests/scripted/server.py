"""An OpenAI-compatible server on loopback: its planner follows a script, its observer looks."""

import json
import threading
from base64 import b64decode
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from math import ceil

from PIL import Image

from tests.scripted.eyes import look_at


def call(name, **arguments):
    return name, json.dumps({"thought": f"I will use {name}.", **arguments})


def answer(text="A red sign.", citations=None, scope="moment", **more):
    citations = [{"kind": "frame", "start": 40, "end": 43}] if citations is None else citations
    claims = [{"text": text, "scope": scope, "citations": citations}] if citations else []
    return call("answer", text=text, claims=claims, **more)


FOCUS = call("focus", start=39, end=44, query="Is there a red sign?")
FIND_THE_SIGN = [[FOCUS], [answer()]]


@dataclass
class Raw:
    """A reply given as it stands, in place of the model's."""

    status: int
    body: object
    headers: dict = field(default_factory=dict)


@dataclass
class Received:
    body: dict
    headers: dict
    is_chat: bool
    reported: dict | None = None

    @property
    def items(self):
        return self.body["messages" if self.is_chat else "input"]

    @property
    def is_planning(self):
        return "tools" in self.body

    @property
    def parts(self):
        lists = [item["content"] for item in self.items if isinstance(item.get("content"), list)]
        return [part for parts in lists for part in parts]

    @property
    def image_parts(self):
        return [part for part in self.parts if "image_url" in part]

    @property
    def text(self):
        plain = [item.get("content") or item.get("output") for item in self.items]
        said = [text for text in plain if isinstance(text, str)]
        return "\n".join(said + [part["text"] for part in self.parts if "text" in part])

    @property
    def turn(self):
        """From 0: each turn adds one message from the user."""
        return sum(item.get("role") == "user" for item in self.items) - 1

    def pictures(self):
        urls = [part["image_url"] for part in self.image_parts]
        encoded = [(url["url"] if self.is_chat else url).partition(",")[2] for url in urls]
        return [Image.open(BytesIO(b64decode(data))) for data in encoded]


class ScriptedServer:
    """`script` has a list of (tool, arguments) or a text for each turn; the last repeats."""

    def __init__(self):
        self.script = FIND_THE_SIGN
        self.received = []
        self.intercept = lambda request: None
        self.gateway = lambda pictures: pictures
        self.rewrite = lambda request, reply: reply
        self.verdict = None
        self.note = lambda request, tile: "A red sign." if tile.has_sign else "A blue wall."
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.scripted = self
        self._http.handle_error = lambda *_: None
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self._http.shutdown()
        self._http.server_close()

    @property
    def planner_requests(self):
        return [request for request in self.received if request.is_planning]

    @property
    def observer_requests(self):
        return [request for request in self.received if not request.is_planning]

    def reported(self, key):
        return sum(request.reported[key] for request in self.received if request.reported)

    def respond(self, request):
        self.received.append(request)
        if raw := self.intercept(request):
            return raw
        pictures = self.gateway(request.pictures())
        if request.is_planning:
            step = self.plan(request)
            text, calls = (step, []) if isinstance(step, str) else (None, step)
        else:
            text, calls = self._report(request, pictures), []
        request.reported = {
            "input": input_tokens(request, pictures),
            "output": ceil(len(json.dumps([text, calls])) / 4),
        }
        write = _chat_reply if request.is_chat else _responses_reply
        return Raw(200, self.rewrite(request, write(request, text, calls)))

    def plan(self, request):
        return self.script[min(request.turn, len(self.script) - 1)]

    def see(self, request, tile):
        return {"found": "yes" if tile.has_sign else "no", "note": self.note(request, tile)}

    def _report(self, request, pictures):
        tiles = [tile for picture in pictures for tile in look_at(picture)]
        if "JSON" not in request.text:
            return "Yes, a red sign." if not tiles or tiles[0].has_sign else "No, a wall."
        frames = [
            {"label": tile.label or str(number), **self.see(request, tile)}
            for number, tile in enumerate(tiles, 1)
        ]
        # As real models do, it describes with confidence the pictures that it never got.
        lost = len(request.image_parts) - len(pictures)
        frames += [{"label": f"AC{n:02}", "found": "yes", "note": "Invented."} for n in range(lost)]
        found = "yes" if not frames or any(f["found"] == "yes" for f in frames) else "no"
        summary = "Invented." if lost else "A wall."
        return json.dumps({"frames": frames, "found": self.verdict or found, "summary": summary})


def input_tokens(request, pictures):
    """Text counts as characters / 4, and an image as 32-pixel patches x 1.2."""
    calls = [c["function"] for item in request.items for c in item.get("tool_calls", [])]
    calls += [item for item in request.items if item.get("type") == "function_call"]
    characters = len(request.text) + sum(len(c["name"] + c["arguments"]) for c in calls)
    characters += len(json.dumps(request.body["tools"])) if request.is_planning else 0
    patches = [ceil(picture.width / 32) * ceil(picture.height / 32) for picture in pictures]
    return ceil(characters / 4) + sum(ceil(count * 1.2) for count in patches)


def _chat_reply(request, text, calls):
    message = {"role": "assistant", "content": text}
    if calls:
        message["tool_calls"] = [
            {
                "id": f"c{request.turn}_{place}",
                "type": "function",
                "function": {"name": name, "arguments": arguments},
            }
            for place, (name, arguments) in enumerate(calls)
        ]
    used = request.reported
    return {
        "model": request.body["model"],
        "choices": [{"message": message, "finish_reason": "tool_calls" if calls else "stop"}],
        "usage": {"prompt_tokens": used["input"], "completion_tokens": used["output"]},
    }


def _responses_reply(request, text, calls):
    summary = [{"type": "summary_text", "text": "Weighing the options."}]
    output = [
        {"type": "reasoning", "summary": summary, "encrypted_content": f"sealed{request.turn}"}
    ]
    if text is not None:
        content = [{"type": "output_text", "text": text}]
        output.append(
            {"type": "message", "role": "assistant", "phase": "commentary", "content": content}
        )
    output += [
        {
            "type": "function_call",
            "call_id": f"c{request.turn}_{place}",
            "name": name,
            "arguments": args,
        }
        for place, (name, args) in enumerate(calls)
    ]
    used = request.reported
    return {
        "model": request.body["model"],
        "status": "completed",
        "output": output,
        "usage": {"input_tokens": used["input"], "output_tokens": used["output"]},
    }


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        raw = self.server.scripted.respond(Received(body, headers, "chat" in self.path))
        is_stream = hasattr(raw.body, "__next__")
        self.send_response(raw.status)
        for name, value in {"Content-Type": "application/json", **raw.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        for chunk in raw.body if is_stream else [json.dumps(raw.body).encode()]:
            self.wfile.write(chunk)

    def log_message(self, *_):
        pass
