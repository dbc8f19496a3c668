"""Prompt texts. A run pins its own copy, so editing these never changes an old run."""

from importlib.resources import files
from string import Template

from videoseek.spec import RunSpec


def current_prompts() -> dict[str, str]:
    return {
        file.name.removesuffix(".md"): file.read_text(encoding="utf-8").strip()
        for file in files(__name__).iterdir()
        if file.name.endswith(".md")
    }


def render(spec: RunSpec, name: str, **values: object) -> str:
    return Template(spec.prompts[name]).substitute(values)
