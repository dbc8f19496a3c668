"""The events that the ledger itself understands."""

from typing import Literal

from videoseek.frozen import Frozen


class Erased(Frozen):
    """In a project's stream, which is never erased."""

    type: Literal["erased"] = "erased"
    streams: tuple[str, ...]
    reason: str


class KeyRotated(Frozen):
    type: Literal["key.rotated"] = "key.rotated"
    retired: str
    public_key: str
