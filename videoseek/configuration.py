"""An administrator's TOML files: one table for each profile or mode."""

import tomllib
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from videoseek.errors import BadInputError, first_problem
from videoseek.models.profiles import GUIDED, LOCAL, Profile
from videoseek.modes import DEFAULT_MODE, MODES, Ceilings, Mode


def read_profiles(path: Path) -> dict[str, Profile]:
    profiles = {LOCAL.name: LOCAL, GUIDED.name: GUIDED}
    for name, table in _tables(path).items():
        if name in profiles or table.get("api") == "local" or ":" in name:
            raise BadInputError(f"{path}: [{name}] is reserved for built-in models; rename it.")
        profiles[name] = _validated(Profile, path, name, table)
    return profiles


def read_modes(path: Path) -> dict[str, Mode]:
    """A table changes the mode of its name, or makes a new one from the default."""
    modes = dict(MODES)
    for name, table in _tables(path).items():
        base = MODES.get(name, MODES[DEFAULT_MODE]).model_dump()
        base["ceilings"] |= {key: table.pop(key) for key in Ceilings.model_fields if key in table}
        modes[name] = _validated(Mode, path, name, base | table)
    return modes


def pick[T](known: dict[str, T], name: str, kind: str, or_else: str = "") -> T:
    if name in known:
        return known[name]
    guesses = [f" (did you mean {guess}?)" for guess in get_close_matches(name, known, n=1)]
    options = ", ".join(known) + or_else
    raise BadInputError(f"There is no {kind} {name!r}{''.join(guesses)}; use one of {options}.")


def _tables(path: Path) -> dict[str, dict[str, Any]]:
    if not path.exists():
        return {}
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise BadInputError(f"{path} is not UTF-8 TOML ({error}); correct it.") from None
    for name, table in tables.items():
        if not isinstance(table, dict):
            raise BadInputError(f"{path}: {name} stands outside any [table]; move it into one.")
    return tables


def _validated[M: BaseModel](kind: type[M], path: Path, name: str, table: dict[str, Any]) -> M:
    try:
        return kind.model_validate(table | {"name": name})
    except ValidationError as error:
        raise BadInputError(f"{path}: [{name}] {first_problem(error)}; correct it.") from None
