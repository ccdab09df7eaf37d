"""The conveyor of any rule set, flowing down from the models' start spaces."""

from functools import lru_cache
from itertools import count, permutations
from typing import NamedTuple

from kanbansim.notation.actions import place_phrase, short_gain
from kanbansim.notation.position import Data
from kanbansim.reports.board.drawing import GAP, INNER, MARGIN, Box, Panel, lines, tip
from kanbansim.reports.board.pieces import car
from kanbansim.rules.ruleset import RuleSet, in_box
from kanbansim.rules.terms import MODEL_NAMES, MODELS

LANES = MODELS
_LANE, _ROW = (INNER + GAP) // LANES, 39
_WIDTH, _HEIGHT = 56, 28


class Spot(NamedTuple):
    lane: int
    row: int


class Arrow(NamedTuple):
    start: str | int  # a plate, or the number of a model for its start space
    end: str
    turning: bool


class Plan(NamedTuple):
    models: list[str]  # by lane
    spots: dict[str | int, Spot]
    arrows: tuple[Arrow, ...]


def conveyor_plan(rules: RuleSet) -> Plan:
    arrows = [Arrow(number, rules.models[model].first_plate, False) for number, model in enumerate(MODEL_NAMES)]
    for name, plate in in_box(rules.conveyor.plates).items():
        arrows += [Arrow(name, plate.straight, False), *[Arrow(name, plate.turning, True)] * (plate.turning != "none")]
    return _plan(tuple(arrows))


@lru_cache(16)
def _plan(arrows: tuple[Arrow, ...]) -> Plan:
    """The order of the lanes that makes the arrows shortest. Of two mirror images, the printed board's."""

    def length(plan: Plan) -> int:
        return sum(abs(plan.spots[start].lane - plan.spots[end].lane) for start, end, _ in arrows)

    plans = (
        Plan([MODEL_NAMES[model] for model in order], _spots(order, arrows), arrows)
        for order in permutations(reversed(range(MODELS)))
    )
    return min(plans, key=length)


def _spots(order: tuple[int, ...], arrows: tuple[Arrow, ...]) -> dict[str | int, Spot]:
    """Each place goes as nearly as it can below the first that leads to it."""
    spots: dict[str | int, Spot] = {model: Spot(lane, 0) for lane, model in enumerate(order)}

    def settle(place: str | int, under: Spot) -> None:
        lanes = sorted(range(LANES), key=lambda lane: abs(lane - under.lane))
        below = (Spot(lane, row) for row in count(under.row + 1) for lane in lanes)
        spots[place] = next(spot for spot in below if spot not in spots.values())

    while waiting := [arrow for arrow in arrows if arrow.start not in spots or arrow.end not in spots]:
        if reached := [arrow for arrow in waiting if arrow.start in spots]:
            arrow = min(reached, key=lambda arrow: (spots[arrow.start].row, arrow.turning))
            settle(arrow.end, spots[arrow.start])
        else:  # a plate that nothing leads to
            settle(waiting[0].start, Spot(0, 0))
    return spots


def draw_conveyor(panel: Panel, plan: Plan, board: Data, rules: RuleSet) -> None:
    height = max(spot.row for spot in plan.spots.values()) * _ROW + _HEIGHT
    left, exits = MARGIN + (_LANE - GAP - _WIDTH) // 2, in_box(rules.conveyor.exits)
    arrows = (_arrow(plan.spots[start], plan.spots[end], turning) for start, end, turning in plan.arrows)
    panel.note(Box(left, panel.y, INNER - left, height), *arrows)
    for place, spot in plan.spots.items():
        box = Box(left + spot.lane * _LANE, panel.y + spot.row * _ROW, _WIDTH, _HEIGHT)
        name = f"{MODEL_NAMES[place]}_start" if isinstance(place, int) else place
        words = place_phrase(name)
        if place in exits:
            panel.put(box, "shaded", tip(words), lines(f"Exit: {short_gain(exits[name].gain)}", *box[2:], "part"))
        elif model := board["assembly"]["conveyor"][name]:
            panel.put(box, "space", tip(words), car(model, _WIDTH / 2, _HEIGHT / 2))
        else:
            panel.put(box, "empty", lines(words, _WIDTH, _HEIGHT, "small"))
    panel.y += height + GAP


@lru_cache(256)
def _arrow(start: Spot, end: Spot, turning: bool) -> str:
    """Straight to a neighbour, and otherwise along the gaps between the plates. A turn at a fork is hollow."""
    x, y, to_x, to_y = start.lane * _LANE, start.row * _ROW, end.lane * _LANE, end.row * _ROW
    if start.row == end.row and abs(start.lane - end.lane) == 1:
        way = end.lane - start.lane
        tail, point = (x + _WIDTH, to_x) if way > 0 else (x, to_x + _WIDTH)
        shaft, head = f"M{tail} {y + _HEIGHT // 2}H{point}", f"M{point} {y + _HEIGHT // 2}l{-8 * way}-5v10z"
    else:
        middle, point = x + _WIDTH // 2, to_x + _WIDTH // 2
        shaft, head = f"M{middle} {y + _HEIGHT}", f"M{point} {to_y}l-5-7h10z"
        if end != (start.lane, start.row + 1):
            point += 14 if start.lane > end.lane else -14
            gap = to_x + (_WIDTH + 6 if start.lane > end.lane else -6)
            shaft, head = (
                f"M{middle + 8 * turning + 8} {y + _HEIGHT}v3H{gap}V{to_y - 8}H{point}",
                f"M{point} {to_y}l-4-6h8z",
            )
        shaft += f"V{to_y}"
    return f'<path class="shaft" d="{shaft}"/><path class="{"turning" if turning else "straight"}" d="{head}"/>'
