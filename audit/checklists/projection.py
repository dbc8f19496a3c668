from django.db import transaction

from audit.checklists.events import ChecklistAsked, ChecklistSaved
from audit.checklists.models import Assessment, Checklist
from audit.ledger import log, streams
from audit.ledger.format import Entry
from audit.ledger.models import Event


def project_saved(entry: Entry) -> Checklist:
    body = entry.read()
    saved = ChecklistSaved.model_validate(body.event)
    columns = {"name": saved.name, "version": saved.version, "item_data": body.event["items"]}
    return Checklist.objects.create(id=saved.id, project_id=body.project, **columns)


def project_asked(entry: Entry) -> None:
    body = entry.read()
    asked = ChecklistAsked.model_validate(body.event)
    Assessment.objects.update_or_create(
        checklist=Checklist.objects.get(
            project=body.project, name=asked.checklist, version=asked.version
        ),
        video_id=entry.stream.removeprefix("video/"),
        defaults={"runs": asked.runs},
    )


@transaction.atomic
def rebuild_checklists() -> None:
    log.lock()
    Checklist.objects.all().delete()
    kept = Event.objects.filter(body__isnull=False).order_by("id")
    for entry in streams.entries(kept.filter(type="checklist.saved")):
        project_saved(entry)
    for entry in streams.entries(kept.filter(type="checklist.asked")):
        project_asked(entry)
