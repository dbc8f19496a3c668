"""Times in templates, written as everywhere else."""

from typing import Any

from django import template

from videoseek.timecode import format_span, format_time

register = template.Library()
register.filter("timecode", format_time)


@register.filter
def timespan(spanning: Any) -> str:
    """Anything with a start and an end."""
    return format_span(spanning.start, spanning.end)
