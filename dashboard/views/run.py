"""One run: its answer and evidence, or its progress."""

from collections.abc import Sequence
from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone

from audit.accounts.models import Role
from audit.accounts.roster import is_member
from audit.diagnosis.queueing import next_to_review
from audit.errors import NotFoundError
from audit.ledger import log
from audit.runs import custody, narration
from audit.runs.detail import reviews_of
from audit.runs.ending import cancel
from audit.runs.integrity import verify_run
from audit.runs.lookup import find_run
from audit.runs.models import Run
from audit.runs.outages import waiting_for
from audit.runs.record import Record
from audit.runs.summary import AnswerSummary, summarise
from audit.web.following import event_stream
from dashboard.access import MemberRequest, action, page
from dashboard.timeline import timeline_of
from dashboard.views.reviewing import ReviewForm
from videoseek.events import EVENT_TYPES, TurnBegan

_FRAMES_AT_ONCE = 24
_CHILDREN_SHOWN = 20


@page()
def show(request: MemberRequest, run_id: str) -> HttpResponse:
    run = find_run(request.caller, run_id)
    if run.erased:
        return erased(request, run)
    record = Record.of(run)
    context = about(run, record)
    summary = context["summary"]
    if run.is_active:
        context |= _progress(run, record) | {
            "event_types": " ".join(sorted(EVENT_TYPES)),
            "last_event": record.entries[-1].sequence,
            "may_cancel": summary.actor == request.caller.actor
            or request.caller.has(Role.OPERATOR),
        }
        return render(request, "dashboard/run_live.html", context)
    in_queue = "queue" in request.GET
    context |= {
        "citations": _citations(summary.answer) if summary.answer else [],
        "timeline": timeline_of(record.trajectory),
        "coverage": narration.coverage_line(summary.coverage),
        "reviews": reviews_of(record),
        "form": ReviewForm(),
        "children": run.children.order_by("created_at")[:_CHILDREN_SHOWN],
        "in_queue": in_queue,
        "next": next_to_review(request.caller, run) if in_queue else None,
    }
    return render(request, "dashboard/run.html", context)


@page()
def progress(request: MemberRequest, run_id: str) -> HttpResponse:
    run = find_run(request.caller, run_id)
    record = Record.of(run)
    context = about(run, record) | _progress(run, record)
    return render(request, "dashboard/parts/progress.html", context)


@page()
def stream(request: MemberRequest, run_id: str, after: int) -> HttpResponseBase:
    run = find_run(request.caller, run_id)
    return event_stream(run, min(after, 2**31), lambda: is_member(request.user, run.project_id))


@action()
def cancel_run(request: MemberRequest, run_id: str) -> HttpResponse:
    return redirect("run", cancel(request.caller, find_run(request.caller, run_id)).id)


@page()
def cited_frames(request: MemberRequest, run_id: str, place: int) -> HttpResponse:
    run = find_run(request.caller, run_id)
    answer = Record.of(run).trajectory.answer
    if answer is None or place >= len(answer.citations):
        raise NotFoundError("The answer has no such citation; choose one from the run's page.")
    cited = answer.citations[place]
    frames = frames_page(list(zip(cited.times, cited.frames, strict=True)), request.GET.get("page"))
    context = {"run": run, "frames": frames, "place": place}
    return render(request, "dashboard/parts/cited_frames.html", context)


@page()
def integrity(request: MemberRequest, run_id: str) -> HttpResponse:
    run = find_run(request.caller, run_id)
    findings = verify_run(run)
    receipt = None if run.is_active or findings.problems else log.receipt_for(run.stream)
    context = {"run": run, "findings": findings, "receipt": receipt, "now": timezone.now()}
    return render(request, "dashboard/parts/integrity.html", context)


def about(run: Run, record: Record) -> dict[str, Any]:
    """What the heading of each of a run's pages needs."""
    summary = summarise(record)
    return {"run": run, "summary": summary, "usage": narration.usage_line(summary.usage)}


def erased(request: MemberRequest, run: Run) -> HttpResponse:
    context = {
        "kind": "run",
        "subject": run,
        "erasure": custody.erasure_of(request.caller, run),
    }
    return render(request, "dashboard/erased.html", context)


def frames_page(frames: Sequence[Any], number: str | None = None) -> Page[Any]:
    return Paginator(frames, _FRAMES_AT_ONCE).get_page(number)


def _citations(answer: AnswerSummary) -> list[dict[str, Any]]:
    return [
        {
            "cited": cited,
            "frames": frames_page(list(zip(cited.times, cited.frames, strict=True))),
            "claims": [claim for claim in answer.claims if place in claim.citations],
        }
        for place, cited in enumerate(answer.citations)
    ]


def _progress(run: Run, record: Record) -> dict[str, Any]:
    turns: dict[int, list[str]] = {0: []}
    for event in record.steps.values():
        if isinstance(event, TurnBegan):
            turns[event.step.turn] = []
        turns[max(turns)] += narration.tell(event)
    return {"turns": turns, "waiting_for": waiting_for(run)}
