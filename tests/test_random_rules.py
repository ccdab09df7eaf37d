"""Any rule set is either refused, or plays to its end with every invariant holding.

Values are drawn by walking the schema, so a new key or a new limit is covered without a change here.
"""

import random
from collections import Counter
from types import NoneType, UnionType
from typing import Annotated, Literal, Union, get_args, get_origin

import numba
import pytest
from pydantic import BaseModel
from pydantic.fields import FieldInfo

from kanbansim.compiler.jit import INTERPRETED
from kanbansim.engine.actions import Verb
from kanbansim.engine.state import Pause
from kanbansim.errors import BadInput
from kanbansim.rules import forms, limits, ruleset
from kanbansim.rules.effects import Effect, ForEach
from kanbansim.rules.loading import built_in_variants, load_rules, printed_file
from kanbansim.rules.terms import COUNTS, EVENTS, FILTERS, GAIN_NAMES, MODEL_NAMES, PART_NAMES
from tests.invariants import BUSY, EVEN, play_checked

EXAMPLES = 12 if INTERPRETED else 150
SHORT = ["end.last_day=6"] if INTERPRETED else []
HARD_TO_FIRE = ["solo.pp=100", "setup.seat_bonus=[100, 0, 0, 0]"]
PRINTED = {key: value for key, value in printed_file().items() if key != "confidence"}

# The tables to which a variant can add tiles, and how many each can hold.
BOXES = {
    "awards": (ruleset.Award, limits.MAX_AWARD_KINDS),
    "kanban_cards": (ruleset.KanbanCard, limits.MAX_KANBAN_CARDS),
    "performance_goals": (ruleset.PerformanceGoal, limits.MAX_GOALS),
    "final_goals": (ruleset.FinalGoal, limits.MAX_FINAL_GOALS),
    "factory_goals.groups": (ruleset.FactoryGroup, limits.MAX_FACTORY_GROUPS),
}
LABELS = [*PRINTED["conveyor"]["plates"], *PRINTED["conveyor"]["exits"], "none", "any", "1", "basic", "expert"]


def unwrapped(hint, chance=None):
    """A type without `| None`, and its limits by name. Of two types it takes the first, or one by chance."""
    limits = {}
    while get_origin(hint) in (Annotated, Union, UnionType):
        if chance and get_origin(hint) is not Annotated:
            hint = chance.choice([each for each in get_args(hint) if each is not NoneType])
            continue
        hint, *notes = get_args(hint)
        for each in notes:
            for limit in each.metadata if isinstance(each, FieldInfo) else [each]:
                names = ("ge", "le", "min_length", "max_length")
                limits |= {name: getattr(limit, name) for name in names if hasattr(limit, name)}
    assert hint is not NoneType
    return hint, limits


def fields(model):
    return {name: Annotated[field.annotation, None, *field.metadata] for name, field in model.model_fields.items()}


def is_model(hint):
    return isinstance(hint, type) and issubclass(hint, BaseModel)


def leaves(hint, data, key=""):
    """Every dotted key of the printed game that is set as a whole, and its type."""
    bare, _ = unwrapped(hint)
    if get_origin(bare) is dict or (is_model(bare) and not issubclass(bare, forms.Gain | forms.Count)):
        for name, value in data.items():
            yield from leaves(fields(bare)[name] if is_model(bare) else get_args(bare)[1], value, f"{key}.{name}")
    else:
        yield key.lstrip("."), hint


LEAVES = dict(leaves(ruleset.RuleSet, PRINTED))
SECTIONS = {name: [key for key in LEAVES if key.split(".")[0] == name] for name in PRINTED}
del SECTIONS["name"], SECTIONS["effects"]


def number(chance, low, high):
    return chance.choice([low, high, min(low + 1, high), chance.randint(low, high), chance.randint(low, high)])


