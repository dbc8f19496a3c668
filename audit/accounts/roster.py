"""Who belongs where."""

from django.contrib.auth.models import User

from audit.accounts.callers import Caller
from audit.accounts.models import Membership, Project, Role


def members_of(caller: Caller) -> list[Membership]:
    caller.require(Role.ADMIN)
    return list(caller.project.memberships.select_related("user").order_by("user__username"))


def projects_of(user: User) -> list[Project]:
    return list(Project.objects.filter(memberships__user=user).order_by("name"))


def is_member(user: User, project_id: str) -> bool:
    return user.memberships.filter(project=project_id).exists()
