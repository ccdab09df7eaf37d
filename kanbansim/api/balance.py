from typing import Any

from kanbansim.api.report import REPORT, report
from kanbansim.api.run import Run
from kanbansim.bots.loading import BotSpecs
from kanbansim.paths import Location, settled
from kanbansim.reports.pages import check_page_path
from kanbansim.rules.loading import Settings, Variants
from kanbansim.rules.numbers import whole_number
from kanbansim.simulation.columns import MOST_GAMES
from kanbansim.simulation.match import Match
from kanbansim.simulation.workers import Workers
from kanbansim.stats.margins import Sizes, margins_of
from kanbansim.storage.options import resumable
from kanbansim.storage.writing import as_begun
from kanbansim.studies.balance.plan import plan_of
from kanbansim.studies.balance.play import balance_run
from kanbansim.studies.balance.precision import widths_of
from kanbansim.training.practice import ready_for_run


@resumable()
def balance(
    games: int | None = None,
    players: int = 4,
    bots: BotSpecs | None = None,
    seed: int = 0,
    rules: Variants = None,
    out: Location | None = None,
    *,
    set: Settings = None,
    thorough: bool = False,
    focus: str | None = None,
    precision: Sizes = None,
    margin: Sizes = None,
    retune: bool = True,
    fixed_seats: bool = False,
    resume: bool = False,
    workers: int | None = None,
    scheduler: Any = None,
) -> Run:
    """Play games and experiments, and find what is unbalanced. The run's folder gets the report, as report.html.

    By default the panel of learned bots plays. `thorough` adds the other experiments, and repeats the run with other
    bots and other readings of the rules. `focus` spends the games on one item, such as "final_goals.7". `precision`,
    such as "win_share=0.2", plays until the intervals are that narrow, and `games` is then the most that it may play.
    `margin` is the least difference that matters to you. Learned bots first practise any house rules, unless `retune`
    is False.
    """
    out = None if out is None else settled(out)
    margins, widths = margins_of(margin), widths_of(precision)
    match = Match.judging(players, bots, seed, rules, set, fixed_seats)
    match = as_begun(match, out, bots is not None, fixed_seats) if resume else match
    games = None if games is None else whole_number("--games", games, 1, MOST_GAMES)
    if resume and out is not None:
        check_page_path(out / REPORT, "report")
    with Workers(workers, scheduler) as pool:
        plan_of(match, thorough, focus)  # which refuses a bad focus
        match = ready_for_run(match, retune, out, resume, pool)
        folder = balance_run(match, games, out, thorough, focus, widths, margins, resume, pool)
    run = Run(folder, margin)
    report(run)
    return run
