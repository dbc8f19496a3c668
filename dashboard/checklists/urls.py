from django.urls import path

from dashboard.checklists import checking, deciding, writing

_ONE = "<slug:checklist_id>"
_ROW = f"{_ONE}/videos/<slug:video_id>"

urlpatterns = [
    path("", writing.library, name="checklists"),
    path("new", writing.editor, name="new-checklist"),
    path("save", writing.save, name="save-checklist"),
    path("import", writing.upload, name="import-checklist"),
    path("example", writing.use_example, name="example-checklist"),
    path(_ONE, checking.show, name="checklist"),
    path(f"{_ONE}/edit", writing.editor, name="edit-checklist"),
    path(f"{_ONE}/progress", checking.progress, name="checklist-progress"),
    path(f"{_ONE}/quote", checking.quote, name="checklist-quote"),
    path(f"{_ONE}/start", checking.start, name="start-checklist"),
    path(f"{_ONE}/stop", checking.stop, name="stop-checklist"),
    path(f"{_ONE}/grid.xlsx", checking.spreadsheet, name="checklist-spreadsheet"),
    path(_ROW, deciding.show, name="assessment"),
    path(f"{_ROW}/items/<int:number>", deciding.overrule, name="overrule-item"),
    path(f"{_ROW}/sign-off", deciding.sign, name="sign-off"),
    path(f"{_ROW}/bundle", deciding.bundle, name="assessment-bundle"),
]
