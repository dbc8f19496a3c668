"""Who acts, and in which project. Every action takes one, and its events name it."""

import getpass
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from audit.accounts.models import ApiKey, Project, Role
from audit.errors import ForbiddenError, NotFoundError
from audit.ledger import streams
from audit.ledger.format import Body, Entry

DEFAULT_PROJECT = "default"


@dataclass(frozen=True)
class Caller:
    project: Project
    actor: str
    attends: bool = False
    """Executes its own runs, as a terminal does, so that no worker takes them."""
    role: str = Role.ADMIN
    key: ApiKey | None = None

    def has(self, role: Role) -> bool:
        return Role.values.index(self.role) >= Role.values.index(role)

    def require(self, role: Role) -> None:
        if not self.has(role):
            raise ForbiddenError(f"This needs the {role} role; ask an administrator for it.")

    def body(self, event: BaseModel, content: Sequence[str] = ()) -> Body:
        return streams.body_of(event, project=self.project.id, actor=self.actor, content=content)

    def record(self, stream: str, event: BaseModel, content: Sequence[str] = ()) -> Entry:
        return streams.record(stream, self.body(event, content))


def terminal_caller(project_name: str = DEFAULT_PROJECT) -> Caller:
    """Whoever can read the data folder can do anything, so a terminal is an administrator."""
    if project_name == DEFAULT_PROJECT:
        Project.objects.get_or_create(name=DEFAULT_PROJECT)
    project = Project.objects.filter(name=project_name).first()
    if project is None:
        raise NotFoundError(
            f"There is no project {project_name!r}; make it with `videoseek project`."
        )
    return Caller(project, getpass.getuser(), attends=True)
