"""A rough type for a question, by which runs are added up."""

import re

from videoseek.choices import split_choices

_TYPES = {
    "how many": r"\bhow (many|often)\b",
    "when": r"^\W*(when|how long|at what (time|point))\b",
    "who": r"^\W*(who|whose|which speaker)\b",
    "whether": r"^\W*(is|are|was|were|do|does|did|has|have|had|can|could|will)\b",
    "what": r"\b(what|which|where)\b",
}


def type_of(question: str) -> str:
    if split_choices(question)[1]:
        return "multiple choice"
    return next((name for name, form in _TYPES.items() if re.search(form, question, re.I)), "other")
