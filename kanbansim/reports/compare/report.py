"""The tables of a comparison. Each has the rows of every variant, and people see a part for each."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from markupsafe import Markup

from kanbansim.measures.evidence import SECOND_OPINION
from kanbansim.measures.tile_wording import why
from kanbansim.reports.compare.answer import answer_for, tile_name
from kanbansim.reports.figures import Chart, Series, dots
from kanbansim.reports.finding import Finding
from kanbansim.reports.measure_names import chart_name, plain_name
from kanbansim.reports.pages import render
from kanbansim.reports.report import Report, Shown, Topic
from kanbansim.reports.tile_cards import Card, Printed, final_goal_card
from kanbansim.reports.wording import house_rules, margins_phrase, replay_command, sentence
from kanbansim.rules.terms import title
from kanbansim.stats.bounded import corrected
from kanbansim.stats.estimates import Kind
from kanbansim.stats.table import Row, Table, estimate_in
from kanbansim.studies.compare.comparison import Arm, Comparison
from kanbansim.studies.compare.new_tiles import NewTile

HEADLINES = Topic[Comparison]("headlines", "The headlines")
TILES = Topic[Comparison]("tiles", "New and changed tiles")
PLAY = Topic[Comparison]("play", "How play changed")
DETAILS = Topic[Comparison]("details", "The details")
_AXES: dict[Kind, str] = {
    "win_share": "Change in win share, points",
    "pp": "Change in PP",
    "rate": "Change in rate, points",
    "days": "Change in days",
    "count": "Change in count",
    "rating": "Change in rating",
}


def _label(row: Row) -> str:
    return chart_name(str(row["metric"])) if "metric" in row else sentence(str(row["what"]))


def _charts(prefix: str) -> Callable[[Table], dict[str, Chart]]:
    """One for each kind of figure in a table."""

    def charts(table: Table) -> dict[str, Chart]:
        found = {}
        for kind, axis in _AXES.items():
            rows = [row for row in table.rows if estimate_in(row, "difference").kind == kind]
            names = dict.fromkeys(str(row["name"]) for row in rows)
            series: Series = {name: ("difference", [row for row in rows if row["name"] == name]) for name in names}
            if rows:
                found[prefix + kind] = dots(table, _label, series, axis, (0, 0))
        return found

    return charts


def _by_variant(comparison: Comparison, table: Table) -> Iterator[Table]:
    for arm in comparison.arms:
        rows = [row for row in table.rows if row["name"] == arm.name]
        unused = () if arm.variant.members else ("members_agree",)
        yield replace(table, title=f"{arm.name}, from {arm.games:,} games", rows=rows).without(*unused)


@HEADLINES.section(_charts(""), shown=Shown.NOT)
def metrics(comparison: Comparison) -> Table:
    rows = [{"name": arm.name, **row} for arm in comparison.arms for row in arm.metrics.rows]
    return Table("All the measures", "", rows, signed=("difference", SECOND_OPINION))


@DETAILS.section(_charts("details_"), shown=Shown.FOLDED, hidden=("name", "headline"), split=_by_variant)
def details(comparison: Comparison) -> Table:
    table, note = metrics(comparison), "Of the details that are called changed, one in twenty at most should be luck."
    return replace(table, title=DETAILS.heading, note=note, rows=[row for row in table.rows if not row["headline"]])


@HEADLINES.section(
    hidden=("name", "headline"),
    split=_by_variant,
    printed=("metric", "difference", "verdict", "members_agree", SECOND_OPINION),
)
def headlines(comparison: Comparison) -> Table:
    table = metrics(comparison)
    note = "The variant less the baseline. A player's total score has a margin of its own."
    return replace(table, title=HEADLINES.heading, note=note, rows=[row for row in table.rows if row["headline"]])


@HEADLINES.findings
def _answers(comparison: Comparison) -> Iterator[Finding]:
    return map(answer_for, comparison.arms)


def _cards(comparison: Comparison) -> Markup:
    variants = {
        arm.name: [
            (sentence(tile_name(tile)), tile, _totals(tile), why(tile.judgement), _final_goal_card(tile))
            for tile in arm.tiles
        ]
        for arm in comparison.arms
    }
    return render("new_tiles.html", variants=variants)


def _totals(tile: NewTile) -> dict[str, Printed]:
    figures = {"Worth, PP": tile.pp, "Times a player gets it": tile.times}
    return {name: Printed.of(figure) for name, figure in figures.items() if figure and figure.count}


def _final_goal_card(tile: NewTile) -> Card | None:
    return final_goal_card(tile.evidence, tile.name, tile.judgement) if tile.evidence else None


@TILES.section(drawn=_cards, printed=("name", "tile", "pp", "times", "verdict", "reasons"))
def tiles(comparison: Comparison) -> Table:
    rows: list[Row] = [
        {
            "name": arm.name,
            "tile": f"{tile.kind}.{tile.name}",
            "is": tile.words,
            "pp": corrected(tile.pp, tile.judgement.tests),
            "printed_low": min((round(each.value, 2) for each in tile.others), default=None),
            "printed_high": max((round(each.value, 2) for each in tile.others), default=None),
            "times": tile.times and round(tile.times.value, 2),
            "verdict": tile.judgement.verdict,
            "reasons": ", ".join(tile.judgement.reasons),
            "why": why(tile.judgement),
        }
        for arm in comparison.arms
        for tile in arm.tiles
    ]
    note = (
        "Each was put into play on purpose. PP is what a Final Goal pays a player, less tokens; what a Performance "
        "Goal pays the table in a meeting; what an Award or garage tile adds to its taker's score; a power's lead over "
        "the rivals; or the PP that an effect pays a player. Times are how often a player gets an effect in a game."
    )
    return Table(TILES.heading, note, rows, headings={"name": "Variant"})


def _measurable(comparison: Comparison, table: Table) -> Iterator[Table]:
    rows = [row for row in table.rows if row["verdict"] == "changed"]
    for arm, part in zip(comparison.arms, _by_variant(comparison, replace(table, rows=rows)), strict=True):
        only = " Only the deals with a new or changed Final Goal are counted." if arm.play.is_of_new_tiles else ""
        yield replace(part, title=arm.name, note=table.note + only)


@PLAY.section(_charts("play_"), shown=Shown.FOLDED, hidden=("name", "verdict"), split=_measurable)
def play(comparison: Comparison) -> Table:
    rows: list[Row] = [
        {
            "name": arm.name,
            "aspect": each.aspect,
            "what": f"PP from {title(each.what)}" if each.aspect == "source" else each.what,
            "difference": each.difference,
            "verdict": "changed" if each.size else "inconclusive",
            "baseline": each.baseline,
            "variant": each.variant,
        }
        for arm in comparison.arms
        for each in arm.play.changes
    ]
    return Table(PLAY.heading, "What measurably differs for one player in one game.", rows, signed=("difference",))


@PLAY.findings
def _examples(comparison: Comparison) -> Iterator[Finding]:
    for arm in comparison.arms:
        if example := arm.play.example:
            text = (
                f"Game {example.game} shows what {arm.name} does. The table's {example.what} come to "
                f"{example.baseline} under the baseline, and {example.variant} under the variant."
            )
            commands = " and ".join(f"`{replay_command(run, example.game)}`" for run in arm.runs or ())
            support = f"Watch it with {commands}." if commands else "With a folder as `--out`, its replay is kept."
            yield Finding("example", text, "measured", support=support, is_headline=False)


def comparison_report(comparison: Comparison) -> Report[Comparison]:
    arms, baseline = comparison.arms, comparison.arms[0].baseline
    listings = {f"Baseline: {baseline.rule_set.name}": house_rules(baseline.rule_set) or "The printed game."}
    listings |= {f"Variant: {arm.name}": house_rules(arm.variant.rule_set) or "The printed game." for arm in arms}
    method = {
        "Margins": f"{margins_phrase(comparison.margins)}, and {comparison.margins.score:g} PP of a total score",
        "Stopping": "It may stop early once every headline is settled. The intervals allow for that.",
    }
    about: dict[str, Any] = {"baseline": baseline.rule_set.name, "members": len(baseline.members)}
    about["variants"] = [_as_json(comparison, arm) for arm in arms]
    title, topics = "Comparison of rule sets", [HEADLINES, TILES, PLAY, DETAILS]
    return Report(
        "compare",
        title,
        comparison.summary,
        topics,
        comparison,
        comparison.notes,
        about,
        method,
        listings,
        has_own_json=True,
    )


def _as_json(comparison: Comparison, arm: Arm) -> dict[str, Any]:
    answer = answer_for(arm)
    own = {
        section.name: [row for row in section(comparison).records if row["name"] == arm.name]
        for section in (metrics, tiles, play)
    }
    own["metrics"] = [row | {"measure": plain_name(str(row["metric"]))} for row in own["metrics"]]
    return {
        "name": arm.name,
        "players": arm.variant.players,
        "games": arm.games,
        "members": len(arm.variant.members),
        "paired": arm.paired,
        "verdict": answer.verdict,
        "text": answer.text,
        "next": answer.next,
        "practice": arm.practice and arm.practice.model_dump(mode="json"),
        "baseline_run": arm.runs and str(arm.runs[0]),
        "run": arm.runs and str(arm.runs[1]),
        "example_game": arm.play.example and arm.play.example.game,
        **own,
    }
