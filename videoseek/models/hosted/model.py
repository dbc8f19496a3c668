"""One attempt over HTTP. The client never retries, so that every attempt is on the record."""

import os
import time
from functools import lru_cache
from typing import Any

import httpx2
import openai
from pydantic_core import from_json

from videoseek.content import ContentStore
from videoseek.models.hosted import chat, responses
from videoseek.models.hosted.failures import failure
from videoseek.models.hosted.wire import Json, usage_of
from videoseek.models.profiles import Profile
from videoseek.models.protocol import Completion, ModelError, Request
from videoseek.models.usage import Usage

_SECONDS_TO_CONNECT = 10
_MOST_REPLY_BYTES = 16_000_000
_SHORTEST_REAL_KEY = 8  # Shorter ones are placeholders, and ordinary words.
_OWN_HEADERS = (
    "accept",
    "authorization",
    "connection",
    "content-",
    "host",
    "user-agent",
    "x-stainless-",
)


class HostedModel:
    def __init__(self, profile: Profile, content: ContentStore) -> None:
        self._profile = profile
        self._content = content
        self._key = os.environ.get(profile.key_env or "", "").strip()

    def prepare(self, request: Request) -> None:
        if self._profile.key_env and not (
            self._key.isascii() and self._key.isprintable() and self._key
        ):
            message = f"{self._profile.key_env} holds no usable key; set it where the run executes."
            raise ModelError("bad_key", message, usage=Usage())
        self._endpoint()

    def complete(self, request: Request, timeout: float) -> Completion:
        api = chat if self._profile.api == "chat" else responses
        text = self._post(api.write(request, self._profile, self._content), timeout)
        try:
            body = from_json(text)
            if body.get("error"):
                error = failure(200, text, {})
                error.usage = usage_of(body.get("usage"), "input", "output")
                raise error
            completion: Completion = api.read(body, request, self._profile)
        except ValueError, LookupError, TypeError, AttributeError:
            message = f"The server's reply is not in the {self._profile.api} format."
            raise ModelError("malformed_reply", message, passes=True) from None
        return completion

    @property
    def _client(self) -> openai.OpenAI:
        profile = self._profile
        return _shared_client(profile.base_url, self._key, profile.key_env == "OPENAI_API_KEY")

    def _endpoint(self) -> Any:
        client = self._client
        resource = client.chat.completions if self._profile.api == "chat" else client.responses
        return resource.with_streaming_response

    def _post(self, body: Json, timeout: float) -> str:
        limits = httpx2.Timeout(timeout, connect=min(timeout, _SECONDS_TO_CONNECT))
        deadline = time.monotonic() + timeout
        try:
            with self._endpoint().create(**body, timeout=limits) as response:
                return self._without_key(_read_until(deadline, response))
        except openai.APIStatusError as error:
            said = self._without_key(error.response.text)
            raise failure(error.status_code, said, error.response.headers) from None
        except (openai.APIConnectionError, httpx2.HTTPError) as error:
            raise self._lost(
                error.__cause__ if isinstance(error, openai.APIError) else error
            ) from None

    def _lost(self, cause: BaseException | None) -> ModelError:
        if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout):
            message = f"No server answers at {self._profile.base_url}."
            return ModelError("unreachable", message, passes=True, usage=Usage())
        if isinstance(cause, httpx2.TimeoutException):
            return ModelError("timeout", "No reply came in time.", passes=True)
        return ModelError("connection_lost", "The connection broke during the call.", passes=True)

    def _without_key(self, text: str) -> str:
        return text.replace(self._key, "[key]") if len(self._key) >= _SHORTEST_REAL_KEY else text


def _read_until(deadline: float, response: Any) -> str:
    # The client's timeout is per read, which a server that drips bytes would never reach.
    received = bytearray()
    for chunk in response.iter_bytes():
        received += chunk
        if time.monotonic() > deadline:
            raise httpx2.ReadTimeout("deadline")
        if len(received) > _MOST_REPLY_BYTES:
            raise ModelError("malformed_reply", "The reply is far longer than any model writes.")
    return received.decode(errors="replace")


@lru_cache(maxsize=32)
def _shared_client(base_url: str, key: str, uses_openai_environment: bool) -> openai.OpenAI:
    hooks = {} if uses_openai_environment else {"request": [_drop_ambient_headers]}
    return openai.OpenAI(
        base_url=base_url,
        api_key=key or "none",
        default_headers={"Authorization": f"Bearer {key or 'none'}"},
        max_retries=0,
        # A redirect would send the footage to a host that nobody named.
        http_client=openai.DefaultHttpxClient(follow_redirects=False, event_hooks=hooks),
    )


def _drop_ambient_headers(request: httpx2.Request) -> None:
    """The client adds headers from OPENAI_* variables, which are no other server's business."""
    for name in list(request.headers):
        if not name.startswith(_OWN_HEADERS):
            del request.headers[name]
