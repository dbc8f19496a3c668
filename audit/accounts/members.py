"""People and their roles. Nobody is given a password: each chooses one through a one-time link."""

from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.core import signing
from django.core.exceptions import ValidationError
from django.db import transaction

from audit.accounts.callers import DEFAULT_PROJECT, Caller
from audit.accounts.events import PolicySet, RoleSet
from audit.accounts.models import Membership, Project, Role
from audit.errors import ConflictError
from audit.ledger import log
from videoseek.errors import BadInputError

_SET_UP = "first administrator"
_SECONDS_TO_SET_UP = 24 * 3600


@transaction.atomic
def set_role(caller: Caller, username: str, role: Role | None) -> User:
    """Adds the person if they are new. No role removes them from the project."""
    caller.require(Role.ADMIN)
    log.lock()
    user = User.objects.filter(username=username).first() or _new_user(username)
    others = caller.project.memberships.exclude(user=user).filter(role=Role.ADMIN)
    is_admin = caller.project.memberships.filter(user=user, role=Role.ADMIN).exists()
    if is_admin and role != Role.ADMIN and not others.exists():
        raise ConflictError(f"{username} is the last administrator; appoint another first.")
    caller.project.memberships.filter(user=user).delete()
    if role:
        Membership.objects.create(project=caller.project, user=user, role=role)
    caller.record(caller.project.stream, RoleSet(user=user.pk, role=role))
    return user


def password_link(caller: Caller, user: User) -> str | None:
    """None where the link would let this project's administrator into another project."""
    caller.require(Role.ADMIN)
    is_known_elsewhere = user.memberships.exclude(project=caller.project).exists()
    if not caller.attends and (user.has_usable_password() or is_known_elsewhere):
        return None
    return f"/password/{user.pk}/{default_token_generator.make_token(user)}"


def user_of_password_link(user_id: int, token: str) -> User | None:
    user = User.objects.filter(pk=user_id).first()
    return user if default_token_generator.check_token(user, token) else None


@transaction.atomic
def set_policy(caller: Caller, *, allows_hosted: bool) -> None:
    caller.require(Role.ADMIN)
    log.lock()
    caller.project.allows_hosted = allows_hosted
    caller.project.save(update_fields=["allows_hosted"])
    caller.record(caller.project.stream, PolicySet(allows_hosted=allows_hosted))


def caller_for(user: User, project_id: str | None = None) -> Caller | None:
    """In the named project, or else in the person's first."""
    memberships = list(user.memberships.select_related("project").order_by("id"))
    named = [each for each in memberships if each.project_id == project_id]
    chosen = next(iter(named + memberships), None)
    return Caller(chosen.project, user.username, role=chosen.role) if chosen else None


def set_up_link() -> str | None:
    """Valid until somebody can sign in."""
    return None if _has_people() else f"/set-up/{signing.dumps(_SET_UP, salt=_SET_UP)}"


def is_set_up_token(token: str) -> bool:
    try:
        signing.loads(token, salt=_SET_UP, max_age=_SECONDS_TO_SET_UP)
    except signing.BadSignature:
        return False
    return not _has_people()


@transaction.atomic
def appoint_first_administrator(user: User) -> None:
    """`user` is not saved yet."""
    log.lock()
    if _has_people():
        raise ConflictError("The link has been used; sign in instead.")
    user.save()
    project, _ = Project.objects.get_or_create(name=DEFAULT_PROJECT)
    set_role(Caller(project, user.username), user.username, Role.ADMIN)


def _has_people() -> bool:
    return User.objects.exclude(password__startswith="!").exists()


def _new_user(username: str) -> User:
    user = User(username=username)
    user.set_unusable_password()
    try:
        user.full_clean()
    except ValidationError:
        raise BadInputError(
            "That is no user name; use up to 150 letters, digits and @ . + - _ signs."
        ) from None
    user.save()
    return user
