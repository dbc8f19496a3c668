"""A checklist is saved in its project's stream; all that it finds, in the video's."""

from typing import Literal

from videoseek.frozen import Frozen

Outcome = Literal["pass", "exception", "needs_review"]


class Item(Frozen):
    question: str
    expected: str
    """The answer that complies."""


class ChecklistSaved(Frozen):
    type: Literal["checklist.saved"] = "checklist.saved"
    id: str
    name: str
    version: int
    items: tuple[Item, ...]


class _AboutAChecklist(Frozen):
    checklist: str
    version: int


class ChecklistAsked(_AboutAChecklist):
    type: Literal["checklist.asked"] = "checklist.asked"
    runs: tuple[str, ...]
    """One for each item."""


class ItemOverruled(_AboutAChecklist):
    """It holds for as long as the item rests on the same run, in later versions too."""

    type: Literal["item.overruled"] = "item.overruled"
    item: Item
    run: str
    outcome: Literal["pass", "exception"]
    reason: str


class SignedItem(Item):
    run: str
    outcome: Outcome


class SignedOff(_AboutAChecklist):
    type: Literal["signed_off"] = "signed_off"
    items: tuple[SignedItem, ...]
    note: str
