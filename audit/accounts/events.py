"""Changes to who may do what, in the project's stream. It is never erased, so people are ids."""

from typing import Literal

from videoseek.frozen import Frozen


class KeyCreated(Frozen):
    type: Literal["key.created"] = "key.created"
    key: str
    role: str


class KeyRevoked(Frozen):
    type: Literal["key.revoked"] = "key.revoked"
    key: str


class RoleSet(Frozen):
    type: Literal["role.set"] = "role.set"
    user: int
    role: str | None


class PolicySet(Frozen):
    type: Literal["policy.set"] = "policy.set"
    allows_hosted: bool
