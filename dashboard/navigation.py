"""The sidebar. A new part of the dashboard needs one line here."""

from typing import NamedTuple

from audit.accounts.models import Role


class Section(NamedTuple):
    title: str
    path: str
    """It is the current one on every page under this path."""
    role: Role


HEADINGS = {Role.REVIEWER: "Review", Role.OPERATOR: "Operate", Role.ADMIN: "Administer"}

SECTIONS = (
    Section("Queue", "/queue", Role.REVIEWER),
    Section("Videos", "/videos", Role.REVIEWER),
    Section("Checklists", "/checklists/", Role.REVIEWER),
    Section("Runs", "/runs", Role.REVIEWER),
    Section("Failures", "/failures", Role.OPERATOR),
    Section("Cost and latency", "/costs", Role.OPERATOR),
    Section("Evaluations", "/evaluations", Role.OPERATOR),
    Section("Profiles", "/profiles", Role.OPERATOR),
    Section("Members", "/members", Role.ADMIN),
    Section("Keys and budgets", "/keys", Role.ADMIN),
    Section("Holds and erasures", "/holds", Role.ADMIN),
    Section("Ledger", "/ledger", Role.ADMIN),
)
