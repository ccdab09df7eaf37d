import math
from typing import Any

from kanbansim.api.guide import Guide
from kanbansim.bots import panel
from kanbansim.bots.loading import BotSpecs
from kanbansim.paths import Location, settled
from kanbansim.reports.guide.contents import CRIB, PAGE
from kanbansim.reports.pages import check_page_path
from kanbansim.rules.loading import Settings, Variants
from kanbansim.rules.numbers import whole_number
from kanbansim.simulation.match import MOST_GAMES, Match
from kanbansim.simulation.workers import Workers
from kanbansim.storage.writing import as_begun, games_asked_for, open_run
from kanbansim.studies.sizes import Sizes, margins_of
from kanbansim.studies.strategy.experiments import plan
from kanbansim.studies.study import scaled

DEFAULT_GAMES = 12_000  # of the panel; slower bots play fewer
_PANEL_COST = 3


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
    fixed_seats: bool = False,
    resume: bool = False,
    workers: int | None = None,
    scheduler: Any = None,
) -> Guide:
    """Play a run and the experiments of a player's guide, and write strategy.html and crib.html into its folder."""
    out = None if out is None else settled(out)
    margins_of(margin)  # refuse a bad one before any game is played
    match = Match.of(players, panel.NAME if bots is None else bots, seed, rules, set, fixed_seats)
    match = as_begun(match, out, bots is not None) if resume else match
    experiments = plan(match)
    default = math.ceil(DEFAULT_GAMES / max(1, match.cost / _PANEL_COST))
    most = int(MOST_GAMES / max(share for _, share in experiments.values()))
    games = whole_number("--games", games_asked_for(games, out, resume, default), 1, most)
    if resume and out is not None:
        check_page_path(out / PAGE, "strategy")
        check_page_path(out / CRIB, "strategy")
    jobs = {name: job for name, (job, _) in experiments.items()}
    with (
        Workers(workers, scheduler) as pool,
        open_run(match, games, out, resume, pool, jobs) as writer,
        writer.more_planned(),
    ):
        writer.play(writer.manifest.games)
        for name, (job, share) in experiments.items():
            writer.experiment(name, job, scaled(writer.manifest.games, share))
    guide = Guide(writer.folder, margin)
    guide.contents.write(guide.path, guide.cautions)
    return guide
