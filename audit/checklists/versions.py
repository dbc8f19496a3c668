"""Saving and finding checklists."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import QuerySet

from audit.accounts.callers import Caller
from audit.checklists.events import ChecklistSaved, Item
from audit.checklists.models import Checklist
from audit.checklists.projection import project_saved
from audit.errors import NotFoundError
from audit.identifiers import new_id
from audit.ledger import log
from videoseek import grading
from videoseek.choices import split_choices
from videoseek.drafting import checked_note, checked_question, checked_text
from videoseek.errors import BadInputError
from videoseek.speech import words

MOST_ITEMS = 100

_LONGEST_NAME = 100
_YES_OR_NO = {"yes": "yes", "y": "yes", "true": "yes", "no": "no", "n": "no", "false": "no"}


@transaction.atomic
def save_checklist(caller: Caller, name: str, items: Sequence[Item]) -> Checklist:
    """The next version under this name, unless the latest already has these items."""
    name, checked = checked_note(name, "checklist's name"), _checked(items)
    if len(name) > _LONGEST_NAME:
        raise BadInputError(
            f"The checklist's name is too long; keep to {_LONGEST_NAME} characters."
        )
    log.lock()
    latest = versions_of(caller, name).first()
    if latest and latest.items == checked:
        return latest
    version = latest.version + 1 if latest else 1
    saved = ChecklistSaved(id=new_id(), name=name, version=version, items=checked)
    return project_saved(caller.record(caller.project.stream, saved))


def versions_of(caller: Caller, name: str) -> QuerySet[Checklist]:
    """Newest first."""
    own = Checklist.objects.filter(project=caller.project, name=checked_text(name))
    return own.order_by("-version")


def latest_checklists(caller: Caller) -> list[Checklist]:
    own = Checklist.objects.filter(project=caller.project).order_by("name", "version")
    return list({checklist.name: checklist for checklist in own}.values())


def find_checklist(caller: Caller, checklist_id: str) -> Checklist:
    found = Checklist.objects.filter(project=caller.project, id=checked_text(checklist_id)).first()
    if found is None:
        raise NotFoundError(f"There is no checklist {checklist_id!r}; see the list of checklists.")
    return found


def _checked(items: Sequence[Item]) -> tuple[Item, ...]:
    if not 0 < len(items) <= MOST_ITEMS:
        raise BadInputError(f"The checklist has {len(items)} items; give it 1 to {MOST_ITEMS}.")
    checked: dict[tuple[str, ...], Item] = {}
    for number, item in enumerate(items, 1):
        try:
            question = checked_question(item.question)
            if tuple(words(question)) in checked:
                raise BadInputError("It repeats an earlier question; remove one of them.")
            expected = _expected(question, checked_note(item.expected, "expected answer"))
        except BadInputError as error:
            raise BadInputError(f"Item {number}: {error}") from None
        checked[tuple(words(question))] = Item(question=question, expected=expected)
    return tuple(checked.values())


def _expected(question: str, expected: str) -> str:
    if not (choices := split_choices(question)[1]):
        return _YES_OR_NO.get(" ".join(words(expected)), expected)
    if letter := grading.letter_of(expected, choices):
        return letter
    raise BadInputError(f"The expected answer is no option; give one of {', '.join(choices)}.")
