"""From a person's request to the spec that a run pins."""

from collections.abc import Mapping

from pydantic import ValidationError

from videoseek.errors import BadInputError, first_problem
from videoseek.evidence import Look, Span
from videoseek.models.cast import Cast
from videoseek.models.messages import ToolSchema
from videoseek.modes import Ceilings, Mode
from videoseek.spec import RunSpec
from videoseek.speech import words
from videoseek.timecode import format_time
from videoseek.tools import TOOLS
from videoseek.tools.schemas import schema_of

MOST_CHARACTERS = 4000


def checked_question(question: str) -> str:
    if not words(question):
        raise BadInputError("The question is empty; write what you want to know about the video.")
    return checked_note(question, "question")


def checked_note(text: str, kind: str) -> str:
    if not checked_text(text):
        raise BadInputError(f"The {kind} is empty; write one.")
    if len(text) > MOST_CHARACTERS:
        raise BadInputError(f"The {kind} is too long; keep to {MOST_CHARACTERS} characters.")
    return checked_text(text)


def checked_text(text: str) -> str:
    """Text that every database can hold."""
    return text.encode(errors="replace").decode().replace("\0", "").strip()


def span_within(duration: float, start: float | None, end: float | None) -> Span:
    span = Span(start or 0.0, duration if end is None else min(end, duration))
    if not 0 <= span.start < span.end:
        raise BadInputError(
            f"That span holds none of the video; give a start before its end, "
            f"between 0:00 and {format_time(duration)}."
        )
    return span


def lowered(mode: Mode, cast: Cast, limits: Mapping[str, float]) -> Mode:
    """The mode under a request's own ceilings."""
    try:
        ceilings = Ceilings.model_validate(mode.ceilings.model_dump() | dict(limits))
    except ValidationError as error:
        raise BadInputError(f"That ceiling will not do ({first_problem(error)}).") from None
    for name, wanted in limits.items():
        if wanted > (most := getattr(mode.ceilings, name)):
            raise BadInputError(
                f"The {mode.name} mode allows at most {most:g} for {name}; "
                "ask for less or choose another mode."
            )
    if "cost_usd" in limits and (unpriced := cast.unpriced):
        raise BadInputError(
            f"{unpriced[0]} has no price, so its cost cannot be held to a ceiling; "
            "limit tokens instead, or give the profile prices."
        )
    return mode.but(ceilings=ceilings)


def check_given_frames(spec: RunSpec) -> None:
    frames = sum(len(each.stills) for each in spec.given or () if isinstance(each, Look))
    if frames > spec.mode.ceilings.frames:
        raise BadInputError(
            f"That evidence has {frames} frames, and the ceiling is {spec.mode.ceilings.frames}; "
            "choose a mode that allows them."
        )


def tool_schemas(mode: Mode) -> tuple[ToolSchema, ...]:
    return tuple(schema_of(TOOLS[name]) for name in (*mode.tools, "answer"))
