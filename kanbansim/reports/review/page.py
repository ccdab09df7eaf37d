"""The page of a review."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from kanbansim.notation.narration import lines_of
from kanbansim.notation.position import view_of
from kanbansim.reports.board import board_css, board_html
from kanbansim.reports.figures import COLOURS, GREY, GRID, Chart, label
from kanbansim.reports.pages import render, write_page
from kanbansim.reports.review.tables import Chances, ReviewTables, cost_phrase
from kanbansim.reports.wording import number
from kanbansim.studies.coach.review import MARKS

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_BOARDS = 20  # each adds some 50 KB
_LINES = ("-", "--", "-.", ":")


def win_chance_chart(chances: Chances) -> Chart:
    def draw(ax: "Axes") -> None:
        for seat, (name, line) in enumerate(chances.lines.items(), 1):
            style: Any = {"color": COLOURS[seat - 1], "linestyle": _LINES[seat - 1]}
            ax.plot(chances.days, line, label=label(name, 26, 1), linewidth=1 + (seat in chances.reviewed), **style)
        for count, place in enumerate(chances.turning_points, 1):
            circle = {"boxstyle": "circle,pad=0.15", "facecolor": "white", "edgecolor": GREY}
            ax.annotate(str(count), place, ha="center", va="center", bbox=circle, annotation_clip=False)
        ax.yaxis.set_major_formatter(lambda share, _: f"{share:.0%}")
        ax.locator_params(axis="x", integer=True, nbins=14, min_n_ticks=1)
        ax.set(xlabel="Day", ylabel="Chance of winning", ylim=(-0.04, 1.04))
        ax.grid(color=GRID)
        ax.legend(loc="lower left", bbox_to_anchor=(0, 1.01), ncols=2, frameon=False, borderaxespad=0.1)

    return Chart(draw, 3.4, "Each seat's chance of winning through the game, with its turning points numbered")


def write_review_page(path: Path, title: str, shown: ReviewTables) -> None:
    notation, tables = shown.notation, shown.tables
    boards = [
        board_html(view_of(each.step.before, each.seat, notation), notation.rule_set, names=shown.names)
        for each in shown.review.mistakes[:_MOST_BOARDS]
    ]
    stories = [
        [line for step in point.steps for line in lines_of(step, notation) if line] for point in shown.turning_points
    ]
    html = render(
        "review.html",
        command="review",
        title=title,
        summary=f"{notation.rule_set.name}. Each move is judged only on what its player could see.",
        warnings=shown.notes,
        shown=shown,
        chart=win_chance_chart(shown.chances),
        points=list(zip(tables["turning_points"].rows, stories, strict=True)),
        boards=boards,
        board_css=board_css(),
        measured=[row for row in tables["decisions"].rows if row["n"]],
        marks=MARKS,
        cost_phrase=cost_phrase,
        number=number,
    )
    write_page(path, "review", html)
