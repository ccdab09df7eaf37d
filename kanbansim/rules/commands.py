"""The calls behind `kanbansim rules`, which Python reaches as `kanbansim.rules.show` and so on."""

from typing import Any

from kanbansim.rules.json_schema import variant_schema
from kanbansim.rules.limits import MAX_EFFECTS, MAX_FOR_EACH, MAX_OPTIONS
from kanbansim.rules.loading import PRINTED, Settings, Variants, built_in_variants, load_rules
from kanbansim.rules.phrases import GAIN_NOUNS
from kanbansim.rules.showing import as_toml, changes
from kanbansim.rules.terms import COUNTS, DEPARTMENT_NAMES, EVENTS, MODEL_NAMES, PART_NAMES

_GAINS = GAIN_NOUNS | {
    "training": "training step, in any department",
    "parts": "part of any type, from the supply",
    "designs": "design, from the display",
    "power": "the name of a power, for the rest of the game",
    "one_of": f"a choice between 2 to {MAX_OPTIONS} gains",
}
_ACHIEVEMENTS = {
    "at_least, at_most": "bounds on its count",
    "most": "true if no rival may have more; it needs at least 1",
    "fewest": "true if no rival may have fewer",
    "all_of, any_of": "two conditions, each a count with bounds, in place of its own count",
    "pp": "what it pays",
    "pp_each, up_to": "in place of pp: what each one of its count pays, and how many of them count",
}
_EFFECTS = {
    "when": "the event, which the filters listed with it can narrow",
    "from_day, to_day": "the first and the last day on which it works",
    "who": '"actor", "rivals", "everyone", { most = COUNT } or { fewest = COUNT }, which take ties = false; '
    "by default the actor, or everyone if nobody acts",
    "if": "what a player needs for it: anything that an achievement can ask",
    "for_each": f"a count that multiplies the gain; it takes per and up_to, which is at most {MAX_FOR_EACH}",
    "gain": "what it gives",
    "most_times": "how often it works for each player in a game",
    "most_times_in_all": "how often it works for all players together",
    "power": "true if it works only for a player who holds it",
    "part_of": "the name of a power, if it works only for that power's holder",
}
_OPTIONS = {
    "deal.powers": '"random", or by seat the name of a power or "none"',
    "models.MODEL.wild": "whether the model counts as any other for goals",
    "turn.gains_wait": "whether shifts, Books and Vouchers wait for the end of the turn",
    "sandra.most_penalty": "the most PP that one evaluation can cost",
    "sandra.first_day": "the first day on which she judges",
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
    f"A rule set holds at most {MAX_EFFECTS} effects, each in a table such as [effects.catch_up].",
)
_BEYOND = (
    "A fifth player, drafting, bidding, trading, or two Final Goals in one game.",
    "A vote, a new kind of task, or a power that changes a task's cost or a limit.",
    "Three conditions at once, the second most of something, or the gap between two players.",
    "A gain that is a car, a named part or department, or a choice within a choice.",
    "A limit on an effect for each turn or each week.",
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
    """The counts, gains and events that tiles and effects are made of, and what they cannot express."""
    return {
        "counts": [
            {"count": name, "means": count.phrase, "filters": list(count.filters)} for name, count in COUNTS.items()
        ],
        "gains": [{"gain": name, "means": noun} for name, noun in _GAINS.items()],
        "achievements": [{"keys": keys, "means": means} for keys, means in _ACHIEVEMENTS.items()],
        "events": [
            {"event": name, "means": event.phrase, "filters": list(event.filters)} for name, event in EVENTS.items()
        ],
        "effects": [{"keys": keys, "means": means} for keys, means in _EFFECTS.items()],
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
