"""Figures of tables, each drawn on the axes that it is given, in colours that all readers can tell apart."""

import base64
import io
import math
import textwrap
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from kanbansim.errors import printable
from kanbansim.rules.terms import title
from kanbansim.stats.estimates import SHARES
from kanbansim.stats.table import Row, Table

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")  # Okabe and Ito's
MARKERS = "osD^vP"
GREY = "#666666"
WIDTH = 5.4


@dataclass(frozen=True)
class Chart:
    draw: Callable[[Axes], None]
    height: float
    description: str

    def on(self, ax: Axes | None = None) -> Axes:
        if ax is None:
            from matplotlib import pyplot

            ax = pyplot.subplots(figsize=(WIDTH, self.height), layout="constrained")[1]
        with rc_context({"text.parse_math": False}):
            self.draw(ax)
        ax.spines[["top", "right"]].set_visible(False)
        ax.set_axisbelow(True)
        return ax

    def as_uri(self) -> str:
        figure, buffer = Figure(figsize=(WIDTH, self.height), layout="constrained"), io.BytesIO()
        # Text stays text, so the browser's fonts draw any script, whatever glyphs matplotlib lacks.
        style: Any = {"svg.fonttype": "none", "svg.hashsalt": "kanbansim", "font.size": 9.5, "text.parse_math": False}
        with rc_context(style), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")
            self.on(figure.subplots())
            figure.savefig(buffer, format="svg", metadata={"Date": None, "Creator": None})
        return "data:image/svg+xml;base64," + base64.b64encode(buffer.getvalue()).decode()


def label(text: object, width: int = 34, lines: int = 2) -> str:
    return "\n".join(textwrap.wrap(printable(str(text)), width, max_lines=lines, placeholder="…"))


def _points(table: Table, rows: Sequence[Row], column: str) -> tuple[list[float], list[list[float]]]:
    """Values, and their distances to each end of their intervals."""
    values = [row[column].value for row in rows]
    ends = [table.interval(row, column) for row in rows]
    reach = [
        [
            abs(end[side] - value) if math.isfinite(end[side]) else math.nan
            for value, end in zip(values, ends, strict=True)
        ]
        for side in (0, 1)
    ]
    return values, reach


def _as_shares(axis: Any, signed: bool = False) -> None:
    axis.set_major_formatter(FuncFormatter(lambda share, _: f"{share * 100:.4g}{'' if signed else '%'}"))


def dots(
    table: Table,
    name: Callable[[Row], str],
    series: dict[str, tuple[str, Sequence[Row]]],
    axis: str,
    par: float | None = None,
    margin: float = 0.0,
    lines: int = 1,
) -> Chart:
    """A line for each name, with a dot and its interval for each series: its legend, its column and its rows."""
    names = list(dict.fromkeys(name(row) for _, rows in series.values() for row in rows))

    def draw(ax: Axes) -> None:
        for number, (legend, (column, rows)) in enumerate(series.items()):
            values, reach = _points(table, rows, column)
            places = [names.index(name(row)) + (number - (len(series) - 1) / 2) * 0.6 / len(series) for row in rows]
            style: Any = {"color": COLOURS[number % len(COLOURS)], "marker": MARKERS[number % len(MARKERS)]}
            ax.errorbar(
                values, places, xerr=reach, linestyle="", markersize=4.5, label=label(legend, 28, 1) + " ", **style
            )
            if rows and rows[0][column].kind in SHARES:
                _as_shares(ax.xaxis, column in table.signed)
        if par is not None:
            ax.axvline(par, color=GREY, linewidth=0.8)
            ax.axvspan(par - margin, par + margin, color=GREY, alpha=0.12, linewidth=0)
        ax.set_yticks(range(len(names)), [label(text, 38, lines) for text in names], parse_math=False)
        ax.set_ylim(len(names) - 0.4, -0.6)
        ax.set_xlabel(axis)
        ax.xaxis.set_major_locator(MaxNLocator(5))
        ax.grid(color="#e4e4e4")
        if len(series) > 1:
            ax.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, frameon=False, borderaxespad=0.1)

    row_height = max(0.1 + 0.14 * lines, 0.1 * len(series))
    return Chart(
        draw,
        0.8 + row_height * len(names) + 0.25 * math.ceil(len(series) / 2) * (len(series) > 1),
        f"{table.title}: {axis}",
    )


def bars(table: Table, key: str, axis: str) -> Chart:
    def draw(ax: Axes) -> None:
        values, reach = _points(table, table.rows, "share")
        ax.bar(
            [row[key] for row in table.rows],
            values,
            yerr=reach,
            color=COLOURS[0],
            ecolor="#222222",
            error_kw={"linewidth": 0.8},
        )
        _as_shares(ax.yaxis)
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
        ax.set(xlabel=axis, ylabel="Share of games")
        ax.grid(axis="y", color="#e4e4e4")

    return Chart(draw, 2.4, table.title)


