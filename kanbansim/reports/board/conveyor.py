"""The conveyor of any rule set, flowing down from the models' start spaces."""

from functools import lru_cache
from itertools import count, permutations
from string import ascii_lowercase
from typing import NamedTuple

from kanbansim.notation.actions import place_phrase
from kanbansim.notation.position import Data
from kanbansim.reports.board.drawing import GAP, INNER, MARGIN, Box, Panel, place_of, text, tip
from kanbansim.reports.board.pieces import car, gain
from kanbansim.rules.ruleset import RuleSet, in_box
from kanbansim.rules.terms import MODEL_NAMES, MODELS

LANES = MODELS
_LANE, _ROW = (INNER + GAP) // LANES, 37
_WIDTH, _HEIGHT = 56, 26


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
    panel.note(Box(left, panel.y, INNER - left, height), _arrows(tuple(plan.spots.items()), plan.arrows))
    for place, spot in plan.spots.items():
        box = Box(left + spot.lane * _LANE, panel.y + spot.row * _ROW, _WIDTH, _HEIGHT)
        name = f"{MODEL_NAMES[place]}_start" if isinstance(place, int) else place
        words = place_phrase(name)
        if place in exits:
            style, shown = (
                "shaded",
                text("Exit", _WIDTH / 2, 10, _WIDTH, "tiny") + gain(exits[name].gain, _WIDTH / 2, 18, 52),
            )
        elif model := board["assembly"]["conveyor"][name]:
            style, shown = "plate", car(model, _WIDTH / 2, _HEIGHT / 2 + 0.5)
        else:
            style, shown = "plate", text(words, _WIDTH / 2, 17, _WIDTH - 4, "tiny")
        panel.put(box, style, tip(words), shown, place=place_of("plate", name))
    panel.y += height + GAP
    if not all(_are_neighbours(plan.spots[start], plan.spots[end]) for start, end, _ in plan.arrows):
        panel.y += _ROW - _HEIGHT
        panel.caption("An arrow with a letter leads to the place that has the letter on its left")


def _are_neighbours(start: Spot, end: Spot) -> bool:
    return (end.lane - start.lane, end.row - start.row) in ((-1, 0), (1, 0), (0, 1))


@lru_cache(16)
def _arrows(places: tuple[tuple[str | int, Spot], ...], arrows: tuple[Arrow, ...]) -> str:
    """A turn at a fork is hollow. Long arrows would cross and merge, so a letter stands for each."""
    spots, drawn = dict(places), []
    letters: dict[str, str] = {}
    for name, end_name, turning in arrows:
        start, end = spots[name], spots[end_name]
        x, y, to_x, to_y = start.lane * _LANE, start.row * _ROW, end.lane * _LANE, end.row * _ROW
        if not _are_neighbours(start, end):
            if end_name not in letters:
                letters[end_name] = ascii_lowercase[len(letters)]
                drawn.append(text(letters[end_name], to_x - 4, to_y + 7, 10, "bold"))
            left = x + (_WIDTH - 19 if turning else 3)
            drawn.append(text(letters[end_name], left + 12, y + _HEIGHT + 9, 10, "bold"))
            shaft, head = "", f"M{left} {y + _HEIGHT + 2}l7 4-7 4z"
        elif way := end.lane - start.lane:
            tail, point = (x + _WIDTH, to_x) if way > 0 else (x, to_x + _WIDTH)
            shaft, head = f"M{tail} {y + _HEIGHT // 2}H{point}", f"M{point} {y + _HEIGHT // 2}l{-8 * way}-5v10z"
        else:
            shaft, head = f"M{x + _WIDTH // 2} {y + _HEIGHT}V{to_y}", f"M{x + _WIDTH // 2} {to_y}l-5-7h10z"
        drawn += [f'<path class="belt" d="{shaft}"/>'] * bool(shaft)
        drawn.append(f'<path class="{"turning" if turning else "straight"}" d="{head}"/>')
    return "".join(drawn)
