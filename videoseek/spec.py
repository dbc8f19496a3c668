"""All that shapes a run. Its first event pins this, so later changes cannot reach it."""

from typing import Literal

from videoseek.choices import split_choices
from videoseek.evidence import Look, Span, Transcript
from videoseek.frozen import Frozen
from videoseek.models.cast import Cast
from videoseek.models.messages import ToolSchema
from videoseek.modes import Mode
from videoseek.speech import Speech

LOOP_VERSION = 1
"""Raise it with any change to the events that the loop makes of given results, or their order."""


Purpose = Literal["question", "checklist", "eval", "experiment"]


class VideoFacts(Frozen):
    id: str
    sha256: str
    name: str
    duration: float
    width: int
    height: int
    has_audio: bool = False
    notes: tuple[str, ...] = ()
    """What is wrong with the file or its subtitle track."""


class Origin(Frozen):
    kind: Literal["fork", "rerun"]
    run: str
    after_turn: int | None = None
    continues: bool = False
    """It takes a failed run up at its last good step."""


class RunSpec(Frozen):
    loop_version: int = LOOP_VERSION
    question: str
    video: VideoFacts
    speech: Speech | None = None
    span: Span
    """The part of the video that the run may look at."""
    mode: Mode
    cast: Cast
    prompts: dict[str, str]
    tools: tuple[ToolSchema, ...]
    project: str
    actor: str
    payer: str | None = None
    """The API key whose budget it draws on."""
    purpose: Purpose = "question"
    origin: Origin | None = None
    given: tuple[Look | Transcript, ...] | None = None
    """The evidence of another run, which this one observes anew in place of seeking its own."""

    @property
    def choices(self) -> dict[str, str]:
        return split_choices(self.question)[1]
