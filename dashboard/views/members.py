"""Who may sign in, and in which role."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from audit.accounts.members import password_link, set_role
from audit.accounts.models import Role
from audit.accounts.roster import members_of
from dashboard.access import MemberRequest, action, page
from dashboard.fields import Form


class MemberForm(Form):
    username = forms.CharField(label="User name", max_length=150)
    role = forms.ChoiceField(choices=Role.choices)


class RoleForm(MemberForm):
    role = forms.ChoiceField(choices=Role.choices, required=False)


@page(Role.ADMIN)
def show(request: MemberRequest) -> HttpResponse:
    return _page(request)


@action(Role.ADMIN)
def invite(request: MemberRequest) -> HttpResponse:
    given = MemberForm(request.POST).checked()
    user = set_role(request.caller, given["username"], Role(given["role"]))
    path = password_link(request.caller, user)
    link = path and (
        settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)
    )
    # Not a redirect with a message, which would leave the link in a cookie.
    return _page(request, invited=user, link=link)


@action(Role.ADMIN)
def change_role(request: MemberRequest) -> HttpResponse:
    given = RoleForm(request.POST).checked()
    role = Role(given["role"]) if given["role"] else None
    user = set_role(request.caller, given["username"], role)
    messages.success(request, f"{user} is now {role}." if role else f"{user} was removed.")
    return redirect("queue" if user == request.user and role != Role.ADMIN else "members")


def _page(request: MemberRequest, **more: Any) -> HttpResponse:
    context = {"members": members_of(request.caller), "roles": Role.choices, "form": MemberForm()}
    return render(request, "dashboard/members.html", context | more)
