"""How each model profile has fared, and whether footage may go to hosted ones."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from audit.accounts.members import set_policy
from audit.accounts.models import Role
from audit.runs.offers import profiles_for
from audit.runs.outages import resume_profile
from audit.runs.performance import health_by_profile
from dashboard.access import MemberRequest, action, page


@page(Role.OPERATOR)
def show(request: MemberRequest) -> HttpResponse:
    health = health_by_profile(request.caller)
    profiles = [(offer, health.get(offer.name)) for offer in profiles_for(request.caller)]
    return render(request, "dashboard/profiles.html", {"profiles": profiles})


@action(Role.OPERATOR)
def resume(request: MemberRequest) -> HttpResponse:
    resume_profile(request.caller, request.POST.get("name", ""))
    messages.success(request, "Runs that waited for this profile go on.")
    return redirect("profiles")


@action(Role.ADMIN)
def change_policy(request: MemberRequest) -> HttpResponse:
    set_policy(request.caller, allows_hosted=request.POST.get("hosted") == "allow")
    return redirect("profiles")
