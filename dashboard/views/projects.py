from django.http import HttpResponse
from django.shortcuts import redirect

from dashboard.access import PROJECT_IN_SESSION, MemberRequest, action


@action()
def switch(request: MemberRequest) -> HttpResponse:
    """Membership is checked on every request, so a wrong id here opens nothing."""
    request.session[PROJECT_IN_SESSION] = request.POST.get("project", "")[:16]
    return redirect("/")
