"""The five departments, each under its workstations and its training track."""

from kanbansim.notation.actions import short_gain
from kanbansim.notation.position import Data
from kanbansim.reports.board.conveyor import LANES, conveyor_plan, draw_conveyor
from kanbansim.reports.board.drawing import GAP, INNER, MARGIN, Box, Panel, figure_over, lines, text, tip
from kanbansim.reports.board.pieces import TILE_HEIGHT, Figure, car, figure, figures, put_design, workers
from kanbansim.rules.phrases import amount
from kanbansim.rules.ruleset import RuleSet
from kanbansim.rules.terms import MODEL_NAMES, PART_NAMES, title

_ACROSS = 6  # the most boxes that leave room for the word Electronics
_STATION = 76


def departments(board: Data, rules: RuleSet) -> list[Panel]:
    panels = []
    for name, draw in _DEPARTMENTS.items():
        panels.append(panel := Panel(title(name)))
        _workstations(panel, name, board, rules)
        _training(panel, name, board, rules)
        draw(panel, board, rules)
    return panels


def _workstations(panel: Panel, department: str, board: Data, rules: RuleSet) -> None:
    top, bottom = rules.workstations[department]
    stations = {f"{department}_top": amount(top, "shift"), f"{department}_bottom": amount(bottom, "shift")}
    if department == "administration":
        stations["desk"] = "Her desk"
    left = INNER - _STATION * len(stations)
    panel.note(Box(MARGIN, panel.y, left - GAP, 23), text(panel.name, 0, 17, left - GAP, "big left"))
    standing = {who: worker["workstation"] for who, worker in workers(board).items()} | {"sandra": board["sandra"]}
    for box, (name, words) in zip(panel.row(len(stations), 23, left=left), stations.items(), strict=True):
        here = [who for who, station in standing.items() if station == name]
        pawns = (figure(who, box.width - 12 - 13 * place, 11.5) for place, who in enumerate(here))
        room = box.width - 15 - 13 * max(1, len(here))
        panel.put(box, "station" if here else "empty", text(words, 4, 15.5, room, "left"), *pawns)


def _training(panel: Panel, department: str, board: Data, rules: RuleSet) -> None:
    """On one step, the marker further right is on top."""
    training, everyone = rules.training, workers(board)
    names = {0: "Training", training.certified_step: "Certified", training.expert_step: "Expert"}
    in_order = sorted(everyone, key=lambda who: everyone[who]["arrivals"][department])
    steps = training.expert_step + 1
    for step, box in enumerate(panel.row(steps, 31, across=min(steps, _ACROSS))):
        here = [who for who in in_order if everyone[who]["training"][department] == step]
        name = f"{step} {names.get(step, '')}".strip()
        style = "shaded" if step >= training.certified_step else "space"
        panel.put(box, style, text(name, box.width / 2, 10, box.width - 3, "small"), figures(here, box, 21))
    awards = board["awards"][department]
    if None in awards["stack"]:
        tiles = f"{len(awards['stack'])} face down"
    else:
        tiles = " / ".join(short_gain(rules.awards[kind].gain) for kind in awards["stack"]) or "none left"
    tokens = f", under {amount(awards['tokens'], 'Speech token')}" if awards["tokens"] else ""
    panel.line(f"Awards: {tiles}{tokens}", "small")
    panel.y += 2


def _rnd(panel: Panel, board: Data, rules: RuleSet) -> None:
    rnd, costs = board["rnd"], rules.test_track.claim_shifts
    to_go = rules.test_track.lap - rnd["pace_car"]
    pace_car, *places = panel.row(1 + len(costs), 41, across=min(1 + len(costs), _ACROSS))
    middle, room = pace_car.width / 2, pace_car.width - 3
    distance = lines(f"{amount(to_go, 'space')} to a meeting", pace_car.width, 24, "small", top=15)
    panel.put(pace_car, "shaded", text("Pace Car", middle, 13, room, "bold"), distance)
    for box, cost, model in zip(places, costs, [*rnd["test_track"], *[None] * len(costs)], strict=False):
        price = text(amount(cost, "shift"), middle, 37, room, "small")
        panel.put(box, "space" if model else "empty", car(model, middle, 15) if model else "", price)

    panel.caption("Part values" + " (★ has had its Double Upgrade)" * bool(rnd["double_upgraded_parts"]))
    for box, part in zip(panel.row(len(PART_NAMES), 32), PART_NAMES, strict=True):
        value = f"{rnd['part_values'][part]}{'★' * (part in rnd['double_upgraded_parts'])}"
        panel.put(box, "space", figure_over(value, title(part), box))

    panel.caption("Upgrade spaces, and each car's PP at the end")
    for name in MODEL_NAMES:
        model, left = rules.models[name], 62
        panel.note(Box(MARGIN, panel.y, left, 17), text(f"{title(name)} {model.value}", 0, 12.5, left - GAP, "left"))
        boxes = panel.row(len(model.upgrade_spaces), 17, across=_ACROSS, left=left)
        for number, (box, gain) in enumerate(zip(boxes, model.upgrade_spaces, strict=True), 1):
            if number in rnd["upgrades"][name]["spaces"]:
                panel.put(box, name, lines("covered", box.width, box.height, "part"))
            else:
                panel.put(box, "empty", lines(short_gain(gain), box.width, box.height, "small"))
        panel.y += 0 if boxes else 17 + GAP


