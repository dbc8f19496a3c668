"""What the dashboard's forms share."""

from collections.abc import Iterable, Mapping
from datetime import date, datetime, time
from typing import Any, cast

from django import forms
from django.utils import timezone

from videoseek.drafting import MOST_CHARACTERS
from videoseek.errors import BadInputError
from videoseek.evidence import Span
from videoseek.timecode import parse_time


class Form(forms.Form):
    def __init__(self, data: Mapping[str, Any] | None = None, **options: Any) -> None:
        # Several forms share a page, and their fields share names.
        options.setdefault("auto_id", f"{type(self).__name__}-%s")
        super().__init__(data, label_suffix="", **options)

    def checked(self) -> dict[str, Any]:
        """The values, or the first fault as a refusal like any other."""
        for name, faults in self.errors.items():
            raise BadInputError(f"{self[name].label}: {faults[0]}")
        return self.cleaned_data

    def offer(self, field: str, names: Iterable[str], blank: str | None = None) -> None:
        choices = [("", blank)] if blank else []
        cast(forms.ChoiceField, self.fields[field]).choices = choices + [(n, n) for n in names]


class Text(forms.CharField):
    def __init__(self, *, rows: int = 0, **options: Any) -> None:
        widget = forms.Textarea({"rows": rows}) if rows else forms.TextInput()
        super().__init__(max_length=MOST_CHARACTERS, widget=widget, **options)


class Timecode(forms.Field):
    """A time in the video, in seconds."""

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, widget=forms.TextInput({"placeholder": "m:ss"}), **options)

    def to_python(self, value: str | None) -> float | None:
        try:
            return parse_time(value[:20]) if value and value.strip() else None
        except BadInputError as error:
            raise forms.ValidationError(str(error)) from None


class Day(forms.DateField):
    """The moment at which a day begins or, with `at=time.max`, ends."""

    def __init__(self, *, at: time = time.min, **options: Any) -> None:
        super().__init__(required=False, widget=forms.DateInput({"type": "date"}), **options)
        self._at = at

    def clean(self, value: Any) -> datetime | None:
        day: date | None = super().clean(value)
        check_year(day)
        return timezone.make_aware(datetime.combine(day, self._at)) if day else None


def check_year(day: date | None) -> None:
    if day and not 1900 < day.year < 9000:
        raise forms.ValidationError("The year is out of range.")


def marked_span(start: float | None, end: float | None) -> Span | None:
    """One mark alone is a moment."""
    marks = [mark for mark in (start, end) if mark is not None]
    return Span(marks[0], marks[-1]) if marks else None


def worded(names: Iterable[str], blank: str | None = None) -> list[tuple[str, str]]:
    choices = [(name, name.replace("_", " ").capitalize()) for name in names]
    return [("", blank), *choices] if blank else choices