def curves(
    lines: dict[str, tuple[Sequence[Any], Table, Sequence[Row]]],
    column: str,
    axes: tuple[str, str],
    target: float | None = None,
) -> Chart:
    """Each line as its legend, its x values, and its rows of a table."""

    def draw(ax: Axes) -> None:
        for number, (legend, (places, table, rows)) in enumerate(lines.items()):
            values, reach = _points(table, rows, column)
            style: Any = {"color": COLOURS[number % len(COLOURS)], "marker": MARKERS[number % len(MARKERS)]}
            ax.errorbar(places, values, yerr=reach, markersize=4, label=label(legend, 28, 1) + " ", **style)
            if rows[0][column].kind in SHARES:
                _as_shares(ax.yaxis)
        if target is not None:
            ax.axhline(target, color=GREY, linewidth=0.8, linestyle="--")
        ax.set(xlabel=label(axes[0], 60), ylabel=label(axes[1], 36))
        ax.grid(color="#e4e4e4")
        if len(lines) > 1:
            ax.legend(frameon=False)

    return Chart(draw, 3.0, f"{axes[1]} against {axes[0]}")


def scores(by_seat: dict[str, list[int]]) -> Chart:
    def draw(ax: Axes) -> None:
        for number, (name, pp) in enumerate(by_seat.items()):
            ax.plot(pp, color=COLOURS[number], marker=MARKERS[number], markersize=3.5, label=label(name, 28, 1))
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
        ax.set(xlabel="End of day (the last point is final scoring)", ylabel="PP")
        ax.grid(color="#e4e4e4")
        ax.legend(frameon=False)

    return Chart(draw, 2.8, "Each seat's PP by day")


def chart_of(name: str, table: Table, players: int, win_margin: float) -> Chart | None:
    """The figure of one of a run's tables, if it has one."""
    rows = table.rows
    if not rows or name not in CHARTED:
        return None

    def one(column: str) -> dict[str, tuple[str, Sequence[Row]]]:
        return {"": (column, rows)}

    def several(**columns: str) -> dict[str, tuple[str, Sequence[Row]]]:
        return {legend: (column, rows) for column, legend in columns.items()}

    def by_bot(column: str) -> dict[str, tuple[str, Sequence[Row]]]:
        bots = dict.fromkeys(row["bot"] for row in rows)
        return {bot: (column, [row for row in rows if row["bot"] == bot]) for bot in bots}

    match name:
        case "seats" | "bots" | "styles":
            key = "seat" if name == "seats" else "bot"
            axis = "Win share (the band is par and its margin)"
            return dots(
                table,
                lambda row: f"{'Seat ' * (key == 'seat')}{row[key]}",
                one("win_share"),
                axis,
                1 / players,
                win_margin,
            )
        case "final_goals":
            ranked = sorted(rows, key=lambda row: -row["pp"].value)
            return dots(
                table,
                lambda row: f"{row['final_goal']}: {row['asks']}",
                {"": ("pp", ranked)},
                "PP paid to a player",
                lines=3,
            )
        case "achievements":
            series = several(met="Its tile in play", met_otherwise="Another tile")
            return dots(
                table,
                lambda row: f"{row['final_goal']}.{row['achievement']}: {row['asks']}",
                series,
                "Players who meet it",
            )
        case "award_values" | "garage_values":
            series = several(value_pp="Whole game", early_pp="Early", late_pp="Late")
            return dots(
                table,
                lambda row: row.get("tile") or f"{row['award']} ({row['gain']})",
                series,
                "Final PP gained",
                0,
                lines=2,
            )
        case "awards":
            series = several(offered="Offered", taken="Taken")
            return dots(
                table, lambda row: f"{row['award']} ({row['gain']})", series, "Share of looks at a stack", lines=2
            )
        case "performance_goals":
            return dots(table, lambda row: f"{row['goal']}: {row['counts']}", one("pp"), "PP paid in a meeting")
        case "pp_sources":
            return dots(table, lambda row: title(row["source"]), by_bot("pp"), "PP a player", 0)
        case "solo_ranks":
            return dots(table, lambda row: title(row["rank"]), by_bot("share"), "Share of games")
        case "difficulty_cards":
            return dots(
                table,
                lambda row: f"{row['cards']}: {row['effect']}",
                one("win_change"),
                "Change in win rate, points",
                0,
                lines=2,
            )
        case "game_length" | "firing_days":
            return bars(table, "days", "Days")
    return bars(table, "margin", "PP over second place")


CHARTED = (
    "seats",
    "bots",
    "styles",
    "final_goals",
    "achievements",
    "award_values",
    "garage_values",
    "awards",
    "performance_goals",
    "pp_sources",
    "game_length",
    "winning_margins",
    "solo_ranks",
    "firing_days",
    "difficulty_cards",
)
