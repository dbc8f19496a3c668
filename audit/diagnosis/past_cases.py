"""Reviewed runs as an `eval` set, so that a new model can be tried on what is known."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pysubs2

from audit.accounts.callers import Caller
from audit.runs.content import local_copy
from audit.runs.events import RunExported
from audit.runs.judgements import known_truth
from audit.runs.models import Run
from audit.runs.record import Record
from videoseek.question_types import type_of

QUESTIONS = "questions.jsonl"


def past_cases(caller: Caller) -> Iterator[tuple[Record, dict[str, Any]]]:
    """Each run whose right answer is known: approved, or rejected with the answer given."""
    reviewed = Run.objects.filter(project=caller.project, review__in=("approved", "rejected"))
    for run in reviewed.filter(erased=False).exclude(purpose="experiment").order_by("created_at"):
        record = Record.of(run)
        spec, answer, truth = record.trajectory.spec, record.trajectory.answer, known_truth(record)
        was_right = run.review == "approved"
        is_whole = spec.span.length == spec.video.duration
        if not (answer and is_whole and (truth.expected or was_right)):
            continue
        approved = (answer.choice or answer.text) if answer.claims else None
        row = {
            "id": run.id,
            "video": run.video_id + Path(spec.video.name).suffix,
            "question": spec.question,
            "answer": truth.expected or approved,
            "evidence": truth.evidence or [(c.start, c.end) for c in answer.citations if was_right],
            "type": type_of(spec.question),
            "was_right": was_right,
        }
        yield record, row


def write_past_cases(caller: Caller, folder: Path) -> int:
    """With copies of the videos and subtitles, which erasure cannot reach; so each run notes it."""
    folder.mkdir(parents=True, exist_ok=True)
    lines = []
    for record, row in past_cases(caller):
        caller.record(f"run/{record.id}", RunExported(reason="Into an eval set."))
        if not (folder / row["video"]).exists():
            shutil.copyfile(local_copy(record.video_id), folder / row["video"])
        speech = record.trajectory.spec.speech
        if speech and speech.origin == "file":
            row["subtitles"] = f"{speech.sha256[:16]}.ass"
            _write_subtitles(record, folder / row["subtitles"])
        lines.append(json.dumps(row) + "\n")
    (folder / QUESTIONS).write_text("".join(lines))
    return len(lines)


def _write_subtitles(record: Record, path: Path) -> None:
    subtitles = pysubs2.SSAFile()
    for cue in record.trajectory.cues:
        start, end = round(cue.start * 1000), round(cue.end * 1000)
        subtitles.append(pysubs2.SSAEvent(start, end, text=cue.text, name=cue.speaker or ""))
    subtitles.save(str(path))
