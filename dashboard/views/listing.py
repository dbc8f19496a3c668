"""Finding runs."""

from datetime import time
from typing import Any, get_args

from django import forms
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import render

from audit.runs import catalogue
from audit.runs.events import Cause, Verdict
from audit.runs.listing import RunFilter, runs_of
from audit.runs.models import State
from audit.runs.paging import page_of
from audit.runs.spreadsheet import as_csv
from dashboard.access import MemberRequest, page
from dashboard.fields import Day, Form, Text, worded
from videoseek.answers import Status

RUNS_ON_A_PAGE = 50


class PeriodForm(Form):
    since = Day(label="From")
    until = Day(label="To", at=time.max)


class FilterForm(PeriodForm):
    search = Text(label="Question or answer", required=False)
    state = forms.ChoiceField(required=False, choices=worded(State.values, "Any"))
    status = forms.ChoiceField(required=False, choices=worded(get_args(Status), "Any"))
    mode = forms.ChoiceField(required=False)
    model = forms.ChoiceField(required=False)
    review = forms.ChoiceField(
        required=False, choices=worded([*get_args(Verdict), "disputed"], "Any")
    )
    cause = forms.ChoiceField(
        required=False, choices=worded([*get_args(Cause), "inconclusive"], "Any")
    )
    error_code = Text(required=False)
    video = forms.CharField(required=False, widget=forms.HiddenInput)
    field_order = ("search", "state", "status", "review", "cause", "mode", "model", "error_code")

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        # Runs outlive the modes and profiles that made them, so any name may be asked for.
        for field, known in [("mode", [*catalogue.modes()]), ("model", [*catalogue.profiles()])]:
            self.offer(field, filter(None, dict.fromkeys([*known, data.get(field)])), blank="Any")


@page()
def runs(request: MemberRequest) -> HttpResponse:
    form = FilterForm(request.GET)
    found = runs_of(request.caller, RunFilter(**form.checked()))
    rows, cursor = page_of(found, request.GET.get("cursor"), RUNS_ON_A_PAGE)
    return render(request, "dashboard/runs.html", {"form": form, "runs": rows, "cursor": cursor})


@page()
def spreadsheet(request: MemberRequest) -> StreamingHttpResponse:
    found = runs_of(request.caller, RunFilter(**FilterForm(request.GET).checked()))
    headers = {"Content-Disposition": 'attachment; filename="runs.csv"'}
    return StreamingHttpResponse(as_csv(found), "text/csv; charset=utf-8", headers=headers)
