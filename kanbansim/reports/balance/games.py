"""How games go: where PP come from, how long games last, and how they end."""

from kanbansim.measures import games as measured
from kanbansim.measures import seats
from kanbansim.measures.evidence import RunEvidence
from kanbansim.measures.family import with_rivals
from kanbansim.measures.tallies import CLOSE_MARGIN, MOST_MARGIN
from kanbansim.reports.figures import Chart, bars, by_bot, dots
from kanbansim.reports.report import Shown, Topic
from kanbansim.reports.wording import replay_command
from kanbansim.rules.terms import title
from kanbansim.stats.table import Row, Table

TOPIC = Topic[RunEvidence]("games", "How games go", place=70)
_ENDINGS = {
    "days.mean": "Mean days",
    "days.median": "Median days",
    "weeks.mean": "Weeks scored",
    "meetings.mean": "Meetings held",
    "ending.weeks": "Ends with only the Week marker on its last space",
    "ending.meetings": "Ends with only the Production Cycle marker there",
    "ending.both": "Ends with both there",
    "cut_off.rate": "Cut off at the last day allowed",
    "pp.winner": "Winning score",
    "pp.margin": "Winning margin",
    "close.rate": f"Won by {CLOSE_MARGIN} PP or fewer",
    "tie_break.rate": "Won on a tie-break",
    "shared.rate": "The win is shared",
    "comeback.rate": "The winner was not leading after the first meeting",
    "from_last.rate": "The winner was last after the first meeting",
}


def _source_chart(table: Table) -> Chart:
    return dots(table, lambda row: title(str(row["source"])), by_bot(table, "pp"), "PP a player", (0, 0))


@TOPIC.section(_source_chart, shown=Shown.FOLDED)
def pp_sources(evidence: RunEvidence) -> Table:
    rows: list[Row] = [
        {"bot": bot, "source": source, **seats.bot_from_source(evidence, bot, source)}
        for bot in evidence.bots
        for source in seats.sources(evidence)
    ]
    return Table("PP by source", "Where the average player's final score comes from.", rows)


@TOPIC.section()
def habits(evidence: RunEvidence) -> Table:
    rows: list[Row] = [{"bot": bot, **seats.habits(evidence, bot)} for bot in evidence.bots]
    return Table("A player's game, and Sandra's penalties", "What the average player does in one game.", rows)


@TOPIC.section(lambda table: bars(table, "days", "Days"), shown=Shown.FOLDED)
def game_length(evidence: RunEvidence) -> Table:
    lengths = evidence.tallies.lengths.numbers("days")
    return Table("Game length", "", [{"days": days, **measured.of_length(evidence, days)} for days in lengths])


@TOPIC.section(lambda table: bars(table, "margin", "PP over second place"), with_rivals, Shown.FOLDED)
def winning_margins(evidence: RunEvidence) -> Table:
    leads = evidence.tallies.margins.numbers("margin")
    rows: list[Row] = [{"margin": pp, **measured.of_margin(evidence, pp)} for pp in leads]
    return Table("Winning margins", f"The winner's PP over second place. {MOST_MARGIN} means that or more.", rows)


@TOPIC.section()
def endings(evidence: RunEvidence) -> Table:
    figures = measured.ending(evidence) | (measured.finish(evidence) if with_rivals(evidence) else {})
    rows: list[Row] = [
        {"metric": name, "measure": text, "value": figures[name]} for name, text in _ENDINGS.items() if name in figures
    ]
    return Table("How games end", "", rows)


@TOPIC.section()
def extreme_games(evidence: RunEvidence) -> Table:
    rows: list[Row] = [
        {"extreme": name, "value": value, "game": game, "command": replay_command(evidence.run.path, game)}
        for name, (value, game) in evidence.tallies.extremes.items()
    ]
    note = "Values are in PP or days. A comeback is how far behind the winner was after the first meeting."
    return Table("Extreme games", note, rows)
