"""One game, a day at a time."""

from collections.abc import Sequence
from itertools import groupby

from kanbansim.engine.state import Phase
from kanbansim.notation.actions import Notation
from kanbansim.notation.narration import lines_of, result_lines, setup_lines
from kanbansim.notation.position import position
from kanbansim.notation.steps import Step
from kanbansim.notation.summary import board_summary, player_summary
from kanbansim.reports.figures import scores
from kanbansim.reports.pages import render


def replay_page(title: str, steps: Sequence[Step], notation: Notation, bot_names: Sequence[str]) -> str:
    seats = [f"Seat {seat} ({name})" for seat, name in enumerate(bot_names, 1)]
    days, positions = [], []
    for heading, group in groupby(steps, _heading):
        todays = list(group)
        lines = [line for step in todays for line in lines_of(step, notation) if line and not line.startswith("Day ")]
        last = todays[-1]
        positions.append(position(last.before if last.before.phase == Phase.END_OF_DAY else last.after, notation))
        days.append(
            {
                "heading": heading,
                "lines": lines,
                "players": [player_summary(player, notation) for player in positions[-1]["players"]],
                "board": board_summary(positions[-1], notation),
            }
        )
    days[0]["lines"] = [*setup_lines(steps[0].before, notation, bot_names), *days[0]["lines"]]
    days[-1]["lines"] = [*days[-1]["lines"], *result_lines(steps[-1].after, notation, bot_names)]
    chart = scores({name: [each["players"][seat]["pp"] for each in positions] for seat, name in enumerate(seats)})
    return render(
        "replay.html", title=title, summary=notation.rule_set.name, warnings=[], seats=seats, days=days, chart=chart
    )


def _heading(step: Step) -> str:
    if step.before.phase == Phase.FINAL_SCORING:
        return "Final scoring"
    return f"Day {step.before.day}" if step.before.day else "Setup"
