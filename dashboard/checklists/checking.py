"""Running a checklist, and its grid."""

from typing import Any

from django import forms
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django_htmx.http import HttpResponseClientRefresh

from audit.accounts.callers import Caller
from audit.checklists import running
from audit.checklists.grid import grid_of
from audit.checklists.models import Checklist
from audit.checklists.versions import find_checklist, versions_of
from audit.runs.asking import Terms
from audit.runs.library import videos_of
from audit.runs.models import Video
from audit.runs.narration import dollars
from audit.runs.offers import modes_for, profiles_for
from audit.web.files import spreadsheet_response
from dashboard.access import MemberRequest, action, page
from dashboard.fields import Form
from videoseek.models.casting import ModelChoice

_VIDEOS_OFFERED = 200


class BatchForm(Form):
    mode = forms.ChoiceField(initial=running.DEFAULT_MODE)
    model = forms.ChoiceField(initial="local")
    videos: forms.ModelMultipleChoiceField[Video] = forms.ModelMultipleChoiceField(
        None, widget=forms.CheckboxSelectMultiple, error_messages={"required": "Choose some."}
    )

    def __init__(self, caller: Caller, data: Any = None, **options: Any) -> None:
        super().__init__(data, **options)
        models = [profile.name for profile in profiles_for(caller) if profile.vision]
        # Footage leaves the machine only by someone's choice, so no hosted model is preselected.
        self.offer("model", models, blank=None if "local" in models else "Choose…")
        self.offer("mode", (mode.name for mode in modes_for(caller)))
        newest = videos_of(caller).values("id")[:_VIDEOS_OFFERED]
        self.fields["videos"].queryset = videos_of(caller).filter(id__in=newest)  # type: ignore[attr-defined]

    def request(self) -> dict[str, Any]:
        given = self.checked()
        terms = Terms.of(given["mode"], ModelChoice(model=given["model"]))
        return {"videos": list(given["videos"]), "terms": terms}


@page()
def show(request: MemberRequest, checklist_id: str) -> HttpResponse:
    checklist = find_checklist(request.caller, checklist_id)
    versions = list(versions_of(request.caller, checklist.name))
    context = {
        "checklist": checklist,
        "versions": versions,
        "grid": grid_of(checklist),
        "form": BatchForm(request.caller, initial=running.last_choice(checklist)),
    }
    return render(request, "dashboard/checklists/checklist.html", context)


@page()
def progress(request: MemberRequest, checklist_id: str) -> HttpResponse:
    grid = grid_of(find_checklist(request.caller, checklist_id))
    if grid.done == grid.total:
        return HttpResponseClientRefresh()
    return render(request, "dashboard/checklists/progress.html", {"grid": grid})


@page()
def quote(request: MemberRequest, checklist_id: str) -> HttpResponse:
    checklist = find_checklist(request.caller, checklist_id)
    context = _quoted(request, checklist) if request.GET.getlist("videos") else {}
    return render(request, "dashboard/checklists/quote.html", context)


@action()
def start(request: MemberRequest, checklist_id: str) -> HttpResponse:
    checklist = find_checklist(request.caller, checklist_id)
    wanted = BatchForm(request.caller, request.POST).request()
    running.run_checklist(request.caller, checklist, **wanted)
    return redirect("checklist", checklist.id)


@action()
def stop(request: MemberRequest, checklist_id: str) -> HttpResponse:
    running.stop_checklist(request.caller, find_checklist(request.caller, checklist_id))
    return redirect("checklist", checklist_id)


@page()
def spreadsheet(request: MemberRequest, checklist_id: str) -> FileResponse:
    return spreadsheet_response(find_checklist(request.caller, checklist_id))


def _quoted(request: MemberRequest, checklist: Checklist) -> dict[str, Any]:
    wanted = BatchForm(request.caller, request.GET).request()
    offer = running.quote_checklist(request.caller, checklist, **wanted)
    return {
        "quote": offer,
        "expected": dollars(offer.expected_cost_usd),
        "most": offer.most_cost_usd and dollars(offer.most_cost_usd),
        "hosted": [name for name, p in wanted["terms"].cast.profiles.items() if p.is_hosted],
    }
