"""The parts that every page is built from."""

from typing import Any

from django import template
from django.template import Context
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from audit.accounts.callers import Caller
from audit.accounts.models import Role
from audit.accounts.roster import projects_of
from dashboard.navigation import HEADINGS, SECTIONS

register = template.Library()

_TONES = {
    "good": ("supported", "approved", "right", "yes"),
    "doubt": ("tentative", "insufficient_evidence", "more_evidence", "disputed", "unsure"),
    "bad": ("failed", "rejected", "wrong"),
    "busy": ("queued", "running"),
}


@register.inclusion_tag("dashboard/parts/navigation.html", takes_context=True)
def navigation(context: Context) -> dict[str, Any]:
    request = context["request"]
    caller = getattr(request, "caller", None)
    groups = {
        heading: [(s, request.path.startswith(s.path)) for s in SECTIONS if s.role == role]
        for role, heading in HEADINGS.items()
        if caller and caller.has(role)
    }
    projects = projects_of(request.user) if caller else []
    return {"groups": groups, "caller": caller, "projects": projects, "user": context.get("user")}


@register.simple_block_tag(takes_context=True)
def action(
    context: Context,
    content: str,
    view: str,
    *arguments: object,
    layout: str = "fields",
    name: str = "",
    confirm: str = "",
    files: bool = False,
) -> SafeString:
    """A form that posts to a view, and shows a refusal beneath itself."""
    return format_html(
        '<form class="{layout}" method="post" action="{url}" hx-post="{url}" enctype="{encoding}" '
        'hx-target="find .refusal" hx-sync="this:drop"{name}{confirm}>'
        '<input type="hidden" name="csrfmiddlewaretoken" value="{token}">'
        '{content}<p class="refusal" role="alert"></p></form>',
        layout=layout,
        url=reverse(view, args=arguments),
        encoding="multipart/form-data" if files else "application/x-www-form-urlencoded",
        name=format_html(' id="{}"', name) if name else "",
        confirm=format_html(' hx-confirm="{}"', confirm) if confirm else "",
        token=context["csrf_token"],
        content=content,
    )


@register.filter
def holds_role(caller: Caller, role: str) -> bool:
    return caller.has(Role(role))


@register.filter
def abridged(text: str, most: int = 140) -> str:
    """Django's own filter weighs each character, which a page of fifty rows would feel."""
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


@register.filter
def in_words(name: str) -> str:
    return name.replace("_", " ").capitalize()


@register.filter
def tone(name: str) -> str:
    return next((tone for tone, names in _TONES.items() if name in names), "plain")


@register.filter
def badge(name: str | None) -> str:
    """A state, status, verdict or cause."""
    if not name:
        return ""
    return format_html('<span class="badge {}">{}</span>', tone(name), in_words(name))
