"""Who was winning, and the turning points."""

from collections import Counter
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from kanbansim.notation.narration import lines_of
from kanbansim.reports.figures import COLOURS, GREY, GRID, Chart, label
from kanbansim.reports.pages import render
from kanbansim.reports.report import Shown, Topic
from kanbansim.reports.review.evidence import ReviewEvidence
from kanbansim.stats.table import Row, Table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

TOPIC = Topic[ReviewEvidence]("win-chances", "Who was winning", place=20)
_LINES = ("-", "--", "-.", ":")


def _chart(table: Table) -> Chart:
    def draw(ax: "Axes") -> None:
        for (seat, player), own in table.frame.group_by("seat", "player", maintain_order=True):
            in_day, so_far, days = Counter(own["day"]), Counter[int](), []
            for day in own["day"]:
                so_far[day] += 1
                days.append(day + so_far[day] / in_day[day])
            style: Any = {"color": COLOURS[seat - 1], "linestyle": _LINES[seat - 1]}
            ax.plot(days, own["win_chance"], label=label(player, 26, 1), **style)
            for day, (chance, point) in zip(days, own["win_chance", "turning_point"].rows(), strict=True):
                if point:
                    circle = {"boxstyle": "circle,pad=0.15", "facecolor": "white", "edgecolor": GREY}
                    ax.annotate(str(point), (day, chance), ha="center", va="center", bbox=circle, annotation_clip=False)
        ax.yaxis.set_major_formatter(lambda share, _: f"{share:.0%}")
        ax.locator_params(axis="x", integer=True, nbins=14, min_n_ticks=1)
        ax.set(xlabel="Day", ylabel="Chance of winning", ylim=(-0.04, 1.04))
        ax.grid(color=GRID)
        ax.legend(loc="lower left", bbox_to_anchor=(0, 1.01), ncols=2, frameon=False, borderaxespad=0.1)

    return Chart(draw, 3.4, "Each seat's chance of winning through the game, with its turning points numbered")


def _points_drawn(evidence: ReviewEvidence) -> Markup:
    game = evidence.games[0]
    notation, points = game.review.analyser.notation, (each for each in game.passages if each.is_turning_point)
    stories = [[line for step in point.steps for line in lines_of(step, notation) if line] for point in points]
    return render("review_points.html", points=list(zip(turning_points(evidence).rows, stories, strict=True)))


@TOPIC.section(_chart, drawn=_points_drawn)
def win_chances(evidence: ReviewEvidence) -> Table:
    game, rows, points = evidence.games[0], list[Row](), 0
    for passage in game.passages:
        points += passage.is_turning_point
        moved = passage.most_moved(game.review.seats) if passage.is_turning_point else None
        for seat, chance in enumerate(passage.after, 1):
            row: Row = {"day": passage.day, "after": passage.name, "seat": seat, "player": game.who(seat)}
            rows.append({**row, "win_chance": chance, "turning_point": points if seat == moved else None})
    note = (
        "How often each seat wins when bots finish the game from there, as in the playouts that judge the turns. Fewer "
        "were played for each point, so a wiggle of 10 points may be luck. The numbered swings were measured again."
    )
    return Table(TOPIC.heading, note, rows)


@TOPIC.section(shown=Shown.NOT)
def turning_points(evidence: ReviewEvidence) -> Table:
    game = evidence.games[0]
    rows: list[Row] = [
        {
            "day": each.day,
            "what": each.name,
            "seat": seat,
            "before": each.before[seat - 1],
            "after": each.after[seat - 1],
        }
        for each in game.passages
        if each.is_turning_point
        for seat in [each.most_moved(game.review.seats)]
    ]
    return Table("Turning points", "", rows)
