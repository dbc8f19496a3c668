"""A store with very many runs, for timing lists. Their events are filler and do not verify."""

from datetime import timedelta
from itertools import islice


def crowd(run, runs, events_each=50):
    from django.db import connection, transaction
    from django.forms import model_to_dict

    from audit.identifiers import new_id
    from audit.ledger import streams
    from audit.runs.models import Run

    same = model_to_dict(run, exclude=["id", "project", "video", "parent", "created_at"])
    kinds = [
        {},
        {"review": "approved"},
        {
            "status": "insufficient_evidence",
            "mode": "fast",
            "review": "rejected",
            "cause": "reasoning",
        },
        {"state": "failed", "status": "", "error_code": "timeout"},
    ]
    rows = (
        Run(
            id=new_id(),
            project=run.project,
            video=run.video,
            created_at=run.created_at - timedelta(seconds=number + 1),
            **same | {"question": f"What happens in scene {number}?"} | kinds[number % len(kinds)],
        )
        for number in range(runs)
    )
    # The smallest events of the run: the number of rows is what a query feels, not their size.
    small = sorted(streams.read(run.stream), key=lambda entry: len(entry.body))[0]
    with transaction.atomic(), connection.cursor() as cursor:
        while batch := list(islice(rows, 1000)):
            Run.objects.bulk_create(batch)
            cursor.executemany(
                "INSERT INTO ledger_event (stream, sequence, type, header, body, salt) "
                "VALUES (%s, %s, %s, %s, %s, %s)",
                [(row.stream, n + 1, *small[2:]) for row in batch for n in range(events_each)],
            )
