"""The modes and profiles that this installation offers."""

from audit.home import home
from videoseek.configuration import pick, read_modes, read_profiles
from videoseek.models.profiles import Profile
from videoseek.modes import Mode


def profiles() -> dict[str, Profile]:
    return read_profiles(home() / "profiles.toml")


def modes() -> dict[str, Mode]:
    return read_modes(home() / "modes.toml")


def mode_named(name: str) -> Mode:
    return pick(modes(), name, "mode")
