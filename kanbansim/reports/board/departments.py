"""The five departments, each under its workstations and its training track."""

from kanbansim.notation.actions import short_gain
from kanbansim.notation.outlook import Outlook
from kanbansim.notation.position import Data
from kanbansim.reports.board.conveyor import LANES, conveyor_plan, draw_conveyor
from kanbansim.reports.board.drawing import GAP, INNER, MARGIN, Box, Panel, lines, place_of, text, tip
from kanbansim.reports.board.pieces import (
    Figure,
    car,
    design_face,
    figure,
    figures,
    gain,
    part,
    placed,
    put_design,
    put_slot,
    socket,
    stock,
    workers,
)
from kanbansim.rules.phrases import amount, gain_phrase, listing
from kanbansim.rules.ruleset import RuleSet
from kanbansim.rules.terms import MODEL_NAMES, PART_NAMES, title

_ACROSS = 6  # the most boxes that leave room for the word Electronics
_STATION, _AWARDS, _TILE = 68, 57, 45


def departments(board: Data, rules: RuleSet, outlook: Outlook | None) -> list[Panel]:
    panels = []
    for name, draw in _DEPARTMENTS.items():
        panels.append(panel := Panel(title(name)))
        _workstations(panel, name, board, rules, bool(outlook and outlook.next_stop == name))
        _training(panel, name, board, rules)
        draw(panel, board, rules)
    return panels


def _workstations(panel: Panel, department: str, board: Data, rules: RuleSet, is_next_stop: bool) -> None:
    top, bottom = rules.workstations[department]
    stations = {f"{department}_top": amount(top, "shift"), f"{department}_bottom": amount(bottom, "shift")}
    if department == "administration":
        stations["desk"] = "Her desk"
    left = INNER - _STATION * len(stations) + GAP
    panel.band(department)
    name = Box(4, 4, left - 24, 23)
    panel.put(
        name,
        "bare",
        text(panel.name, 5, 17, name.width - 5, "big left light"),
        place=place_of("department", department),
    )
    if is_next_stop:
        ghost = figure("sandra", 11, 8, 0.8) + text("next", 11, 24, 24, "tiny light")
        panel.note(Box(left - 18, 3, 22, 25), tip("Sandra comes here next, unless it is full"), ghost)
    standing = {who: worker["workstation"] for who, worker in workers(board).items()} | {"sandra": board["sandra"]}
    panel.y = 4
    for box, (station, words) in zip(panel.row(len(stations), 23, left=left), stations.items(), strict=True):
        here = [who for who, at in standing.items() if at == station]
        pawns = [
            placed(figure(who, 0, 0), box.width - 11 - 13 * place, 11.5, attributes=f' data-worker="{who}"')
            for place, who in enumerate(here)
        ]
        room = box.width - 11 - 16 * len(here)
        label = text(words, 4 if here else box.width / 2, 15.5, room, "small dark" + " left" * bool(here))
        panel.put(box, "station", label, *pawns, place=place_of("workstation", station))
    panel.y += 5


def _training(panel: Panel, department: str, board: Data, rules: RuleSet) -> None:
    """On one step, the marker further right is on top."""
    training, everyone = rules.training, workers(board)
    names = {0: "Training", training.certified_step: "Certified", training.expert_step: "Expert"}
    in_order = sorted(everyone, key=lambda who: everyone[who]["arrivals"][department])
    steps = training.expert_step + 1
    _awards(panel, Box(MARGIN + INNER - _AWARDS + GAP, panel.y, _AWARDS - GAP, 28), department, board, rules)
    for step, box in enumerate(panel.row(steps, 28, across=min(steps, _ACROSS), right=_AWARDS)):
        here = [who for who in in_order if everyone[who]["training"][department] == step]
        name = text(names.get(step, str(step)), box.width / 2, 9.5, box.width - 3, "tiny")
        style = "shaded" if step >= training.certified_step else "space"
        panel.put(box, style, name, figures(here, box, 19.5, 0.82), place=place_of("step", department, step))
    panel.y += 2


