"""The queue of answers, and a reviewer's verdict."""

from typing import Any, get_args

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from audit.diagnosis.queueing import next_to_review
from audit.diagnosis.reviewing import review, review_queue
from audit.runs.events import Reviewed, Truth, Verdict
from audit.runs.lookup import find_run
from dashboard.access import MemberRequest, action, page
from dashboard.fields import Form, Text, Timecode, marked_span, worded

_RUNS_SHOWN = 50
_MOST_COUNTED = 1000
_SAID = {"approved": "Approved", "rejected": "Rejected", "more_evidence": "More evidence asked for"}
_HOLDS = {"yes": True, "no": False}


class TruthForm(Form):
    expected = Text(label="The right answer", required=False)
    start = Timecode(label="Shown from")
    end = Timecode(label="Shown to")


class ReviewForm(TruthForm):
    verdict = forms.ChoiceField(choices=worded(get_args(Verdict)))
    note = Text(required=False)


def truth_in(given: dict[str, Any]) -> Truth:
    span = marked_span(given["start"], given["end"])
    return Truth(expected=given["expected"] or None, evidence=(span,) if span else ())


@page()
def queue(request: MemberRequest) -> HttpResponse:
    waiting = review_queue(request.caller)
    count = waiting[:_MOST_COUNTED].count()
    context = {
        "runs": waiting.select_related("video")[:_RUNS_SHOWN],
        "count": count,
        "is_cut": count == _MOST_COUNTED,
    }
    return render(request, "dashboard/queue.html", context)


@action()
def give_verdict(request: MemberRequest, run_id: str) -> HttpResponse:
    run = find_run(request.caller, run_id)
    given = ReviewForm(request.POST).checked()
    holds = tuple(_HOLDS.get(each) for each in request.POST.getlist("holds"))
    verdict = Reviewed(
        verdict=given["verdict"],
        note=given["note"],
        citations=holds if any(each is not None for each in holds) else (),
        **dict(truth_in(given)),
    )
    review(request.caller, run, verdict)
    messages.success(request, f"{_SAID[verdict.verdict]}: run {run.id}.")
    if "queue" not in request.POST:
        return redirect("run", run.id)
    following = next_to_review(request.caller, run)
    return redirect(f"{reverse('run', args=[following.id])}?queue" if following else "queue")
