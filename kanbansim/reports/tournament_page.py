"""The tables and the page of a tournament."""

import itertools
from functools import partial

from kanbansim.reports.figures import Chart, Charts, dots, one
from kanbansim.reports.pages import Chapter, Exhibit, Page
from kanbansim.stats.evidence import RunEvidence
from kanbansim.stats.measures.seats import head_to_head, of_bot, rating
from kanbansim.stats.table import Row, Table


def tournament_tables(evidence: RunEvidence) -> dict[str, Table]:
    ranked = sorted(evidence.bots, key=lambda bot: -rating(evidence, bot)["rating"].value)
    standings: list[Row] = [
        {
            "bot": bot,
            "win_share": of_bot(evidence, bot)["win_share"],
            **rating(evidence, bot),
            "pp": of_bot(evidence, bot)["pp"],
        }
        for bot in ranked
    ]
    meetings: list[Row] = [
        {"bot": bot, "rival": rival, **head_to_head(evidence, bot, rival)}
        for bot, rival in itertools.combinations(ranked, 2)
    ]
    par = 1 / evidence.players
    note = (
        f"A bot's win share is how often one of its seats wins, and {par:.1%} is an equal share. Ratings are on the "
        "Elo scale, with a mean of 0: a bot 100 above another finishes ahead of it in about 64% of games."
    )
    return {
        "bots": Table("Standings", note, standings, band=(par, 0)),
        "head_to_head": Table(
            "Head to head", "How often the bot finishes ahead of the rival at the same table.", meetings
        ),
    }


def tournament_charts(standings: Table) -> Charts:
    return {
        "win_share": partial(_chart, standings, "win_share", "Win share for each seat played", standings.band),
        "rating": partial(_chart, standings, "rating", "Rating", (0, 0)),
    }


def _chart(standings: Table, column: str, axis: str, band: tuple[float, float] | None) -> Chart:
    return dots(standings, "{bot}".format_map, one(standings, column), axis, band)


def tournament_page(evidence: RunEvidence, tables: dict[str, Table], notes: list[str]) -> Page:
    run, standings, pairs = evidence.run, tables["bots"], tables["head_to_head"]
    charts = [chart() for chart in tournament_charts(standings).values()]
    chapters = [
        Chapter("bots", standings.title, [Exhibit(standings, charts)]),
        Chapter("pairs", pairs.title, [Exhibit(pairs)]),
    ]
    method = {"Games": run.summary, "Engine": run.manifest.engine_fingerprint}
    return Page(f"Tournament: {evidence.rule_set.name}", run.summary, chapters, method, warnings=notes)
