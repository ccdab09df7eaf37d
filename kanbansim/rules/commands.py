"""The calls behind `kanbansim rules`, which Python reaches as `kanbansim.rules.show` and so on."""

from typing import Any

from kanbansim.rules.json_schema import variant_schema
from kanbansim.rules.loading import PRINTED, Settings, Variants, built_in_variants, load_rules
from kanbansim.rules.phrases import GAIN_NOUNS
from kanbansim.rules.showing import as_toml, changes
from kanbansim.rules.terms import COUNTS, DEPARTMENT_NAMES, MODEL_NAMES, PART_NAMES

_BEYOND = (
    (
        "A count is of one player's holdings now: not of the past (cars rolled out, penalties), nor of rivals "
        "(the most cars)."
    ),
    "An achievement is one count between two bounds: not two counts at once, nor PP for each of something.",
    "A gain is a fixed amount, at once: not a part, a design, a car, a training step, a choice or a lasting power.",
    "The five models, six parts and five departments, and the order of play, are fixed.",
)


def list_variants() -> list[dict[str, str]]:
    """The rule sets that --rules knows by name."""
    rows = [{"rules": PRINTED, "name": load_rules().name, "description": "The game as printed."}]
    for key, path in built_in_variants().items():
        description = path.read_text(encoding="utf-8").splitlines()[0].removeprefix("# ")
        rows.append({"rules": key, "name": load_rules(key).name, "description": description})
    return rows


def show(rules: Variants = None, set: Settings = None, diff: bool = False) -> str:
    """The resolved rule set as TOML that loads back; with `diff`, only its differences from the printed game."""
    return as_toml(load_rules(rules, set), diff)


def check(rules: Variants = None, set: Settings = None) -> dict[str, Any]:
    """Raises BadInput unless the rule set is valid. Returns its name and its differences from the printed game."""
    rule_set = load_rules(rules, set)
    return {"name": rule_set.name, "changes": {key: value for key, value in changes(rule_set).items() if key != "name"}}


def vocabulary() -> dict[str, Any]:
    """The counts and gains that tiles are made of, and what they cannot express."""
    return {
        "counts": [
            {"count": name, "means": count.phrase, "filters": list(count.filters)} for name, count in COUNTS.items()
        ],
        "gains": [{"gain": name, "means": noun} for name, noun in GAIN_NOUNS.items()],
        "filters": {
            "model": MODEL_NAMES,
            "part": PART_NAMES,
            "department": DEPARTMENT_NAMES,
            "garage": ["1", "2", "..."],
        },
        "cannot_express": list(_BEYOND),
    }


def schema() -> dict[str, Any]:
    """A JSON Schema of a variant file."""
    return variant_schema()
