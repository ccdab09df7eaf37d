"""What everyone shares beyond the departments: the calendar, the supply and the three kinds of goal."""

from kanbansim.notation.position import Data
from kanbansim.notation.summary import waiting_for
from kanbansim.reports.board.drawing import GAP, INNER, MARGIN, Box, Panel, figure_over, lines, text
from kanbansim.reports.board.pieces import figure, figures
from kanbansim.rules.phrases import achievement_phrase, amount, count_phrase, effect_phrase, pay_phrase
from kanbansim.rules.ruleset import RuleSet, in_box
from kanbansim.rules.terms import title

_LINE_HEIGHT, _LETTERS_IN_A_LINE = 13, 52


def calendar(board: Data, rules: RuleSet) -> Panel:
    panel, end = Panel("Calendar"), rules.end
    day, *markers = panel.row(4, 32)
    panel.note(day, text(f"Day {board['day']}" if board["day"] else "Setup", 0, 21, day.width, "big left"))
    counts = {
        "Weeks": board["weeks"],
        "Meetings": board["meetings"],
        "Meeting tonight": "Yes" if board["meeting_due"] else "No",
    }
    for box, (name, number) in zip(markers, counts.items(), strict=True):
        panel.put(box, "space", figure_over(number, name, box))
    panel.caption(
        f"The game ends when Weeks or Meetings is {end.leading_marker}, and the other {end.trailing_marker} or more"
    )
    (box,) = panel.row(1, 27)
    panel.note(box, lines(waiting_for(board), box.width, box.height, "bold left"))
    return panel


def supply(board: Data) -> Panel:
    panel, stock = Panel("Supply"), board["supply"]
    others = {"Books": stock["books"], "Vouchers": stock["vouchers"], "Generic Speech tokens": stock["generic_speech"]}
    panel.caption("In the supply")
    for numbers in (stock["parts"], stock["cars"]):
        panel.caption(", ".join(f"{title(name)} {number}" for name, number in numbers.items()))
    panel.caption(", ".join(f"{name} {number}" for name, number in others.items()))
    panel.y += GAP
    return panel


def goals(board: Data, rules: RuleSet) -> Panel:
    panel = Panel("Goals")
    _heading(panel, f"Final Goal {board['final_goal']}")
    for achievement in rules.final_goals[board["final_goal"]].achievements:
        phrase = achievement_phrase(achievement)
        (box,) = panel.row(1, 18 if len(phrase) < 50 else 28)
        words = lines(phrase, box.width - 62, box.height, "left")
        panel.note(box, words, text(pay_phrase(achievement), box.width - 2, box.height / 2 + 4, 58, "bold right"))
        panel.y -= GAP
    panel.y += GAP
    _factory_goals(panel, board, rules)
    _meeting_room(panel, board, rules)
    _effects(panel, rules)
    return panel


def _heading(panel: Panel, words: str) -> None:
    (box,) = panel.row(1, 20)
    panel.note(box, text(words, 0, 16, box.width, "big left"))


def _factory_goals(panel: Panel, board: Data, rules: RuleSet) -> None:
    if board["factory_goals"]:
        _heading(panel, "Factory Goals")
    for name, group in in_box(rules.factory_goals.groups).items():
        tiles = [tile for tile in board["factory_goals"] if tile["group"] == name]
        for box, tile in zip(panel.row(len(tiles), 32), tiles, strict=True):
            asked = f"{tile['number']} {count_phrase(group, tile['number'] == 1)}"
            left = f"{amount(tile['tokens'], 'Speech token')} left" if tile["tokens"] else "none left"
            earned = 18 * len(tile["earned_by"])
            panel.put(
                box,
                "space" if tile["tokens"] else "empty",
                text(asked, 5, 13, box.width - 10, "bold left"),
                text(left, 5, 26, box.width - 10 - earned, "small left"),
                *(
                    figure(seat, box.width - earned + 7 + 18 * place, 22)
                    for place, seat in enumerate(tile["earned_by"])
                ),
            )


def _effects(panel: Panel, rules: RuleSet) -> None:
    if effects := in_box(rules.effects):
        _heading(panel, "House rules")
    for name, effect in effects.items():
        words = f"{title(name)}: {effect_phrase(effect)}"
        (box,) = panel.row(1, 4 + _LINE_HEIGHT * (1 + len(words) // _LETTERS_IN_A_LINE))
        panel.note(box, lines(words, box.width, box.height, "left"))


def _meeting_room(panel: Panel, board: Data, rules: RuleSet) -> None:
    """The position says who has spoken on a goal, and not in which order, so no figure stands on one multiplier."""
    _heading(panel, "Meeting room")
    for entry in board["meeting"]["table"]:
        goal, speakers = rules.performance_goals[entry["goal"]], entry["speakers"]
        free = sorted(goal.multipliers, reverse=True)[len(speakers) :]
        spoken = Box(0, 0, 18 * len(speakers), 0)
        panel.put(
            Box(MARGIN, panel.y, INNER, 29),
            "space",
            text(count_phrase(goal), 5, 12, INNER - 90, "bold left"),
            text(f"Goal {entry['goal']}, {goal.pp} PP each", 5, 24, 190, "small left"),
            text(
                "up to " + ", ".join(map(str, free)) if free else "full", INNER - 8 - spoken.width, 24, 70, "part right"
            ),
            f'<g transform="translate({INNER - 3 - spoken.width} 0)">{figures(speakers, spoken, 15)}</g>'
            * bool(speakers),
            group="room",
        )
        panel.y += 29 + GAP
