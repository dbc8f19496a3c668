"""Who acts, and in which project. Every action takes one, and its events name it."""

import getpass
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from audit.accounts.models import Project
from audit.ledger import streams
from audit.ledger.format import Body, Entry

DEFAULT_PROJECT = "default"


@dataclass(frozen=True)
class Caller:
    project: Project
    actor: str
    attends: bool = False
    """Executes its own runs, as a terminal does, so that no worker takes them."""

    def body(self, event: BaseModel, content: Sequence[str] = ()) -> Body:
        return streams.body_of(event, project=self.project.id, actor=self.actor, content=content)

    def record(self, stream: str, event: BaseModel, content: Sequence[str] = ()) -> Entry:
        return streams.record(stream, self.body(event, content))


def terminal_caller() -> Caller:
    project, _ = Project.objects.get_or_create(name=DEFAULT_PROJECT)
    return Caller(project, getpass.getuser(), attends=True)
