from typing import Literal, Self

from django.http import FileResponse
from ninja import File, Form, Router, Status, UploadedFile
from pydantic import BaseModel, Field

from audit.api.access import ApiRequest, gives
from audit.api.schemas import Input, Reason, TermsIn, Text
from audit.checklists import running
from audit.checklists.deciding import overrule_item, sign_off
from audit.checklists.events import Item
from audit.checklists.grid import Grid, Row, grid_of
from audit.checklists.importing import import_file
from audit.checklists.models import Checklist
from audit.checklists.versions import MOST_ITEMS, find_checklist, latest_checklists, save_checklist
from audit.runs.lookup import find_video
from audit.runs.models import Video
from audit.web.files import spreadsheet_response, video_bundle_response

router = Router(tags=["checklists"])


class ChecklistIn(Input):
    name: Text
    items: list[Item] = Field(max_length=MOST_ITEMS)


class ChecklistOut(BaseModel):
    id: str
    """Of this version."""
    name: str
    version: int
    items: tuple[Item, ...]

    @classmethod
    def of(cls, checklist: Checklist) -> Self:
        return cls.model_validate(checklist, from_attributes=True)


class Batch(TermsIn):
    mode: Text | None = running.DEFAULT_MODE
    videos: list[str] = Field(min_length=1, max_length=200)

    def found(self, request: ApiRequest) -> list[Video]:
        return list(dict.fromkeys(find_video(request.auth, video) for video in self.videos))


class ItemRuling(Reason):
    item: int
    """From 1."""
    outcome: Literal["pass", "exception"]


class SignOff(Input):
    note: Text = ""


@router.get("/checklists", response=list[ChecklistOut])
def list_checklists(request: ApiRequest) -> list[ChecklistOut]:
    """The latest version of each."""
    return [ChecklistOut.of(checklist) for checklist in latest_checklists(request.auth)]


@router.post("/checklists", response={201: ChecklistOut})
def add_checklist(request: ApiRequest, body: ChecklistIn) -> Status[ChecklistOut]:
    """Other items under a name in use make its next version."""
    return Status(201, ChecklistOut.of(save_checklist(request.auth, body.name, body.items)))


@router.post("/checklist-imports", response={201: ChecklistOut})
def import_checklist(
    request: ApiRequest, file: File[UploadedFile], name: Form[str] = ""
) -> Status[ChecklistOut]:
    """CSV or Excel, with the columns `question` and `expected`."""
    return Status(201, ChecklistOut.of(import_file(request.auth, file, name)))


@router.get("/checklists/{checklist_id}", response=Grid)
def get_grid(request: ApiRequest, checklist_id: str) -> Grid:
    """Videos by items, exceptions first, with the progress."""
    return grid_of(find_checklist(request.auth, checklist_id))


@router.post("/checklists/{checklist_id}/quote", response=running.ChecklistQuote)
def quote_checklist(request: ApiRequest, checklist_id: str, body: Batch) -> running.ChecklistQuote:
    checklist = find_checklist(request.auth, checklist_id)
    return running.quote_checklist(request.auth, checklist, body.found(request), body.terms())


@router.post("/checklists/{checklist_id}/run", response={202: Grid})
def run_checklist(request: ApiRequest, checklist_id: str, body: Batch) -> Status[Grid]:
    """Asks only what has not been asked, so it is safe to repeat, and takes a stopped one up."""
    checklist = find_checklist(request.auth, checklist_id)
    running.run_checklist(request.auth, checklist, body.found(request), body.terms())
    return Status(202, grid_of(checklist))


@router.post("/checklists/{checklist_id}/stop", response=Grid)
def stop_checklist(request: ApiRequest, checklist_id: str) -> Grid:
    checklist = find_checklist(request.auth, checklist_id)
    running.stop_checklist(request.auth, checklist)
    return grid_of(checklist)


@router.get("/checklists/{checklist_id}/grid.xlsx", openapi_extra=gives("*/*", "An Excel file"))
def get_spreadsheet(request: ApiRequest, checklist_id: str) -> FileResponse:
    return spreadsheet_response(find_checklist(request.auth, checklist_id))


@router.post("/checklists/{checklist_id}/videos/{video_id}/overrule", response=Row)
def overrule(request: ApiRequest, checklist_id: str, video_id: str, body: ItemRuling) -> Row:
    checklist, video = (
        find_checklist(request.auth, checklist_id),
        find_video(request.auth, video_id),
    )
    return overrule_item(
        request.auth, checklist, video, body.item, outcome=body.outcome, reason=body.reason
    )


@router.post("/checklists/{checklist_id}/videos/{video_id}/sign-off", response=Row)
def sign_video_off(request: ApiRequest, checklist_id: str, video_id: str, body: SignOff) -> Row:
    """Once, when no item needs review."""
    checklist, video = (
        find_checklist(request.auth, checklist_id),
        find_video(request.auth, video_id),
    )
    return sign_off(request.auth, checklist, video, note=body.note)


@router.post(
    "/checklists/{checklist_id}/videos/{video_id}/export",
    openapi_extra=gives("application/zip", "The video's bundle"),
)
def export_assessment(request: ApiRequest, checklist_id: str, video_id: str) -> FileResponse:
    checklist, video = (
        find_checklist(request.auth, checklist_id),
        find_video(request.auth, video_id),
    )
    return video_bundle_response(request.auth, checklist, video)
