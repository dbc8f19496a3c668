"""The failures board, and taking up all runs that failed alike."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from audit.accounts.callers import Caller
from audit.accounts.models import Role
from audit.diagnosis import failures
from audit.diagnosis.failures import Batch, Column
from audit.runs.narration import counted
from audit.runs.offers import modes_for, profiles_for
from audit.runs.paging import page_of
from dashboard.access import MemberRequest, action, page
from dashboard.fields import Form
from dashboard.views.listing import RUNS_ON_A_PAGE

_MEANINGS = {
    "localization": "It never inspected the span that shows the answer.",
    "premature_stopping": "It answered with budget left and a lead still open.",
    "observation": "The observer had the right frames, and missed or misstated the fact.",
    "reasoning": "An observation held the fact, and the answer is still wrong.",
    "inconclusive": "The record points to no single cause.",
}


class BatchForm(Form):
    way = forms.ChoiceField(
        label="What to do",
        choices=[("continue", "Continue from the last good step"), ("rerun", "Re-run")],
    )
    mode = forms.ChoiceField(label="Mode of a re-run", required=False)
    model = forms.ChoiceField(label="Model of a re-run", required=False)

    def __init__(self, caller: Caller, data: Any = None) -> None:
        super().__init__(data)
        self.offer("mode", [mode.name for mode in modes_for(caller)], blank="As before")
        self.offer("model", [p.name for p in profiles_for(caller) if p.vision], blank="As before")

    def batch(self, column: Column, name: str) -> Batch:
        given = self.checked()
        continues = given["way"] == "continue"
        return Batch(column, name, continues, given["mode"] or None, given["model"] or None)


@page(Role.OPERATOR)
def board(request: MemberRequest) -> HttpResponse:
    causes, errors = (failures.counts(request.caller, each) for each in ("cause", "error_code"))
    context = {
        "causes": [(name, runs, _MEANINGS[name]) for name, runs in causes.items()],
        "errors": list(errors.items()),
        "most": max([*causes.values(), *errors.values()], default=0),
    }
    return render(request, "dashboard/failures.html", context)


@page(Role.OPERATOR)
def alike(request: MemberRequest, column: Column, name: str) -> HttpResponse:
    found = failures.failing(request.caller, column, name)
    runs, cursor = page_of(found, request.GET.get("cursor"), RUNS_ON_A_PAGE)
    context = {
        "column": column,
        "name": name,
        "meaning": _MEANINGS.get(name),
        "runs": runs,
        "cursor": cursor,
        "form": BatchForm(request.caller),
    }
    return render(request, "dashboard/failures_alike.html", context)


@page(Role.OPERATOR)
def quote(request: MemberRequest, column: Column, name: str) -> HttpResponse:
    form = BatchForm(request.caller, request.GET)
    batch = form.batch(column, name)
    context = {"batch": batch, "form": form, "quote": failures.quote_batch(request.caller, batch)}
    return render(request, "dashboard/parts/batch_quote.html", context)


@action(Role.OPERATOR)
def start(request: MemberRequest, column: Column, name: str) -> HttpResponse:
    batch = BatchForm(request.caller, request.POST).batch(column, name)
    started = failures.start_batch(request.caller, batch, seal=request.POST.get("seal", ""))
    messages.success(request, f"Started {counted(started.runs, 'run')}.")
    if refusals := started.refusals:
        messages.warning(request, f"{counted(len(refusals), 'run')} could not start. {refusals[0]}")
    return redirect("runs")
