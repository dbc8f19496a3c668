"""Numbers, dates and bars, written the same way on every page."""

import json
from datetime import datetime, timedelta

from django import template
from django.utils import timezone
from django.utils.html import format_html

from audit.evaluation.report import Share
from audit.runs import narration

register = template.Library()
register.filter("dollars", narration.dollars)
register.filter("counted", narration.counted)
register.filter("call_line", narration.call_line)

_NOTHING = "\N{EN DASH}"


@register.filter
def number(value: float | None) -> str:
    return _NOTHING if value is None else f"{value:,.0f}"


@register.filter
def duration(seconds: float | None) -> str:
    if seconds is None:
        return _NOTHING
    if 0 < seconds < 1:
        return f"{seconds * 1000:.0f} ms"
    return f"{seconds:.1f} s" if seconds < 120 else f"{seconds / 60:.0f} min"


@register.filter
def moment(time: datetime) -> str:
    return f"{timezone.localtime(time):%Y-%m-%d %H:%M %Z}"


@register.filter
def clock(seconds: float, recorded_at: datetime | None) -> str:
    """The time of day at a time in the video, where it is known when the recording began."""
    if not recorded_at:
        return ""
    return f"{timezone.localtime(recorded_at + timedelta(seconds=seconds)):%H:%M:%S}"


@register.filter
def share(value: Share | None) -> str:
    return f"{value.rate:.0%} ({value.count}/{value.of})" if value else _NOTHING


@register.filter
def indented(text: str) -> str:
    """What a model wrote may not be JSON, and then stays as it is."""
    try:
        shown = json.dumps(json.loads(text), indent=2, ensure_ascii=False)
    except ValueError, RecursionError:
        shown = text
    return shown.encode(errors="replace").decode()


@register.simple_tag
def bar(length: float | None, whole: float | None, start: float = 0) -> str:
    """It repeats a number beside it, so screen readers pass over it."""
    scale = 100 / whole if whole else 0
    return format_html(
        '<svg class="bar" aria-hidden="true"><rect x="{}%" width="{}%" height="100%"/></svg>',
        f"{min(start * scale, 99.4):.2f}",
        f"{max(length * scale, 0.6) if length else 0:.2f}",
    )
