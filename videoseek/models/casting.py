"""From the names that a person gave to the profiles that a run pins."""

import os
import re
from dataclasses import dataclass, field, replace

from pydantic import ValidationError

from videoseek.configuration import pick
from videoseek.errors import BadInputError, first_problem
from videoseek.models.cast import Cast
from videoseek.models.list_prices import list_prices
from videoseek.models.local import is_installed
from videoseek.models.profiles import GUIDED, LOCAL, Profile

_AD_HOC = "openai:"
_OPENAI_URL = "https://api.openai.com/v1"
_NEEDS_NEW_CAP_FIELD = re.compile(r"(gpt-[5-9]|o\d)")
_LOOKING_TOOLS = ("overview", "skim", "focus", "sweep")


@dataclass(frozen=True)
class ModelChoice:
    """`model` plays each role that is not named on its own."""

    model: str | None = None
    planner: str | None = None
    observer: str | None = None
    verifier: str | None = None
    transcriber: str | None = None
    tool_observers: dict[str, str] = field(default_factory=dict)
    fallback: bool = True

    def in_place_of(self, cast: Cast) -> ModelChoice:
        """Roles that are not named stay with the models that had them."""
        looks_anew = self.observer or self.model
        return replace(
            self,
            planner=self.planner or self.model or cast.planner,
            observer=looks_anew or cast.observer,
            verifier=self.verifier or looks_anew or cast.verifier,
            transcriber=self.transcriber or cast.transcriber,
            tool_observers=({} if looks_anew else cast.tool_observers) | self.tool_observers,
            fallback=self.fallback and cast.allows_fallback,
        )


def cast_for(choice: ModelChoice, configured: dict[str, Profile]) -> Cast:
    planner = choice.planner or choice.model or LOCAL.name
    planner = GUIDED.name if planner == LOCAL.name else planner
    observer = choice.observer or choice.model or LOCAL.name
    verifier = choice.verifier or observer
    for tool in choice.tool_observers:
        pick(dict.fromkeys(_LOOKING_TOOLS), tool, "tool that looks called")

    profiles: dict[str, Profile] = {}
    roles = [(planner, None), (observer, "vision"), (verifier, "vision")]
    roles += [(name, "vision") for name in choice.tool_observers.values()]
    for name, ability in roles:
        fallbacks = resolve(name, configured).fallbacks if choice.fallback else ()
        for each in (name, *fallbacks):
            _check_ability(profiles.setdefault(each, resolve(each, configured)), ability)
    if transcriber := choice.transcriber or (LOCAL.name if is_installed() else None):
        _check_ability(profiles.setdefault(transcriber, resolve(transcriber, configured)), "audio")

    return Cast(
        planner=planner,
        observer=observer,
        verifier=verifier,
        transcriber=transcriber,
        tool_observers=choice.tool_observers,
        profiles=profiles,
        allows_fallback=choice.fallback,
        others_with_vision=tuple(n for n, p in configured.items() if p.vision and n != observer),
    )


def resolve(name: str, configured: dict[str, Profile]) -> Profile:
    if name.startswith(_AD_HOC) and name != _AD_HOC:
        profile = _ad_hoc(name)
    else:
        profile = pick(configured, name, "model profile", or_else=" or openai:NAME")
    return profile.but(prices=profile.prices or list_prices(profile.base_url, profile.model))


def _ad_hoc(name: str) -> Profile:
    model = name.removeprefix(_AD_HOC)
    has_key = bool(os.environ.get("OPENAI_API_KEY"))
    try:
        profile = Profile(
            name=name,
            api="chat",
            model=model,
            base_url=os.environ.get("OPENAI_BASE_URL") or _OPENAI_URL,
            key_env="OPENAI_API_KEY" if has_key else None,
            vision=True,  # It looks only where a person names it for looking.
        )
    except ValidationError as error:
        raise BadInputError(f"OPENAI_BASE_URL will not do: {first_problem(error)}.") from None
    if profile.is_openai and not has_key:
        raise BadInputError(f"{name} needs a key; set OPENAI_API_KEY, or use the local model.")
    if profile.is_openai and "azure" not in profile.base_url:
        return profile.but(api="responses")
    if profile.is_openai or _NEEDS_NEW_CAP_FIELD.match(model):
        return profile
    return profile.but(output_cap_field="max_tokens")


def _check_ability(profile: Profile, ability: str | None) -> None:
    if ability and not getattr(profile, ability):
        raise BadInputError(
            f"The profile {profile.name} does not declare {ability}, which this role needs, "
            f"also of a fallback; set {ability} = true in it or name another."
        )
    if ability and not profile.is_hosted and not is_installed():
        raise BadInputError(
            "The local models are not installed; with Python 3.14, run pip install '.[local]' in "
            "the project's folder, or name a hosted model with --model."
        )
