"""New runs from an old one, and two runs side by side."""

from typing import Any, get_args

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render

from audit.accounts.callers import Caller
from audit.accounts.models import Role
from audit.runs import narration
from audit.runs.comparing import compare
from audit.runs.forking import Changes, Correction, fork, rerun
from audit.runs.lookup import find_run
from audit.runs.offers import modes_for, profiles_for
from audit.runs.record import Record
from dashboard.access import MemberRequest, action, page
from dashboard.fields import Form, Text, Timecode, marked_span, worded
from videoseek.errors import BadInputError
from videoseek.evidence import Found
from videoseek.models.casting import ModelChoice
from videoseek.trajectory import Turn


class ChangesForm(Form):
    mode = forms.ChoiceField(required=False)
    planner = forms.ChoiceField(required=False)
    observer = forms.ChoiceField(required=False)

    def __init__(self, caller: Caller, data: Any = None) -> None:
        super().__init__(data)
        profiles = profiles_for(caller)
        self.offer("mode", [mode.name for mode in modes_for(caller)], blank="As before")
        self.offer("planner", [each.name for each in profiles], blank="As before")
        self.offer("observer", [each.name for each in profiles if each.vision], blank="As before")

    def changes(self) -> Changes:
        given = {name: value or None for name, value in self.checked().items()}
        models = ModelChoice(planner=given["planner"], observer=given["observer"])
        return Changes(mode=given["mode"], models=models)


class RerunForm(ChangesForm):
    same_evidence = forms.BooleanField(label="Only the frames that this run saw", required=False)


class ForkForm(ChangesForm):
    after_turn = forms.IntegerField(label="Start", required=False)
    turn = forms.IntegerField(required=False, widget=forms.HiddenInput)
    hint = Text(label="Hint to the planner", required=False)
    call = forms.CharField(label="Observation", required=False)
    found = forms.ChoiceField(label="Found", choices=worded(get_args(Found)), required=False)
    note = Text(label="What the frames really show", required=False)
    start = Timecode(label="Frames from")
    end = Timecode(label="Frames to")

    def __init__(
        self, caller: Caller, data: Any = None, turn: Turn | None = None, is_last: bool = False
    ) -> None:
        super().__init__(caller, data)
        if turn is None:
            return
        number = self.initial["turn"] = turn.number
        starts = {number - 1: f"Redo turn {number}"} if number else {0: "From the start"}
        if number and not is_last:
            starts[number] = f"Go on after turn {number}"
        self.observed = [call.id for call in turn.calls if call.observation and not is_last]
        self.fields["after_turn"].widget = forms.Select(choices=list(starts.items()))
        self.fields["call"].widget = forms.Select(choices=[(c, c) for c in self.observed])

    def correction(self) -> Correction | None:
        given = self.checked()
        if not given["note"]:
            return None
        span = marked_span(given["start"], given["end"])
        return Correction(
            call=given["call"], note=given["note"], found=given["found"] or "yes", span=span
        )


@action(Role.OPERATOR)
def fork_run(request: MemberRequest, run_id: str) -> HttpResponse:
    run, form = find_run(request.caller, run_id), ForkForm(request.caller, request.POST)
    given = form.checked()
    correction = form.correction()
    child = fork(
        request.caller,
        run,
        # A corrected observation is inherited, so its turn cannot be redone.
        after_turn=given["turn"] if correction else given["after_turn"],
        changes=form.changes(),
        hint=given["hint"] or None,
        correction=correction,
    )
    return redirect("run", child.id)


@action(Role.OPERATOR)
def rerun_run(request: MemberRequest, run_id: str) -> HttpResponse:
    run, form = find_run(request.caller, run_id), RerunForm(request.caller, request.POST)
    same = form.checked()["same_evidence"]
    return redirect(
        "run", rerun(request.caller, run, changes=form.changes(), same_evidence=same).id
    )


@page()
def side_by_side(request: MemberRequest) -> HttpResponse:
    ids = [each.strip() for each in request.GET.getlist("run")]
    if len(ids) != 2:
        raise BadInputError("A comparison takes two runs; tick exactly two in the list of runs.")
    first, second = (find_run(request.caller, run_id) for run_id in ids)
    comparison = compare(first, second)
    one, other = map(narration.outcome_facts, comparison.runs)
    turns = [Record.of(run).trajectory.turns for run in (first, second)]
    context = {
        "comparison": comparison,
        "facts": [(name, one[name], other[name]) for name in one],
        "turns": [
            (
                number,
                [
                    (run, _at(each, number))
                    for run, each in zip((first, second), turns, strict=True)
                ],
            )
            for number in range(max(map(len, turns)))
            if number or any(each[0].calls or each[0].hints for each in turns)
        ],
    }
    return render(request, "dashboard/compare.html", context)


def _at(turns: list[Turn], number: int) -> Turn | None:
    return turns[number] if number < len(turns) else None
