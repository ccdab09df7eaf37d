"""Each player's board, and what the solo game's colleagues hold."""

from collections import Counter

from kanbansim.notation.actions import short_gain
from kanbansim.notation.outlook import Outlook
from kanbansim.notation.position import Data
from kanbansim.reports.board.drawing import GAP, INNER, MARGIN, WIDTH, Box, Panel, lines, place_of, text, tip
from kanbansim.reports.board.goals import GOAL_HEIGHT, put_goal
from kanbansim.reports.board.pieces import car, figure, gain, padlock, part, put_design, put_slot, stock
from kanbansim.rules.phrases import amount, count_phrase
from kanbansim.rules.ruleset import RuleSet
from kanbansim.rules.terms import title

_ACROSS = 5
_PLACES = {1: "1st", 2: "2nd", 3: "3rd", 4: "4th"}


def player_board(board: Data, rules: RuleSet, player: Data, name: str, outlook: Outlook | None) -> Panel:
    panel, seat = Panel(f"Seat {player['seat']}"), player["seat"]
    certified = {name for name, step in player["training"].items() if step >= rules.training.certified_step}
    _heading(panel, board, player, name)
    _stocks(panel, board, rules, player, "administration" in certified)
    _storage(panel, rules, player, certified)
    desk = rules.player.desk
    for at, box in enumerate(panel.row(desk.certified, 31, _ACROSS)):
        if at < len(player["desk"]):
            put_design(panel, box, player["desk"][at], "desk", place=desk_place(seat, player["desk"][at]))
        elif at >= desk.uncertified and "design" not in certified:
            panel.put(box, "empty", tip("Opens when certified in Design"), padlock(box.width / 2, 15), group="desk")
        else:
            put_slot(panel, box, "desk", "desk", place_of("desk", seat))
    _garages(panel, player, "assembly" in certified)
    _upgraded_designs(
        panel, player["upgraded"], [garage["car"] for garage in player["garages"]], place_of("upgraded", seat)
    )
    if rules.powers():
        panel.line(f"Powers: {', '.join(map(title, player['powers'])) or 'none'}", "bold")
    if player["spare_tiles"]:
        panel.line(f"Garage tiles to place: {' / '.join(map(short_gain, player['spare_tiles']))}", "small")
    _hand(panel, rules, player, outlook if outlook and outlook.seat == seat else None)
    return panel


def desk_place(seat: int, design: Data) -> str:
    return place_of("desk", seat, design["model"], design["part"] or "")


def _heading(panel: Panel, board: Data, player: Data, name: str) -> None:
    seat = player["seat"]
    place = "" if board["solo"] else _PLACES.get(player["rank"], "")
    standing = "◀ to act" if board["seat"] == seat else place
    panel.band(str(seat), 28)
    panel.note(
        Box(MARGIN, 3, INNER - 70, 22),
        figure(seat, 9, 11),
        text(panel.name, 23, 17, 52, "big left light"),
        text(name, 78, 16, 130, "left light"),
        text(standing, INNER - 74, 16, 54, "bold right light"),
    )
    pp = text(f"{player['pp']} PP".replace("-", "−"), 33, 16.5, 62, "big")
    panel.put(Box(WIDTH - 71, 3, 66, 22), "station", pp, place=place_of("pp", seat))


def _stocks(panel: Panel, board: Data, rules: RuleSet, player: Data, fifth_slot: bool) -> None:
    """Gains that wait for the end of the turn stand beside the number that can be spent."""
    waiting = board["turn"]["waiting"] if board["turn"] and board["seat"] == player["seat"] else {}
    slots = rules.player.speech_slots.certified if fifth_slot else rules.player.speech_slots.uncertified
    stocks = {
        "shifts": ("Banked Shifts", player["banked_shifts"]),
        "books": ("Books", player["books"]),
        "vouchers": ("Vouchers", player["vouchers"]),
        "speech": ("Speech", f"{player['speech']['slotted']}/{slots}"),
        "generic": ("Generic", player["speech"]["generic"]),
    }
    for box, (kind, (name, number)) in zip(panel.row(len(stocks), 30), stocks.items(), strict=True):
        held = f"{number} +{waiting[kind]}" if waiting.get(kind) else str(number)
        words = text(held, 27, 16, 37, "big left") + text(name, box.width / 2, 27, box.width - 3, "tiny")
        panel.put(box, "space", stock(kind, 16, 10.5), words, place=place_of(kind, player["seat"]))


def _storage(panel: Panel, rules: RuleSet, player: Data, certified: set[str]) -> None:
    storage, seat = rules.player.storage, player["seat"]
    parts = [name for name, number in player["parts"].items() for _ in range(number)]
    double = "used" if player["double_upgraded"] else "ready" if "rnd" in certified else "locked"
    panel.put(Box(WIDTH - MARGIN - 84, panel.y, 82, 24), "bare", lines(f"Double Upgrade {double}", 82, 24, "tiny"))
    panel.label("Parts", 33, 24)
    for at, box in enumerate(panel.row(storage.certified, 24, across=6, left=33, right=88)):
        if at < len(parts):
            drawn = tip(title(parts[at])), part(parts[at], box.width / 2, 12, 1.2)
            panel.put(box, "space", *drawn, group="storage", place=place_of("storage", seat, parts[at]))
        elif at >= storage.uncertified and "logistics" not in certified:
            panel.put(
                box, "empty", tip("Opens when certified in Logistics"), padlock(box.width / 2, 12), group="storage"
            )
        else:
            panel.put(box, "empty", group="storage", place=place_of("storage", seat))
    panel.y += 0 if storage.certified else 24 + GAP


