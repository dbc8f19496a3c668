"""Running a checklist over videos. It asks only what no usable run has asked already."""

from collections.abc import Sequence
from contextlib import suppress

from django.db import transaction
from django.db.models import QuerySet

from audit.accounts.callers import Caller
from audit.checklists.events import ChecklistAsked
from audit.checklists.grid import grid_of, standing_runs
from audit.checklists.models import Assessment, Checklist
from audit.checklists.projection import project_asked
from audit.errors import ConflictError
from audit.ledger import log, streams
from audit.runs.admission import admitted_terms
from audit.runs.asking import Terms, ask
from audit.runs.ending import cancel
from audit.runs.models import ACTIVE, Run, State, Video
from audit.runs.quotes import quote
from audit.runs.record import Record
from videoseek.frozen import Frozen
from videoseek.spec import RunSpec

DEFAULT_MODE = "audit"
"""Only it can sweep, and so pass an item that says "never"."""


class ChecklistQuote(Frozen):
    """For all that is still to ask."""

    questions: int
    reused: int
    most_cost_usd: float | None
    expected_cost_usd: float | None
    expected_seconds: float
    """One after another, and without indexing."""


def quote_checklist(
    caller: Caller, checklist: Checklist, videos: Sequence[Video], terms: Terms
) -> ChecklistQuote:
    counts = {video: _usable_runs(checklist, video, terms).count(None) for video in videos}
    quotes = [(quote(caller, video, terms), count) for video, count in counts.items() if count]
    is_priced = not terms.cast.unpriced
    most = sum((each.most_cost_usd or 0) * count for each, count in quotes)
    expected = sum((each.expected.cost_usd or 0) * count for each, count in quotes)
    return ChecklistQuote(
        questions=sum(counts.values()),
        reused=len(counts) * len(checklist.items) - sum(counts.values()),
        most_cost_usd=round(most, 2) if is_priced else None,
        expected_cost_usd=round(expected, 4) if is_priced else None,
        expected_seconds=round(sum(each.expected.seconds * count for each, count in quotes)),
    )


@transaction.atomic
def run_checklist(
    caller: Caller, checklist: Checklist, videos: Sequence[Video], terms: Terms
) -> list[Run]:
    """Queue what is missing, and return those runs. Calling it again takes a stopped one up."""
    log.lock()
    known = {video: _usable_runs(checklist, video, terms) for video in videos}
    missing = sum(runs.count(None) for runs in known.values())
    if missing:
        cast, mode = admitted_terms(caller, terms.cast, terms.mode, runs=missing)
        terms = Terms(mode, cast)
    queued = []
    for video, usable in known.items():
        run_ids = []
        for item, run_id in zip(checklist.items, usable, strict=True):
            if run_id is None:
                queued.append(ask(caller, video, item.question, terms=terms, purpose="checklist"))
            run_ids.append(run_id or queued[-1].id)
        if list(checklist.assessments.filter(video=video).values_list("runs")) != [(run_ids,)]:
            asked = ChecklistAsked(
                checklist=checklist.name, version=checklist.version, runs=tuple(run_ids)
            )
            project_asked(caller.record(video.stream, asked))
    return queued


def last_choice(checklist: Checklist) -> dict[str, object]:
    """The videos, mode and model that any version was run with, so that going on reuses runs."""
    earlier = list(_assessments_like(checklist).order_by("id"))
    run = Run.objects.filter(id__in=earlier[-1].runs).last() if earlier else None
    terms = {"mode": run.mode, "model": run.observer} if run else {}
    return {"videos": [each.video_id for each in earlier], **terms}


def stop_checklist(caller: Caller, checklist: Checklist) -> None:
    run_ids = [run_id for each in checklist.assessments.all() for run_id in each.runs]
    for run in (each for each in standing_runs(run_ids).values() if each.is_active):
        with suppress(ConflictError):  # It ended meanwhile.
            cancel(caller, run)


def _usable_runs(checklist: Checklist, video: Video, terms: Terms) -> list[str | None]:
    """For each item, a run that asked it of this video, with the same words and models."""
    for row in grid_of(checklist, [video]).rows:
        if row.signed_off:
            return [cell.run for cell in row.cells]
    earlier = _assessments_like(checklist).filter(video=video)
    runs = standing_runs([run_id for each in earlier for run_id in each.runs]).values()
    by_age = sorted(runs, key=lambda run: run.created_at)
    asked = {run.question: run.id for run in by_age if _is_as_good(run, video, terms)}
    return [asked.get(item.question) for item in checklist.items]


def _assessments_like(checklist: Checklist) -> QuerySet[Assessment]:
    versions = Checklist.objects.filter(project=checklist.project_id, name=checklist.name)
    return Assessment.objects.filter(checklist__in=versions)


def _is_as_good(run: Run, video: Video, terms: Terms) -> bool:
    if run.erased or run.state not in (*ACTIVE, State.FINISHED):
        return False
    spec = RunSpec.model_validate(streams.read(run.stream, limit=1)[0].read().event["spec"])
    roles = {"planner", "observer", "verifier", "tool_observers"}
    had_less = any(getattr(spec.mode.ceilings, name) < most for name, most in terms.mode.ceilings)
    return (
        (spec.speech and spec.speech.model_dump(mode="json")) == video.speech
        and spec.mode.name == terms.mode.name
        and spec.cast.model_dump(include=roles) == terms.cast.model_dump(include=roles)
        and not (
            had_less and run.status in ("tentative", "insufficient_evidence") and _was_forced(run)
        )
    )


def _was_forced(run: Run) -> bool:
    answer = Record.of(run).trajectory.answer
    return bool(answer and answer.forced_by)
