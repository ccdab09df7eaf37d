"""The calls behind `kanbansim rules`, which Python reaches as `kanbansim.rules.show` and so on."""

from typing import Any

from kanbansim.rules.json_schema import variant_schema
from kanbansim.rules.limits import MAX_OPTIONS
from kanbansim.rules.loading import PRINTED, Settings, Variants, built_in_variants, load_rules
from kanbansim.rules.phrases import GAIN_NOUNS
from kanbansim.rules.showing import as_toml, changes
from kanbansim.rules.terms import COUNTS, DEPARTMENT_NAMES, MODEL_NAMES, PART_NAMES

_GAINS = GAIN_NOUNS | {
    "training": "training step, in any department",
    "parts": "part of any type, from the supply",
    "designs": "design, from the display",
    "one_of": f"a choice between 2 to {MAX_OPTIONS} gains",
}
_ACHIEVEMENTS = {
    "at_least, at_most": "bounds on its count",
    "most": "true if no rival may have more; it needs at least 1",
    "all_of": "two conditions, each a count with bounds, in place of its own count",
    "pp": "what it pays",
    "pp_each, up_to": "in place of pp: what each one of its count pays, and how many of them count",
}
_OPTIONS = {
    "setup.seat_bonus": "by seat, PP or a gain",
    "sandra.direction": "down or up",
    "sandra.start": "the department where she starts",
    "sandra.skips_full": "whether she passes over a full department",
    "sandra.skips": "departments that she never visits",
    "training.awards_face_up": "whether everyone sees the Award stacks",
    "test_track.claim_gain": "what every claim also pays or costs",
}
_NOTES = (
    "Shifts, Books, Vouchers or Speech tokens below 0 in a gain are its cost.",
    "Any number, switch or list can go by player count, as in at_least = { 2 = 5, 3 = 4, 4 = 4 }.",
)
_BEYOND = (
    "A fifth player, drafting, bidding, trading, or two Final Goals in one game.",
    "An achievement with three conditions, with either of two, or for the fewest or the second most of something.",
    "A gain that is a car, a lasting power, a named part or department, or a choice within a choice.",
    "A cost in parts, designs or training steps.",
    "Other models, parts or departments than the five, six and five printed, or another order of play.",
)


def list_variants() -> list[dict[str, str]]:
    """The rule sets that --rules knows by name."""
    rows = [{"rules": PRINTED, "name": load_rules().name, "description": "The game as printed."}]
    for key, path in built_in_variants().items():
        description = path.read_text(encoding="utf-8").splitlines()[0].removeprefix("# ")
        rows.append({"rules": key, "name": load_rules(key).name, "description": description})
    return rows


def show(rules: Variants = None, set: Settings = None, diff: bool = False) -> str:
    """The whole rule set as the text of a rule file. With `diff`, only what differs from the printed game."""
    return as_toml(load_rules(rules, set), diff)


def check(rules: Variants = None, set: Settings = None) -> dict[str, Any]:
    """Check a rule set, and raise BadInput if it is not valid.

    It returns the rule set's name, the player counts that it can be played at, and the values that it changes.
    """
    rule_set = load_rules(rules, set)
    changed = {key: value for key, value in changes(rule_set).items() if key != "name"}
    return {"name": rule_set.name, "players": rule_set.player_counts, "changes": changed}


def vocabulary() -> dict[str, Any]:
    """The counts and gains that tiles are made of, and what they cannot express."""
    return {
        "counts": [
            {"count": name, "means": count.phrase, "filters": list(count.filters)} for name, count in COUNTS.items()
        ],
        "gains": [{"gain": name, "means": noun} for name, noun in _GAINS.items()],
        "achievements": [{"keys": keys, "means": means} for keys, means in _ACHIEVEMENTS.items()],
        "options": [{"key": key, "means": means} for key, means in _OPTIONS.items()],
        "notes": list(_NOTES),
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
