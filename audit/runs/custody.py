"""What a project must keep, what it has erased, and who changed its rules."""

from datetime import datetime
from typing import NamedTuple

from django.db.models import Q

from audit.accounts.callers import Caller
from audit.accounts.models import Role
from audit.ledger import streams
from audit.ledger.events import Erased
from audit.ledger.format import Entry
from audit.ledger.models import Event
from audit.runs.listing import EventRow
from audit.runs.models import RETAINED, Run, Video


class Erasure(NamedTuple):
    time: datetime
    actor: str
    reason: str
    streams: tuple[str, ...]


def retained(caller: Caller, most: int) -> list[Run | Video]:
    """Under a hold or with a date to be kept until: the latest videos, then the latest runs."""
    caller.require(Role.ADMIN)
    own = Q(RETAINED, project=caller.project, erased=False)
    videos = Video.objects.filter(own).order_by("-created_at")
    return [*videos[:most], *Run.objects.filter(own).order_by("-created_at")[:most]]


def retention_history(subject: Run | Video) -> list[EventRow]:
    events = Event.objects.filter(stream=subject.stream, type="retention.set")
    return [EventRow.of(entry) for entry in streams.entries(events.order_by("-sequence"))]


def erasures(caller: Caller, most: int) -> list[Erasure]:
    caller.require(Role.ADMIN)
    return [_erasure(entry) for entry in _latest(caller, most, type="erased")]


def erasure_of(caller: Caller, subject: Run | Video) -> Erasure | None:
    entries = _latest(caller, None, type="erased")
    listing = (entry for entry in entries if subject.stream.encode() in (entry.body or b""))
    return next((each for each in map(_erasure, listing) if subject.stream in each.streams), None)


def project_events(caller: Caller, most: int) -> list[EventRow]:
    caller.require(Role.ADMIN)
    return [EventRow.of(entry) for entry in _latest(caller, most)]


def _latest(caller: Caller, most: int | None, **conditions: str) -> list[Entry]:
    events = Event.objects.filter(stream=caller.project.stream, **conditions)
    return streams.entries(events.order_by("-sequence")[:most])


def _erasure(entry: Entry) -> Erasure:
    body = entry.read()
    event = Erased.model_validate(body.event)
    return Erasure(entry.time, body.actor, event.reason, event.streams)
