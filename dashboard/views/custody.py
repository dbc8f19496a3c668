"""Holds, erasure and the ledger's checkpoints."""

from datetime import time

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from audit.accounts.models import Role
from audit.errors import NotFoundError
from audit.ledger import keys, log
from audit.runs import custody
from audit.runs.erasure import erase, targets_of
from audit.runs.lookup import find_run, find_video
from audit.runs.models import Run, Video
from audit.runs.retention import set_retention
from dashboard.access import MemberRequest, action, page
from dashboard.fields import Day, Form, Text
from dashboard.views.files import download

_MOST_ROWS = 100


class RetentionForm(Form):
    held = forms.BooleanField(label="Under a legal hold", required=False)
    retain_until = Day(label="Keep through", at=time.max)
    reason = Text(label="Reason for the change")


class ErasureForm(Form):
    reason = Text(label="Reason for erasing")
    understood = forms.BooleanField(label="I understand that this cannot be undone")


@page(Role.ADMIN)
def holds(request: MemberRequest) -> HttpResponse:
    retained = custody.retained(request.caller, _MOST_ROWS)
    context = {
        "retained": [(each.stream.partition("/")[0], each) for each in retained],
        "erasures": custody.erasures(request.caller, _MOST_ROWS),
        "most": _MOST_ROWS,
    }
    return render(request, "dashboard/holds.html", context)


@page(Role.ADMIN)
def retention(request: MemberRequest, kind: str, subject_id: str) -> HttpResponse:
    subject = _find(request, kind, subject_id)
    if subject.erased:
        return redirect(kind, subject.id)
    context = {
        "kind": kind,
        "subject": subject,
        "history": custody.retention_history(subject),
        "descendants": len(targets_of(subject)) - 1 if isinstance(subject, Run) else None,
        "retention_form": RetentionForm(initial={"held": subject.held}),
        "erasure_form": ErasureForm(),
    }
    return render(request, "dashboard/retention.html", context)


@action(Role.ADMIN)
def retain(request: MemberRequest, kind: str, subject_id: str) -> HttpResponse:
    subject = _find(request, kind, subject_id)
    set_retention(request.caller, subject, **RetentionForm(request.POST).checked())
    messages.success(request, "The change is on the record.")
    return redirect("retention", kind, subject.id)


@action(Role.ADMIN)
def erase_subject(request: MemberRequest, kind: str, subject_id: str) -> HttpResponse:
    subject = _find(request, kind, subject_id)
    erase(request.caller, subject, reason=ErasureForm(request.POST).checked()["reason"])
    return redirect(kind, subject.id)


@page(Role.ADMIN)
def ledger(request: MemberRequest) -> HttpResponse:
    context = {
        "checkpoint": log.latest_checkpoint(),
        "size": log.size(),
        "public_keys": [str(key) for key in keys.public_keys()],
        "events": custody.project_events(request.caller, _MOST_ROWS),
    }
    return render(request, "dashboard/ledger.html", context)


@page(Role.ADMIN)
def checkpoint(request: MemberRequest) -> HttpResponse:
    note = log.latest_checkpoint()
    if note is None:
        raise NotFoundError("The log is empty; ask something first.")
    return download(note, "checkpoint.txt", "plain")


def _find(request: MemberRequest, kind: str, subject_id: str) -> Run | Video:
    if kind == "run":
        return find_run(request.caller, subject_id)
    return find_video(request.caller, subject_id)
