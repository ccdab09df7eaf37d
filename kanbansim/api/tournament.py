import math
from typing import Any

from kanbansim.api.results import Result
from kanbansim.api.run import Run
from kanbansim.bots.loading import BotSpecs
from kanbansim.errors import BadInput
from kanbansim.paths import Location, settled
from kanbansim.reports.pages import check_page_path
from kanbansim.reports.tournament_page import tournament_charts, tournament_page, tournament_tables
from kanbansim.rules.loading import Settings, Variants
from kanbansim.rules.numbers import whole_number
from kanbansim.simulation.match import MOST_GAMES, Match
from kanbansim.simulation.workers import Workers
from kanbansim.stats.evidence import RunEvidence
from kanbansim.stats.tallies import PAIRS
from kanbansim.storage.writing import games_asked_for, open_run

DEFAULT_GAMES = 20_000  # of heuristic bots; slower bots play fewer
_LEAST_DEFAULT = 600
_PAGE = "tournament.html"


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
    """Rate two or more bots, by playing each of them in every seat of the same deals.

    The games are stored as a run in `out`, or in a new folder under runs/, with a page named tournament.html.
    `games` is the total for all the bots, and is rounded up to whole deals.
    """
    out = None if out is None else settled(out)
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
    if resume and out is not None:
        check_page_path(out / _PAGE, "tournament")
    with Workers(workers, scheduler) as pool, open_run(match, games, out, resume, pool) as writer:
        writer.play(games)
    run = Run(writer.folder)
    evidence = RunEvidence(run, ("games", "players", PAIRS))
    tables, path = tournament_tables(evidence), run.path / _PAGE
    tournament_page(evidence, tables, run.cautions).write(path, "tournament")
    document = run.document | {"report": str(path)} | {name: table.records for name, table in tables.items()}
    return Result(run.summary, document, tables, path, run.cautions, tournament_charts(tables["bots"]))