def within_limits(chance, hint, by_players=True):
    bare, limits = unwrapped(hint, chance)
    if by_players and (bare in (int, bool) or get_origin(bare) is list) and chance.random() < 0.05:
        return {players: within_limits(chance, hint, by_players=False) for players in "1234"}
    if bare is bool:
        return chance.random() < 0.5
    if bare is int:
        return number(chance, limits["ge"], limits["le"])
    if bare is str:
        return chance.choice(LABELS)
    if get_origin(bare) is Literal:
        return chance.choice(get_args(bare))
    if get_origin(bare) is list:
        length = number(chance, limits["min_length"], limits["max_length"])
        return [within_limits(chance, get_args(bare)[0]) for _ in range(length)]
    if issubclass(bare, forms.Option) and chance.random() < 0.7:
        return modest_gain(chance, bare)
    if bare is forms.Achievement:
        return achievement(chance)
    table = {
        name: within_limits(chance, child)
        for name, child in fields(bare).items()
        if bare.model_fields[name].is_required() or (name not in ("removed", "power") and chance.random() < 0.5)
    }
    if "count" in table:
        table = {
            name: value for name, value in table.items() if name not in FILTERS or name in COUNTS[table["count"]][1]
        }
    if bare is forms.Condition:
        table.pop("at_least", None)
        table.pop("at_most", None)
        table[chance.choice(["at_least", "at_most"])] = chance.choice([0, 1, 2, 3, 100])
    if bare is ruleset.FactoryGroup and isinstance(table["tiles"], list):
        table["tiles"] = [chance.choice([1, 2, 3, tile]) for tile in table["tiles"]]
    return table


def modest_gain(chance, kind):
    """Small costs can be paid, which those drawn from the whole range seldom can."""
    names = chance.sample(GAIN_NAMES, chance.randint(0, 3))
    gain = {name: chance.choice([1, 2] if name in ("training", "parts", "designs") else [-1, 1, 2]) for name in names}
    if kind is forms.Gain and chance.random() < 0.4:
        gain["one_of"] = [modest_gain(chance, forms.Option) | {"pp": pp} for pp in range(chance.randint(2, 3))]
    return gain


def achievement(chance):
    first, second = (within_limits(chance, forms.Condition) for _ in range(2))
    pp = number(chance, 1, 100)
    ways = [{"pp": pp}, {"pp": pp, "most": True}, {"pp_each": pp}, {"pp_each": pp, "up_to": number(chance, 1, 100)}]
    pairs = [{pair: [first, second], "pp": pp} for pair in ("all_of", "any_of")]
    return chance.choice([*(first | form for form in ways), first | {"pp": pp, "fewest": True}, *pairs])


def effect(chance):
    """Most can fire often, and many owe a choice."""
    when, count = chance.choice(list(EVENTS)), within_limits(chance, forms.Count)
    asked = {key: value for key, value in achievement(chance).items() if key not in ("pp", "pp_each", "up_to")}
    standing = {chance.choice(["most", "fewest"]): chance.choice([count, "pp"]), "ties": chance.random() < 0.7}
    keys = {
        **{name: within_limits(chance, fields(Effect)[name]) for name in EVENTS[when].filters},
        "who": chance.choice(["rivals", "everyone", standing]),
        "if": asked,
        "for_each": within_limits(chance, ForEach) | {"per": chance.choice([1, 1, 2]), "up_to": chance.choice([2, 4])},
        **{name: chance.randint(1, 6) for name in ("from_day", "to_day", "most_times", "most_times_in_all")},
    }
    chosen = {key: value for key, value in keys.items() if chance.random() < (0.4 if key == "who" else 0.15)}
    return {"when": when, "gain": within_limits(chance, forms.Gain)} | chosen


def some_effects(chance):
    """Plain ones, or powers that are dealt, named by seat, or granted."""
    names = [f"effect_{chance.randrange(limits.MAX_EFFECTS + 2)}" for _ in range(chance.choice([1, 2, 4]))]
    if chance.random() < 0.7:
        return {f"effects.{name}": effect(chance) for name in names}
    names = [f"power_{place}" for place, _ in enumerate(names)]
    held = chance.choice([{"deal.powers": "random"}, {"deal.powers": names}])
    granted = {"awards.pp.gain": {"power": names[0]}} if chance.random() < 0.5 else {}
    part = {"effects.drawback": effect(chance) | {"part_of": names[0]}}
    return {f"effects.{name}": effect(chance) | {"power": True} for name in names} | part | held | granted


