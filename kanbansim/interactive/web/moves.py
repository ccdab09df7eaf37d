"""The legal moves as a page needs them: where to click for each, and what it costs and gives."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import assert_never

from kanbansim.compiler.bits import has, members
from kanbansim.compiler.records import blank, duplicate
from kanbansim.engine import game as engine
from kanbansim.engine.actions import Choices, Verb, decode, encode, verb_of
from kanbansim.engine.gains import shifts_available
from kanbansim.engine.rnd import free_upgrade_spaces
from kanbansim.engine.state import Phase, State
from kanbansim.notation.actions import Action, Notation, place_phrase
from kanbansim.notation.costs_and_gains import costs_and_gains
from kanbansim.notation.narration import events_of
from kanbansim.notation.position import Data
from kanbansim.notation.quick import quick
from kanbansim.notation.steps import Step
from kanbansim.reports.board.drawing import place_of
from kanbansim.reports.board.pieces import part
from kanbansim.reports.board.players import desk_place
from kanbansim.reports.wording import sentence
from kanbansim.rules.forms import Gain
from kanbansim.rules.phrases import GAIN_NOUNS, amount, gain_phrase, listing
from kanbansim.rules.terms import MODEL_NAMES, PART_NAMES, title

_NOUNS = {"workstation_shifts": "shift", **GAIN_NOUNS}
_NO_PP = "0 PP"
_THEN = {
    Phase.PARKING: "Then park it in a garage",
    Phase.UPGRADE_SPACE: "Then cover an upgrade space",
    Phase.FORK: "Then choose the way at a fork",
    Phase.AWARD: "Then take an Award",
}
_TASKS = {
    "rnd": "Click a car to claim, a design to upgrade, or a step.",
    "assembly": "Click a model to give it a part, or a training step.",
    "logistics": "Click a Kanban card, a warehouse, or a training step.",
    "design": "Click a design, or a training step.",
    "administration": "Train here, or click another department's name.",
}
_PROMPTS = {
    "garage_planning": ("Lay out your garage tiles", "Choose the tile for garage {garage}."),
    "starting_space": (
        "Take a space on the Certification Track",
        "You gain what it shows. Further right chooses first.",
    ),
    "starting_part": ("Take a starting part", "Click a warehouse in Logistics."),
    "starting_design": ("Take a starting design", "Click one in Design."),
    "selection": ("Choose a workstation", "Click one that is lit.{closed}"),
    "turn": ("Your turn in {departments}", "{tasks}"),
    "certification": ("You are certified", "Take a space on the Certification Track."),
    "award": ("You are an Expert", "Take one of the Awards."),
    "parking": ("Park the {car} car", "Click one of your garages, and gain its tile."),
    "upgrade_space": ("Cover an upgrade space", "Click one of the {model} spaces in R&D."),
    "fork": ("The {car} car is pushed to a fork", "It leaves {car_at}. Click where it should go."),
    "meeting": (
        "The meeting: you have the floor",
        "Speak on a goal in the room, or play one from your hand. You can pass once you have played one.",
    ),
    "next_goal": (
        "Pick a goal for the next meeting",
        "Click one in your hand. It goes into the room, for all to speak on.",
    ),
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
    words["tasks"] = _TASKS[turn.get("departments", ["administration"])[0]]
    words["car_at"] = place_phrase(turn.get("car_at") or "")
    words["garage"] = str(sum(each["tile"] is not None for each in view["players"][view["seat"] - 1]["garages"]))
    words["closed"] = _closed(view, notation)
    asked, how = (phrase.format_map(words) for phrase in _PROMPTS[view["phase"]])
    if view["phase"] == "meeting" and view["players"][view["seat"] - 1]["played_goal"]:
        how = "Speak on a goal in the room, or pass."
    if not turn:
        return {"asked": asked, "how": how}
    left = turn["workstation_shifts_left"]
    usable = int(shifts_available(quick(state), notation.quick_rules))
    shifts = {"spent": turn["shifts_spent"], "left": min(left, usable), "banked": max(0, usable - left)}
    return {"asked": asked, "how": how, "shifts": shifts}


def _closed(view: Data, notation: Notation) -> str:
    """Why workstations that stand empty are not lit."""
    own, sandra = view["players"][view["seat"] - 1]["workstation"], view["sandra"].replace("desk", "administration")
    reasons = {own.partition("_")[0]: "You must leave {}."} if own else {}
    if notation.rule_set.sandra.bars_department:
        reasons.setdefault(sandra.partition("_")[0], "Sandra closes {}.")
    return "".join(f" {reason.format(title(department))}" for department, reason in reasons.items())


def ways(state: State, legal: Sequence[int], notation: Notation) -> list[list[Step]]:
    """What one click can do: each legal action, in their order, and then several training steps at once."""
    singles = [[_tried(state, action, notation)] for action in legal]
    tracks = dict.fromkeys(decode(action)[1] for action in legal if verb_of(action) == Verb.TRAIN)
    runs = [_training(state, department, notation) for department in tracks]
    return singles + [run[:count] for run in runs for count in range(2, len(run) + 1)]


def _tried(state: State, action: int, notation: Notation) -> Step:
    after = duplicate(state)
    engine.step(after, notation.rules, action)
    return Step(state, [action], action, after)


def _training(state: State, department: int, notation: Notation) -> list[Step]:
    """As far as it goes before anything else must be chosen, with Books only once the shifts run out."""
    steps: list[Step] = []
    choices = blank(Choices)
    by_shift, by_book = (encode(Verb.TRAIN.value, department, book, 0) for book in (0, 1))
    while True:
        engine.legal_actions(state, notation.rules, choices)
        legal = choices.actions[: choices.count].tolist()
        if by_shift not in legal and by_book not in legal:
            return steps
        steps.append(_tried(state, by_shift if by_shift in legal else by_book, notation))
        state = steps[-1].after


def offered(every_way: Sequence[Sequence[Step]], notation: Notation) -> list[Data]:
    """One with no place on the board becomes a button."""
    moves: list[Data] = []
    legal = [steps[0].taken for steps in every_way]
    for steps in every_way:
        actions = [notation.action(step.before, step.taken) for step in steps]
        last, names = actions[-1], [sentence(each.name) for each in actions]
        is_run, outcome = len(steps) > 1, _outcome(steps, last, notation)
        name = names[-1].removesuffix(" with a Book") if is_run else names[0]
        places = places_of(last, steps[-1].before) + _twin_places(last, steps[-1].before, notation)
        is_rarer = not is_run and _has_commoner_way(last, legal)
        if is_rarer:
            places = places[1:]
        elif is_run or last.verb == "collect":
            places = places[:1]
        if last.verb == "collect" and not is_rarer and last.details["number"] > 1:
            outcome["notes"].append("For fewer, click an empty space among your parts")
        if last.verb == "kanban_order":  # it is chosen for what it stocks
            name, outcome["notes"] = _stocking(steps[0]), [name, *outcome["notes"]]
        is_minor = is_run or is_rarer or last.verb == "recycle" or outcome["gains"] == [_NO_PP]
        move = {"name": name, "steps": names, "label": _label(last, notation) or name, "verb": last.verb}
        moves.append(move | {"places": places, "is_minor": is_minor, **outcome})
    return moves


def _twin_places(action: Action, state: State, notation: Notation) -> list[str]:
    """Of free upgrade spaces that give the same, only the first is a legal move. A click on any of them makes it."""
    if action.verb != "upgrade_space":
        return []
    model, first = int(state.turn.model), action.details["space"] - 1
    free, twins = free_upgrade_spaces(state, notation.rules, model), notation.rules.models[model].upgrade_twins
    return [place_of("upgrade", MODEL_NAMES[model], at + 1) for at in members(free) if has(twins[at], first)]


def _has_commoner_way(action: Action, legal: Sequence[int]) -> bool:
    """Then the thing itself gives that way in one click, and this one is found on the player's own board."""
    verb, first, second, _ = decode(action.code)
    if verb == Verb.TRAIN:
        return bool(second) and encode(verb, first, 0, 0) in legal
    return verb == Verb.COLLECT and encode(verb, first, second + 1, 0) in legal


