"""Tools as a model is told of them: plain JSON Schema, short, since every turn repeats it."""

from functools import cache
from typing import Any

from videoseek.models.messages import ToolSchema
from videoseek.tools.action import Action

_UNSAID = {"title", "default", "minLength", "maxLength", "$defs"}


@cache
def schema_of(tool: type[Action]) -> ToolSchema:
    schema = tool.model_json_schema()
    parameters = _plain(schema, schema.get("$defs", {}))
    description = parameters.pop("description")
    # Asked for, though a call without one is not refused.
    parameters["required"] = ["thought", *parameters.get("required", [])]
    return ToolSchema(name=tool.name, description=description, parameters=parameters)


def _plain(node: Any, definitions: dict[str, Any]) -> Any:
    """Without references and unions with null, which some servers reject."""
    if not isinstance(node, dict):
        return node
    node = dict(node)
    if reference := node.pop("$ref", None):
        node |= definitions[reference.rpartition("/")[2]]
    if options := node.pop("anyOf", None):
        node |= options[0]
    return {key: _plain(value, definitions) for key, value in node.items() if key not in _UNSAID}
