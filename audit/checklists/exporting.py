"""One bundle for each video, and the grid as a spreadsheet."""

from collections.abc import Iterator, Sequence
from io import BytesIO
from typing import IO, Any

from django.template.loader import render_to_string

from audit.accounts.callers import Caller
from audit.bundles.export import export, record_export, write_bundle
from audit.bundles.report import shown_citations
from audit.checklists.grid import Cell, Grid, row_of
from audit.checklists.models import Checklist
from audit.errors import ConflictError
from audit.runs.models import Run, Video
from audit.runs.narration import coverage_line
from audit.runs.record import Record
from audit.runs.summary import summarise

_FRAMES_SHOWN_OF_A_CITATION = 2
_FILLS = {"Pass": "D9F0E1", "Exception": "F9D7D4", "Needs review": "FCECC4"}


def export_video(caller: Caller, checklist: Checklist, video: Video, out: IO[bytes]) -> None:
    """The video's own record and report, with each item's bundle inside."""
    if any(cell.pending for cell in row_of(checklist, video).cells):
        raise ConflictError(f"{video} is still being checked; export it when that has ended.")
    reason = f"For {checklist}."
    record, receipt = record_export(caller, video, reason=reason)
    row = row_of(checklist, video)
    runs = Run.objects.filter(erased=False).in_bulk([cell.run for cell in row.cells])

    def inner() -> Iterator[tuple[str, bytes]]:
        for run in runs.values():
            export(caller, run, bundle := BytesIO(), reason=reason)
            yield run.id, bundle.getvalue()

    context = {
        "checklist": checklist,
        "video": video,
        "row": row,
        "counts": dict(row.counts),
        "items": [_shown(cell, runs.get(cell.run)) for cell in row.cells],
        "receipt": receipt,
    }
    write_bundle(out, record, receipt, render_to_string("reports/checklist.html", context), inner())


def _shown(cell: Cell, run: Run | None) -> dict[str, Any]:
    if run is None:
        return {"cell": cell}
    record = Record.of(run)
    summary = summarise(record)
    return {
        "cell": cell,
        "run": summary,
        "citations": shown_citations(record, summary, _FRAMES_SHOWN_OF_A_CITATION),
        "coverage": coverage_line(summary.coverage),
    }


def write_spreadsheet(grid: Grid, out: IO[bytes]) -> None:
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    headings = [
        "Video",
        "Signed off by",
        *(f"{n}. {i.question}" for n, i in enumerate(grid.items, 1)),
    ]
    _add_sheet(
        book,
        "Grid",
        headings,
        [
            [
                row.video,
                row.signed_off.actor if row.signed_off else "",
                *(c.label for c in row.cells),
            ]
            for row in grid.rows
        ],
    )
    _add_sheet(
        book,
        "Items",
        ["Video", "Checklist", "Question", "Expected", "Outcome", "Answer", "Why", "Run"],
        [
            [
                row.video,
                f"{grid.name} v{grid.version}",
                c.question,
                c.expected,
                c.label,
                c.answer or "",
                c.why,
                c.run,
            ]
            for row in grid.rows
            for c in row.cells
        ],
    )
    book.save(out)


def _add_sheet(book: Any, title: str, headings: list[str], rows: Sequence[list[str]]) -> None:
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell
    from openpyxl.styles import Alignment, Font, PatternFill
    from openpyxl.utils import get_column_letter

    sheet = book.create_sheet(title)
    sheet.freeze_panes = "B2"
    for column in range(len(headings)):
        sheet.column_dimensions[get_column_letter(column + 1)].width = 26
    for texts in [headings, *rows]:
        cells = [WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", text)) for text in texts]
        for cell, text in zip(cells, texts, strict=True):
            cell.data_type = "s"  # Or text that begins with "=" would be a formula.
            cell.font = Font(bold=texts is headings)
            cell.alignment = Alignment(wrap_text=True, vertical="top")
            if text in _FILLS:
                cell.fill = PatternFill("solid", fgColor=_FILLS[text])
        sheet.append(cells)
