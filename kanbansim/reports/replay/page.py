"""One game, a move at a time.

The page holds each cell of the board once, however often it appears. A move is the list of cells that it shows or
hides, so the same list steps forwards and back.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from kanbansim.engine.actions import Verb
from kanbansim.engine.phases import in_turn
from kanbansim.engine.state import Phase, State
from kanbansim.notation.actions import Notation
from kanbansim.notation.narration import deed_lines, heading_lines, result_lines, setup_lines
from kanbansim.notation.position import position
from kanbansim.notation.steps import Step
from kanbansim.reports.board import Drawn, board_css, flowing, panels
from kanbansim.reports.board.drawing import Cell, Panel
from kanbansim.reports.figures import scores
from kanbansim.reports.pages import render


@dataclass(frozen=True)
class Move:
    """A step that there is something to say of, with the state after it."""

    number: int
    day: str
    decision: int | None
    caption: list[str]
    log: list[str]
    state: State


def replay_page(title: str, steps: Sequence[Step], notation: Notation, bot_names: Sequence[str]) -> str:
    moves = list(_moves(steps, notation, bot_names))
    drawn, switched, marked = _frames(moves, notation, bot_names)
    days = [(day, list(group)) for day, group in groupby(moves, lambda move: move.day)]
    pp = {
        f"Seat {seat + 1} ({name})": [int(todays[-1].state.players[seat].pp) for _, todays in days]
        for seat, name in enumerate(bot_names)
    }
    frames = [
        [move.day, move.decision, move.caption, cells, marks]
        for move, cells, marks in zip(moves, switched, marked, strict=True)
    ]
    return render(
        "replay.html",
        command="replay",
        title=title,
        summary=notation.rule_set.name,
        warnings=[],
        board=flowing(drawn),
        board_css=board_css(),
        frames=frames,
        days=days,
        chart=scores(pp),
    )


def _moves(steps: Sequence[Step], notation: Notation, bot_names: Sequence[str]) -> Iterator[Move]:
    start = steps[0].before
    setup = [line for line in setup_lines(start, notation, bot_names) if line]
    day, caption = (
        (f"Day {start.day}", ["The position that it began from"]) if start.day else ("Setup", ["The game as dealt"])
    )
    yield Move(0, day, None, caption, setup[:-1], start)
    number = decisions = 0
    for step in steps:
        log = [line for line in deed_lines(step, notation) if line]
        caption = [line.strip() for line in log]
        if step.taken == Verb.END_TURN:
            caption.insert(0, "end the turn")
            log.insert(0, "    end the turn")
        if caption and in_turn(step.before):
            caption[0] = f"Seat {step.before.seat + 1}: {caption[0]}"
        log += [line for line in heading_lines(step, notation) if line.startswith(" ")]
        if step.after.phase == Phase.OVER:
            result = [line for line in result_lines(step.after, notation, bot_names) if line]
            log += result
            caption = ["The game is over", *(line.strip() for line in result[1:])]
        if log:
            number += 1
            decision = decisions if step.is_decision else None
            yield Move(number, _day(step), decision, caption or [log[0].strip()], log, step.after)
        decisions += step.is_decision


def _day(step: Step) -> str:
    if step.before.phase == Phase.FINAL_SCORING:
        return "Final scoring"
    return f"Day {step.before.day}" if step.before.day else "Setup"


def _frames(
    moves: Sequence[Move], notation: Notation, bot_names: Sequence[str]
) -> tuple[list[Drawn], list[list[int]], list[list[int]]]:
    """The panels with every cell that they ever hold, and by move the cells to switch and the cells to mark."""
    boards = [panels(position(move.state, notation), notation.rule_set, bot_names) for move in moves]
    switched: list[list[int]] = [[] for _ in moves]
    marked: list[list[int]] = [[] for _ in moves]
    drawn, count = [], 0
    for is_shared, in_time in zip(boards[0].values(), zip(*boards, strict=True), strict=True):
        every = dict.fromkeys(cell for panel in in_time for cell in panel.cells)
        numbers: dict[Cell, int] = {cell: number for number, cell in enumerate(every, count)}
        count += len(numbers)
        earlier: Panel = in_time[0]
        for move, panel in enumerate(in_time):
            if panel.cells != earlier.cells:
                switched[move] += sorted(numbers[cell] for cell in set(panel.cells) ^ set(earlier.cells))
                marked[move] += sorted(numbers[cell] for cell in panel.changed_since(earlier))
            earlier = panel
        first = set(in_time[0].cells)
        cells = [cell.svg("" if cell in first else "off") for cell in every]
        drawn.append(Drawn(earlier.name, max(panel.height for panel in in_time), cells, is_shared))
    return drawn, switched, marked
