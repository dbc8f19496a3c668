from io import BytesIO

import openpyxl
import pytest
from django.core.files.base import ContentFile

from audit.checklists.events import Item
from audit.checklists.importing import EXAMPLES, import_file, read_items
from audit.checklists.versions import save_checklist
from videoseek.errors import BadInputError

QUESTION = "Is the café’s fee, in €, shown?"


@pytest.mark.parametrize(
    "data",
    [
        f'question,expected\n"{QUESTION}",yes\n'.encode(),
        f"\ufeffPolicy 7\r\n\r\nNo.;Expected ;QUESTION\r\n1;yes;{QUESTION}\r\n;;\r\n".encode(),
        f"question\texpected\r{QUESTION}\tyes".encode("utf-16"),
        f"sep=;\nquestion;expected\n{QUESTION};yes".encode("cp1252"),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_items(data):
    assert read_items(data, "policy.csv") == [Item(question=QUESTION, expected="yes")]


def test_a_workbook_is_read_as_it_is_shown():
    book = openpyxl.Workbook()
    sheet = book.create_sheet("Policy")
    for row in [["Our policy"], [], [None, "Question", "Expected"], [None, "What fee?", 0.015]]:
        sheet.append(row)
    sheet["C4"].number_format = "0.0%"
    book.save(data := BytesIO())

    assert read_items(data.getvalue(), "p.xlsx") == [Item(question="What fee?", expected="1.5%")]


@pytest.mark.parametrize(
    ("data", "says"),
    [
        (b"", "no rows"),
        (b"ask,answer\nWhat?,no", "columns question and expected"),
        (b"question,expected\nWhat?,", "row 2, has no expected answer"),
        (b"question,expected\nIs it red, or blue?,no", "row 2, has more cells"),
        (b"PK\x03\x04 cut off", "cannot be read"),
    ],
)
def test_a_faulty_file_gets_its_cause(data, says):
    with pytest.raises(BadInputError, match=says):
        read_items(data, "policy.csv")


def test_a_checklist_gets_a_new_version_only_when_it_changes(caller):
    spellings = ["yes", "TRUE", "Y", "no"]

    saved = [save_checklist(caller, "p", [Item(question="Is it?", expected=e)]) for e in spellings]

    assert [checklist.version for checklist in saved] == [1, 1, 1, 2]


def test_the_examples_import(caller):
    checklists = [
        import_file(caller, ContentFile(path.read_bytes(), path.name)) for path in EXAMPLES.values()
    ]

    assert [(c.name, len(c.items)) for c in checklists] == [
        ("financial-promotion", 12),
        ("site-safety", 8),
    ]
