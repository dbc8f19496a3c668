"""Runs as CSV, in which no text can act as a formula."""

import csv
import re
from collections.abc import Iterable, Iterator
from io import StringIO

from django.db.models import QuerySet

from audit.runs.listing import RunRow
from audit.runs.models import Run
from audit.runs.paging import page_of

_ROWS_AT_ONCE = 1000
# Where the list separator is a semicolon, a spreadsheet starts a cell after each one and on
# each line, whatever the quotes say. Some also take the full-width signs for formulas.
_FORMULA = re.compile(r"""(^|[;\t\r\n])(?=[\s"]*[=+\-@\uff1d\uff0b\uff0d\uff20])""")


def as_csv(newest_first: QuerySet[Run]) -> Iterator[str]:
    yield "\ufeff" + _lines([RunRow.model_fields])  # The mark tells Excel that it is UTF-8.
    cursor = None
    while True:
        runs, cursor = page_of(newest_first, cursor, _ROWS_AT_ONCE)
        yield _lines(RunRow.of(run).model_dump(mode="json").values() for run in runs)
        if cursor is None:
            return


def _lines(rows: Iterable[Iterable[object]]) -> str:
    text = StringIO()
    csv.writer(text).writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _inert(cell: object) -> object:
    return _FORMULA.sub(r"\1'", cell) if isinstance(cell, str) else cell
