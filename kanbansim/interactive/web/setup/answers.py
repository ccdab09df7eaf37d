"""Between a form's answers and a position, in both directions."""

from collections import Counter
from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from kanbansim.interactive.web.setup.form import Form
from kanbansim.notation.actions import Notation
from kanbansim.notation.position import Data
from kanbansim.rules.ruleset import in_box
from kanbansim.rules.terms import DEPARTMENT_NAMES, MODEL_NAMES, WORKSTATION_NAMES

_FROM_THE_TOP = (*WORKSTATION_NAMES, "desk")
_WITH_GAPS = ("display", "tops", "room")


def answers_in(view: Data, notation: Notation) -> dict[str, Any]:
    """By the keys of the questions, for the position as its seat to act sees it."""
    data, design = deepcopy(view), view["design"]
    doubled = list(view["rnd"]["double_upgraded_parts"])
    for player in data["players"]:
        player["parts"], player["cars_rolled_out"] = _listed(player["parts"]), _listed(player["cars_rolled_out"])
        player["uses"] = {str(number): uses for number, uses in enumerate(player["effects_used"].values())}
        own = [part for part in doubled if any(each["part"] == part for each in player["upgraded"])]
        if player["double_upgraded"] and own:
            player["doubled"] = doubled.pop(doubled.index(own[0]))
        if not notation.rule_set.garages.delayed:
            player["garages"] = [
                {"car": each["car"]} if each["car"] else {"tile": each["tile"]} for each in player["garages"]
            ]
    if solo := data["solo"]:
        solo["pile"], solo["kept_parts"] = len(solo["pile"]), _listed(solo["kept_parts"])
        for colleague in solo["colleagues"].values():
            colleague["cars"] = _listed(colleague["cars"])
    groups = in_box(notation.rule_set.factory_goals.groups)
    data |= {
        "hand": view["players"][view["seat"] - 1],
        "plates": {str(number): car for number, car in enumerate(view["assembly"]["conveyor"].values())},
        "display": [tile for row in design["display"] for tile in row],
        "tops": [stack[0] if stack else None for stack in (design["central"], *design["first_office"])],
        "heights": [len(stack) for stack in design["first_office"]],
        "room": [each["goal"] for each in view["meeting"]["table"]],
        "factory": {
            str(number): [tile["number"] for tile in view["factory_goals"] if tile["group"] == name]
            for number, name in enumerate(groups)
        },
    }
    if data["turn"]:
        data["turn"]["departments"] = [name for name in data["turn"]["departments"] if name != "administration"]
    data["meeting"]["discards"] = []  # they are out of sight, so a likely set would be taken for a fact
    return dict(_by_path(data, ""))


def _listed(counts: dict[str, int]) -> list[str]:
    return list(Counter(counts).elements())


def _by_path(data: Any, path: str) -> list[tuple[str, Any]]:
    inner = data.items() if isinstance(data, dict) else enumerate(data, 1) if isinstance(data, list) else ()
    return [(path[1:], data), *(each for key, value in inner for each in _by_path(value, f"{path}.{key}"))]


def position_from(form: Form, answered: Sequence[str]) -> Data:
    """What `advise` reads. Of markers on one step, the one that was answered last is on top."""
    data: Data = {}
    for key, question in form.questions.items():
        *way, last = key.split(".")
        holder = data
        for name in way:
            holder = holder.setdefault(name, {})
        is_plain = question.slots is None or key in _WITH_GAPS
        holder[last] = deepcopy(question.value if is_plain else [each for each in question.value if each is not None])
    data["players"] = list(data["players"].values())
    workers = [*data["players"], *data.get("solo", {}).get("colleagues", {}).values()]
    for place, (worker, path) in enumerate(zip(workers, form.workers.values(), strict=True), 1):
        keys = {name: f"{path}.training.{name}" for name in DEPARTMENT_NAMES if worker["training"][name]}
        worker["arrivals"] = {
            name: 10 + answered.index(key) if key in answered else place for name, key in keys.items()
        }
    _players(data, form)
    _order(data, dict(zip(form.workers, workers, strict=True)))
    _departments(data, form, answered)
    _goals(data, form)
    if solo := data.get("solo"):
        solo["pile"], solo["kept_parts"] = [None] * solo["pile"], dict(Counter(solo.get("kept_parts")))
        for colleague in solo["colleagues"].values():
            colleague["cars"] = dict(Counter(colleague["cars"]))
    return data


def _players(data: Data, form: Form) -> None:
    data["rnd"]["double_upgraded_parts"] = [part for player in data["players"] if (part := player.get("doubled"))]
    for player in data["players"]:
        player["double_upgraded"] = bool(player.pop("doubled", None))
        player["parts"], player["garages"] = dict(Counter(player.get("parts"))), list(player["garages"].values())
        if uses := player.pop("uses", None):
            player["effects_used"] = {
                form.notation.effects[int(number)]: times for number, times in uses.items() if times
            }
    hand = data.pop("hand", {})
    data["players"][data["seat"] - 1] |= hand


def _order(data: Data, workers: dict[int | str, Data]) -> None:
    """Whoever stands above the seat that is choosing a workstation must have moved."""
    if "moved" in data:
        places = {who: worker["workstation"] for who, worker in workers.items()} | {"sandra": data["sandra"]}
        figures, below = sorted(places, key=lambda who: _FROM_THE_TOP.index(places[who])), data.pop("moved")
        waiting = [who for who in figures[figures.index(data["seat"]) :] if who not in below]
        data["order"] = [who for who in figures if who not in waiting] + waiting


def _departments(data: Data, form: Form, answered: Sequence[str]) -> None:
    rnd, assembly, columns = data["rnd"], data["assembly"], len(form.rules.design.columns)
    rnd["test_track"] = [None if car == "gap" else car for car in rnd["test_track"]]
    for name in MODEL_NAMES:
        if f"rnd.upgrades.{name}.spaces" not in answered:
            rnd.get("upgrades", {}).pop(name, None)  # the reader of positions guesses them, and says so
    assembly["demand"] = list(assembly.get("demand", {}).values())
    assembly["conveyor"] = {form.notation.plates[int(number)]: car for number, car in data.pop("plates").items()}
    tiles, heights = data.pop("display", [None] * columns * form.rules.design.rows), data.pop("heights").values()
    central, *tops = data.pop("tops", [None] * (1 + len(heights)))
    data["design"] = {
        "display": [tiles[first : first + columns] for first in range(0, len(tiles), columns)],
        "first_office": [[top, *[None] * height][:height] for top, height in zip(tops, heights, strict=True)],
        "central": [central] if central else [],
    }


def upgraded_designs(data: Data) -> list[Data]:
    solo = data.get("solo") or {}
    held = [player.get("upgraded", []) for player in data["players"]] + [
        solo.get("upgraded", []),
        solo.get("retired", []),
    ]
    return [design for designs in held for design in designs]


def _goals(data: Data, form: Form) -> None:
    groups, speakers = list(in_box(form.rules.factory_goals.groups)), data.pop("speakers", {})
    data["factory_goals"] = [
        {"group": groups[int(group)], "number": number}
        for group, numbers in data.pop("factory", {}).items()
        for number in sorted(numbers)
    ]
    meeting = data.setdefault("meeting", {})
    room = enumerate(data.pop("room"))
    meeting["table"] = [{"goal": name, "speakers": speakers.get(str(place), [])} for place, name in room if name]
    if not meeting.get("discards"):
        meeting.pop("discards", None)
