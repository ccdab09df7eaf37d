"""A JSON Schema of a variant file, for editors."""

from typing import Any

from kanbansim.rules.ruleset import RuleSet
from kanbansim.rules.terms import FILTERS

_WHOLE = ("Achievement",)  # it lives in a list, which is replaced whole, so what it needs must be there


def variant_schema() -> dict[str, Any]:
    """The rule set's own schema, loosened: a variant holds only what it changes."""
    schema = RuleSet.model_json_schema()
    for name, table in (("", schema), *schema["$defs"].items()):
        if name not in _WHOLE:
            table.pop("required", None)
        for key in FILTERS if "count" in table["properties"] else ():
            several = table["properties"][key]["anyOf"][0]
            table["properties"][key] = {"anyOf": [several["items"], several]}
    deal = schema["$defs"]["Deal"]["properties"]
    deal["final_goal"] = deal["performance_goals"]["items"] = {"type": ["string", "integer"]}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema, "title": "A kanbansim rule variant"}
