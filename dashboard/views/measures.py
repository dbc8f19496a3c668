"""What runs cost, and how well they answer."""

from base64 import b64encode

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render

from audit.accounts.models import Role
from audit.errors import NotFoundError
from audit.evaluation.plot import plot
from audit.evaluation.report import evaluations_of, report_of
from audit.runs.listing import RunFilter
from audit.runs.performance import MOST_RUNS, performance
from dashboard.access import MemberRequest, page
from dashboard.views.listing import PeriodForm

_ROWS_ON_A_PAGE = 50


@page(Role.OPERATOR)
def costs(request: MemberRequest) -> HttpResponse:
    form = PeriodForm(request.GET)
    rows = performance(request.caller, RunFilter(**form.checked()))
    runs = sum(row.runs for row in rows)
    context = {
        "form": form,
        "rows": rows,
        "runs": runs,
        "is_cut": runs == MOST_RUNS,
        "slowest": max((row.p95_seconds or 0 for row in rows), default=0),
        "dearest": max((row.mean_usd or 0 for row in rows), default=0),
    }
    return render(request, "dashboard/costs.html", context)


@page(Role.OPERATOR)
def evaluations(request: MemberRequest) -> HttpResponse:
    pages = Paginator(evaluations_of(request.caller), _ROWS_ON_A_PAGE)
    context = {"page": pages.get_page(request.GET.get("page"))}
    return render(request, "dashboard/evaluations.html", context)


@page(Role.OPERATOR)
def evaluation(request: MemberRequest, evaluation_id: str) -> HttpResponse:
    found = evaluations_of(request.caller).filter(id=evaluation_id).first()
    if found is None:
        raise NotFoundError("There is no such evaluation; choose one from the list.")
    report = report_of(found)
    missed = [(t, report.results[t.result].label) for t in report.trials if not t.right]
    context = {
        "report": report,
        "groups": [(r, [("All", r.overall), *r.by_type.items()]) for r in report.results],
        "plot": b64encode(plot(report).encode()).decode(),
        "page": Paginator(missed, _ROWS_ON_A_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "dashboard/evaluation.html", context)
