"""An answer as code has checked it."""

from typing import Literal

from videoseek.frozen import Frozen

Status = Literal["supported", "tentative", "insufficient_evidence"]
Limit = Literal["turns", "tokens", "cost", "time"]


class Citation(Frozen):
    """Every field comes from the record, none from the planner's say-so."""

    kind: Literal["frame", "speech", "sweep"]
    start: float
    end: float
    quote: str
    """The observer's note, the whole subtitle lines, or what the sweep covered and found."""
    call: str | None = None
    """The call whose result holds the evidence, such as "3.1"."""
    frames: tuple[str, ...] = ()
    times: tuple[float, ...] = ()
    observer: str | None = None
    machine_transcribed: bool = False


class Claim(Frozen):
    text: str
    scope: Literal["moment", "whole"]
    citations: tuple[Citation, ...]
    verified: bool | None = None
    """None where no verifier judged it."""


class Answer(Frozen):
    status: Status
    text: str
    choice: str | None = None
    claims: tuple[Claim, ...] = ()
    verified: bool = False
    forced_by: Limit | None = None
    doubts: tuple[str, ...] = ()
    """Why claims were dropped or are unconfirmed."""
    unsupported_text: str | None = None
    """What the planner wrote, where no evidence stands behind it."""

    @property
    def citations(self) -> list[Citation]:
        return list(dict.fromkeys(c for claim in self.claims for c in claim.citations))
