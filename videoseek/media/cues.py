"""Words with their place in a video."""

from pydantic import BaseModel, ConfigDict


class Cue(BaseModel):
    """One line of plain text, shown from `start` to `end` seconds."""

    model_config = ConfigDict(frozen=True)

    start: float
    end: float
    text: str
    speaker: str | None = None
