"""A position in a few labelled lines, for people."""

from collections.abc import Iterable

from kanbansim.notation.actions import Notation, design_name, place_phrase
from kanbansim.notation.position import Data
from kanbansim.rules.phrases import amount, count_phrase, effect_phrase, listing, tile_phrase
from kanbansim.rules.terms import title

# What a seat is to do, or what happens next without anyone choosing.
_WAITING = {
    "garage_planning": "is to lay out their garage tiles",
    "starting_space": "is to take a space on the Certification Track",
    "starting_part": "is to take a starting part",
    "starting_design": "is to take a starting design",
    "selection": "is to choose a workstation",
    "turn": "is at work in {departments}, with {shifts} left and {spent} spent",
    "certification": "is certified, and is to take a space on the Certification Track",
    "award": "is to choose an Award in {award_department}",
    "parking": "is to park the {car} car",
    "upgrade_space": "is to cover one of the {model} upgrade spaces",
    "fork": "is to push the {car} car on from {car_at}",
    "meeting": "has the floor in the meeting",
    "next_goal": "is to pick a goal for the next meeting",
    "restocking": "is to settle the evening's swap in Recycling",
    "gain_choice": "is to choose a gain",
    "gain_training": "is to choose a training step",
    "gain_part": "is to choose a part",
    "gain_design": "is to choose a design",
    "sandra_moves": "Sandra is about to move",
    "colleague_moves": "A colleague is about to move",
    "sandra_works": "Sandra is about to work",
    "colleague_works": "A colleague is about to work",
    "colleague_speaks": "A colleague has the floor in the meeting",
    "solo_evening": "The day's work is done",
    "end_of_day": "The day is over",
    "final_scoring": "Final scoring is next",
    "over": "The game is over",
}


def waiting_for(board: Data) -> str:
    """What the game waits for, such as `Seat 2 is to park the City car`."""
    details = {}
    if turn := board["turn"]:
        details = {name: title(turn[name] or "") for name in ("award_department", "car", "model")} | {
            "departments": listing(map(title, turn["departments"])),
            "shifts": amount(turn["workstation_shifts_left"], "shift"),
            "spent": turn["shifts_spent"],
            "car_at": place_phrase(turn["car_at"] or ""),
        }
    elif under_way := board["pause"] or (board["owed"] or {}).get("before_day_1"):
        details = {"award_department": title(under_way["award_department"] or "")}
    phrase = _WAITING[board["phase"]].format_map(details)
    return f"Seat {board['seat']} {phrase}" if board["seat"] else phrase


def _joined(words: Iterable[str], separator: str = ", ") -> str:
    return separator.join(words) or "none"


def _numbers(by_name: dict[str, int]) -> str:
    return _joined(f"{title(name)} {number}" for name, number in by_name.items() if number)


def _place(workstation: str | None) -> str:
    return " ".join(map(title, (workstation or "none").split("_")))


def _goals(names: Iterable[str], notation: Notation) -> str:
    return _joined(f"{name} ({count_phrase(notation.rule_set.performance_goals[name])})" for name in names)


def player_summary(player: Data, notation: Notation) -> dict[str, str]:
    speech, track = player["speech"], player["certification"]
    return {
        "PP": str(player["pp"]),
        "Workstation": _place(player["workstation"]),
        "Holds": _numbers({name: player[name] for name in ("banked_shifts", "books", "vouchers")}),
        "Speech": f"{speech['slotted']} slotted, {speech['generic']} Generic",
        "Parts": _numbers(player["parts"]),
        "Desk": _joined(map(design_name, player["desk"])),
        "Upgraded": _joined(map(design_name, player["upgraded"])),
        "Garages": _joined(
            f"{number}: {title(garage['car'])}" for number, garage in enumerate(player["garages"], 1) if garage["car"]
        ),
        "Training": _numbers(player["training"]),
        "Certification": f"section {track['section']}, space {track['space'] or 'not chosen'}",
        "Goals in hand": _goals(player["performance_goals"], notation),
        "So far": _past(player),
        **({"Powers": _joined(map(title, player["powers"]))} if notation.rule_set.powers() else {}),
    }


def _past(player: Data) -> str:
    numbers = {"Cars rolled out": sum(player["cars_rolled_out"].values())}
    return _numbers(numbers | {name: player[name] for name in ("penalties", "speeches", "awards_taken")})


def face_up_awards(board: Data) -> str:
    stacks = (f"{title(name)}: {_joined(each['stack'])}" for name, each in board["awards"].items())
    return _joined(stacks, "; ")


def _colleagues(solo: Data | None) -> dict[str, str]:
    if solo is None:
        return {}
    lines = {}
    for name, each in solo["colleagues"].items():
        training, cars = _numbers(each["training"]), _numbers(each["cars"])
        lines[title(name)] = f"{_place(each['workstation'])}; training: {training}; cars: {cars}"
    designs = f"{len(solo['pile'])} designs, {len(solo['upgraded'])} upgraded this week"
    return lines | {
        "They hold": f"{designs}; parts: {_numbers(solo['kept_parts'])}",
        "Plan column": _joined(title(card["department"]) for card in solo["plan_column"]),
    }


def board_summary(board: Data, notation: Notation) -> dict[str, str]:
    rnd, assembly, design = board["rnd"], board["assembly"], board["design"]
    return _colleagues(board["solo"]) | {
        "Calendar": f"day {board['day']}; Week {board['weeks']}, Production Cycle {board['meetings']}"
        + "; a meeting is due" * board["meeting_due"],
        "Sandra": _place(board["sandra"]) + " (beside it)" * board["sandra_beside"],
        "Final Goal": f"{board['final_goal']}: {tile_phrase(notation.rule_set.final_goals[board['final_goal']])}",
        "Meeting room": _goals((goal["goal"] for goal in board["meeting"]["table"]), notation),
        "Factory Goals": _joined(
            f"{tile['number']} {tile['group']} ({tile['tokens']} left)" for tile in board["factory_goals"]
        ),
        "Test track": (
            f"{_joined(title(car or 'gap') for car in rnd['test_track'])}; the Pace Car is {rnd['pace_car']} of "
            f"{notation.rules.lap} spaces on"
        ),
        "Part values": _numbers(rnd["part_values"]),
        "Assembly": _joined(
            (f"{title(model)}: {_joined(map(title, parts))}" for model, parts in assembly["spaces"].items() if parts),
            "; ",
        ),
        "Conveyor": _joined(
            f"{title(car)} on {place_phrase(place)}"
            for place, car in assembly["conveyor"].items()
            if car and not place.endswith("_start")
        ),
        "Demand": _numbers({tile["model"]: tile["tokens"] for tile in assembly["demand"]}),
        "Warehouses": _numbers(board["logistics"]["warehouses"]),
        "Recycling": _joined(map(title, board["recycling"])),
        **{f"Effect {title(name)}": effect_phrase(notation.rule_set.effects[name]) for name in notation.effects},
        **({"Awards": face_up_awards(board)} if notation.rules.awards_face_up else {}),
        **{f"Designs, row {number}": _joined(map(design_name, row)) for number, row in enumerate(design["display"], 1)},
    }
