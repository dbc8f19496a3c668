"""Refusals that come before any view."""

from django.http import HttpRequest, HttpResponse

from dashboard.access import refusal


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal(request, "There is no page at this address; check the link.", 404)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return refusal(request, "This form has expired; reload the page and send it again.", 403)
