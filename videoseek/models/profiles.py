"""A profile names a model and declares what it can do. It never holds a secret."""

from typing import Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, PositiveFloat, PositiveInt, field_validator, model_validator

from videoseek.frozen import Frozen
from videoseek.models.usage import Rates, Usage


class Profile(Frozen):
    name: str
    api: Literal["responses", "chat", "local"]
    model: str
    base_url: str = ""
    key_env: str | None = Field(None, pattern=r"^[A-Z_][A-Z0-9_]*$")
    """The name of the environment variable that holds the key."""

    vision: bool = False
    audio: bool = False
    sight_check: Literal["labels", "tokens"] = "labels"
    plain_replies: bool = False
    """For a model too weak for JSON: it gets one frame at a time and answers in words."""

    max_images: PositiveInt = 50
    max_request_mb: PositiveFloat = 20
    max_output_tokens: PositiveInt = 8192
    max_parallel: PositiveInt = 4
    max_attempts: PositiveInt = 3
    timeout: PositiveFloat = 300
    image_tokens: PositiveInt | None = None
    """The most that one image costs, for a model that charges more than most."""

    output_cap_field: Literal["max_completion_tokens", "max_tokens"] = "max_completion_tokens"
    reasoning_effort: str | None = None
    reasoning_summary: bool = False
    explicit_cache: bool = False
    """Keeps frames, which are sent once, out of a prompt cache that charges for writes."""

    prices: tuple[Rates, ...] = ()
    fallbacks: tuple[str, ...] = ()

    @field_validator("prices", mode="before")
    @classmethod
    def _one_or_many(cls, prices: object) -> object:
        return [prices] if isinstance(prices, dict) else prices

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        url = urlsplit(self.base_url)
        if self.is_hosted and not (url.scheme in ("http", "https") and url.hostname):
            raise ValueError("base_url must be an http or https address")
        if "@" in url.netloc or url.query or url.fragment:
            raise ValueError("base_url goes on the record, so it may hold no password or query")
        if self.plain_replies and self.sight_check != "tokens":
            raise ValueError('plain_replies needs sight_check = "tokens"')
        return self

    @property
    def is_hosted(self) -> bool:
        return self.api != "local"

    @property
    def is_openai(self) -> bool:
        host = urlsplit(self.base_url).hostname or ""
        return host.endswith((".openai.com", ".openai.azure.com"))

    @property
    def origin(self) -> str:
        """Opaque reasoning goes back only to the same origin."""
        return f"{self.api} {self.base_url} {self.model}"

    def cost(self, usage: Usage) -> float | None:
        tiers = [rates for rates in self.prices if rates.above < max(usage.input_tokens, 1)]
        return max(tiers, key=lambda rates: rates.above).cost(usage) if tiers else None


LOCAL = Profile(
    name="local",
    api="local",
    model="local",
    vision=True,
    audio=True,
    max_images=8,
    max_parallel=1,
    timeout=3600,
    prices=(Rates(input=0, output=0),),
)
GUIDED = LOCAL.but(name="guided", model="guided", vision=False, audio=False)
