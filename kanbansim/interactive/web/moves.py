"""The legal moves as a page needs them: where to click for each, and what it costs and gives."""

from collections.abc import Iterator, Sequence
from typing import assert_never

from kanbansim.compiler.records import duplicate
from kanbansim.engine import game as engine
from kanbansim.engine.actions import Verb, verb_of
from kanbansim.engine.gains import shifts_available
from kanbansim.engine.state import Phase, State
from kanbansim.notation.actions import Action, Notation
from kanbansim.notation.costs_and_gains import costs_and_gains
from kanbansim.notation.narration import events_of
from kanbansim.notation.position import Data
from kanbansim.notation.quick import quick
from kanbansim.notation.steps import Step
from kanbansim.reports.board.drawing import place_of
from kanbansim.reports.board.pieces import part
from kanbansim.reports.board.players import desk_place
from kanbansim.rules.phrases import GAIN_NOUNS, amount, listing
from kanbansim.rules.terms import MODEL_NAMES, PART_NAMES, title

_NOUNS = {"workstation_shifts": "shift", **GAIN_NOUNS}
_THEN = {
    Phase.PARKING: "Then park it in a garage",
    Phase.UPGRADE_SPACE: "Then cover an upgrade space",
    Phase.FORK: "Then choose the way at a fork",
    Phase.AWARD: "Then take an Award",
}
_PROMPTS = {
    "garage_planning": ("Lay out your garage tiles", "Choose the tile for your next garage, from the left."),
    "starting_space": (
        "Take a space on the Certification Track",
        "You gain what it shows. Further right chooses first.",
    ),
    "starting_part": ("Take a starting part", "Click a warehouse in Logistics."),
    "starting_design": ("Take a starting design", "Click one in Design."),
    "selection": ("Choose a workstation", "Click one that is lit, at the head of a department."),
    "turn": ("Your turn in {departments}", "Click anything that is lit."),
    "certification": ("You are certified", "Take a space on the Certification Track."),
    "award": ("You are an Expert", "Take one of the Awards."),
    "parking": ("Park the {car} car", "Click one of your garages, and gain its tile."),
    "upgrade_space": ("Cover an upgrade space", "Click one of the {model} spaces in R&D."),
    "fork": ("The {car} car is at a fork", "Click where it should go."),
    "meeting": (
        "You have the floor",
        "Speak on a goal in the room, or play one from your hand. You must play one to pass.",
    ),
    "next_goal": ("Pick a goal for the next meeting", "Click one in your hand."),
    "restocking": ("Settle the swap in Recycling", "Click the part that is to leave."),
    "gain_choice": ("Choose your gain", ""),
    "gain_training": ("You gain a training step", "Click it in any department."),
    "gain_part": ("You gain a part from the supply", ""),
    "gain_design": ("You gain a design", "Click one in Design."),
}


def prompt(state: State, view: Data, notation: Notation) -> Data:
    """What the seat to act is asked, and in a turn the shifts that it has."""
    turn = view["turn"] or {}
    words = {key: title(turn.get(key) or "") for key in ("car", "model")}
    words["departments"] = listing([title(name) for name in reversed(turn.get("departments", [""]))])
    asked, how = (phrase.format_map(words) for phrase in _PROMPTS[view["phase"]])
    if view["phase"] == "turn" and turn["departments"] == ["administration"]:
        how = "Train here, or click the name of one other department to work there too."
    elif view["phase"] == "meeting" and view["players"][view["seat"] - 1]["played_goal"]:
        how = "Speak on a goal in the room, or pass."
    if not turn:
        return {"asked": asked, "how": how}
    left = turn["workstation_shifts_left"]
    usable = int(shifts_available(quick(state), notation.quick_rules))
    shifts = {"spent": turn["shifts_spent"], "left": min(left, usable), "banked": max(0, usable - left)}
    return {"asked": asked, "how": how, "shifts": shifts}


def offered(state: State, legal: Sequence[int], notation: Notation) -> list[Data]:
    """A move with no place on the board becomes a button."""
    actions = [notation.action(state, code) for code in legal]
    by_shift = {each.details["department"] for each in actions if each.verb == "train" and not each.details["book"]}
    moves = []
    for action in actions:
        places = places_of(action, state)
        if action.verb == "train" and action.details["book"] and action.details["department"] in by_shift:
            places = places[1:]  # so that either way to train takes one click
        name = action.name[0].upper() + action.name[1:]
        moves.append({"name": name, "verb": action.verb, "places": places, **_outcome(state, action, notation)})
    return moves


