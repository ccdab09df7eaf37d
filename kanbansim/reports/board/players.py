"""Each player's board, and what the solo game's colleagues hold."""

from collections import Counter

from kanbansim.notation.actions import short_gain
from kanbansim.notation.position import Data
from kanbansim.reports.board.drawing import GAP, INNER, MARGIN, Box, Panel, figure_over, lines, text
from kanbansim.reports.board.pieces import TILE_HEIGHT, car, figure, padlock, put_design
from kanbansim.rules.phrases import amount, count_phrase
from kanbansim.rules.ruleset import Capacity, RuleSet
from kanbansim.rules.terms import title

_ACROSS = 5
_PLACES = {1: "1st", 2: "2nd", 3: "3rd", 4: "4th"}


def player_board(board: Data, rules: RuleSet, player: Data, name: str) -> Panel:
    panel = Panel(f"Seat {player['seat']}")
    certified = {name for name, step in player["training"].items() if step >= rules.training.certified_step}
    _heading(panel, board, player, name)
    _stocks(panel, board, rules, player, "administration" in certified)

    parts = [part for part, number in player["parts"].items() for _ in range(number)]
    boxes = panel.row(rules.player.storage.certified, 17, across=6)
    for box, part in zip(boxes, parts, strict=False):
        panel.put(box, "stock", lines(title(part), box.width, box.height, "part"), group="storage")
    _free_spaces(panel, boxes, len(parts), "storage", None if "logistics" in certified else rules.player.storage)
    boxes = panel.row(rules.player.desk.certified, TILE_HEIGHT, _ACROSS)
    for box, design in zip(boxes, player["desk"], strict=False):
        put_design(panel, box, design, "desk")
    _free_spaces(panel, boxes, len(player["desk"]), "desk", None if "design" in certified else rules.player.desk)
    _garages(panel, player, "assembly" in certified)
    if rules.powers():
        panel.line(f"Powers: {', '.join(map(title, player['powers'])) or 'none'}", "bold")
    _hand(panel, rules, player)
    _upgraded(panel, player, "rnd" in certified)
    return panel


def _heading(panel: Panel, board: Data, player: Data, name: str) -> None:
    seat, width = player["seat"], INNER - 75
    place = "" if board["solo"] else _PLACES.get(player["rank"], "")
    standing = "◀ to act" if board["seat"] == seat else place
    panel.note(
        Box(MARGIN, panel.y, width, 23),
        figure(seat, 9, 11),
        text(panel.name, 23, 17, 50, "big left"),
        text(name, 75, 17, width - 135, "left"),
        text(standing, width - 4, 17, 52, "bold right"),
    )
    (box,) = panel.row(1, 23, left=width + GAP)
    panel.put(box, "shaded", text(f"{player['pp']} PP", box.width / 2, 17, box.width - 4, "big"))


def _stocks(panel: Panel, board: Data, rules: RuleSet, player: Data, fifth_slot: bool) -> None:
    """Gains that wait for the end of the turn stand beside the number that can be spent."""
    waiting = board["turn"]["waiting"] if board["turn"] and board["seat"] == player["seat"] else {}
    slots = rules.player.speech_slots.certified if fifth_slot else rules.player.speech_slots.uncertified

    def held(number: int, kind: str) -> str:
        return f"{number} +{waiting[kind]}" if waiting.get(kind) else str(number)

    stocks = {
        "Banked Shifts": held(player["banked_shifts"], "shifts"),
        "Books": held(player["books"], "books"),
        "Vouchers": held(player["vouchers"], "vouchers"),
        "Speech slots": f"{player['speech']['slotted']} of {slots}",
        "Generic Speech": player["speech"]["generic"],
    }
    for box, (name, number) in zip(panel.row(len(stocks), 32), stocks.items(), strict=True):
        panel.put(box, "space", figure_over(number, name, box))


def _free_spaces(panel: Panel, boxes: list[Box], taken: int, name: str, locks: Capacity | None) -> None:
    for place, box in enumerate(boxes[taken:], taken):
        if locks and place >= locks.uncertified:
            panel.put(box, "empty", padlock(box.width / 2, box.height / 2), group=name)
        else:
            panel.put(box, "empty", lines(name, box.width, box.height, "small faint"), group=name)


