"""The agent with one thing changed, such as `without:skim` or `paper+alpha:4`."""

from dataclasses import dataclass, replace
from typing import Self

from audit.runs import catalogue
from audit.runs.asking import Terms
from videoseek.errors import BadInputError
from videoseek.modes import ToolName

FULL = "full"
PAPER_TABLE = (
    "uniform:384+no-subtitles",
    "uniform:384",
    "paper+alpha:4+no-subtitles",
    "paper+alpha:4",
    "paper+alpha:4+no-subtitles+without:overview",
    "paper+alpha:4+no-subtitles+without:skim",
    "paper+alpha:4+no-subtitles+without:focus",
)

_PAPER_TOOLS: tuple[ToolName, ...] = ("overview", "skim", "focus")
_MOST_UNIFORM_FRAMES = 2048


@dataclass(frozen=True)
class Variant:
    name: str
    mode: str
    """The mode's name, with any ceilings that were lowered."""
    terms: Terms
    uniform_frames: int = 0
    has_subtitles: bool = True

    @classmethod
    def named(cls, name: str, terms: Terms) -> Self:
        mode = terms.mode
        usual = dict(catalogue.mode_named(mode.name).ceilings)
        lowered = ", ".join(f"{kind} {n:g}" for kind, n in mode.ceilings if n != usual[kind])
        variant = cls(name, f"{mode.name} ({lowered})" if lowered else mode.name, terms)
        for change in name.split("+"):
            variant = variant._changed(change)
        return variant

    @property
    def model(self) -> str:
        cast = self.terms.cast
        names = [cast.planner, cast.observer, *cast.tool_observers.values()]
        if self.terms.mode.verifies:
            names.append(cast.verifier)
        return " / ".join(dict.fromkeys(names))

    @property
    def lacks_search(self) -> bool:
        return not self.uniform_frames and "search" not in self.terms.mode.tools

    def _changed(self, change: str) -> Self:
        mode = self.terms.mode
        kind, _, value = change.partition(":")
        number = int(value) if value.isdecimal() and len(value) < 5 else 0
        if change == FULL:
            return self
        if change == "no-subtitles":
            return replace(self, has_subtitles=False)
        if change == "paper":
            return self._in_mode(tools=_PAPER_TOOLS, once=("overview",), verifies=False)
        if kind == "without" and value in mode.tools:
            tools, once = ([t for t in each if t != value] for each in (mode.tools, mode.once))
            return self._in_mode(tools=tuple(tools), once=tuple(once))
        if kind == "alpha" and number:
            return self._in_mode(alpha=number, long_video_alpha=number)
        if kind == "uniform" and 0 < number <= _MOST_UNIFORM_FRAMES:
            ceilings = mode.ceilings.but(frames=number)
            blind = self._in_mode(tools=(), once=(), verifies=False, ceilings=ceilings)
            return replace(blind, uniform_frames=number)
        raise BadInputError(
            f"{change!r} is no variant; use {FULL}, paper, no-subtitles, alpha:N, uniform:N "
            f"(up to {_MOST_UNIFORM_FRAMES}) or without:TOOL ({', '.join(mode.tools)})."
        )

    def _in_mode(self, **changes: object) -> Self:
        return replace(self, terms=replace(self.terms, mode=self.terms.mode.but(**changes)))