def _garages(panel: Panel, player: Data, all_open: bool) -> None:
    garages = player["garages"]
    for number, (box, garage) in enumerate(zip(panel.row(len(garages), 34, _ACROSS), garages, strict=True), 1):
        tile, middle = garage["tile"], box.width / 2
        is_locked, place = number == len(garages) and not all_open, place_of("garage", player["seat"], number)
        name = f"Flip: {short_gain(tile)}" if garage["unflipped"] and tile is not None else f"Garage {number}"
        heading = text(name, middle - 5 * is_locked, 9.5, box.width - 4, "tiny")
        if garage["car"]:
            panel.put(box, "space", heading, car(garage["car"], middle, 22, 0.92), place=place)
        else:
            lock = padlock(box.width - 9, 7) if is_locked else ""
            paid = "" if tile is None else tip(short_gain(tile)) + gain(tile, middle, 22.5, box.width - 4)
            panel.put(box, "empty", paid, heading, lock, place=place)


def _hand(panel: Panel, rules: RuleSet, player: Data, outlook: Outlook | None) -> None:
    """Nobody's hand is ever wholly empty, so an empty one is a rival's in a seat's view."""
    held, cards = player["performance_goals"], player["kanban_cards"]
    if not (held or cards or player["next_goal"]):
        return
    panel.caption("In hand: Performance Goals and Kanban cards")
    size = rules.solo.performance_goals if rules.players == 1 else rules.setup.performance_goals
    boxes = panel.row(size, GOAL_HEIGHT, across=2 if size == 4 else 3)
    for box, name in zip(boxes, held, strict=False):
        put_goal(panel, box, name, rules, outlook, "hand")
    picked = [f"Picked: {count_phrase(rules.performance_goals[player['next_goal']])}"] if player["next_goal"] else []
    for box, words in zip(boxes[len(held) :], [*picked, *[""] * size], strict=False):
        put_slot(panel, box, words, "hand", "hand")
    for box, name in zip(panel.row(len(cards), 24, across=2), cards, strict=True):
        rows = rules.kanban_cards[name].rows
        words = f"Kanban card {name}: {' / '.join(_counted(Counter(row)) for row in rows)}"
        panel.put(box, "card", tip(words), kanban_face(rows, box.width), group="kanban", place=place_of("kanban", name))


def kanban_face(rows: list[list[str]], width: int) -> str:
    """Its three rows of symbols, side by side."""
    pitch = min(18, (width - 24) // max(1, sum(map(len, rows))))
    drawn, x = [], (width - pitch * (sum(map(len, rows)) - 1) - 9 * (len(rows) - 1)) / 2
    for row in rows:
        drawn += [part(name, x + pitch * place, 12, round(pitch / 17, 2)) for place, name in enumerate(row)]
        x += pitch * len(row) + 9
    return "".join(drawn)


def _upgraded_designs(panel: Panel, designs: list[Data], cars: list[str], place: str) -> None:
    boxes = panel.row(max(1, len(designs)), 20, across=_ACROSS if designs else 1)
    for box, design in zip(boxes, designs, strict=False):
        put_design(panel, box, design, "upgraded", tested=design["model"] in cars, place=place)
    if not designs:
        put_slot(panel, boxes[0], "Upgraded Designs (✓ is Tested)", place=place)


def _counted(numbers: dict[str, int]) -> str:
    return ", ".join(f"{number} " * (number > 1) + title(name) for name, number in numbers.items() if number) or "none"


def colleagues_board(solo: Data, rules: RuleSet) -> Panel:
    panel = Panel("The colleagues")
    panel.heading(panel.name, "plain", 200)
    for name, colleague in solo["colleagues"].items():
        (box,) = panel.row(1, 36)
        card, drawn = colleague["selection_card"], [figure(name, 13, 12), text(title(name), 27, 17, 80, "big left")]
        if card:
            today = text(f"{title(card['part'])}, {card['end']} Plan card", box.width - 24, 16, 200, "small right")
            drawn += [today, part(card["part"], box.width - 12, 12)]
        drawn.append(text(f"Cars: {_counted(colleague['cars'])}", 27, 31, box.width - 30, "small left"))
        panel.put(box, "space", *drawn, place=place_of("colleague", name))
    panel.line(
        f"Their pile: {amount(len(solo['pile']), 'design')}. Parts kept: {_counted(solo['kept_parts'])}", "small dark"
    )
    panel.caption("The Plan column, from the top")
    for place, box in enumerate(panel.row(rules.solo.plan_column, 22, across=1)):
        if cards := solo["plan_column"][place : place + 1]:
            marks = [part(name, box.width - 12 - 18 * at, 11) for at, name in enumerate(cards[0]["parts"])]
            panel.put(
                box,
                "card",
                lines(title(cards[0]["department"]), *box[2:], "bold"),
                *marks,
                group="plans",
                place="plans",
            )
        else:
            panel.put(box, "empty", group="plans", place="plans")
    panel.line(f"Their Upgraded Designs: {len(solo['upgraded'])} this week, and {len(solo['retired'])} before", "small")
    if designs := [*solo["upgraded"], *solo["retired"]]:
        _upgraded_designs(panel, designs, [], "colleague")
    return panel
