"""What goes to a model and comes back, in a form that belongs to no one API."""

from functools import cached_property
from typing import Any, Literal

from videoseek.content import canonical, digest
from videoseek.frozen import Frozen


class Image(Frozen):
    sha256: str
    width: int
    height: int
    detail: Literal["low", "high"]


class ToolSchema(Frozen):
    name: str
    description: str
    parameters: dict[str, Any]

    @cached_property
    def size(self) -> int:
        return len(canonical(self.model_dump()))


class ToolCall(Frozen):
    id: str
    name: str
    arguments: str
    """As the model wrote them, which may not be JSON."""


class Native(Frozen):
    """The provider's own form of a reply, with whatever opaque items it must get back."""

    origin: str
    items: str
    """JSON, kept as text because canonical JSON would change large integers."""


class Reply(Frozen):
    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    reasoning_summary: str = ""
    """The provider's account of the reasoning, which is not the reasoning itself."""
    native: Native | None = None
    model: str = ""
    """The model that the server says answered."""


class Message(Frozen):
    role: Literal["system", "user", "assistant", "tool"]
    parts: tuple[str | Image, ...] = ()
    calls: tuple[ToolCall, ...] = ()
    answers_call: str | None = None
    native: Native | None = None

    @cached_property
    def stored(self) -> bytes:
        return canonical(self.model_dump(mode="json", exclude_defaults=True))

    @cached_property
    def sha256(self) -> str:
        return digest(self.stored)

    @property
    def text(self) -> str:
        return "\n".join(part for part in self.parts if isinstance(part, str))

    @property
    def images(self) -> list[Image]:
        return [part for part in self.parts if isinstance(part, Image)]
