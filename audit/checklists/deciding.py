"""A reviewer's decisions. Each is an event that names the checklist's version."""

from typing import Literal

from django.db import transaction

from audit.accounts.callers import Caller
from audit.checklists.events import ItemOverruled, SignedItem, SignedOff
from audit.checklists.grid import Row, row_of
from audit.checklists.models import Checklist
from audit.errors import ConflictError
from audit.ledger import log
from audit.runs.models import Video
from videoseek.drafting import checked_note
from videoseek.errors import BadInputError


@transaction.atomic
def overrule_item(
    caller: Caller,
    checklist: Checklist,
    video: Video,
    number: int,
    *,
    outcome: Literal["pass", "exception"],
    reason: str,
) -> Row:
    row = _open_row(checklist, video)
    if not 0 < number <= len(row.cells):
        raise BadInputError(f"There is no item {number}; give one from 1 to {len(row.cells)}.")
    if row.cells[number - 1].pending:
        raise ConflictError(f"Item {number} is still being answered; wait, or stop the checklist.")
    ruling = ItemOverruled(
        checklist=checklist.name,
        version=checklist.version,
        item=checklist.items[number - 1],
        run=row.cells[number - 1].run,
        outcome=outcome,
        reason=checked_note(reason, "reason"),
    )
    caller.record(video.stream, ruling)
    return row_of(checklist, video)


@transaction.atomic
def sign_off(caller: Caller, checklist: Checklist, video: Video, *, note: str = "") -> Row:
    """It fixes the outcomes as they stand, exceptions included."""
    row = _open_row(checklist, video)
    if undecided := [str(cell.number) for cell in row.cells if cell.outcome == "needs_review"]:
        raise ConflictError(
            f"These items of {video} still need review: {', '.join(undecided)}; decide each first."
        )
    fields = set(SignedItem.model_fields)
    signed = SignedOff(
        checklist=checklist.name,
        version=checklist.version,
        items=tuple(SignedItem(**cell.model_dump(include=fields)) for cell in row.cells),
        note=note.strip() and checked_note(note, "note"),
    )
    caller.record(video.stream, signed)
    return row_of(checklist, video)


def _open_row(checklist: Checklist, video: Video) -> Row:
    log.lock()
    row = row_of(checklist, video)
    if row.signed_off:
        raise ConflictError(
            f"{row.signed_off.actor} has signed {video} off; save a new version to change it."
        )
    return row