def _label(action: Action, notation: Notation) -> str:
    """For a button in a row of others: only what sets it apart."""
    details = action.details
    if action.verb == "take_award":
        return gain_phrase(notation.rule_set.awards[details["award"]].gain)
    if action.verb in ("place_tile", "choose_gain"):
        return gain_phrase(Gain.model_validate(details.get("tile", details.get("gain"))))
    if action.verb == "provide":
        return f"{title(details['part'])} to {title(details['model'])}"
    return title(details["part"]) if action.verb == "gain_part" else ""


def places_of(action: Action, state: State) -> list[str]:
    """The first is the thing itself."""
    details, seat, verb = action.details, int(state.seat) + 1, Verb(verb_of(action.code))
    match verb:
        case Verb.WORKSTATION:
            return [place_of("workstation", details["workstation"])]
        case Verb.CERTIFICATION_SPACE:
            return [place_of("certification", details["section"], details["space"])]
        case Verb.STARTING_PART:
            return [place_of("warehouse", details["part"])]
        case Verb.COLLECT:
            return [place_of("warehouse", details["part"]), place_of("storage", seat)]
        case Verb.STARTING_DESIGN | Verb.SELECT_DESIGN | Verb.GAIN_DESIGN:
            return [place_of(*(details[key] for key in ("from", "row", "column") if key in details))]
        case Verb.TRAIN | Verb.GAIN_STEP:
            step = state.players[state.seat].training[decode(action.code)[1]] + 1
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
            return [desk_place(seat, details["design"]), _spent(details["voucher"], details["design"]["part"], seat)]
        case Verb.UPGRADE_SPACE:
            return [place_of("upgrade", MODEL_NAMES[state.turn.model], details["space"])]
        case Verb.PROVIDE:
            return [place_of("line", details["model"]), _spent(details["voucher"], details["part"], seat)]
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


