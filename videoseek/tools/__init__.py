"""The actions that a planner chooses among."""

from videoseek.tools.action import Action
from videoseek.tools.answer import ProposedAnswer, ProposedCitation, ProposedClaim
from videoseek.tools.focus import Focus
from videoseek.tools.overview import Overview
from videoseek.tools.search import Search
from videoseek.tools.skim import Skim
from videoseek.tools.sweep import Sweep

__all__ = [
    "TOOLS",
    "Action",
    "Focus",
    "Overview",
    "ProposedAnswer",
    "ProposedCitation",
    "ProposedClaim",
    "Search",
    "Skim",
    "Sweep",
]

TOOLS: dict[str, type[Action]] = {
    tool.name: tool for tool in (Overview, Search, Skim, Focus, Sweep, ProposedAnswer)
}
