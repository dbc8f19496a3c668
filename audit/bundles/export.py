from collections.abc import Iterable
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from django.db import transaction

from audit.accounts.callers import Caller
from audit.bundles import layout
from audit.bundles.report import render_report
from audit.errors import ConflictError
from audit.ledger import keys, log, streams
from audit.ledger.receipts import Receipt
from audit.runs.events import RunExported
from audit.runs.integrity import verify_run
from audit.runs.lookup import check_not_erased
from audit.runs.models import Run, Video
from audit.runs.record import Record
from videoseek.content import digest
from videoseek.drafting import checked_text


def export(caller: Caller, run: Run, out: IO[bytes], *, reason: str = "") -> Receipt:
    """Write the run's bundle. The export is itself the last event in it."""
    record, receipt = record_export(caller, run, reason=reason)
    write_bundle(out, record, receipt, render_report(record, receipt))
    return receipt


def write_bundle(
    out: IO[bytes],
    record: Record,
    receipt: Receipt,
    report: str,
    inner: Iterable[tuple[str, bytes]] = (),
) -> None:
    """`inner` gives the bundles of runs, by id, for a bundle about several."""
    hashes = {}
    with ZipFile(out, "w") as bundle:

        def add(name: str, data: bytes) -> None:
            hashes[name] = digest(data)
            is_packed = name.endswith((".jpg", ".zip"))
            bundle.writestr(name, data, ZIP_STORED if is_packed else ZIP_DEFLATED)

        add(layout.REPORT, report.encode())
        add(layout.EVENTS, b"".join(map(layout.write_line, record.entries)))
        add(layout.RECEIPT, receipt.model_dump_json(indent=2).encode())
        for sha256 in dict.fromkeys(record.named_content):
            data = record.content.get(sha256)
            add(layout.content_name(sha256, data), data)
        for run_id, data in inner:
            add(f"{layout.RUNS}{run_id}.zip", data)
        bundle.writestr(layout.MANIFEST, keys.signer().sign(layout.write_manifest(hashes)))


def record_export(
    caller: Caller, subject: Run | Video, *, reason: str = ""
) -> tuple[Record, Receipt]:
    # Signing a record that was tampered with would launder it.
    if problems := verify_run(subject).problems:
        raise ConflictError(f"The record fails its check ({problems[0]}); run verify.")
    with transaction.atomic():
        log.lock()
        check_not_erased(subject)
        if isinstance(subject, Run) and subject.is_active:
            raise ConflictError(f"Run {subject.id} has not ended; export it when it has.")
        caller.record(subject.stream, RunExported(reason=checked_text(reason)))
        return Record(streams.read(subject.stream)), log.receipt_for(subject.stream)
