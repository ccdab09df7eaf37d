"""Actions by name: as data for programs, and as phrases for people."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, assert_never

from kanbansim.compiler.bits import size
from kanbansim.engine.actions import FIRST_STACK, Verb, decode
from kanbansim.engine.design import design_at
from kanbansim.engine.layout import FIRST_EXIT, STATIONS_EACH, Rules
from kanbansim.engine.packing import designs, gain_options, garage_tiles, kanban_way
from kanbansim.engine.state import CENTRAL, State
from kanbansim.notation.quick import quick
from kanbansim.rules.consistency import plates_in_order
from kanbansim.rules.files import canonical
from kanbansim.rules.forms import Gain, Option
from kanbansim.rules.limits import MAX_COLUMNS
from kanbansim.rules.phrases import amount, count_phrase, gain_phrase
from kanbansim.rules.ruleset import RuleSet, in_box
from kanbansim.rules.terms import DEPARTMENT_NAMES, GAIN_NAMES, MODEL_NAMES, NONE, PART_NAMES, WORKSTATION_NAMES, title


@dataclass(frozen=True)
class Action:
    """`verb` and `details` are those of a JSON Lines replay, and `name` is the phrase for people."""

    name: str
    verb: str = field(compare=False)
    details: dict[str, Any] = field(compare=False)
    code: int

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"<Action: {self.name}>"

    def as_dict(self) -> dict[str, Any]:
        return {"verb": self.verb, **self.details}


class Notation:
    """The names that a rule set gives to the engine's numbers."""

    def __init__(self, rule_set: RuleSet, rules: Rules) -> None:
        self.rule_set = rule_set = rule_set.at(int(rules.player_count))
        self.rules = rules
        self.gain_options = gain_options(rule_set)
        self.designs = designs(rule_set)
        self.awards = list(in_box(rule_set.awards))
        self.goals = list(in_box(rule_set.performance_goals))
        self.final_goals = list(in_box(rule_set.final_goals))
        self.kanban_cards = list(in_box(rule_set.kanban_cards))
        self.effects = list(in_box(rule_set.effects))
        self.pp_sources = rule_set.pp_sources()

    @cached_property
    def conveyor_places(self) -> dict[int, str]:
        starts = [f"{model}_start" for model in MODEL_NAMES]
        exits = enumerate(in_box(self.rule_set.conveyor.exits), FIRST_EXIT)
        return dict(enumerate([*starts, *plates_in_order(self.rule_set)])) | dict(exits)

    @cached_property
    def plates(self) -> list[str]:
        """The places on the conveyor where a car can stand, which leaves out the exits."""
        return [name for place, name in self.conveyor_places.items() if place < FIRST_EXIT]

    @cached_property
    def award_tiles(self) -> list[str]:
        return [self.awards[kind] for kind in self.rules.award_kinds[: self.rules.award_tile_count]]

    @cached_property
    def counts_of_the_past(self) -> list[str]:
        """Those that these rules use, and that no piece on the table shows."""
        used = set(_counts_in(self.rule_set.model_dump()))
        return [name for name in ("cars_rolled_out", "penalties", "speeches") if name in used]

    @cached_property
    def quick_rules(self) -> Rules:
        return quick(self.rules)

    @cached_property
    def garage_tiles(self) -> list[list[Gain]]:
        """Each seat's garage tiles, with the padlock tile last."""
        return [garage_tiles(self.rule_set, seat) for seat in range(self.rule_set.players)]

    def design(self, design: int) -> dict[str, str | None]:
        model, part = self.designs[design]
        return {"model": model, "part": part if part in PART_NAMES else None}

    def design_phrase(self, design: int) -> str:
        return f"{design_name(self.design(design))} design"

    def goal_phrase(self, goal: int) -> str:
        return f"goal {self.goals[goal]} ({count_phrase(self.rule_set.performance_goals[self.goals[goal]])})"

    def action(self, state: State, code: int) -> Action:
        verb, *numbers = decode(int(code))
        name, details = self._describe(state, Verb(verb), *numbers)
        return Action(name, Verb(verb).name.lower(), details, int(code))

    def _describe(self, state: State, verb: Verb, first: int, second: int, third: int) -> tuple[str, dict[str, Any]]:
        rule_set, player = self.rule_set, state.players[state.seat]
        with_voucher = " with a Voucher"
        match verb:
            case Verb.PLACE_TILE:
                tile = self.garage_tiles[state.seat][first]
                garage = list(player.garage_tiles).index(NONE) + 1
                phrase = f"put the tile of {gain_phrase(tile)} on garage {garage}"
                return phrase, {"garage": garage, "tile": gains(tile)}
            case Verb.CERTIFICATION_SPACE:
                section = size(player.certified)
                tracks: dict[Any, list[Gain]] = rule_set.certification_track
                phrase = f"take space {first + 1} of section {section} ({gain_phrase(tracks[str(section)][first])})"
                return phrase, {"section": section, "space": first + 1}
            case Verb.STARTING_PART | Verb.GAIN_PART:
                return f"take 1 {title(PART_NAMES[first])}", {"part": PART_NAMES[first]}
            case Verb.STARTING_DESIGN | Verb.SELECT_DESIGN | Verb.GAIN_DESIGN:
                where, details = _design_place(first)
                design = design_at(state, first)
                return f"take the {self.design_phrase(design)} from {where}", {"design": self.design(design), **details}
            case Verb.WORKSTATION:
                shifts = amount(int(self.rules.workstation_shifts[first]), "shift")
                return f"go to {workstation_phrase(first)} ({shifts})", {"workstation": WORKSTATION_NAMES[first]}
            case Verb.TRAIN:
                department = DEPARTMENT_NAMES[first]
                phrase = f"train to step {player.training[first] + 1} in {title(department)}{' with a Book' * second}"
                return phrase, {"department": department, "book": bool(second)}
            case Verb.TAKE_AWARD:
                award = self.awards[first]
                phrase = f"take the {title(award)} Award ({gain_phrase(rule_set.awards[award].gain)})"
                return phrase, {"award": award}
            case Verb.NAME_DEPARTMENT:
                return f"work in {title(DEPARTMENT_NAMES[first])} too", {"department": DEPARTMENT_NAMES[first]}
            case Verb.RECYCLE:
                given, taken = PART_NAMES[first], PART_NAMES[second]
                return f"recycle {title(given)} for {title(taken)}", {"give": given, "take": taken}
            case Verb.RESTOCK:
                leaving, entering = PART_NAMES[first], PART_NAMES[second]
                phrase = f"replace {title(leaving)} in Recycling with {title(entering)}"
                return phrase, {"leaving": leaving, "entering": entering}
            case Verb.FLIP_TILE:
                return f"flip the tile of garage {first + 1}", {"garage": first + 1}
            case Verb.CLAIM:
                phrase = f"claim car {first + 1} on the test track with the {self.design_phrase(second)}"
                return phrase, {"place": first + 1, "design": self.design(second)}
            case Verb.PARK:
                tile = self.garage_tiles[state.seat][second]
                return f"park in garage {first + 1} ({gain_phrase(tile)})", {"garage": first + 1, "tile": gains(tile)}
            case Verb.UPGRADE:
                phrase = f"{'double ' * third}upgrade the {self.design_phrase(first)}{with_voucher * second}"
                return phrase, {"design": self.design(first), "voucher": bool(second), "double": bool(third)}
            case Verb.UPGRADE_SPACE:
                gain = rule_set.models[MODEL_NAMES[state.turn.model]].upgrade_spaces[first]
                return f"cover upgrade space {first + 1} ({gain_phrase(gain)})", {"space": first + 1}
            case Verb.PROVIDE:
                model, part = MODEL_NAMES[first], PART_NAMES[second]
                phrase = f"provide {title(part)} to {title(model)}{with_voucher * third}"
                return phrase, {"model": model, "part": part, "voucher": bool(third)}
            case Verb.FORK:
                to = self.conveyor_places[(self.rules.turning if first else self.rules.straight)[state.turn.car_place]]
                car = title(MODEL_NAMES[state.turn.car])
                phrase = f"{'turn' if first else 'push'} the {car} car to {place_phrase(to)}"
                return phrase, {"turning": bool(first), "to": to}
            case Verb.KANBAN_ORDER:
                card, (pair_up, rows) = self.kanban_cards[first], kanban_way(second)
                way = "up" if pair_up else "down"
                phrase = f"order with Kanban card {card}, pair {way}, {amount(rows, 'row')} above"
                return phrase, {"card": card, "pair_up": pair_up, "rows_above": rows}
            case Verb.COLLECT:
                return f"collect {second} {title(PART_NAMES[first])}", {"part": PART_NAMES[first], "number": second}
            case Verb.PLAY_GOAL:
                phrase = f"play {self.goal_phrase(first)}{' and speak on it' * second}"
                return phrase, {"goal": self.goals[first], "speak": bool(second)}
            case Verb.SPEAK:
                goal = state.table.goals[first]
                return f"speak on {self.goal_phrase(goal)}", {"goal": self.goals[goal]}
            case Verb.NEXT_GOAL:
                return f"pick {self.goal_phrase(first)} for the next meeting", {"goal": self.goals[first]}
            case Verb.CHOOSE_GAIN:
                option = self.gain_options[first]
                return f"choose {gain_phrase(option)}", {"gain": gains(option)}
            case Verb.GAIN_STEP:
                department = DEPARTMENT_NAMES[first]
                return f"gain step {player.training[first] + 1} in {title(department)}", {"department": department}
            case Verb.END_TURN:
                return "end the turn", {}
            case Verb.TAKE_VOUCHER:
                return "take a Voucher", {}
            case Verb.PASS | Verb.PROCEED:
                return verb.name.lower(), {}
        assert_never(verb)