def places_of(action: Action, state: State) -> list[str]:
    """The first is the thing itself."""
    details, seat, verb = action.details, int(state.seat) + 1, Verb(verb_of(action.code))
    match verb:
        case Verb.WORKSTATION:
            return [place_of("workstation", details["workstation"])]
        case Verb.CERTIFICATION_SPACE:
            return [place_of("certification", details["section"], details["space"])]
        case Verb.STARTING_PART | Verb.COLLECT:
            return [place_of("warehouse", details["part"])]
        case Verb.STARTING_DESIGN | Verb.SELECT_DESIGN | Verb.GAIN_DESIGN:
            return [place_of(*(details[key] for key in ("from", "row", "column") if key in details))]
        case Verb.TRAIN | Verb.GAIN_STEP:
            step = state.players[state.seat].training[action.code >> 8 & 255] + 1
            return [place_of("step", details["department"], step), *[place_of("books", seat)] * details.get("book", 0)]
        case Verb.NAME_DEPARTMENT:
            return [place_of("department", details["department"])]
        case Verb.RECYCLE | Verb.RESTOCK:
            return [place_of("recycling", details.get("take") or details["leaving"])]
        case Verb.FLIP_TILE | Verb.PARK:
            return [place_of("garage", seat, details["garage"])]
        case Verb.CLAIM:
            return [place_of("track", details["place"])]
        case Verb.UPGRADE:
            return [desk_place(seat, details["design"])]
        case Verb.UPGRADE_SPACE:
            return [place_of("upgrade", MODEL_NAMES[state.turn.model], details["space"])]
        case Verb.PROVIDE:
            spent = place_of("vouchers", seat) if details["voucher"] else place_of("storage", seat, details["part"])
            return [place_of("line", details["model"]), spent]
        case Verb.FORK:
            return [place_of("plate", details["to"])]
        case Verb.KANBAN_ORDER:
            return [place_of("kanban", details["card"])]
        case Verb.TAKE_VOUCHER:
            return ["voucher"]
        case Verb.PLAY_GOAL | Verb.SPEAK | Verb.NEXT_GOAL:
            return [place_of("goal", details["goal"])]
        case Verb.PLACE_TILE | Verb.TAKE_AWARD | Verb.CHOOSE_GAIN | Verb.GAIN_PART:
            return []
        case Verb.END_TURN | Verb.PASS | Verb.PROCEED:
            return []
    assert_never(verb)


def _outcome(state: State, action: Action, notation: Notation) -> Data:
    """The move is tried on a copy. Nothing is read from it that a card drawn on the way could change."""
    after = duplicate(state)
    engine.step(after, notation.rules, action.code)
    step = Step(state, [action.code], action.code, after)
    costs, gains = (
        [amount(number, _NOUNS[name]) for name, number in numbers.items()]
        for numbers in costs_and_gains(step, notation.rules)
    )
    if action.verb == "speak" or action.details.get("speak"):
        gains = gains or ["0 PP"]
    signs = [name for key in ("give", "part") if (name := action.details.get(key))]
    if action.verb == "kanban_order":
        signs = [
            name
            for name, added in zip(PART_NAMES, after.warehouses - state.warehouses, strict=True)
            for _ in range(added)
        ]
    notes = [note[0].upper() + note[1:] for note in _notes(step, action, signs)]
    return {"costs": costs, "gains": gains, "notes": notes, "art": [part(name, 0, 0) for name in signs]}


def _notes(step: Step, action: Action, signs: list[str]) -> Iterator[str]:
    before, after = step.before, step.after
    yield from events_of(step)
    if action.verb == "kanban_order":
        added = [f"{signs.count(name)} {title(name)}" for name in dict.fromkeys(signs)]
        yield f"stocks {listing(added or ['nothing'])}"
    if action.verb == "end_turn" and (unused := int(before.turn.workstation_shifts)):
        yield f"{amount(unused, 'shift')} would go unused"
    if then := _THEN.get(Phase(after.phase)) if action.verb not in ("end_turn", "pass", "next_goal") else None:
        yield then
