"""Everything that can happen in a run. A run is nothing but a list of these."""

from functools import cache
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field, TypeAdapter

from videoseek.answers import Answer, Limit
from videoseek.evidence import Evidence, Found, Observation, Span
from videoseek.frozen import Frozen
from videoseek.models.messages import Image, Reply
from videoseek.models.usage import Charge, Usage
from videoseek.spec import RunSpec
from videoseek.speech import Speech

Role = Literal["planner", "observer", "verifier", "control"]


class Step(NamedTuple):
    """Call 0 is the planner's own; a call's frames may need several parts, each with attempts."""

    turn: int
    call: int = 0
    part: int = 0
    attempt: int = 0

    @property
    def call_id(self) -> str:
        return f"{self.turn}.{self.call}"


class Left(Frozen):
    """What remains under each ceiling."""

    turns: int
    frames: int
    tokens: int
    cost_usd: float
    seconds: float


class _Event(Frozen):
    inherited: bool = False
    """Copied from the run that this one was forked from, at no cost."""


class _StepEvent(_Event):
    step: Step


class Timed(_StepEvent):
    began: float
    """Seconds on the run's clock, which leaves out queueing, downtime, downloads and indexing."""
    latency: float


class RunRequested(_Event):
    type: Literal["run.requested"] = "run.requested"
    spec: RunSpec


class RunStarted(_Event):
    """A process took the run up. After a crash there is another of these."""

    type: Literal["run.started"] = "run.started"


class SpeechTranscribed(_StepEvent):
    type: Literal["speech.transcribed"] = "speech.transcribed"
    speech: Speech | None
    """None where no words were made out."""
    transcriber: str
    unclear: tuple[Span, ...] = ()
    """Where somebody may speak, and what is said is unknown."""
    failure: str | None = None
    """Why the transcriber could not be had. All of the sound is then unclear."""


class TurnBegan(_StepEvent):
    type: Literal["turn.began"] = "turn.began"
    left: Left
    forced_by: Limit | None = None
    """The limit that makes this the last call, which must answer."""


class ModelCalled(_StepEvent):
    """Committed before the request is sent, so that one cut short by a crash still shows."""

    type: Literal["model.called"] = "model.called"
    role: Role
    profile: str
    messages: tuple[str, ...]
    """Hashes of the stored messages."""
    max_output_tokens: int
    must_call: str | None = None
    reserved: Charge


class ModelReplied(Timed):
    type: Literal["model.replied"] = "model.replied"
    reply: Reply
    usage: Usage | None
    cost_usd: float | None


class ModelFailed(Timed):
    type: Literal["model.failed"] = "model.failed"
    code: str
    message: str
    passes: bool = False
    """The cause may pass with time."""
    retry_after: float | None = None
    reply: Reply | None = None
    """What came back, where something did. It is never used as an observation."""
    usage: Usage | None = None
    cost_usd: float | None = None


class ToolCalled(_StepEvent):
    type: Literal["tool.called"] = "tool.called"
    tool: str
    thought: str
    arguments: str


class ToolRefused(_StepEvent):
    type: Literal["tool.refused"] = "tool.refused"
    cause: Literal["arguments", "budget", "citations", "verifier", "video"]
    reason: str


class EvidenceGathered(Timed):
    type: Literal["evidence.gathered"] = "evidence.gathered"
    evidence: Evidence


class Sheet(Frozen):
    """An image as sent: one frame or a grid of them, each under its own label."""

    image: Image
    labels: tuple[str, ...]
    frames: tuple[str, ...]
    """Hashes of the clean frames, in reading order."""


class FramesStamped(Timed):
    type: Literal["frames.stamped"] = "frames.stamped"
    sheets: tuple[Sheet, ...]


class Observed(_StepEvent):
    type: Literal["observed"] = "observed"
    observation: Observation


class ClaimChecked(_StepEvent):
    type: Literal["claim.checked"] = "claim.checked"
    claim: str
    observation: Observation


class HintGiven(_Event):
    """A person's words to the planner, at the point where a fork leaves its parent."""

    type: Literal["hint.given"] = "hint.given"
    text: str
    actor: str


class ObservationCorrected(_Event):
    """A person's account of frames, in place of the observer's."""

    type: Literal["observation.corrected"] = "observation.corrected"
    call: str
    span: Span
    found: Found
    note: str
    actor: str


class RunFinished(_Event):
    type: Literal["run.finished"] = "run.finished"
    answer: Answer


class RunFailed(_Event):
    type: Literal["run.failed"] = "run.failed"
    code: str
    message: str
    imposed: bool = False
    """Decided outside the loop, as when its process died, so it may follow any event."""


class RunCancelled(_Event):
    type: Literal["run.cancelled"] = "run.cancelled"
    actor: str


Ending = RunFinished | RunFailed | RunCancelled
Event = (
    RunRequested
    | RunStarted
    | SpeechTranscribed
    | TurnBegan
    | ModelCalled
    | ModelReplied
    | ModelFailed
    | ToolCalled
    | ToolRefused
    | EvidenceGathered
    | FramesStamped
    | Observed
    | ClaimChecked
    | HintGiven
    | ObservationCorrected
    | Ending
)


@cache
def _adapter() -> TypeAdapter[Event]:
    return TypeAdapter(Annotated[Event, Field(discriminator="type")])


def read_event(data: dict[str, Any]) -> Event:
    return _adapter().validate_python(data)


EVENT_TYPES = frozenset(kind.model_fields["type"].default for kind in Event.__args__)
