"""Which model plays which role in a run."""

from videoseek.frozen import Frozen
from videoseek.models.profiles import Profile


class Cast(Frozen):
    planner: str
    observer: str
    verifier: str
    transcriber: str | None = None
    tool_observers: dict[str, str] = {}  # noqa: RUF012
    profiles: dict[str, Profile]
    """Each profile that may take part."""
    allows_fallback: bool = True
    others_with_vision: tuple[str, ...] = ()
    """Configured profiles that could have looked, for the message when none of these can."""

    @property
    def unpriced(self) -> list[str]:
        return [name for name, profile in self.profiles.items() if not profile.prices]

    @property
    def looks_locally(self) -> bool:
        observers = [self.observer, *self.tool_observers.values()]
        return any(not self.profiles[name].is_hosted for name in observers)

    @property
    def is_free(self) -> bool:
        rates = [each for profile in self.profiles.values() for each in profile.prices]
        return not self.unpriced and not any(each.input or each.output for each in rates)

    def planners(self) -> list[Profile]:
        return self._with_fallbacks(self.planner)

    def observers(self, tool: str) -> list[Profile]:
        if tool == "verify":
            return self._with_fallbacks(self.verifier)
        return self._with_fallbacks(self.tool_observers.get(tool, self.observer))

    def _with_fallbacks(self, name: str) -> list[Profile]:
        first = self.profiles[name]
        fallbacks = first.fallbacks if self.allows_fallback else ()
        return [first, *(self.profiles[fallback] for fallback in fallbacks)]