def _counts_in(rules: object) -> Iterator[str]:
    """Every count that the data of a rule set names."""
    if isinstance(rules, Mapping) and not rules.get("removed"):
        for key, value in rules.items():
            yield from [value] if key in ("count", "most", "fewest") and isinstance(value, str) else _counts_in(value)
    elif isinstance(rules, list):
        for value in rules:
            yield from _counts_in(value)


def gains(gain: Option) -> dict[str, Any]:
    given = {name: number for name in (*GAIN_NAMES, "power") if (number := getattr(gain, name))}
    return given | {"one_of": list(map(gains, gain.one_of))} if isinstance(gain, Gain) and gain.one_of else given


def short_gain(gain: Option | dict[str, Any]) -> str:
    """A gain in few enough words to fit on a space or a tile, such as `2 PP, Speech`."""
    return _short_gain(json.dumps(gain if isinstance(gain, dict) else gains(gain)))


@lru_cache(1024)
def _short_gain(as_json: str) -> str:
    phrase = gain_phrase(Gain.model_validate_json(as_json))
    phrase = re.sub(r"Banked |either | tokens?|(?<![\d-])1 (?!PP)", "", phrase).replace(" and ", ", ")
    return "–" if phrase == "nothing" else phrase


def design_name(design: dict[str, Any] | None) -> str:
    return f"{title(design['model'])} {title(design['part']) if design['part'] else '(no part)'}" if design else "gap"


def workstation_phrase(workstation: int) -> str:
    department, place = divmod(int(workstation), STATIONS_EACH)
    if department == len(DEPARTMENT_NAMES):
        return "her desk"
    return f"{title(DEPARTMENT_NAMES[department])}, {('top', 'bottom')[place]}"


def place_phrase(name: str) -> str:
    """A place on the conveyor, such as `SUV plate 2` for `suv_2`."""
    model, _, rest = name.partition("_")
    if model not in MODEL_NAMES or not rest:
        return title(name)
    return f"{title(model)} {'plate ' * rest.isdigit()}{rest.replace('_', ' ')}"


def place_spelling(written: str) -> str:
    """`SUV plate 2` is `suv_2`."""
    return canonical(written).replace("_plate_", "_")


def _design_place(place: int) -> tuple[str, dict[str, Any]]:
    if place == FIRST_STACK + CENTRAL:
        return "Central", {"from": "central"}
    if place >= FIRST_STACK:
        return f"First Office {place - FIRST_STACK + 1}", {"from": "first_office", "row": place - FIRST_STACK + 1}
    row, column = (number + 1 for number in divmod(place, MAX_COLUMNS))
    return f"row {row}, column {column}", {"from": "display", "row": row, "column": column}
