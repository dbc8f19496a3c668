"""One video under a checklist: each item's evidence, overruling, and signing off."""

from typing import Any

from django import forms
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render

from audit.checklists.deciding import overrule_item, sign_off
from audit.checklists.grid import Cell, row_of
from audit.checklists.models import Checklist
from audit.checklists.versions import find_checklist
from audit.runs.lookup import find_run, find_video
from audit.runs.models import Video
from audit.runs.narration import coverage_line
from audit.runs.record import Record
from audit.runs.summary import summarise
from audit.web.files import video_bundle_response
from dashboard.access import MemberRequest, action, page
from dashboard.fields import Form, Text, worded

_ORDER = ("exception", "needs_review", "pass")


class RulingForm(Form):
    outcome = forms.ChoiceField(choices=worded(["pass", "exception"]))
    reason = Text()


@page()
def show(request: MemberRequest, checklist_id: str, video_id: str) -> HttpResponse:
    checklist, video = _found(request, checklist_id, video_id)
    row = row_of(checklist, video)
    cells = sorted(row.cells, key=lambda cell: _ORDER.index(cell.outcome))
    context = {
        "checklist": checklist,
        "row": row,
        "counts": dict(row.counts),
        "items": [_with_evidence(request, cell) for cell in cells],
    }
    return render(request, "dashboard/checklists/assessment.html", context)


@action()
def overrule(request: MemberRequest, checklist_id: str, video_id: str, number: int) -> HttpResponse:
    checklist, video = _found(request, checklist_id, video_id)
    overrule_item(request.caller, checklist, video, number, **RulingForm(request.POST).checked())
    return redirect("assessment", checklist.id, video.id)


@action()
def sign(request: MemberRequest, checklist_id: str, video_id: str) -> HttpResponse:
    checklist, video = _found(request, checklist_id, video_id)
    sign_off(request.caller, checklist, video, note=request.POST.get("note", ""))
    return redirect("assessment", checklist.id, video.id)


@action()
def bundle(request: MemberRequest, checklist_id: str, video_id: str) -> FileResponse:
    return video_bundle_response(request.caller, *_found(request, checklist_id, video_id))


def _found(request: MemberRequest, checklist_id: str, video_id: str) -> tuple[Checklist, Video]:
    return find_checklist(request.caller, checklist_id), find_video(request.caller, video_id)


def _with_evidence(request: MemberRequest, cell: Cell) -> dict[str, Any]:
    item: dict[str, Any] = {"cell": cell}
    if cell.answer is not None:
        run = summarise(Record.of(find_run(request.caller, cell.run)))
        item |= {"answer": run.answer, "coverage": coverage_line(run.coverage)}
    return item