def just_past_limits(chance, hint):
    bare, limits = unwrapped(hint)
    if bare is int:
        return [limits["ge"] - 1, limits["le"] + 1, 1 << 40]
    if get_origin(bare) is list:
        item = get_args(bare)[0]
        good = within_limits(chance, item)
        lengths = [length for length in (limits["min_length"] - 1, limits["max_length"] + 1) if length >= 0]
        bad_items = [[bad] * max(1, limits["min_length"]) for bad in just_past_limits(chance, item)]
        return [[good] * length for length in lengths] + bad_items
    if is_model(bare):
        good = within_limits(chance, hint)
        return [good | {name: bad} for name, child in fields(bare).items() for bad in just_past_limits(chance, child)]
    return []


def tiles_of(box):
    section, _, rest = box.partition(".")
    return PRINTED[section][rest] if rest else PRINTED[section]


def new_conveyor(chance):
    """Arrows only lead onwards, so there is no loop."""
    plates = [f"plate_{place}" for place in range(number(chance, len(MODEL_NAMES), limits.MAX_PLATES + 1))]
    exits = [f"exit_{place}" for place in range(number(chance, 1, limits.MAX_EXITS + 1))]
    changes = {f"conveyor.{kind}.{name}.removed": True for kind, old in PRINTED["conveyor"].items() for name in old}
    for place, plate in enumerate(plates):
        onwards = plates[place + 1 : place + 4] * 3 + exits
        turning = chance.choice([chance.choice(onwards), "none"])
        changes[f"conveyor.plates.{plate}"] = {"straight": chance.choice(onwards), "turning": turning}
    changes |= {f"conveyor.exits.{name}": within_limits(chance, ruleset.Exit) for name in exits}
    firsts = zip(MODEL_NAMES, chance.sample(plates, len(MODEL_NAMES)), strict=True)
    return changes | {f"models.{model}.first_plate": plate for model, plate in firsts}


def some_changes(chance):
    """A few settings that belong together. Each is within its own limits, or one in twenty just past them."""
    kind = chance.random()
    box = chance.choice(list(BOXES))
    tile, most = BOXES[box]
    if kind < 0.08:
        added = number(chance, 1, most - len(tiles_of(box)) + 1)
        return {f"{box}.new_{place}": within_limits(chance, tile) for place in range(added)}
    if kind < 0.16:
        removed = chance.sample(list(tiles_of(box)), number(chance, 1, len(tiles_of(box))))
        return {f"{box}.{name}.removed": True for name in removed}
    if kind < 0.19:
        return new_conveyor(chance)
    if kind < 0.36:
        return some_effects(chance)
    section = SECTIONS[chance.choice(list(SECTIONS))]
    keys = chance.sample(section, min(len(section), chance.choice([1, 1, 2, 4, 8])))
    if kind > 0.95 and (bad := just_past_limits(chance, LEAVES[keys[0]])):
        return {keys[0]: chance.choice(bad)}
    return {key: within_limits(chance, LEAVES[key]) for key in keys}


def accepted(variants, changes):
    try:
        return load_rules(variants, changes)
    except BadInput:
        return None


def test_bounds_are_checked():
    assert INTERPRETED or numba.config.BOUNDSCHECK


def random_rule_set(chance, outcomes):
    """Edits pile up, and one that is refused is dropped: so every example is played, however wild."""
    rule_set = load_rules(chance.sample(list(built_in_variants()), chance.randint(0, 3)))
    for _ in range(chance.choice([8, 8, 12, 16, 24, 40])):
        changed = accepted(rule_set, some_changes(chance))
        outcomes["accepted" if changed else "refused"] += 1
        rule_set = changed or rule_set
    return rule_set


def test_a_random_rule_set_is_refused_or_plays_to_the_end():
    outcomes = Counter()
    for example in range(EXAMPLES):
        print("example", example)  # after a failure, the last one names its seed
        chance = random.Random(example)
        rule_set, weights = random_rule_set(chance, outcomes), chance.choice([BUSY, BUSY, BUSY, EVEN])
        assert load_rules(rule_set) == rule_set
        rule_set = load_rules(rule_set, SHORT)
        play_checked(rule_set, 1, 0, example, weights)
        play_checked(load_rules(rule_set, HARD_TO_FIRE), 1, 0, example, weights)
        game = play_checked(rule_set, chance.randint(2, 4), 0, example, weights)
        outcomes.update(game.verbs.keys())
        outcomes.update(f"pause {Pause(pause).name}" for pause in game.pauses)
        used = game.state.effects.uses.any(axis=0)
        outcomes.update(each.when for each, is_used in zip(rule_set.effects.values(), used, strict=False) if is_used)
        outcomes["cut off" if game.state.cut_off else "ended"] += 1
    assert outcomes["accepted"] > outcomes["refused"] > outcomes["accepted"] / 10
    assert INTERPRETED or outcomes["ended"] > EXAMPLES / 3
    assert INTERPRETED or all(outcomes[verb] for verb in Verb if verb != Verb.RESTOCK)
    assert INTERPRETED or all(outcomes[name] for name in (*EVENTS, *(f"pause {pause.name}" for pause in Pause)))


