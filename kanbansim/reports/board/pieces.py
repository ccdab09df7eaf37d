"""Figures, cars and tiles. Each bears its name or number, so colour only ever repeats what is written."""

from collections.abc import Sequence
from functools import lru_cache

from kanbansim.notation.position import Data
from kanbansim.reports.board.drawing import Box, Panel, text
from kanbansim.rules.terms import title

Figure = int | str  # a seat, Sandra or a colleague

_ROUND, _SQUARE = "M-8 0a8 8 0 1 0 16 0a8 8 0 1 0-16 0", "M-7-7h14v14h-14z"
_DIAMOND, _HOUSE = "M0-9l9 9-9 9-9-9z", "M0-9l8 6v10h-16v-10z"
_SHAPES: dict[Figure, str] = {
    1: _ROUND,
    2: _SQUARE,
    3: _DIAMOND,
    4: _HOUSE,
    "lacerda": _SQUARE,
    "turczi": _DIAMOND,
    "sandra": "M-4-8h8l4 4v8l-4 4h-8l-4-4v-8z",
}
_FIGURE_PITCH = 17

# Each is 52 wide, and faces left, as the cars on the test track do.
_BODIES = {
    "city": "M-24 8v-11l8-3 6-6h20q12 0 14 9v11z",
    "suv": "M-26 8v-12l11-2 5-6h34l2 8v12z",
    "truck": "M-26 8v-12l5-2 3-6h16v7h28v13z",
    "sports": "M-26 8v-9l15-4 8-4h11l10 4 5-1v-3h3v17z",
    "concept": "M-26 8v-7q6-12 26-12t26 12v7z",
}
_WHEELS = '<path class="wheels" d="M-19 8a4 4 0 0 0 8 0zM11 8a4 4 0 0 0 8 0z"/>'
TILE_HEIGHT = 29


@lru_cache(1024)
def figure(who: Figure, x: float, y: float) -> str:
    initial = text(str(who)[0].upper(), 0, 4, 12, "initial")
    return f'<g transform="translate({x:g} {y:g})"><path class="figure-{who}" d="{_SHAPES[who]}"/>{initial}</g>'


def figures(whom: Sequence[Figure], box: Box, y: int) -> str:
    """Side by side in the middle of a box, overlapping if they must."""
    pitch = min(_FIGURE_PITCH, (box.width - _FIGURE_PITCH) // max(1, len(whom) - 1))
    first = (box.width - pitch * (len(whom) - 1)) / 2
    return "".join(figure(who, first + pitch * place, y) for place, who in enumerate(whom))


@lru_cache(256)
def car(model: str, x: float, y: float) -> str:
    body = f'<path class="{model}" d="{_BODIES[model]}"/>'
    return f'<g transform="translate({x:g} {y:g})">{body}{_WHEELS}{text(title(model), 0, 5, 46, "bold")}</g>'


def put_design(panel: Panel, box: Box, design: Data, group: str = "", tested: bool = False) -> None:
    middle, room = box.width / 2, box.width - 3
    model = text(title(design["model"]) + " ✓" * tested, middle, 12, room, "bold")
    part = text(title(design["part"]) if design["part"] else "no part", middle, 24, room, "part")
    panel.put(box, design["model"], model, part, group=group)


def padlock(x: float, y: float) -> str:
    """On a space that a certification opens."""
    return f'<path class="lock" transform="translate({x:g} {y:g})" d="M-4-1h8v6h-8zM-2.5-1v-2a2.5 2.5 0 0 1 5 0v2"/>'


def workers(board: Data) -> dict[Figure, Data]:
    """The players and any colleagues: all who have a workstation and markers on the tracks."""
    players: dict[Figure, Data] = {player["seat"]: player for player in board["players"]}
    return players | (board["solo"]["colleagues"] if board["solo"] else {})
