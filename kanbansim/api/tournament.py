from typing import Any

from kanbansim.api.results import Result
from kanbansim.api.run import Run
from kanbansim.bots.loading import BotSpecs
from kanbansim.paths import Location, settled
from kanbansim.reports.pages import check_page_path
from kanbansim.reports.tournament import tournament_report
from kanbansim.rules.loading import Settings, Variants
from kanbansim.simulation.match import Match
from kanbansim.simulation.workers import Workers
from kanbansim.storage.options import resumable
from kanbansim.storage.writing import as_begun
from kanbansim.studies.bots.tournament import tournament_run

_PAGE = "tournament.html"


@resumable()
def tournament(
    bots: BotSpecs | None = None,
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
    match = Match.of(players, "random", seed, rules, set)
    match = as_begun(match, out if resume else None, False) if bots is None else match.in_circles(bots)
    if resume and out is not None:
        check_page_path(out / _PAGE, "tournament")
    with Workers(workers, scheduler) as pool:
        run = Run(tournament_run(match, games, out, resume, pool))
    report = tournament_report(run)
    report.write(run.path / _PAGE)
    return Result.of(report, run.path / _PAGE, **run.document)
