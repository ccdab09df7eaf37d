"""A JSON Schema of a variant file, for editors."""

from typing import Any

from kanbansim.rules.by_players import PLAYER_COUNTS
from kanbansim.rules.ruleset import AT_RANDOM, RuleSet
from kanbansim.rules.terms import FILTERS

_WHOLE = ("Achievement", "Condition")  # they live in lists, which are replaced whole, so what they need must be there


def variant_schema() -> dict[str, Any]:
    """The rule set's own schema, loosened: a variant holds only what it changes, and values may go by player count."""
    schema = RuleSet.model_json_schema()
    for name, table in (("", schema), *schema["$defs"].items()):
        table.pop("description", None)  # a docstring, which speaks of the code
        if name not in _WHOLE:
            table.pop("required", None)
        keys = table["properties"]
        for key in keys.keys() & FILTERS if "count" in keys or "when" in keys else ():
            several = keys[key]["anyOf"][0]
            keys[key] = {"anyOf": [several["items"], several]}
    sandra, deal = (schema["$defs"][name]["properties"] for name in ("Sandra", "Deal"))
    sandra["skips"] = {"anyOf": [sandra["skips"]["items"], sandra["skips"]]}
    deal["powers"] = {"anyOf": [{"const": AT_RANDOM}, deal["powers"]]}
    deal["final_goal"] = deal["performance_goals"]["items"] = {"type": ["string", "integer"]}
    schema = _by_players(schema) | {"$defs": {name: _by_players(table) for name, table in schema["$defs"].items()}}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema, "title": "A kanbansim rule variant"}


def _by_players(node: dict[str, Any]) -> dict[str, Any]:
    """With a table by player count allowed in place of every number, switch and list."""
    node = dict(node)
    if "properties" in node:
        node["properties"] = {key: _by_players(inner) for key, inner in node["properties"].items()}
    for key in ("items", "additionalProperties"):
        if isinstance(node.get(key), dict):
            node[key] = _by_players(node[key])
    if members := node.pop("anyOf", None) or node.pop("oneOf", None):
        node["anyOf"] = [_by_players(member) for member in members]
    if node.get("type") not in ("integer", "boolean", "array"):
        return node
    each = {"anyOf": [node, node["items"]]} if "enum" in node.get("items", {}) else node
    table = {"type": "object", "propertyNames": {"enum": list(PLAYER_COUNTS)}, "additionalProperties": each}
    return {"anyOf": [node, table]}
