"""The seam between the loop and any model."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Protocol

from videoseek.errors import RunError
from videoseek.evidence import Look
from videoseek.models.messages import Message, Reply, ToolSchema
from videoseek.models.usage import Usage

if TYPE_CHECKING:
    from videoseek.trajectory import Trajectory


@dataclass(frozen=True)
class Request:
    messages: tuple[Message, ...]
    max_output_tokens: int
    subject: Trajectory | Look
    """What the messages put into words, for a model in this process."""
    tools: tuple[ToolSchema, ...] = ()
    must_call: str | None = None
    only_counts: bool = False
    """Sent for its token count alone, so any reply will do."""


class Completion(NamedTuple):
    reply: Reply
    usage: Usage | None


class ModelError(RunError):
    """One attempt failed. `usage` is None where nobody knows what it used."""

    def __init__(
        self,
        code: str,
        message: str,
        *,
        passes: bool = False,
        retry_after: float | None = None,
        usage: Usage | None = None,
        reply: Reply | None = None,
    ) -> None:
        super().__init__(code, message)
        self.passes = passes
        self.retry_after = retry_after
        self.usage = usage
        self.reply = reply


class Model(Protocol):
    def prepare(self, request: Request) -> None:
        """Download and load what the request needs, off the run's clock."""

    def complete(self, request: Request, timeout: float) -> Completion:
        """One attempt, with no retry. Raises `ModelError`."""
