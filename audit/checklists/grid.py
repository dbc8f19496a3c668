"""Videos by items, exceptions first, in a fixed number of queries."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime

from audit.checklists.events import Item, ItemOverruled, Outcome, SignedOff
from audit.checklists.models import Assessment, Checklist
from audit.checklists.outcomes import outcome_of
from audit.errors import NotFoundError
from audit.ledger import streams
from audit.ledger.format import Entry
from audit.ledger.models import Event
from audit.runs.models import Run, State, Video
from videoseek.answers import Answer
from videoseek.frozen import Frozen


class Signature(Frozen):
    actor: str
    time: datetime
    note: str


class Cell(Item):
    number: int
    run: str
    pending: bool
    outcome: Outcome
    why: str
    answer: str | None
    overruled: Signature | None

    @property
    def label(self) -> str:
        return "Waiting" if self.pending else self.outcome.replace("_", " ").capitalize()


class Row(Frozen):
    video_id: str
    video: str
    cells: tuple[Cell, ...]
    signed_off: Signature | None

    @property
    def counts(self) -> Counter[str]:
        return Counter(cell.outcome for cell in self.cells)


class Grid(Frozen):
    id: str
    name: str
    version: int
    items: tuple[Item, ...]
    rows: tuple[Row, ...]
    done: int
    total: int


def grid_of(checklist: Checklist, videos: Sequence[Video] | None = None) -> Grid:
    chosen = checklist.assessments.filter(video__erased=False).select_related("video")
    assessments = list(chosen if videos is None else chosen.filter(video__in=videos))
    run_ids = [run_id for each in assessments for run_id in each.runs]
    runs = standing_runs(run_ids)
    endings = _events([run.stream for run in runs.values()], ["run.finished"])
    answers = {s: Answer.model_validate(e[0].read().event["answer"]) for s, e in endings.items()}
    decisions = _events([a.video.stream for a in assessments], ["item.overruled", "signed_off"])
    rows = [_row(checklist, a, runs, answers, decisions[a.video.stream]) for a in assessments]
    rows.sort(key=lambda row: (-row.counts["exception"], -row.counts["needs_review"], row.video))
    cells = [cell for row in rows for cell in row.cells]
    return Grid(
        id=checklist.id,
        name=checklist.name,
        version=checklist.version,
        items=checklist.items,
        rows=tuple(rows),
        done=sum(not cell.pending for cell in cells),
        total=len(cells),
    )


def standing_runs(run_ids: list[str]) -> dict[str, Run]:
    """Under each id, that run, or the one that continued it after it failed."""
    with_video = Run.objects.select_related("video")
    runs = with_video.in_bulk(run_ids)
    while failed := {run.id: first for first, run in runs.items() if run.state == State.FAILED}:
        successors = with_video.filter(parent__in=failed, relation="continuation")
        if not successors:
            break
        runs |= {failed[run.parent_id or ""]: run for run in successors.order_by("-created_at")}
    return runs


def row_of(checklist: Checklist, video: Video) -> Row:
    for row in grid_of(checklist, [video]).rows:
        return row
    raise NotFoundError(f"That video has not been held to {checklist}; run the checklist on it.")


def _events(names: list[str], kinds: list[str]) -> dict[str, list[Entry]]:
    found = defaultdict(list)
    events = Event.objects.filter(stream__in=names, type__in=kinds, body__isnull=False)
    for entry in streams.entries(events.order_by("stream", "sequence")):
        found[entry.stream].append(entry)
    return found


def _row(
    checklist: Checklist,
    assessment: Assessment,
    runs: dict[str, Run],
    answers: dict[str, Answer],
    decisions: list[Entry],
) -> Row:
    rulings: dict[tuple[Item, str], tuple[ItemOverruled, Signature]] = {}
    signed, signature = None, None
    for entry in decisions:
        body = entry.read()
        if body.event["checklist"] != checklist.name or body.event["version"] > checklist.version:
            continue
        note = body.event.get("reason") or body.event.get("note", "")
        by = Signature(actor=body.actor, time=entry.time, note=note)
        if entry.type == "item.overruled":
            ruling = ItemOverruled.model_validate(body.event)
            rulings[ruling.item, ruling.run] = ruling, by
        elif body.event["version"] == checklist.version:
            signed, signature = SignedOff.model_validate(body.event), by
            break

    def cell(number: int, item: Item, run: Run) -> Cell:
        answer = answers.get(run.stream)
        outcome, why = outcome_of(item, run, answer)
        ruling, by = (None, None) if run.erased else rulings.get((item, run.id), (None, None))
        if ruling and by:
            outcome, why = ruling.outcome, f"Overruled by {by.actor}: {ruling.reason}"
        if signed and (as_signed := signed.items[number - 1].outcome) != outcome:
            outcome, why = as_signed, f"As signed off. Since then: {why}"
        return Cell(
            **dict(item),
            number=number,
            run=run.id,
            pending=run.is_active,
            outcome=outcome,
            why=why,
            answer=answer.text if answer else None,
            overruled=by,
        )

    pairs = enumerate(zip(checklist.items, assessment.runs, strict=True), 1)
    cells = tuple(cell(number, item, runs[run_id]) for number, (item, run_id) in pairs)
    video = assessment.video
    return Row(video_id=video.id, video=video.name, cells=cells, signed_off=signature)
