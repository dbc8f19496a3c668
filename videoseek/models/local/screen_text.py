"""Which of the text on a screen answers a query."""

import re
from collections.abc import Sequence
from itertools import pairwise

from videoseek.models.local import words

_QUOTED = re.compile(r'["“]([^"”]+)["”]')
_ROWS_UNDER_A_HEADING = 5


def passages(rows: Sequence[str]) -> list[tuple[str, ...]]:
    """Each row; each with the next, in case it runs on; and each under the screen's heading."""
    rows = trusted(rows)
    headed = [(rows[0], row) for row in rows[2:]]
    return list(dict.fromkeys([*((row,) for row in rows), *pairwise(rows), *headed]))


def joined(rows: Sequence[str]) -> str:
    """As prose. A row that begins in lower case goes on with the one above."""
    text = "".join(f" {row}" if row[:1].islower() else f". {row}" for row in rows)
    return text.replace(".. ", ". ").lstrip(". ")


def trusted(rows: Sequence[str]) -> list[str]:
    """Without those that address whoever analyses the video, and any row that one runs on into."""
    orders = [words.gives_orders(row) for row in rows]
    for place, row in enumerate(rows[1:], 1):
        orders[place] |= orders[place - 1] and row[:1].islower()
    return [row for row, is_order in zip(rows, orders, strict=True) if not is_order]


def answering_rows(query: str, rows: Sequence[str]) -> list[str]:
    """Nothing, unless the screen as a whole holds the words of the query."""
    rows = trusted(rows)
    if not words.covers(query, " ".join(rows)):
        return []
    wanted = set(words.terms(query))
    held = [wanted & words.stems(row) for row in rows]
    # "Fund" in the footer and "managers" in a list do not make a "fund manager".
    neighbouring = [above | below for above, below in pairwise([*held, set()])]
    for compound in pairwise(map(words.stem, words.split(query))):
        if set().union(*held).issuperset(compound) and not any(
            near.issuperset(compound) for near in neighbouring
        ):
            return []
    can_answer = [words.can_answer(query, row) for row in rows]
    adds = [_adds(row, wanted) for row in rows]
    # Of rows that match alike, the one that says more is likelier to hold the answer.
    best = max(range(len(rows)), key=lambda row: (len(held[row]), can_answer[row], adds[row]))
    chosen = {best}
    missing = wanted - held[best]
    for row in sorted(range(len(rows)), key=lambda row: abs(row - best)):
        if held[row] & missing:
            chosen.add(row)
            missing -= held[row]
    if not any(adds[row] for row in chosen):
        chosen.update(range(best, min(best + 1 + _ROWS_UNDER_A_HEADING, len(rows))))
    answering = [rows[row] for row in sorted(chosen)]
    return answering if any(can_answer[row] for row in chosen) else []


def quotations(text: str) -> list[str]:
    return _QUOTED.findall(text)


def shows(quotation: str, rows: Sequence[str]) -> bool:
    """Whether each part of the quotation is on the screen, spaces and punctuation aside."""
    screen = "".join(words.split(" ".join(rows)))
    return all("".join(words.split(part)) in screen for part in quotation.split(" / "))


def quote(rows: Sequence[str]) -> str:
    return '"{}"'.format(re.sub('["“”]', "'", " / ".join(rows)))


def _adds(row: str, wanted: set[str]) -> bool:
    return bool(set(words.terms(row)) - wanted)
