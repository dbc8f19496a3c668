"""Rows for lists and totals, each a function of one stream's events."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Value
from django.db.models.functions import Concat

from audit.ledger import log, streams
from audit.ledger.format import Entry
from audit.ledger.models import ErasedStream, Event
from audit.runs.events import RetentionSet, SubtitlesAdded, VideoAdded
from audit.runs.judgements import review_state, standing_cause
from audit.runs.lanes import lane_for
from audit.runs.models import Run, Video
from audit.runs.record import Record
from audit.runs.summary import summarise
from videoseek import budget
from videoseek.drafting import checked_text
from videoseek.models.usage import Charge
from videoseek.question_types import type_of
from videoseek.trajectory import Trajectory

BLANK_RUN = {"question": "", "answer": "", "erased": True}
BLANK_VIDEO = {"sha256": "", "name": "", "size": 0, "facts": None, "speech": None, "erased": True}


def refresh_run(run_id: str) -> Run:
    record = Record(streams.read(f"run/{run_id}"))
    summary = summarise(record)
    answer, usage, origin = summary.answer, summary.usage, summary.origin
    spec, billed = record.trajectory.spec, _billed(record.trajectory)
    columns = {
        "video_id": record.video_id,
        "parent_id": origin and origin.run,
        "relation": ("continuation" if origin.continues else origin.kind) if origin else "",
        "purpose": spec.purpose,
        "state": summary.state,
        "question": summary.question,
        "question_type": type_of(summary.question),
        "mode": summary.mode,
        "planner": summary.models.planner,
        "observer": summary.models.observer,
        "status": answer.status if answer else "",
        "answer": checked_text(answer.text) if answer else "",
        "error_code": summary.error.code if summary.error else "",
        "degraded": summary.degraded,
        "frames": summary.coverage.frames,
        "tokens": usage.input_tokens + usage.output_tokens,
        "cost_usd": usage.cost_usd,
        "seconds": usage.seconds,
        "review": review_state(record),
        "cause": standing_cause(record),
        "payer": spec.payer or "",
        "billed_tokens": billed.tokens,
        "billed_usd": billed.cost_usd or 0,
        "lane": lane_for(spec),
    }
    return Run.objects.update_or_create(id=run_id, defaults=columns | _common(record.entries))[0]


def refresh_video(video_id: str) -> Video:
    entries = streams.read(f"video/{video_id}")
    added = VideoAdded.model_validate(entries[0].read().event)
    speech = added.speech
    if later := _last(entries, "subtitles.added"):
        speech = SubtitlesAdded.model_validate(later).speech
    columns = {
        "sha256": added.facts.sha256,
        "name": added.facts.name,
        "size": added.size,
        "facts": added.facts.model_dump(mode="json"),
        "speech": speech and speech.model_dump(mode="json"),
        "recorded_at": added.recorded_at,
    }
    return Video.objects.update_or_create(id=video_id, defaults=columns | _common(entries))[0]


def _billed(trajectory: Trajectory) -> Charge:
    """Its ceilings until it ends; then every attempt, the failed ones too."""
    if trajectory.ending:
        return budget.total(attempt.charge for attempt in trajectory.own_attempts)
    ceilings, is_free = trajectory.spec.mode.ceilings, trajectory.spec.cast.is_free
    return Charge(tokens=ceilings.tokens, cost_usd=0 if is_free else ceilings.cost_usd)


def _common(entries: Sequence[Entry]) -> dict[str, Any]:
    latest = _last(entries, "retention.set")
    retention = RetentionSet.model_validate(latest) if latest else None
    return {
        "project_id": entries[0].read().project,
        "created_at": entries[0].time,
        "held": bool(retention and retention.held),
        "retain_until": retention and retention.retain_until,
        "erased": False,
    }


def _last(entries: Sequence[Entry], kind: str) -> dict[str, Any] | None:
    return next((entry.read().event for entry in reversed(entries) if entry.type == kind), None)


def refresh(stream: str) -> None:
    kind, _, row_id = stream.partition("/")
    if ErasedStream.objects.filter(stream=stream).exists():
        # Its events no longer say what it was, so the row stays as a marker.
        Run.objects.filter(id=row_id).update(**BLANK_RUN)
        Video.objects.filter(id=row_id).update(**BLANK_VIDEO)
    elif kind == "run":
        refresh_run(row_id)
    elif kind == "video":
        refresh_video(row_id)


def rebuild() -> int:
    """Make every row again from the events, and return how many streams there are."""
    # In the order of their first events, so that a row's video and parent come before it.
    firsts = Event.objects.filter(sequence=1).order_by("id").values_list("stream", flat=True)
    names = list(firsts)
    for stream in names:
        with transaction.atomic():
            log.lock()
            refresh(stream)
    for model in (Run, Video):
        stream_of_row = Concat(Value(f"{model._meta.model_name}/"), OuterRef("id"))
        model.objects.exclude(Exists(Event.objects.filter(stream=stream_of_row))).delete()
    return len(names)
