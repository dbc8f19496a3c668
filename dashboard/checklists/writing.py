"""Writing and importing checklists."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render

from audit.checklists.events import Item
from audit.checklists.importing import EXAMPLES, import_file
from audit.checklists.versions import find_checklist, latest_checklists, save_checklist
from dashboard.access import MemberRequest, action, page
from dashboard.fields import Form
from videoseek.configuration import pick

_BLANK_ROWS = 4


class ImportForm(Form):
    file = forms.FileField(label="CSV or Excel file", help_text="Columns: question, expected.")
    name = forms.CharField(label="Name (optional)", required=False, max_length=100)


@page()
def library(request: MemberRequest) -> HttpResponse:
    checklists = latest_checklists(request.caller)
    unused = [name for name in EXAMPLES if name not in {each.name for each in checklists}]
    context = {"checklists": checklists, "examples": unused, "form": ImportForm()}
    return render(request, "dashboard/checklists/library.html", context)


@page()
def editor(request: MemberRequest, checklist_id: str | None = None) -> HttpResponse:
    checklist = find_checklist(request.caller, checklist_id) if checklist_id else None
    blanks = [None] * (_BLANK_ROWS if checklist else 3 * _BLANK_ROWS)
    context = {"checklist": checklist, "rows": [*(checklist.items if checklist else ()), *blanks]}
    return render(request, "dashboard/checklists/editor.html", context)


@action()
def save(request: MemberRequest) -> HttpResponse:
    typed = zip(request.POST.getlist("question"), request.POST.getlist("expected"), strict=False)
    items = [
        Item(question=question.replace("\r\n", "\n"), expected=expected)
        for question, expected in typed
        if question.strip()
    ]
    return redirect(
        "checklist", save_checklist(request.caller, request.POST.get("name", ""), items).id
    )


@action()
def upload(request: MemberRequest) -> HttpResponse:
    given = ImportForm(request.POST, files=request.FILES).checked()
    return redirect("checklist", import_file(request.caller, given["file"], given["name"]).id)


@action()
def use_example(request: MemberRequest) -> HttpResponse:
    with pick(EXAMPLES, request.POST.get("name", ""), "example").open("rb") as file:
        return redirect("checklist", import_file(request.caller, file).id)
