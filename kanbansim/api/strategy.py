from typing import Any

from kanbansim.api.guide import CRIB, PAGE, Guide
from kanbansim.bots import panel
from kanbansim.bots.loading import BotSpecs
from kanbansim.paths import Location, settled
from kanbansim.reports.pages import check_page_path
from kanbansim.rules.loading import Settings, Variants
from kanbansim.simulation.match import Match
from kanbansim.simulation.workers import Workers
from kanbansim.stats.margins import Sizes, margins_of
from kanbansim.storage.options import resumable
from kanbansim.storage.writing import as_begun
from kanbansim.studies.guide import guide_run
from kanbansim.training.practice import ready_for_run


@resumable()
def strategy(
    games: int | None = None,
    players: int = 4,
    bots: BotSpecs | None = None,
    seed: int = 0,
    rules: Variants = None,
    out: Location | None = None,
    *,
    set: Settings = None,
    margin: Sizes = None,
    retune: bool = True,
    fixed_seats: bool = False,
    resume: bool = False,
    workers: int | None = None,
    scheduler: Any = None,
) -> Guide:
    """Play a run and the experiments of a player's guide, and write strategy.html and crib.html into its folder."""
    out = None if out is None else settled(out)
    margins_of(margin)  # refuse a bad one before any game is played
    match = Match.of(players, panel.NAME if bots is None else bots, seed, rules, set, fixed_seats)
    match = as_begun(match, out, bots is not None, fixed_seats) if resume else match
    if resume and out is not None:
        check_page_path(out / PAGE, "strategy")
        check_page_path(out / CRIB, "strategy")
    with Workers(workers, scheduler) as pool:
        match = ready_for_run(match, retune, out, resume, pool)
        guide = Guide(guide_run(match, games, out, resume, pool), margin)
    guide.report.write(guide.page)
    guide.report.write(guide.crib, "crib_page.html")
    return guide
