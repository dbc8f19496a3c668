"""What all tools share. A tool's docstring and field descriptions are read by the planner."""

from typing import Annotated, ClassVar, Literal

from pydantic import BeforeValidator, ConfigDict, Field, StringConstraints

from videoseek import budget
from videoseek.errors import BadInputError
from videoseek.evidence import Evidence, Span
from videoseek.frozen import Frozen
from videoseek.timecode import parse_time
from videoseek.trajectory import Trajectory
from videoseek.world import World

SMALL = 256
LARGE = 1080
"""The most pixels on a frame's short side."""

_SLACK_AT_THE_ENDS = 1.0


class RefusalError(Exception):
    """The call goes back to the planner. The message says what is allowed."""

    def __init__(
        self,
        reason: str,
        cause: Literal["arguments", "budget", "citations", "verifier"] = "arguments",
    ) -> None:
        super().__init__(reason)
        self.cause = cause


def _seconds(value: object) -> object:
    try:
        return parse_time(value) if isinstance(value, str) else value
    except BadInputError:
        return value


Seconds = Annotated[float, BeforeValidator(_seconds), Field(strict=True)]
Query = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]
Detail = Literal["low", "high"]


class Arguments(Frozen):
    model_config = ConfigDict(extra="ignore")


class Action(Arguments):
    name: ClassVar[str]

    thought: str = ""


class Seeking(Action):
    """An action that gathers evidence."""

    def check(self, trajectory: Trajectory) -> None:
        """Raise `RefusalError` if the run cannot do this."""

    def prepare(self, trajectory: Trajectory, world: World) -> None:
        """Do what is done once for a video, off the run's clock."""

    def gather(self, trajectory: Trajectory, world: World) -> Evidence:
        raise NotImplementedError


class SpanSeeking(Seeking):
    start: Seconds
    end: Seconds
    query: Query

    def span(self, trajectory: Trajectory) -> Span:
        allowed = trajectory.spec.span
        low, high = allowed.start - _SLACK_AT_THE_ENDS, allowed.end + _SLACK_AT_THE_ENDS
        if not low <= self.start <= self.end <= high:
            raise RefusalError(
                f"{self.start:g} to {self.end:g} is no span of this video. Give start and end, "
                f"in that order, between {allowed.start:g} and {allowed.end:g} seconds."
            )
        start, end = (min(max(t, allowed.start), allowed.end) for t in (self.start, self.end))
        return Span(start, end)


def check_frames(trajectory: Trajectory, wanted: int) -> None:
    if wanted > (frames := budget.left(trajectory).frames):
        raise RefusalError(f"This needs {wanted} frames, and {frames} are left.", "budget")