def _assembly(panel: Panel, board: Data, rules: RuleSet) -> None:
    assembly, plan = board["assembly"], conveyor_plan(rules)
    demand = {tile["model"]: tile["tokens"] for tile in assembly["demand"]}
    for box, model in zip(panel.row(LANES, 28), plan.models, strict=True):
        middle, room = box.width / 2, box.width - 3
        wanted = text(f"Demand: {demand[model]}" if model in demand else "", middle, 24, room, "part")
        panel.put(box, model, text(title(model), middle, 12 if wanted else 18, room, "bold"), wanted)
    for space in range(max(model.assembly_spaces for model in rules.models.values())):
        for box, model in zip(panel.row(LANES, 14), plan.models, strict=True):
            parts = assembly["spaces"][model]
            first = [part for part in board["rnd"]["upgrades"][model]["parts"] if part not in parts]
            if space < len(parts):
                panel.put(box, "stock", lines(title(parts[space]), box.width, box.height), group=model)
            elif space < rules.models[model].assembly_spaces:
                needed = [f"({title(part)})" for part in first[space - len(parts) :]]
                hint = tip("An upgraded part, which must be provided before any other") if needed else ""
                panel.put(box, "empty", hint, lines("".join(needed[:1]), box.width, box.height, "small"), group=model)
        panel.y -= 1
    panel.y += GAP
    draw_conveyor(panel, plan, board, rules)


def _logistics(panel: Panel, board: Data, rules: RuleSet) -> None:
    panel.caption("Warehouses, above (▲) or below (▼) a Kanban card's line")
    for box, part in zip(panel.row(len(PART_NAMES), 32), PART_NAMES, strict=True):
        number = board["logistics"]["warehouses"][part]
        side = text("▲" if rules.parts[part].warehouse == "above" else "▼", 8, 12, 12, "small")
        panel.put(box, "stock" if number else "empty", side, figure_over(number, title(part), box))
    pool = board["recycling"]
    panel.label("Recycling", 57, 17)
    for box, part in zip(panel.row(len(pool), 17, across=max(4, len(pool)), left=57), pool, strict=True):
        panel.put(box, "stock", lines(title(part), box.width, box.height), group="recycling")
    panel.y += 0 if pool else 17 + GAP


def _design(panel: Panel, board: Data, rules: RuleSet) -> None:
    design, bonuses = board["design"], [short_gain(gain) for gain in rules.design.columns]
    beside = 2 if len(bonuses) + 2 <= _ACROSS else 0  # the stacks stand to the left of the display if they fit
    headings = ["Central", "First Office"][:beside] + [
        f"{n}: {gain}".removesuffix(": –") for n, gain in enumerate(bonuses, 1)
    ]
    for box, heading in zip(panel.row(len(headings), 11, across=_ACROSS), headings, strict=True):
        panel.note(box, lines(heading, box.width, box.height, "small"))
    for number, row in enumerate(design["display"]):
        boxes = panel.row(beside + len(row), TILE_HEIGHT, across=_ACROSS)
        if beside:
            _stack(panel, boxes[1], design["first_office"][number])
        if beside and number == 0:
            _stack(panel, boxes[0], design["central"])
        for box, tile in zip(boxes[beside:], row, strict=True):
            _stack(panel, box, [tile] if tile else [], group=f"row {number}")
    stacks = [design["central"], *design["first_office"]]
    if not beside:
        panel.caption("The tops of Central and of each row's First Office")
        for box, stack in zip(panel.row(len(stacks), TILE_HEIGHT, across=_ACROSS), stacks, strict=True):
            _stack(panel, box, stack)
    central, *offices = (str(len(stack)) for stack in stacks)
    panel.caption(f"Designs in the stacks: {central} in Central, and {' + '.join(offices)} in the First Offices")
    panel.y += GAP


def _stack(panel: Panel, box: Box, designs: list[Data], group: str = "") -> None:
    if designs:
        put_design(panel, box, designs[0], group)
    else:
        panel.put(box, "empty", group=group)


def _administration(panel: Panel, board: Data, rules: RuleSet) -> None:
    markers: dict[tuple[int, int], Figure] = {
        (worker["certification"]["section"], worker["certification"]["space"]): who
        for who, worker in workers(board).items()
    }
    panel.caption("Certification Track: the higher section, then the further right, speaks first")
    for section, gains in sorted(rules.certification_track.items(), reverse=True):
        panel.label(section, 12, 20)
        for space, (box, gain) in enumerate(zip(panel.row(len(gains), 20, left=12), gains, strict=True), 1):
            if who := markers.get((int(section), space)):
                words = text(short_gain(gain), (box.width + 19) / 2, 14, box.width - 23, "small")
                panel.put(box, "station", figure(who, 11, 10), words)
            else:
                panel.put(box, "empty", lines(short_gain(gain), box.width, box.height, "small"))


_DEPARTMENTS = {
    "rnd": _rnd,
    "assembly": _assembly,
    "logistics": _logistics,
    "design": _design,
    "administration": _administration,
}
