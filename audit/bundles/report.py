"""One page that holds a run whole: it needs no network, runs no script, and prints well."""

from base64 import b64encode

from django.template.loader import render_to_string

from audit.ledger.receipts import Receipt
from audit.runs import narration
from audit.runs.detail import reviews_of
from audit.runs.events import RetentionSet, RunExported
from audit.runs.judgements import latest_diagnosis
from audit.runs.record import Record
from audit.runs.summary import CitedEvidence, RunSummary, summarise
from videoseek.events import TurnBegan

_FRAMES_SHOWN_OF_A_CITATION = 16


def render_report(record: Record, receipt: Receipt) -> str:
    run = summarise(record)
    steps = [
        {
            "entry": record.entries[sequence - 1],
            "event": event,
            "turn": event.step.turn if isinstance(event, TurnBegan) else None,
            "lines": list(narration.tell_in_full(event)),
        }
        for sequence, event in record.steps.items()
    ]
    context = {
        "run": run,
        "spec": record.trajectory.spec,
        "citations": shown_citations(record, run),
        "coverage": narration.coverage_line(run.coverage),
        "usage": narration.usage_line(run.usage),
        "steps": steps,
        "reviews": reviews_of(record),
        "diagnosis": latest_diagnosis(record),
        "exports": list(record.all_of(RunExported)),
        "retentions": list(record.all_of(RetentionSet)),
        "receipt": receipt,
    }
    return render_to_string("reports/run.html", context)


def shown_citations(
    record: Record, run: RunSummary, most_frames: int = _FRAMES_SHOWN_OF_A_CITATION
) -> list[dict[str, object]]:
    def frames(cited: CitedEvidence) -> list[dict[str, object]]:
        return [
            {"time": time, "sha256": sha256, "data": b64encode(record.content.get(sha256)).decode()}
            for time, sha256 in zip(cited.times[:most_frames], cited.frames, strict=False)
        ]

    return [{"cited": c, "frames": frames(c)} for c in (run.answer.citations if run.answer else ())]