def _garages(panel: Panel, player: Data, all_open: bool) -> None:
    garages = player["garages"]
    for number, (box, garage) in enumerate(zip(panel.row(len(garages), 40, _ACROSS), garages, strict=True), 1):
        tile = "no tile" if garage["tile"] is None else short_gain(garage["tile"])
        is_locked = number == len(garages) and not all_open
        name = f"Flip: {tile}" if garage["unflipped"] else f"Garage {number}"
        heading = text(name, box.width / 2 - 5 * is_locked, 11, box.width - 4, "small")
        if garage["car"]:
            panel.put(box, "space", heading, car(garage["car"], box.width / 2, 26))
        else:
            lock = padlock(box.width - 9, 8) if is_locked else ""
            panel.put(box, "empty", heading, lock, lines(tile, box.width, 24, "small dark", top=14))


def _hand(panel: Panel, rules: RuleSet, player: Data) -> None:
    """Nobody's hand is ever wholly empty, so an empty one is a rival's in a seat's view."""
    setup = rules.setup
    held = [(name, "") for name in player["performance_goals"]]
    held += [(player["next_goal"], " (picked)")] if player["next_goal"] else []
    cards = []
    for name, picked in held:
        goal = rules.performance_goals[name]
        cards.append(f"Goal {name}{picked}: {count_phrase(goal)}, {goal.pp} PP each, up to {max(goal.multipliers)}")
    size = rules.solo.performance_goals if rules.players == 1 else setup.performance_goals
    cards += [""] * (size - len(cards))
    for name in player["kanban_cards"]:
        rows = " / ".join(_counted(Counter(row)) for row in rules.kanban_cards[name].rows)
        cards.append(f"Kanban {name}: {rows}")
    if not any(cards):
        cards = ["Performance Goals and Kanban cards: hidden"]
    for words in cards:
        panel.line(words, "part", group="hand")
        panel.y -= 2
    panel.y += GAP + 1
    if rules.garages.delayed or rules.garages.planner:
        panel.line(f"Garage tiles to place: {' / '.join(map(short_gain, player['spare_tiles'])) or 'none'}", "small")


def _upgraded(panel: Panel, player: Data, may_double: bool) -> None:
    double = "used" if player["double_upgraded"] else "ready" if may_double else "locked"
    panel.line(f"Upgraded Designs (✓ is Tested). Double Upgrade: {double}", "small")
    _upgraded_designs(panel, player["upgraded"], [garage["car"] for garage in player["garages"]])


def _upgraded_designs(panel: Panel, designs: list[Data], cars: list[str]) -> None:
    for box, design in zip(panel.row(max(1, len(designs)), TILE_HEIGHT, across=6), designs, strict=False):
        put_design(panel, box, design, "upgraded", tested=design["model"] in cars)


def _counted(numbers: dict[str, int]) -> str:
    return ", ".join(f"{number} " * (number > 1) + title(name) for name, number in numbers.items() if number) or "none"


def colleagues_board(solo: Data, rules: RuleSet) -> Panel:
    panel = Panel("The colleagues")
    for name, colleague in solo["colleagues"].items():
        (box,) = panel.row(1, 21)
        card = colleague["selection_card"]
        today = f"Selection card: {title(card['part'])}, {card['end']}" if card else ""
        heading = figure(name, 9, 11) + text(title(name), 23, 17, 80, "big left")
        panel.put(box, "bare", heading, text(today, box.width - 3, 16, 220, "right"))
        panel.line(f"Cars: {_counted(colleague['cars'])}")
    panel.y += GAP
    panel.line(f"Their pile: {amount(len(solo['pile']), 'design')}")
    panel.line(f"Parts kept: {_counted(solo['kept_parts'])}")
    panel.caption("The Plan column, from the top")
    for place, box in enumerate(panel.row(rules.solo.plan_column, 19, across=1)):
        if cards := solo["plan_column"][place : place + 1]:
            marked = f", marked {_counted(Counter(cards[0]['parts']))}" if cards[0]["parts"] else ""
            panel.put(box, "space", lines(title(cards[0]["department"]) + marked, *box[2:]), group="plans")
        else:
            panel.put(box, "empty", group="plans")
    panel.line(f"Their Upgraded Designs: {len(solo['upgraded'])} this week, and {len(solo['retired'])} before", "small")
    _upgraded_designs(panel, [*solo["upgraded"], *solo["retired"]], cars=[])
    return panel
