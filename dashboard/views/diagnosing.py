"""Why a run's answer is wrong, and the forks that test it."""

from typing import Any, get_args

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django_htmx.http import HttpResponseClientRefresh

from audit.accounts.callers import Caller
from audit.accounts.models import Role
from audit.diagnosis.diagnosing import diagnose, diagnosis_of, overrule
from audit.diagnosis.experiments import Allowance
from audit.runs.events import Cause, CauseOverruled
from audit.runs.judgements import known_truth
from audit.runs.lookup import find_run
from audit.runs.offers import profiles_for
from audit.runs.record import Record
from dashboard.access import MemberRequest, action, page
from dashboard.fields import Form, Text, worded
from dashboard.views.reviewing import TruthForm, truth_in
from dashboard.views.run import about, erased
from videoseek.timecode import format_time


class ConfirmationForm(Form):
    planner = forms.ChoiceField(label="Second planner", required=False)
    judge = forms.ChoiceField(label="Judge of notes", required=False)
    tokens = forms.IntegerField(
        label="At most, tokens", initial=Allowance.tokens, min_value=1000, max_value=2**53 - 1
    )
    cost_usd = forms.FloatField(label="At most, dollars", initial=Allowance.cost_usd, min_value=0)

    def __init__(self, caller: Caller, data: Any = None) -> None:
        super().__init__(data)
        hosted = [profile.name for profile in profiles_for(caller) if profile.hosted]
        self.offer("planner", hosted, blank="None")
        self.offer("judge", hosted, blank="None")


class RulingForm(Form):
    cause = forms.ChoiceField(choices=worded([*get_args(Cause), "inconclusive"]))
    reason = Text()


@page()
def show(request: MemberRequest, run_id: str) -> HttpResponse:
    run = find_run(request.caller, run_id)
    if run.erased:
        return erased(request, run)
    diagnosis, record = diagnosis_of(run), Record.of(run)
    truth = known_truth(record)
    marks = map(format_time, truth.evidence[0] if truth.evidence else ())
    known = dict(zip(("start", "end"), marks, strict=False), expected=truth.expected)
    context = {
        "diagnosis": diagnosis,
        "rulings": list(record.all_of(CauseOverruled)),
        "truth_form": TruthForm(initial=known),
        "confirmation_form": ConfirmationForm(request.caller),
        "ruling_form": RulingForm(),
    }
    return render(request, "dashboard/diagnosis.html", about(run, record) | context)


@page()
def awaited(request: MemberRequest, run_id: str) -> HttpResponse:
    """Reloads the page once the forks have ended."""
    is_waiting = diagnosis_of(find_run(request.caller, run_id)).awaits
    return HttpResponse(status=204) if is_waiting else HttpResponseClientRefresh()


@action()
def read_record(request: MemberRequest, run_id: str) -> HttpResponse:
    run = find_run(request.caller, run_id)
    diagnose(request.caller, run, truth_in(TruthForm(request.POST).checked()))
    return redirect("diagnosis", run.id)


@action(Role.OPERATOR)
def confirm(request: MemberRequest, run_id: str) -> HttpResponse:
    run = find_run(request.caller, run_id)
    given = ConfirmationForm(request.caller, request.POST).checked()
    diagnose(
        request.caller,
        run,
        judge=given["judge"] or None,
        confirm=Allowance(given["tokens"], given["cost_usd"]),
        planner=given["planner"] or None,
    )
    return redirect("diagnosis", run.id)


@action(Role.OPERATOR)
def rule(request: MemberRequest, run_id: str) -> HttpResponse:
    run = find_run(request.caller, run_id)
    overrule(request.caller, run, CauseOverruled(**RulingForm(request.POST).checked()))
    return redirect("diagnosis", run.id)