def _awards(panel: Panel, box: Box, department: str, board: Data, rules: RuleSet) -> None:
    awards = board["awards"][department]
    count, tokens = len(awards["stack"]), awards["tokens"]
    seen = [rules.awards[kind].gain for kind in awards["stack"] if kind is not None]
    words = f"Awards: {' / '.join(map(gain_phrase, seen)) or (f'{count} face down' if count else 'none left')}"
    words += f", under {amount(tokens, 'Speech token')}" if tokens else ""
    room = box.width - 16 * bool(tokens)
    tiles = [gain(each, room * (at + 0.5) / count, 19.5, room // count) for at, each in enumerate(seen)]
    panel.put(
        box,
        "space" if count else "empty",
        tip(words),
        text("Awards", box.width / 2, 9.5, box.width, "tiny"),
        *tiles or [text(f"{count} left", room / 2 + 1, 23.5, room, "small")],
        stock("speech", box.width - 10, 19.5, 0.85) * bool(tokens),
        place=place_of("awards", department),
    )


def _rnd(panel: Panel, board: Data, rules: RuleSet) -> None:
    rnd, costs = board["rnd"], rules.test_track.claim_shifts
    to_go = rules.test_track.lap - rnd["pace_car"]
    pace_car, *places = panel.row(1 + len(costs), 40, across=min(1 + len(costs), _ACROSS))
    middle, room = pace_car.width / 2, pace_car.width - 3
    distance = lines(f"{amount(to_go, 'space')} to a meeting", pace_car.width, 24, "tiny light", top=15)
    panel.put(pace_car, "road", text("Pace Car", middle, 13, room, "bold light"), distance, place="pace_car")
    queue = zip(places, costs, [*rnd["test_track"], *[None] * len(costs)], strict=False)
    for number, (box, cost, model) in enumerate(queue, 1):
        price = text(amount(cost, "shift"), middle, 36.5, room, "tiny light")
        panel.put(box, "road", car(model, middle, 15) if model else "", price, place=place_of("track", number))

    panel.label("Part values", 44, 24)
    for box, name in zip(panel.row(len(PART_NAMES), 22, left=44), PART_NAMES, strict=True):
        is_doubled, value = name in rnd["double_upgraded_parts"], rnd["part_values"][name]
        words = tip(f"{title(name)} is worth {value} PP{', and has had its Double Upgrade' * is_doubled}")
        panel.put(box, "space", words, part(name, 12, 11), text(f"{value}{'★' * is_doubled}", 33, 16, 24, "bold"))

    panel.caption("Each car's PP at the end, and its model's upgrade spaces")
    for name in MODEL_NAMES:
        model, left = rules.models[name], 74
        worth = text(title(name), 4, 13, 50, "small dark bold left") + text(str(model.value), 66, 13, 16, "bold right")
        panel.put(Box(MARGIN, panel.y, left - GAP, 18), name, worth)
        boxes = panel.row(len(model.upgrade_spaces), 18, across=_ACROSS, left=left)
        for number, (box, given) in enumerate(zip(boxes, model.upgrade_spaces, strict=True), 1):
            place = place_of("upgrade", name, number)
            if number in rnd["upgrades"][name]["spaces"]:
                panel.put(box, name, tip("Covered by an upgrade"), lines("✓", *box[2:], "bold"), place=place)
            else:
                panel.put(box, "empty", tip(gain_phrase(given)), gain(given, box.width / 2, 9, 38), place=place)
        panel.y += 0 if boxes else 18 + GAP


def _assembly(panel: Panel, board: Data, rules: RuleSet) -> None:
    assembly, plan = board["assembly"], conveyor_plan(rules)
    demand = {tile["model"]: tile["tokens"] for tile in assembly["demand"]}
    for box, model in zip(panel.row(LANES, 48), plan.models, strict=True):
        middle, room, spaces = box.width / 2, box.width - 3, rules.models[model].assembly_spaces
        there = assembly["spaces"][model]
        first = [name for name in board["rnd"]["upgrades"][model]["parts"] if name not in there]
        scale = round(min(1, room / (16.5 * max(1, spaces))), 2)
        spots = [(round(middle + 16.5 * scale * (at - (spaces - 1) / 2), 1), 37, scale) for at in range(spaces)]
        drawn = [socket(*spot) for spot in spots[len(there) :]]
        drawn += [part(name, *spot) for name, spot in zip(there, spots, strict=False)]
        wanted = (part(name, *spot) for name, spot in zip(first, spots[len(there) :], strict=False))
        drawn += [f'<g class="wanted">{each}</g>' for each in wanted]
        words = f"{title(model)}: {listing([title(name) for name in there] or ['no parts'])}"
        words += f". {listing(map(title, first))} must come first, as upgraded" if first else ""
        if model in demand:
            drawn += [text(f"Demand {demand[model]}", middle - 7, 25, 48, "tiny dark"), stock("speech", 57, 21.5, 0.7)]
        name = text(title(model), middle, 13 if model in demand else 18, room, "bold")
        panel.put(box, model, tip(words), name, *drawn, place=place_of("line", model))
    draw_conveyor(panel, plan, board, rules)


def _logistics(panel: Panel, board: Data, rules: RuleSet) -> None:
    for box, name in zip(panel.row(len(PART_NAMES), 42), PART_NAMES, strict=True):
        number, side = board["logistics"]["warehouses"][name], rules.parts[name].warehouse
        panel.put(
            box,
            "space" if number else "empty",
            tip(f"The {title(name)} warehouse, {side} a Kanban card's line"),
            part(name, 14, 15, 1.25),
            text(str(number), 34, 21, 16, "big"),
            text("▲" if side == "above" else "▼", 48, 10, 12, "tiny"),
            text(title(name), box.width / 2, 38, box.width - 3, "small"),
            place=place_of("warehouse", name),
        )
    pool, voucher = board["recycling"], Box(MARGIN + INNER - 72, panel.y, 70, 24)
    panel.put(voucher, "empty", stock("vouchers", 12, 12), text("Voucher", 45, 16, 46, "small"), place="voucher")
    panel.label("Recycling", 54, 24)
    for box, name in zip(panel.row(len(pool), 24, across=3, left=54, right=75), pool, strict=True):
        words = text(title(name), box.width / 2 + 9, 16, box.width - 22, "tiny dark")
        panel.put(box, "space", part(name, 11, 12), words, group="recycling", place=place_of("recycling", name))
    panel.y += 0 if pool else 24 + GAP


def _design(panel: Panel, board: Data, rules: RuleSet) -> None:
    design, bonuses = board["design"], rules.design.columns
    beside = 2 if len(bonuses) + 2 <= _ACROSS else 0  # the stacks stand to the left of the display if they fit
    headings = panel.row(beside + len(bonuses), 13, across=_ACROSS)
    for box, words in zip(headings[:beside], ("Central", "First Office"), strict=False):
        panel.note(box, lines(words, box.width, box.height, "tiny"))
    for box, given in zip(headings[beside:], bonuses, strict=True):
        panel.note(box, gain(given, box.width / 2, 6, box.width) * (short_gain(given) != "–"))
    offices = {place_of("first_office", row): stack for row, stack in enumerate(design["first_office"], 1)}
    for number, (row, office) in enumerate(zip(design["display"], offices.items(), strict=True), 1):
        boxes = panel.row(beside + len(row), _TILE, across=_ACROSS)
        if beside:
            _stack(panel, boxes[1], *office)
        if beside and number == 1:
            _stack(panel, boxes[0], "central", design["central"])
        for column, (box, tile) in enumerate(zip(boxes[beside:], row, strict=True), 1):
            if tile:
                put_design(panel, box, tile, f"row {number}", place=place_of("display", number, column))
            else:
                put_slot(panel, box, "", f"row {number}", place_of("display", number, column))
    if not beside:
        stacks = {"central": design["central"], **offices}
        panel.caption("The tops of Central and of each row's First Office")
        for box, stack in zip(panel.row(len(stacks), _TILE, across=_ACROSS), stacks.items(), strict=True):
            _stack(panel, box, *stack)


def _stack(panel: Panel, box: Box, place: str, designs: list[Data | None]) -> None:
    top = designs[0] if designs else None
    if top is None:
        put_slot(panel, box, f"{len(designs)} unknown" if designs else "empty", place=place)
        return
    badge = socket(0, 0, 0.85).replace("socket", "figure tone-plain") + text(
        str(len(designs)), 0, 3.4, 12, "tiny light"
    )
    words = tip(f"A stack of {amount(len(designs), 'design')}")
    panel.put(box, top["model"], words, design_face(top, box), placed(badge, 3, 3), place=place)


def _administration(panel: Panel, board: Data, rules: RuleSet) -> None:
    markers: dict[tuple[int, int], Figure] = {
        (worker["certification"]["section"], worker["certification"]["space"]): who
        for who, worker in workers(board).items()
    }
    panel.caption("Certification Track: the higher, then the further right, speaks first")
    for section, spaces in sorted(rules.certification_track.items(), reverse=True):
        panel.label(section, 12, 20)
        for space, (box, given) in enumerate(zip(panel.row(len(spaces), 20, left=12), spaces, strict=True), 1):
            who = markers.get((int(section), space))
            taken = 20 if who else 0
            shown = gain(given, (box.width + taken) / 2, 10, box.width - 4 - taken) + (
                figure(who, 11, 10) if who else ""
            )
            place = place_of("certification", section, space)
            panel.put(box, "space" if who else "empty", tip(gain_phrase(given)), shown, place=place)


_DEPARTMENTS = {
    "rnd": _rnd,
    "assembly": _assembly,
    "logistics": _logistics,
    "design": _design,
    "administration": _administration,
}
