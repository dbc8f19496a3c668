"""A checklist from CSV or Excel, with the columns `question` and `expected`."""

import csv
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO, StringIO
from itertools import islice
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

import chardet

from audit.accounts.callers import Caller
from audit.checklists.events import Item
from audit.checklists.models import Checklist
from audit.checklists.versions import save_checklist
from videoseek.errors import BadInputError

MOST_BYTES = 5_000_000
EXAMPLES = {path.stem: path for path in sorted(Path(__file__).with_name("examples").glob("*.csv"))}

_COLUMNS = ("question", "expected")
_MOST_ROWS, _MOST_COLUMNS = 5000, 100
_MOST_BYTES_UNPACKED = 100_000_000
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"

Table = Iterable[Sequence[str]]


def import_file(caller: Caller, file: IO[bytes], name: str | None = None) -> Checklist:
    """Under the file's own name by default."""
    path = Path(file.name)
    return save_checklist(
        caller, name or path.stem, read_items(file.read(MOST_BYTES + 1), path.name)
    )


def read_items(data: bytes, name: str) -> list[Item]:
    if len(data) > MOST_BYTES:
        raise BadInputError(f"{name} is over 5 MB; give a file that holds only the checklist.")
    if data.startswith(_OLD_EXCEL):
        raise BadInputError(f"{name} is an old or locked Excel file; save it as .xlsx or CSV.")
    try:
        is_workbook = data.startswith(b"PK")
        tables = _sheets(data) if is_workbook else _readings(data)
        found = list(
            islice(filter(None, (_items(table, name) for table in tables)), 1 + is_workbook)
        )
    except (csv.Error, BadZipFile, LookupError, SyntaxError, ValueError, OSError) as error:
        raise BadInputError(f"{name} cannot be read ({error}); save it as .xlsx or CSV.") from None
    if len(found) > 1:
        raise BadInputError(f"{name} has several sheets with a checklist; keep one.")
    if not found:
        raise BadInputError(
            f"{name} has no rows under the columns question and expected; add them."
        )
    return found[0]


def _readings(data: bytes) -> Iterator[Table]:
    """One for each delimiter. Only the right one shows both columns."""
    text = data.decode(chardet.detect(data, max_bytes=MOST_BYTES)["encoding"] or "utf-8")
    for delimiter in ",;\t|":
        yield csv.reader(StringIO(text, None), delimiter=delimiter, skipinitialspace=True)


def _sheets(data: bytes) -> Iterator[Table]:
    import openpyxl

    if sum(member.file_size for member in ZipFile(BytesIO(data)).infolist()) > _MOST_BYTES_UNPACKED:
        raise ValueError("it unpacks to more than 100 MB")
    for sheet in openpyxl.load_workbook(BytesIO(data), read_only=True, data_only=True).worksheets:
        rows = sheet.iter_rows(max_row=_MOST_ROWS, max_col=_MOST_COLUMNS)
        yield [[_as_shown(cell.value, cell.number_format or "") for cell in row] for row in rows]


def _as_shown(value: object, number_format: str) -> str:
    if isinstance(value, int | float) and "%" in number_format:
        return f"{value * 100:.10g}%"
    return "" if value is None else str(value)


def _items(table: Table, name: str) -> list[Item]:
    rows = enumerate(([_clean(cell) for cell in row] for row in table), 1)
    named = ([cell.casefold() for cell in row] for _, row in rows)
    header = next((row for row in named if all(column in row for column in _COLUMNS)), None)
    if header is None:
        return []
    if any(header.count(column) > 1 for column in _COLUMNS):
        raise BadInputError(f"{name} has the column question or expected twice; remove one.")
    items = []
    for number, row in rows:
        question, expected = ([*row, *[""] * len(header)][header.index(c)] for c in _COLUMNS)
        if any(row[len(header) :]):
            raise BadInputError(
                f"{name}, row {number}, has more cells than columns; quote its text."
            )
        if not (question or expected) or (question.casefold(), expected.casefold()) == _COLUMNS:
            continue
        if not (question and expected):
            lacking = "expected answer" if question else "question"
            raise BadInputError(
                f"{name}, row {number}, has no {lacking}; add it or remove the row."
            )
        items.append(Item(question=question, expected=expected))
    return items


def _clean(cell: str) -> str:
    visible = "".join(c for c in unicodedata.normalize("NFC", cell) if c not in "\ufeff\u200b\x1a")
    return "\n".join(" ".join(line.split()) for line in visible.strip().splitlines())