@pytest.mark.parametrize("section", SECTIONS)
def test_a_value_just_past_its_limits_is_refused(section):
    one_of_each_type = {str(LEAVES[key]): key for key in SECTIONS[section]}
    for key in one_of_each_type.values():
        for value in just_past_limits(random.Random(0), LEAVES[key]):
            assert not accepted(None, {key: value}), f"{key}={value}"


RICH = {"pp": 100, "shifts": 20, "books": 20, "vouchers": 20, "speech": 20}


def at_one_end(end):
    """Every plain number of the printed game at its least ("ge") or its greatest ("le")."""
    return {key: unwrapped(hint)[1][end] for key, hint in LEAVES.items() if unwrapped(hint)[0] is int}


def the_least():
    return at_one_end("ge") | {
        **{f"performance_goals.{card}.removed": True for card in (20, 21)},  # they name garages that are gone
        "solo.selection_cards.motor.top": 3,
        "solo.plan_cards": {name: [[]] if name in ("rnd", "design") else [] for name in PRINTED["workstations"]},
        "solo.pp": 100,
        "end": {"leading_marker": 3, "trailing_marker": 2, "last_day": 30},
        "workstations": {name: [0, 1] for name in PRINTED["workstations"]},
        **{f"models.{model}": {"designs": [], "upgrade_spaces": []} for model in MODEL_NAMES},
    }


def the_greatest():
    """With cheap tasks and every list full, so that the capacities are reached in play."""
    costs = [key for key in LEAVES if unwrapped(LEAVES[key])[1] == {"ge": 1, "le": 10}]
    longest = {
        "designs": list(PART_NAMES) * 2,
        "upgrade_spaces": [RICH | {"pp": pp} for pp in range(limits.MAX_UPGRADE_SPACES)],
    }
    goal = {"count": "books", "pp": 100, "multipliers": [10] * limits.MAX_MULTIPLIERS}
    return at_one_end("le") | {
        **dict.fromkeys(costs, 1),
        "turn.most_shifts": 10,
        "solo.plan_cards": {name: [PART_NAMES[:2]] * 6 for name in PRINTED["workstations"]},
        "training.certified_step": 1,
        "design.columns": [RICH] * limits.MAX_COLUMNS,
        "test_track": {"lap": dict.fromkeys("1234", 1), "claim_shifts": [1] * limits.MAX_QUEUE},
        "garages.sets.basic.tiles": [RICH | {"pp": pp} for pp in range(limits.MAX_GARAGES - 1)],
        "factory_goals.tokens": {players: [1] * limits.MAX_FACTORY_DEALT for players in "1234"},
        **{f"awards.{name}.tiles": limits.MAX_AWARD_TILES // len(PRINTED["awards"]) for name in PRINTED["awards"]},
        **{f"kanban_cards.{card}": {"rows": [PART_NAMES[:4]] * 3} for card in range(13, limits.MAX_KANBAN_CARDS + 1)},
        **{f"performance_goals.{card}": goal for card in range(33, limits.MAX_GOALS + 1)},
        **{f"models.{model}": longest for model in MODEL_NAMES},
    }


@pytest.mark.parametrize("changes", [the_least, the_greatest])
@pytest.mark.parametrize("variants", [[], ["planner"], ["delayed-tuning", "nice-sandra"]], ids=str)
def test_a_rule_set_with_everything_at_one_limit_plays_to_the_end(variants, changes):
    rule_set = load_rules(load_rules(variants, changes()), SHORT)
    for players in [1, 4] if INTERPRETED else [1, 2, 3, 4]:
        play_checked(rule_set, players, 0, 0)
