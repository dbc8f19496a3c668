"""An observer's reply, read as sightings of the frames whose labels came back."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ValidationError

from videoseek.evidence import Found, Observation, Sighting, Still
from videoseek.models.protocol import ModelError

NOT_SEEN = "frames_not_seen"

_VERDICTS: dict[str, Found] = {"yes": "yes", "true": "yes", "no": "no", "false": "no"}


def _verdict(value: object) -> Found:
    return _VERDICTS.get(str(value).strip().lower(), "unsure")


Verdict = Annotated[Found, BeforeValidator(_verdict)]
Text = Annotated[str, BeforeValidator(lambda value: "" if value is None else str(value))]


class FrameReport(BaseModel):
    label: Text
    found: Verdict = "unsure"
    note: Text = ""


class Report(BaseModel):
    frames: list[FrameReport] = []
    found: Verdict = "unsure"
    summary: Text = ""


def read_report(text: str, labelled: Mapping[str, Still], observer: str) -> Observation:
    """Raises `ModelError` unless the reply is a report on at least half of the frames."""
    try:
        # Models wrap JSON in fences and sentences.
        report = Report.model_validate_json(text[text.find("{") : text.rfind("}") + 1])
    except ValidationError:
        if labelled and not any(label in text.upper() for label in labelled):
            raise _not_seen(0, len(labelled)) from None
        raise ModelError("malformed_reply", "Its report was not JSON.", passes=True) from None
    labels = ["".join(frame.label.split()).upper() for frame in report.frames]
    # One label on two entries leaves it unknown which of them is about that frame.
    uses = Counter(labels)
    entries = {label: f for label, f in zip(labels, report.frames, strict=True) if uses[label] == 1}
    sightings = tuple(
        Sighting(still=still, found=entry.found, note=entry.note, observer=observer)
        for label, still in labelled.items()
        if (entry := entries.get(label))
    )
    if 2 * len(sightings) < len(labelled):
        raise _not_seen(len(sightings), len(labelled))
    if len(sightings) < len(labelled):
        return Observation(sightings=sightings)  # Its summary may describe frames it never got.
    return Observation(sightings=sightings, found=report.found, summary=report.summary)


def read_plain_report(text: str, labelled: Mapping[str, Still], observer: str) -> Observation:
    """A reply in words about one frame, which starts with yes or no."""
    found = _verdict(re.split(r"\W+", text.strip(" *\n"))[0])
    sightings = tuple(
        Sighting(still=still, found=found, note=text.strip(), observer=observer)
        for still in labelled.values()
    )
    return Observation(sightings=sightings, found=found)


def _not_seen(seen: int, sent: int) -> ModelError:
    return ModelError(
        NOT_SEEN, f"It returned the labels of {seen} of {sent} frames, so it did not get them."
    )