def _spent(is_voucher: bool, part: str, seat: int) -> str:
    return place_of("vouchers", seat) if is_voucher else place_of("storage", seat, part)


def _outcome(steps: Sequence[Step], action: Action, notation: Notation) -> Data:
    """Nothing is read from the steps that a card drawn on the way could change."""
    paid, given = Counter[str](), Counter[str]()
    for step in steps:
        each = costs_and_gains(step, notation.rules)
        paid.update(each.costs)
        given.update(each.gains)
    costs, gains = ([amount(number, _NOUNS[name]) for name, number in total.items()] for total in (paid, given))
    state, after = steps[0].before, steps[-1].after
    if action.verb == "speak" or action.details.get("speak"):
        gains = gains or [_NO_PP]
    signs = [name for key in ("give", "part") if (name := action.details.get(key))]
    if action.verb == "kanban_order":
        signs = list(_stocked(steps[0]).elements())
    notes = list(map(sentence, _notes(Step(state, [], action.code, after), action)))
    return {"costs": costs, "gains": gains, "notes": notes, "art": [part(name, 0, 0) for name in signs]}


def _stocked(order: Step) -> Counter[str]:
    return +Counter(dict(zip(PART_NAMES, (order.after.warehouses - order.before.warehouses).tolist(), strict=True)))


def _stocking(order: Step) -> str:
    added = [f"{number} {title(name)}" for name, number in _stocked(order).items()]
    return f"Stock {listing(added or ['nothing'])}"


def _notes(step: Step, action: Action) -> Iterator[str]:
    before, after = step.before, step.after
    yield from events_of(step)
    if action.verb == "play_goal" and not action.details["speak"]:
        yield "without speaking on it yet"
    if action.verb == "end_turn" and (unused := int(before.turn.workstation_shifts)):
        yield f"{amount(unused, 'shift')} would go unused"
    if then := _THEN.get(Phase(after.phase)) if action.verb not in ("end_turn", "pass", "next_goal") else None:
        yield then
