"""Signing in, and the one-time links that come before it."""

from typing import Any

from django.contrib.auth import login
from django.contrib.auth.forms import BaseUserCreationForm, SetPasswordForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from audit.accounts import members, throttle

_PAGE = "dashboard/entering.html"
_WINDOW_SECONDS = 900
_TRIES_FOR_A_NAME = 10
_TRIES_FROM_AN_ADDRESS = 200


class SignIn(LoginView):
    template_name = _PAGE
    extra_context = {"title": "Sign in"}  # noqa: RUF012

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        # Counted before the password is checked, so that parallel guesses count too.
        limits = {
            self._name(): _TRIES_FOR_A_NAME,
            f"sign-in from {request.META.get('REMOTE_ADDR')}": _TRIES_FROM_AN_ADDRESS,
        }
        if any(throttle.is_over(k, limit=n, seconds=_WINDOW_SECONDS) for k, n in limits.items()):
            return _refused(request, "Too many tries. Wait a quarter of an hour.", status=429)
        return super().post(request, *args, **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        throttle.forget(self._name(), seconds=_WINDOW_SECONDS)
        return super().form_valid(form)

    def _name(self) -> str:
        typed = self.request.POST.get("username", "")[:200].strip()
        return f"sign-in as {User.normalize_username(typed)}"


def set_up(request: HttpRequest, token: str) -> HttpResponse:
    if not members.is_set_up_token(token):
        return _refused(request, "This link has been used or has expired.")
    form: BaseUserCreationForm[User] = BaseUserCreationForm(request.POST or None)
    if not form.is_valid():
        return render(request, _PAGE, {"title": "Create the administrator", "form": form})
    user = form.save(commit=False)
    members.appoint_first_administrator(user)
    login(request, user)
    return redirect("/")


def choose_password(request: HttpRequest, user_id: int, token: str) -> HttpResponse:
    user = members.user_of_password_link(user_id, token)
    if user is None:
        return _refused(request, "This link has been used or has expired.")
    form = SetPasswordForm(user, request.POST or None)
    if not form.is_valid():
        return render(request, _PAGE, {"title": f"Choose a password for {user}", "form": form})
    login(request, form.save())
    return redirect("/")


def _refused(request: HttpRequest, reason: str, status: int = 404) -> HttpResponse:
    return render(request, _PAGE, {"title": reason}, status=status)
