import math
from typing import Any

from kanbansim.api.report import REPORT, report
from kanbansim.api.run import Run
from kanbansim.bots.loading import BotSpecs
from kanbansim.paths import Location, settled
from kanbansim.reports.pages import check_page_path
from kanbansim.rules.loading import Settings, Variants
from kanbansim.rules.numbers import whole_number
from kanbansim.simulation.match import MOST_GAMES, Match
from kanbansim.simulation.progress import say
from kanbansim.simulation.workers import Workers
from kanbansim.storage.writing import as_begun, games_asked_for, open_run
from kanbansim.studies.balancing import Precision, check_reruns, duration, play_study, widths_of
from kanbansim.studies.sizes import Sizes, margins_of
from kanbansim.studies.study import plan_study

DEFAULT_GAMES = 360_000  # of heuristic bots; slower bots play fewer
PANEL_COST = 90_000  # in those games. It is less, since a panel's run has more experiments.
_FIRST_LOOK = 24_000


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
    fixed_seats: bool = False,
    resume: bool = False,
    workers: int | None = None,
    scheduler: Any = None,
) -> Run:
    """Play games and experiments, and find what is unbalanced. The run's folder gets the report, as report.html.

    By default the panel of learned bots plays. `thorough` adds the other experiments, and repeats the run with other
    bots and other readings of the rules. `focus` spends the games on one item, such as "final_goals.7". `precision`,
    such as "win_share=0.2", plays until the intervals are that narrow, and `games` is then the most that it may play.
    `margin` is the least difference that matters to you.
    """
    out = None if out is None else settled(out)
    margins, widths = margins_of(margin), widths_of(precision)
    match = Match.judging(players, bots, seed, rules, set, fixed_seats)
    match = as_begun(match, out, bots is not None) if resume else match
    usual = PANEL_COST if match.members else DEFAULT_GAMES
    default = math.ceil((_FIRST_LOOK if widths else usual) / max(1, match.cost))
    most = MOST_GAMES if games is None else whole_number("--games", games, 1, MOST_GAMES)
    games = (
        games_asked_for(None, out, resume, min(default, most))
        if widths
        else games_asked_for(None if games is None else most, out, resume, default)
    )
    study = plan_study(match, thorough, focus)
    if resume and out is not None:  # whatever would be refused later is refused before anything changes
        check_page_path(out / REPORT, "report")
        check_reruns(study, out)
    experiments = {name: experiment for name, (experiment, _) in study.experiments.items()}
    with (
        Workers(workers, scheduler) as pool,
        open_run(study.match, games, out, resume, pool, experiments) as writer,
        writer.more_planned(),
    ):
        if thorough:
            say(
                f"This will take about {duration(study, games, pool)}. If it is stopped, add --resume --out "
                f"{writer.folder}"
            )
        play_study(study, writer, games, Precision(widths, most), margins)
    run = Run(writer.folder, margin)
    report(run)
    return run
