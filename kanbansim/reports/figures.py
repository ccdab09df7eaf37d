"""Figures of tables, each drawn on the axes that it is given, in colours that all readers can tell apart."""

import base64
import io
import math
import textwrap
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from kanbansim.errors import printable
from kanbansim.stats.estimates import SHARES
from kanbansim.stats.table import Row, Table, estimate_in, number_in

if TYPE_CHECKING:  # matplotlib is slow to import, so it waits until something is drawn
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.ticker import Locator

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")  # Okabe and Ito's
MARKERS = "osD^vP"
GREY, GRID = "#666666", "#e4e4e4"
WIDTH = 5.4
_PLAIN_TEXT: Any = {"text.parse_math": False, "text.usetex": False}
# Text stays text, so the browser's fonts draw any script, whatever glyphs matplotlib lacks.
_FOR_PAGES: Any = {"svg.fonttype": "none", "svg.hashsalt": "kanbansim", "font.size": 9.5}

Series = Mapping[str, tuple[str, Sequence[Row]]]  # by legend: a column, and the rows to draw it for


@dataclass(frozen=True)
class Chart:
    draw: Callable[["Axes"], None]
    height: float
    description: str

    def on(self, ax: "Axes | None" = None) -> "Axes":
        """In the user's own style, but never through TeX, which would read `%` and `_` as commands."""
        from matplotlib import pyplot, rc_context
        from matplotlib.text import Text

        with rc_context(_PLAIN_TEXT):
            ax = ax or pyplot.subplots(figsize=(WIDTH, self.height), layout="constrained")[1]
            self._draw_on(ax)
        for text in ax.findobj(Text):
            text.set_usetex(False)
        return ax

    def as_uri(self) -> str:
        """For a page, which must look the same whatever is in the user's matplotlibrc."""
        from matplotlib import style
        from matplotlib.figure import Figure

        buffer = io.BytesIO()
        with style.context(["default", _PLAIN_TEXT, _FOR_PAGES]), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")
            figure = Figure(figsize=(WIDTH, self.height), layout="constrained")
            self._draw_on(figure.subplots())
            figure.savefig(buffer, format="svg", metadata={"Date": None, "Creator": None})
        return "data:image/svg+xml;base64," + base64.b64encode(buffer.getvalue()).decode()

    def _draw_on(self, ax: "Axes") -> None:
        self.draw(ax)
        ax.spines[["top", "right"]].set_visible(False)
        ax.set_axisbelow(True)


Charts = dict[str, Callable[[], Chart]]  # by name, each made when it is asked for


def one(table: Table, column: str) -> Series:
    return {"": (column, table.rows)}


def several(table: Table, **legends: str) -> Series:
    """A series for each of some columns."""
    return {legend: (column, table.rows) for column, legend in legends.items()}


def by_bot(table: Table, column: str) -> Series:
    bots = dict.fromkeys(row["bot"] for row in table.rows)
    return {str(bot): (column, [row for row in table.rows if row["bot"] == bot]) for bot in bots}


def label(text: object, width: int = 34, lines: int = 2) -> str:
    return "\n".join(textwrap.wrap(printable(str(text)), width, max_lines=lines, placeholder="…"))


def _points(table: Table, rows: Sequence[Row], column: str) -> tuple[list[float], list[list[float]]]:
    """Values, and their distances to each end of their intervals."""
    values = [estimate_in(row, column).value for row in rows]
    ends = [table.interval(row, column) for row in rows]
    reach = [
        [
            abs(end[side] - value) if math.isfinite(end[side]) else math.nan
            for value, end in zip(values, ends, strict=True)
        ]
        for side in (0, 1)
    ]
    return values, reach


def _style(number: int, legend: str) -> dict[str, Any]:
    colour, marker = COLOURS[number % len(COLOURS)], MARKERS[number % len(MARKERS)]
    return {"color": colour, "marker": marker, "label": label(legend, 28, 1) + " "}


def _as_shares(axis: "Axis", signed: bool = False) -> None:
    axis.set_major_formatter(lambda share, _: f"{share * 100:.4g}{'' if signed else '%'}")


def _ticks(most: int, integer: bool = False) -> "Locator":
    from matplotlib.ticker import MaxNLocator

    return MaxNLocator(most, integer=integer)


