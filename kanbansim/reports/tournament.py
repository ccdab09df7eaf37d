"""The report of a tournament."""

import itertools

from kanbansim.measures.evidence import RunEvidence
from kanbansim.measures.seats import ahead_of, of_bot, rating
from kanbansim.measures.tallies import PAIRS
from kanbansim.reports.figures import Chart, dots, one
from kanbansim.reports.report import Report, Topic
from kanbansim.reports.wording import made_with
from kanbansim.stats.table import Row, Table
from kanbansim.storage.stored import StoredRun

STANDINGS, PAIRINGS = Topic[RunEvidence]("bots", "Standings"), Topic[RunEvidence]("pairs", "Head to head")


def _ranked(evidence: RunEvidence) -> list[str]:
    return sorted(evidence.bots, key=lambda bot: -rating(evidence, bot)["rating"].value)


def _charts(table: Table) -> dict[str, Chart]:
    name = "{bot}".format_map
    return {
        "win_share": dots(table, name, one(table, "win_share"), "Win share for each seat played", table.band),
        "rating": dots(table, name, one(table, "rating"), "Rating", (0, 0)),
    }


@STANDINGS.section(_charts, printed=("bot", "win_share", "rating", "pp"))
def bots(evidence: RunEvidence) -> Table:
    rows: list[Row] = [
        {"bot": bot, "win_share": of_bot(evidence, bot)["win_share"], **rating(evidence, bot), **of_bot(evidence, bot)}
        for bot in _ranked(evidence)
    ]
    par = 1 / evidence.players
    note = (
        f"A bot's win share is how often one of its seats wins, and {par:.1%} is an equal share. Ratings are on the "
        "Elo scale, with a mean of 0: a bot 100 above another finishes ahead of it in about 64% of games."
    )
    return Table(STANDINGS.heading, note, rows, band=(par, 0))


@PAIRINGS.section(printed=("bot", "rival", "ahead"))
def head_to_head(evidence: RunEvidence) -> Table:
    pairs = itertools.combinations(_ranked(evidence), 2)
    rows: list[Row] = [{"bot": bot, "rival": rival, **ahead_of(evidence, bot, rival)} for bot, rival in pairs]
    return Table(PAIRINGS.heading, "How often the bot finishes ahead of the rival at the same table.", rows)


def tournament_report(run: StoredRun) -> Report[RunEvidence]:
    evidence, title = RunEvidence(run, ("games", "players", PAIRS)), f"Tournament: {run.rule_set.name}"
    method = {"Games": run.summary} | made_with(evidence)
    return Report("tournament", title, run.summary, [STANDINGS, PAIRINGS], evidence, evidence.cautions, method=method)
