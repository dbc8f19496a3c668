"""A run's stream, read from the ledger."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cached_property
from typing import NamedTuple, Self

from pydantic import BaseModel

from audit.errors import ConflictError
from audit.ledger import streams
from audit.ledger.format import Entry
from audit.runs.content import VideoContent
from audit.runs.models import Run
from videoseek import events as e
from videoseek.content import ContentStore
from videoseek.events import EVENT_TYPES, Event, read_event
from videoseek.spec import LOOP_VERSION
from videoseek.trajectory import Trajectory


class Said(NamedTuple):
    """Who recorded an event, and when."""

    sequence: int
    time: datetime
    actor: str


class Record:
    def __init__(self, entries: Sequence[Entry], content: ContentStore | None = None) -> None:
        self.entries = entries
        self.bodies = [entry.read() for entry in entries]
        self.id = entries[0].stream.removeprefix("run/")
        self.video_id = video_of(entries[0])
        self.content = content or VideoContent(self.video_id)

    @classmethod
    def of(cls, run: Run) -> Self:
        entries = streams.read(run.stream)
        if not entries or any(entry.body is None for entry in entries):
            raise ConflictError(f"Run {run.id} was erased; only the headers of its events remain.")
        return cls(entries)

    @cached_property
    def steps(self) -> dict[int, Event]:
        """The agent's own events, by sequence number."""
        return {
            entry.sequence: read_event(body.event)
            for entry, body in zip(self.entries, self.bodies, strict=True)
            if entry.type in EVENT_TYPES
        }

    @cached_property
    def trajectory(self) -> Trajectory:
        return Trajectory.of(self.steps.values(), self.content)

    @cached_property
    def outcome_events(self) -> dict[str | None, int]:
        """The event that holds what came of each call; under None, that of the speech."""
        holders: dict[str | None, int] = {None: 1}
        for sequence, event in self.steps.items():
            if isinstance(event, e.ToolCalled | e.ToolRefused | e.EvidenceGathered | e.Observed):
                holders[event.step.call_id] = sequence
            elif isinstance(event, e.ObservationCorrected):
                holders[event.call] = sequence
            elif isinstance(event, e.SpeechTranscribed):
                holders[None] = sequence
        return holders

    @property
    def named_content(self) -> list[str]:
        return [sha256 for body in self.bodies for sha256 in body.content]

    def check_loop_version(self) -> None:
        if (version := self.trajectory.spec.loop_version) != LOOP_VERSION:
            raise ConflictError(
                f"Run {self.id} was made by version {version} of the loop, and this is version "
                f"{LOOP_VERSION}; show, verify or rerun it instead."
            )

    def all_of[M: BaseModel](self, kind: type[M]) -> Iterator[tuple[Said, M]]:
        for entry, body in zip(self.entries, self.bodies, strict=True):
            if entry.type == kind.model_fields["type"].default:
                yield Said(entry.sequence, entry.time, body.actor), kind.model_validate(body.event)


def video_of(first: Entry) -> str:
    """The video that a stream is about, from its first event."""
    kind, _, stream_id = first.stream.partition("/")
    return stream_id if kind == "video" else str(first.read().event["spec"]["video"]["id"])
