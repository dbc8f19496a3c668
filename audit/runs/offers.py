"""The modes and profiles that one caller may choose. Addresses and key names stay private."""

from audit.accounts.callers import Caller
from audit.runs import catalogue
from audit.runs.admission import allows_mode, objection_to
from audit.runs.models import PausedProfile
from videoseek.frozen import Frozen
from videoseek.models.casting import resolve
from videoseek.models.local import is_installed
from videoseek.models.usage import Rates
from videoseek.modes import Mode


class ProfileOffer(Frozen):
    name: str
    model: str
    hosted: bool
    vision: bool
    audio: bool
    prices: tuple[Rates, ...]
    paused_by: str | None
    """The error for which its runs wait."""


def modes_for(caller: Caller) -> list[Mode]:
    return [mode for mode in catalogue.modes().values() if allows_mode(caller, mode)]


def profiles_for(caller: Caller) -> list[ProfileOffer]:
    configured = catalogue.profiles()
    paused = dict(PausedProfile.objects.values_list("name", "error_code"))
    return [
        ProfileOffer(
            **profile.model_dump(include={"name", "model", "vision", "audio", "prices"}),
            hosted=profile.is_hosted,
            paused_by=paused.get(profile.name),
        )
        for profile in (resolve(name, configured) for name in configured)
        if not objection_to(caller, profile)
        and (profile.is_hosted or not profile.vision or is_installed())
    ]
