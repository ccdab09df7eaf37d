import math
from functools import partial
from typing import Any

from kanbansim.api.results import Location, Result
from kanbansim.api.run import Run
from kanbansim.bots.loading import BotSpecs
from kanbansim.errors import BadInput
from kanbansim.reports import figures
from kanbansim.reports.pages import Exhibit, Page, Section
from kanbansim.rules.loading import Settings, Variants
from kanbansim.simulation.match import MOST_GAMES, Match, whole_number
from kanbansim.simulation.workers import Workers
from kanbansim.stats.ratings import head_to_head, ratings
from kanbansim.stats.table import Table
from kanbansim.storage.writing import games_asked_for, open_run

DEFAULT_GAMES = 20_000  # of heuristic bots; slower bots play fewer
_LEAST_DEFAULT = 600


def tournament(
    bots: BotSpecs,
    games: int | None = None,
    players: int = 4,
    seed: int = 0,
    rules: Variants = None,
    out: Location | None = None,
    *,
    set: Settings = None,
    resume: bool = False,
    workers: int | None = None,
    scheduler: Any = None,
) -> Result:
    """Play every bot in every seat on the same deals, store the games as a run, and write tournament.html there."""
    match = Match.of(players, "random", seed, rules, set).in_circles(bots)
    if match.players == 1:
        raise BadInput(
            "a tournament needs two or more players; `simulate --players 1 --bots A,B` compares bots at the solo game"
        )
    if len(match.bots) < 2:
        raise BadInput("a tournament needs at least two different bots")
    default = max(_LEAST_DEFAULT, int(DEFAULT_GAMES / max(1, match.cost)))
    games = whole_number("--games", games_asked_for(games, out, resume, default), 1, MOST_GAMES)
    games = math.ceil(games / match.games_a_deal) * match.games_a_deal
    with Workers(workers, scheduler) as pool, open_run(match, games, out, resume, pool) as writer:
        writer.play(games)
    run = Run(writer.folder)
    tables = _tables(run)
    standings = tables["bots"]
    charts = {
        "win_share": partial(
            figures.dots,
            standings,
            lambda row: row["bot"],
            {"": ("win_share", standings.rows)},
            "Win share for each seat played",
            1 / players,
        ),
        "rating": partial(
            figures.dots, standings, lambda row: row["bot"], {"": ("rating", standings.rows)}, "Rating", 0
        ),
    }
    sections = [
        Section("bots", standings.title, [Exhibit(standings, [chart() for chart in charts.values()])]),
        Section("pairs", tables["head_to_head"].title, [Exhibit(tables["head_to_head"])]),
    ]
    path = run.path / "tournament.html"
    Page(
        f"Tournament: {run.rule_set.name}",
        run.summary,
        sections,
        {"Games": run.summary, "Engine": run.manifest.engine_fingerprint},
    ).write(path)
    document = run.document | {"report": str(path)} | {name: table.records for name, table in tables.items()}
    return Result(run.summary, document, tables, path, charts=dict(charts))


def _tables(run: Run) -> dict[str, Table]:
    players, pairs = run.analysis.tallies.players, head_to_head(run)
    rated = ratings(pairs, run.bot_names)
    ranked = sorted(run.bot_names, key=lambda bot: -rated[bot].value)
    standings = [
        {
            "bot": bot,
            "win_share": players.mean("win_share", "win", bot=bot),
            "rating": rated[bot],
            "pp": players.mean("pp", "pp", bot=bot),
        }
        for bot in ranked
    ]
    meetings = [
        {"bot": bot, "rival": rival, "ahead": pairs.mean("rate", "ahead", bot=bot, rival=rival)}
        for place, bot in enumerate(ranked)
        for rival in ranked[place + 1 :]
    ]
    note = (
        f"Win share is for each seat played; par is {1 / run.player_count:.1%}. Ratings are on the Elo scale, with a "
        "mean of 0."
    )
    return {
        "bots": Table("Standings", note, standings),
        "head_to_head": Table(
            "Head to head", "How often the bot finishes ahead of the rival at the same table.", meetings
        ),
    }
