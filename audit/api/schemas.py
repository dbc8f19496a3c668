"""What clients send. Unknown fields are refused, so that a misspelt ceiling is never ignored."""

from datetime import UTC, datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field

from audit.runs.asking import Terms
from audit.runs.forking import Changes
from videoseek.drafting import MOST_CHARACTERS, checked_text
from videoseek.models.casting import ModelChoice
from videoseek.modes import DEFAULT_MODE


def _in_range(moment: datetime) -> datetime:
    if not 1900 < moment.year < 9000:
        raise ValueError("the year is out of range")
    return moment.astimezone(UTC)


Text = Annotated[str, Field(max_length=MOST_CHARACTERS), AfterValidator(checked_text)]
ProfileName = Annotated[str, Field(pattern=r"^[^:\x00]{1,100}$", examples=["local"])]
Seconds = Annotated[float, Field(ge=0, le=1e7)]
Moment = Annotated[AwareDatetime, AfterValidator(_in_range)]


class Input(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)


class Page[T](BaseModel):
    items: list[T]
    next: str | None
    """The cursor of the next page."""


class Limits(Input):
    """Each may only be lower than the mode's."""

    turns: int | None = None
    frames: int | None = None
    tokens: int | None = None
    cost_usd: float | None = None
    seconds: float | None = None


class TermsIn(Input):
    mode: Text | None = None
    model: ProfileName | None = None
    """For each role that is not named on its own."""
    planner: ProfileName | None = None
    observer: ProfileName | None = None
    verifier: ProfileName | None = None
    transcriber: ProfileName | None = None
    tool_observers: dict[Literal["overview", "skim", "focus", "sweep"], ProfileName] = {}
    fallback: bool = True
    ceilings: Limits = Limits()

    def changes(self) -> Changes:
        named = self.model_dump(include=set(ModelChoice.__dataclass_fields__))
        return Changes(self.mode, ModelChoice(**named), self.ceilings.model_dump(exclude_none=True))

    def terms(self) -> Terms:
        changes = self.changes()
        return Terms.of(changes.mode or DEFAULT_MODE, changes.models, changes.limits)


class Scope(TermsIn):
    video: str
    start: Seconds | None = None
    end: Seconds | None = None


class Waiting(Input):
    wait: Annotated[float, Field(ge=0, le=300)] = 0
    """Seconds to wait for the end before replying with the run as it stands."""


class Reason(Input):
    reason: Text
