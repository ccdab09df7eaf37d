"""A picture of any position, as `Game.state` or `Game.view` gives it.

It is made of panels, each as wide as a phone. `board_html` lets them flow to fit a page, and `board_svg` joins them.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from html import escape
from importlib.resources import files
from itertools import combinations, pairwise
from typing import NamedTuple

from markupsafe import Markup

from kanbansim.notation.outlook import Outlook
from kanbansim.notation.position import Data
from kanbansim.reports.board.departments import departments
from kanbansim.reports.board.drawing import WIDTH, Panel
from kanbansim.reports.board.goals import calendar, goals, meeting_room, supply
from kanbansim.reports.board.players import colleagues_board, player_board
from kanbansim.rules.ruleset import RuleSet

MOST_COLUMNS = 4
_BETWEEN = 8


class Drawn(NamedTuple):
    """A panel as markup."""

    name: str
    height: int
    cells: list[str]
    is_shared: bool


def panels(
    position: Data, rule_set: RuleSet, names: Sequence[str] = (), outlook: Outlook | None = None
) -> dict[Panel, bool]:
    """In reading order, each with whether it belongs to the shared board. An outlook adds how one seat stands."""
    rules = rule_set.at(len(position["players"]))
    shared = [
        calendar(position, rules, outlook),
        *departments(position, rules, outlook),
        meeting_room(position, rules, outlook),
        goals(position, rules, outlook),
        supply(position),
    ]
    own = [
        player_board(position, rules, player, names[seat] if names else "", outlook)
        for seat, player in enumerate(position["players"])
    ]
    own += [colleagues_board(position["solo"], rules)] if position["solo"] else []
    return dict.fromkeys(shared, True) | dict.fromkeys(own, False)


def board_svg(
    position: Data, rule_set: RuleSet, *, before: Data | None = None, names: Sequence[str] = (), columns: int = 4
) -> str:
    """One SVG document, with what differs from `before` marked. `names` are by seat. One column suits a phone."""
    drawn, placed, top = _drawn(position, rule_set, before, names), [], 0
    own = [panel for panel in drawn if not panel.is_shared]
    bands = [_balanced([panel for panel in drawn if panel.is_shared], columns)]
    bands += [[[panel] for panel in own[first : first + columns]] for first in range(0, len(own), columns)]
    for band in bands:
        for column, stack in enumerate(band):
            for place, panel in enumerate(stack):
                corner = f"{column * (WIDTH + _BETWEEN)} {top + _height(stack[:place])}"
                placed.append(f'<g transform="translate({corner})">{_framed(panel)}</g>')
        top += max(map(_height, band))
    width, height = columns * (WIDTH + _BETWEEN) - _BETWEEN, top - _BETWEEN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="kanban-board" viewBox="0 0 {width} {height}" '
        f'width="{width}" height="{height}" aria-label="The board"><style>{board_css()}</style>{"".join(placed)}</svg>'
    )


def board_html(position: Data, rule_set: RuleSet, *, before: Data | None = None, names: Sequence[str] = ()) -> Markup:
    """The same picture for a page of any width. The page must hold `board_css()` once, in a style element."""
    return flowing(_drawn(position, rule_set, before, names))


def _picture(panel: Drawn) -> str:
    size, name = f"{WIDTH} {panel.height}", escape(panel.name)
    return f'<svg viewBox="0 0 {size}" role="group" aria-label="{name}">{_framed(panel)}</svg>'


def flowing(drawn: Sequence[Drawn]) -> Markup:
    shared = "".join(_picture(panel) for panel in drawn if panel.is_shared)
    own = "".join(_picture(panel) for panel in drawn if not panel.is_shared)
    return Markup(f'<div class="kanban-board"><div class="shared">{shared}</div><div class="own">{own}</div></div>')


@cache
def board_css() -> Markup:
    return Markup(files(__name__).joinpath("board.css").read_text(encoding="utf-8"))


def _drawn(position: Data, rule_set: RuleSet, before: Data | None, names: Sequence[str]) -> list[Drawn]:
    now = panels(position, rule_set, names)
    return marked(now, panels(before, rule_set, names) if before else now)


def marked(now: dict[Panel, bool], earlier: dict[Panel, bool], with_places: bool = False) -> list[Drawn]:
    """With what has changed marked. The places are for a page that is clicked on."""
    drawn = []
    for (panel, is_shared), was in zip(now.items(), earlier, strict=True):
        changed = panel.changed_since(was)
        cells = [cell.svg("changed" if cell in changed else "", with_places) for cell in panel.cells]
        drawn.append(Drawn(panel.name, panel.height, cells, is_shared))
    return drawn


def frame(panel: Drawn) -> str:
    return f'<rect class="panel" x=".5" y=".5" width="{WIDTH - 1}" height="{panel.height - 1}" rx="8"/>'


def _framed(panel: Drawn) -> str:
    return frame(panel) + "".join(panel.cells)


def _height(stack: Iterable[Drawn]) -> int:
    return sum(panel.height + _BETWEEN for panel in stack)


def _balanced(drawn: list[Drawn], columns: int) -> list[list[Drawn]]:
    """In their order, cut into the columns whose tallest is shortest."""
    ways = (
        [drawn[start:stop] for start, stop in pairwise((0, *cuts, len(drawn)))]
        for cuts in combinations(range(1, len(drawn)), columns - 1)
    )
    return min(ways, key=lambda stacks: max(map(_height, stacks)))
