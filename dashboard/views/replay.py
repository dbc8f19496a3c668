"""Stepping through a run, down to the exact request and reply."""

import json
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from audit.errors import NotFoundError
from audit.runs import narration
from audit.runs.judgements import latest_diagnosis
from audit.runs.lookup import find_run
from audit.runs.record import Record
from audit.runs.replaying import replay
from dashboard.access import MemberRequest, action, page
from dashboard.views.forking import ForkForm, RerunForm
from dashboard.views.run import about, erased, frames_page
from dashboard.waterfall import waterfalls_of
from videoseek.events import ModelCalled
from videoseek.evidence import Sighting
from videoseek.models.messages import Message
from videoseek.trajectory import Call


@page()
def turn(request: MemberRequest, run_id: str, number: int | None = None) -> HttpResponse:
    """With no number, the turn at which the run went wrong, or else its first."""
    run = find_run(request.caller, run_id)
    if run.erased:
        return erased(request, run)
    record = Record.of(run)
    turns, waterfalls = record.trajectory.turns, waterfalls_of(record)
    diagnosis = latest_diagnosis(record)
    findings = diagnosis.causes if diagnosis else ()
    at_fault = [len(turns) - 1] if run.error_code else [finding.turn for finding in findings]
    if number is None:
        number = at_fault[0] if at_fault else min(1, len(turns) - 1)
    if number >= len(turns):
        raise NotFoundError(f"The run has no turn {number}; choose one up to {len(turns) - 1}.")
    shown = turns[number]
    listed = [each for each in turns if each.number or each.calls or each.hints or each is shown]
    context = {
        "turns": [(each, waterfalls.get(each.number)) for each in listed],
        "longest": max((each.seconds for each in waterfalls.values()), default=0),
        "turn": shown,
        "previous": number - 1 if shown is not listed[0] else None,
        "following": number + 1 if shown is not listed[-1] else None,
        "at_fault": at_fault,
        "findings": [finding for finding in findings if finding.turn == number],
        "calls": [_told(call) for call in shown.calls],
        "waterfall": waterfalls.get(number),
        "fork_form": ForkForm(request.caller, turn=shown, is_last=shown is turns[-1]),
        "rerun_form": RerunForm(request.caller),
    }
    return render(request, "dashboard/replay.html", about(run, record) | context)


@page()
def sightings(request: MemberRequest, run_id: str, call_id: str) -> HttpResponse:
    run = find_run(request.caller, run_id)
    call = Record.of(run).trajectory.calls.get(call_id)
    if call is None:
        raise NotFoundError("The run has no such call; choose one from its replay.")
    context = {
        "run": run,
        "call": call,
        "frames": frames_page(_seen(call), request.GET.get("page")),
    }
    return render(request, "dashboard/parts/sightings.html", context)


@page()
def exchange(request: MemberRequest, run_id: str, sequence: int) -> HttpResponse:
    run = find_run(request.caller, run_id)
    if run.erased:
        return erased(request, run)
    record = Record.of(run)
    called = record.steps.get(sequence)
    if not isinstance(called, ModelCalled):
        raise NotFoundError(f"Event {sequence} is no model call; choose one from the replay.")
    spec, ended = record.trajectory.spec, record.trajectory.attempts[called.step].ended
    tools = [tool.model_dump() for tool in spec.tools] if called.role == "planner" else []
    context = {
        "sequence": sequence,
        "called": called,
        "profile": spec.cast.profiles.get(called.profile),
        "sent": [Message.model_validate_json(record.content.get(h)) for h in called.messages],
        "tools": json.dumps(tools) if tools else None,
        "ended": ended,
    }
    return render(request, "dashboard/exchange.html", about(run, record) | context)


@action()
def check(request: MemberRequest, run_id: str) -> HttpResponse:
    run = find_run(request.caller, run_id)
    result = replay(run)
    if found := result.difference:
        # Without the values: a message passes through a cookie, which no erasure reaches.
        messages.warning(request, f"The replay differs at event {found.event}, in {found.field}.")
    else:
        messages.success(request, f"The loop made the same {result.events} events again.")
    return redirect("replay", run.id)


def _told(call: Call) -> dict[str, Any]:
    return {
        "call": call,
        "frames": frames_page(_seen(call)),
        "gathered": list(narration.evidence_lines(call.evidence)) if call.evidence else [],
        "observed": list(narration.observation_lines(call.observation)) if call.observation else [],
    }


def _seen(call: Call) -> list[Sighting]:
    """By the observer, or for an answer by the verifier."""
    return [*call.sightings, *(seen for each in call.checks for seen in each.observation.sightings)]
