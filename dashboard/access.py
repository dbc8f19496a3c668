"""Views that act for a member of a project, and how their refusals reach that person."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.models import User
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils.html import escape
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh

from audit.accounts.callers import Caller
from audit.accounts.members import caller_for
from audit.accounts.models import Role
from audit.errors import ForbiddenError
from videoseek.errors import BadInputError

PROJECT_IN_SESSION = "project"


class MemberRequest(HttpRequest):
    user: User
    caller: Caller


View = Callable[..., HttpResponseBase]


def page(role: Role = Role.REVIEWER) -> Callable[[View], View]:
    """A view that only reads. It finds who asks in `request.caller`."""
    return lambda view: require_safe(_for_member(view, role))


def action(role: Role = Role.REVIEWER) -> Callable[[View], View]:
    """A view that takes a POST, usually from the `action` tag, and redirects or gives a page."""
    return lambda view: require_POST(_for_member(view, role))


def refusal(request: HttpRequest, reason: str, status: int) -> HttpResponse:
    """Inside a page it appears in place, so that nothing typed there is lost."""
    if _is_from_htmx(request):
        return HttpResponse(escape(reason), status=status)
    context = {"reason": reason, "status": status}
    return render(request, "dashboard/refusal.html", context, status=status)


def _for_member(view: View, role: Role) -> View:
    @wraps(view)
    def guarded(request: MemberRequest, **arguments: Any) -> HttpResponseBase:
        if not request.user.is_authenticated:
            return _to_sign_in(request)
        try:
            request.caller = _caller(request)
            request.caller.require(role)
            response = view(request, **arguments)
        except BadInputError as error:
            return refusal(request, str(error), getattr(error, "status", 400))
        is_action = request.method == "POST" and _is_from_htmx(request)
        return _replacing_the_page(response) if is_action else response

    return guarded


def _caller(request: MemberRequest) -> Caller:
    caller = caller_for(request.user, request.session.get(PROJECT_IN_SESSION))
    if caller is None:
        raise ForbiddenError("You belong to no project; ask an administrator to add you to one.")
    return caller


def _to_sign_in(request: HttpRequest) -> HttpResponse:
    if _is_from_htmx(request):
        return HttpResponseClientRefresh()
    return redirect_to_login(request.get_full_path() if request.method == "GET" else "/")


def _replacing_the_page(response: HttpResponseBase) -> HttpResponseBase:
    if isinstance(response, HttpResponseRedirect):
        return HttpResponseClientRedirect(response.url)
    response["HX-Retarget"] = response["HX-Reselect"] = "main"
    response["HX-Reswap"] = "outerHTML show:window:top"
    return response


def _is_from_htmx(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers
