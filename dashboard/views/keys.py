"""API keys and their budgets."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from pydantic import ValidationError

from audit.accounts.api_keys import KeyRow, KeyTerms, create_key, revoke_key
from audit.accounts.budgets import BudgetSet, keys_of, set_budget
from audit.accounts.models import Role
from audit.runs import catalogue
from audit.runs.spending import spending_of
from dashboard.access import MemberRequest, action, page
from dashboard.fields import Form
from videoseek.errors import BadInputError, first_problem

_NO_LIMIT = forms.NumberInput({"placeholder": "No limit"})


class BudgetForm(Form):
    monthly_usd = forms.FloatField(
        label="Dollars a month", required=False, min_value=0, widget=_NO_LIMIT
    )
    monthly_tokens = forms.IntegerField(
        label="Tokens a month", required=False, min_value=0, max_value=2**53 - 1, widget=_NO_LIMIT
    )


class KeyForm(BudgetForm):
    name = forms.CharField(max_length=100)
    role = forms.ChoiceField(choices=Role.choices, initial=Role.OPERATOR)
    requests_per_minute = forms.IntegerField(
        label="Requests a minute", initial=KeyTerms.model_fields["requests_per_minute"].default
    )
    modes = forms.MultipleChoiceField(
        label="Only these modes", required=False, widget=forms.CheckboxSelectMultiple
    )
    profiles = forms.MultipleChoiceField(
        label="Only these profiles", required=False, widget=forms.CheckboxSelectMultiple
    )
    field_order = ("name", "role")

    def __init__(self, data: Any = None) -> None:
        super().__init__(data)
        self.offer("modes", catalogue.modes())
        self.offer("profiles", [name for name in catalogue.profiles() if name != "guided"])

    def terms(self) -> KeyTerms:
        given = self.checked()
        try:
            return KeyTerms(**given | {name: given[name] or None for name in ("modes", "profiles")})
        except ValidationError as error:
            raise BadInputError(f"That key will not do ({first_problem(error)}).") from None


@page(Role.ADMIN)
def show(request: MemberRequest) -> HttpResponse:
    return _page(request)


@action(Role.ADMIN)
def create(request: MemberRequest) -> HttpResponse:
    # Not a redirect with a message, which would leave the secret in a cookie.
    return _page(request, create_key(request.caller, KeyForm(request.POST).terms()))


@action(Role.ADMIN)
def change_budget(request: MemberRequest, key_id: str) -> HttpResponse:
    set_budget(request.caller, BudgetSet(key=key_id, **BudgetForm(request.POST).checked()))
    messages.success(request, "The budget applies from the next run on.")
    return redirect("keys")


@action(Role.ADMIN)
def revoke(request: MemberRequest, key_id: str) -> HttpResponse:
    messages.success(request, f"The key {revoke_key(request.caller, key_id).name} is revoked.")
    return redirect("keys")


def _page(request: MemberRequest, created: KeyRow | None = None) -> HttpResponse:
    keys = keys_of(request.caller)
    live = [
        (key, spending_of(key), BudgetForm(initial=vars(key), auto_id=f"{key.id}-%s"))
        for key in keys
        if not key.revoked_at
    ]
    revoked = [key for key in keys if key.revoked_at]
    context = {"live": live, "revoked": revoked, "created": created, "form": KeyForm()}
    return render(request, "dashboard/keys.html", context)