def dots(
    table: Table,
    name: Callable[[Row], str],
    series: Series,
    axis: str,
    band: tuple[float, float] | None = None,
    lines: int = 1,
) -> Chart:
    """A line for each name, with a dot and its interval for each series. `band` is par and its margin."""
    names = list(dict.fromkeys(name(row) for _, rows in series.values() for row in rows))

    def draw(ax: "Axes") -> None:
        for number, (legend, (column, rows)) in enumerate(series.items()):
            values, reach = _points(table, rows, column)
            places = [names.index(name(row)) + (number - (len(series) - 1) / 2) * 0.6 / len(series) for row in rows]
            ax.errorbar(values, places, xerr=reach, linestyle="", markersize=4.5, **_style(number, legend))
            if rows and estimate_in(rows[0], column).kind in SHARES:
                _as_shares(ax.xaxis, column in table.signed)
        if band:
            par, margin = band
            ax.axvline(par, color=GREY, linewidth=0.8)
            ax.axvspan(par - margin, par + margin, color=GREY, alpha=0.12, linewidth=0)
        ax.set_yticks(range(len(names)), [label(text, 38, lines) for text in names], parse_math=False)
        ax.set_ylim(len(names) - 0.4, -0.6)
        ax.set_xlabel(axis)
        ax.xaxis.set_major_locator(_ticks(5))
        ax.grid(color=GRID)
        if len(series) > 1:
            ax.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, frameon=False, borderaxespad=0.1)

    row_height = max(0.1 + 0.14 * lines, 0.1 * len(series))
    return Chart(
        draw,
        0.8 + row_height * len(names) + 0.25 * math.ceil(len(series) / 2) * (len(series) > 1),
        f"{table.title}: {axis}",
    )


def bars(table: Table, key: str, axis: str) -> Chart:
    def draw(ax: "Axes") -> None:
        values, reach = _points(table, table.rows, "share")
        ax.bar(
            [number_in(row, key) for row in table.rows],
            values,
            yerr=reach,
            color=COLOURS[0],
            ecolor="#222222",
            error_kw={"linewidth": 0.8},
        )
        _as_shares(ax.yaxis)
        ax.xaxis.set_major_locator(_ticks(10, integer=True))
        ax.set(xlabel=axis, ylabel="Share of games")
        ax.grid(axis="y", color=GRID)

    return Chart(draw, 2.4, table.title)


def curves(
    lines: Mapping[str, tuple[Sequence[Any], Table, Sequence[Row]]],
    column: str,
    axes: tuple[str, str],
    target: float | None = None,
) -> Chart:
    """Each line as its legend, its x values, and its rows of a table."""

    def draw(ax: "Axes") -> None:
        for number, (legend, (places, table, rows)) in enumerate(lines.items()):
            values, reach = _points(table, rows, column)
            ax.errorbar(places, values, yerr=reach, markersize=4, **_style(number, legend))
            if estimate_in(rows[0], column).kind in SHARES:
                _as_shares(ax.yaxis, column in table.signed)
        if target is not None:
            ax.axhline(target, color=GREY, linewidth=0.8, linestyle="--")
        ax.set(xlabel=label(axes[0], 60), ylabel=label(axes[1], 36))
        ax.grid(color=GRID)
        if len(lines) > 1:
            ax.legend(frameon=False)

    return Chart(draw, 3.0, f"{axes[1]} against {axes[0]}")


def learning_curve(table: Table) -> Chart:
    def draw(ax: "Axes") -> None:
        rows = table.records
        for column, legend, style in (("win_share", "The network, exploring", "-"), ("par", "Par", "--")):
            points = [(row["games"], row[column]) for row in rows if row[column] is not None]
            ax.plot(
                *zip(*points, strict=True), linestyle=style, color=GREY if column == "par" else COLOURS[0], label=legend
            )
        _as_shares(ax.yaxis)
        ax.set(xlabel="Games of practice", ylabel="Win share against its opponents")
        ax.grid(color=GRID)
        ax.legend(frameon=False)

    return Chart(draw, 3.0, table.title)


def scores(by_seat: dict[str, list[int]]) -> Chart:
    def draw(ax: "Axes") -> None:
        for number, (name, pp) in enumerate(by_seat.items()):
            ax.plot(pp, color=COLOURS[number], marker=MARKERS[number], markersize=3.5, label=label(name, 28, 1))
        ax.xaxis.set_major_locator(_ticks(10, integer=True))
        ax.set(xlabel="End of day (the last point is final scoring)", ylabel="PP")
        ax.grid(color=GRID)
        ax.legend(frameon=False)

    return Chart(draw, 2.8, "Each seat's PP by day")
