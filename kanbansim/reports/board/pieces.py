"""Figures, cars, parts and tiles. Each has a shape, a name or a number of its own, so colour only ever repeats it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from kanbansim.notation.actions import design_name, gains, short_gain
from kanbansim.notation.position import Data
from kanbansim.reports.board.drawing import Box, Panel, lines, text, tip, width_of
from kanbansim.rules.forms import Option
from kanbansim.rules.terms import title

Figure = int | str  # a seat, Sandra or a colleague

_ROUND, _SQUARE = "M-8 0a8 8 0 1 0 16 0a8 8 0 1 0-16 0", "M-7.5-7.5h15v15h-15z"
_DIAMOND, _HOUSE = "M0-10l10 10-10 10-10-10z", "M0-9.5l8.5 6v11h-17v-11z"
_SHAPES: dict[Figure, str] = {
    1: _ROUND,
    2: _SQUARE,
    3: _DIAMOND,
    4: _HOUSE,
    "lacerda": _SQUARE,
    "turczi": _DIAMOND,
    "sandra": "M-4-9h8l5 5v8l-5 5h-8l-5-5v-8z",
}
_FIGURE_PITCH = 17

# Each is 52 wide, and faces left, as the cars on the test track do.
_BODIES = {
    "city": "M-24 7v-9l8-3 6-6h20q12 0 14 9v9z",
    "suv": "M-26 7v-10l11-2 5-6h34l2 8v10z",
    "truck": "M-26 7v-10l5-2 3-6h16v6h28v12z",
    "sports": "M-26 7v-8l15-4 8-4h11l10 4 5-1v-3h3v16z",
    "concept": "M-26 7v-6q6-12 26-12t26 12v6z",
}
_WHEELS = '<path class="wheels" d="M-20 7a4.5 4.5 0 0 0 9 0zM11 7a4.5 4.5 0 0 0 9 0z"/>'

# Drawn in white on a disc: a bolt, a steering wheel, a cell, two axles, a door and a chip.
_PARTS = {
    "motor": "M1.5-5l-4.5 5.5h6l-4.5 4.5",
    "autopilot": "M-4.8 0a4.8 4.8 0 1 0 9.6 0a4.8 4.8 0 1 0-9.6 0h9.6M0 0v4.8",
    "battery": "M-2.8-3.5h5.6v8.5h-5.6zM-1-5h2",
    "drivetrain": "M-3.7-4.2v2.8M3.7-4.2v2.8M-3.7 1.4v2.8M3.7 1.4v2.8M-3.7-2.8h7.4M-3.7 2.8h7.4M0-2.8v5.6",
    "body": "M-4.5 4v-4l4-4h4.7v8zM-4.5 0h8.7",
    "electronics": "M-2.6-2.6h5.2v5.2h-5.2zM0-5v2M0 5v-2M-5 0h2M5 0h-2",
}
_BUBBLE = "M-5-6h10q2 0 2 2v5q0 2-2 2h-4l-4 4v-4h-2q-2 0-2-2v-5q0-2 2-2z"
_STOCKS = {
    "shifts": "M-6.5 0a6.5 6.5 0 1 0 13 0a6.5 6.5 0 1 0-13 0M0-4v4h3",
    "books": "M0-4q-3-2-7-1.5v10q4-.5 7 1.5q3-2 7-1.5v-10q-4-.5-7 1.5v10",
    "vouchers": "M-7-4.5h14v3a1.5 1.5 0 0 0 0 3v3h-14v-3a1.5 1.5 0 0 0 0-3zM-2.5-2v4",
    "speech": _BUBBLE,
    "generic": _BUBBLE,
}
_ICON = 16


def placed(drawing: str, x: float, y: float, scale: float = 1, attributes: str = "") -> str:
    scaled = f" scale({scale:g})" if scale != 1 else ""
    return f'<g{attributes} transform="translate({x:g} {y:g}){scaled}">{drawing}</g>'


@lru_cache(1024)
def figure(who: Figure, x: float, y: float, scale: float = 1) -> str:
    initial = text(str(who)[0].upper(), 0, 4.3, 14, "bold light")
    return placed(f'<path class="figure tone-{who}" d="{_SHAPES[who]}"/>{initial}', x, y, scale)


def figures(whom: Sequence[Figure], box: Box, y: float, scale: float = 1) -> str:
    """Side by side in the middle of a box, overlapping if they must."""
    size = _FIGURE_PITCH * scale
    pitch = round(min(size, (box.width - size) / max(1, len(whom) - 1)), 1)
    first = (box.width - pitch * (len(whom) - 1)) / 2
    return "".join(figure(who, first + pitch * place, y, scale) for place, who in enumerate(whom))


@lru_cache(256)
def car(model: str, x: float, y: float, scale: float = 1) -> str:
    """A small one bears no name."""
    name = text(title(model), 0, 4, 44, "small dark bold") if scale > 0.8 else ""
    return placed(f'<path class="car {model}" d="{_BODIES[model]}"/>{_WHEELS}{name}', x, y, scale)


@lru_cache(1024)
def part(name: str, x: float, y: float, scale: float = 1) -> str:
    return placed(f'<path class="{name}" d="{_ROUND}"/><path class="glyph" d="{_PARTS[name]}"/>', x, y, scale)


def socket(x: float, y: float, scale: float = 1) -> str:
    """Where a part could lie."""
    return placed(f'<path class="socket" d="{_ROUND}"/>', x, y, scale)


@lru_cache(512)
def stock(name: str, x: float, y: float, scale: float = 1) -> str:
    return placed(f'<path class="icon {name}" d="{_STOCKS[name]}"/>', x, y, scale)


def gain(given: Option | dict[str, Any], x: float, y: float, room: int) -> str:
    """Centred on a point: its icons with their words, or whichever of the two there is room for."""
    numbers = given if isinstance(given, dict) else gains(given)
    is_simple = all(name == "pp" or (name in _STOCKS and 0 < number <= 2) for name, number in numbers.items())
    icons = [name for name in numbers if name != "pp" for _ in range(numbers[name])] if is_simple else []
    return _gain(short_gain(numbers), tuple(icons), numbers.get("pp", 0), x, y, room)


@lru_cache(1024)
def _gain(words: str, icons: tuple[str, ...], pp: int, x: float, y: float, room: int) -> str:
    beside, width = words, _ICON * len(icons)
    if len(set(icons)) + bool(pp) > 1 or width + width_of(words, "small") > room:
        beside = f"{pp} PP" if pp else ""
    width += int(width_of(beside, "small"))
    if not icons or width > room + _ICON / 2:
        return text(words, x, y + 4, room, "small dark")
    left = x - width // 2
    drawn = "".join(stock(name, left + 7 + _ICON * place, y, 0.9) for place, name in enumerate(icons))
    return drawn + text(beside, left + _ICON * len(icons), y + 4, room, "small dark left")


def design_face(design: Data, box: Box, tested: bool = False) -> str:
    """A tall tile has its car and names its part. A low one has only the part's sign."""
    model, shown, middle, room = design["model"], design["part"], box.width / 2, box.width - 3
    name, shows = title(model), title(shown) if shown else "no part"
    if box.height >= 40:
        signs = car(model, middle - 9 * bool(shown), 11, 0.56) + (part(shown, box.width - 11, 11) if shown else "")
        return signs + text(name, middle, 31, room, "bold") + text(shows, middle, 41, room, "tiny dark")
    sign = part(shown, 9.5, 10, 0.9) if shown else ""
    heading = text(name + "✓" * tested, middle + 8 * bool(shown), 14, room - 16 * bool(shown), "small dark bold")
    return sign + heading + (text(shows, middle, box.height - 4, room, "small dark") if box.height > 24 else "")


def put_design(panel: Panel, box: Box, design: Data, group: str = "", tested: bool = False, place: str = "") -> None:
    words = tip(f"{design_name(design)} design{', Tested' * tested}")
    panel.put(box, design["model"], words, design_face(design, box, tested), group=group, place=place)


def put_slot(panel: Panel, box: Box, words: str, group: str = "", place: str = "") -> None:
    panel.put(box, "empty", lines(words, box.width, box.height, "tiny faint"), group=group, place=place)


def padlock(x: float, y: float) -> str:
    """On a space that a certification opens."""
    return placed('<path class="glyph dark" d="M-4-1h8v6h-8zM-2.5-1v-2a2.5 2.5 0 0 1 5 0v2"/>', x, y)


def workers(board: Data) -> dict[Figure, Data]:
    """The players and any colleagues: all who have a workstation and markers on the tracks."""
    players: dict[Figure, Data] = {player["seat"]: player for player in board["players"]}
    return players | (board["solo"]["colleagues"] if board["solo"] else {})
