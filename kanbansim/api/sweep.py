from collections.abc import Iterable
from typing import Any

from kanbansim.api.results import PageOutput, Result
from kanbansim.bots.loading import BotSpecs
from kanbansim.measures.catalogue import Patterns, listed_patterns
from kanbansim.paths import Location
from kanbansim.reports.sweep import sweep_report
from kanbansim.rules.loading import Settings, Variants
from kanbansim.rules.numbers import whole_number
from kanbansim.simulation.columns import MOST_GAMES
from kanbansim.simulation.match import Match
from kanbansim.simulation.workers import Workers
from kanbansim.stats.margins import Sizes, margins_of
from kanbansim.studies.compare.sweep import Sweep

DEFAULT_GAMES = 20_000


def sweep(
    key: str,
    values: Iterable[Any],
    target: str | None = None,
    games: int = DEFAULT_GAMES,
    players: int = 4,
    bots: BotSpecs | None = None,
    seed: int = 0,
    rules: Variants = None,
    out: Location | None = None,
    *,
    set: Settings = None,
    metrics: Patterns = (),
    retune: bool = True,
    margin: Sizes = None,
    fixed_seats: bool = False,
    workers: int | None = None,
    scheduler: Any = None,
) -> Result:
    """Show how the game responds to one key of the rules, by playing each of `values` on the same deals.

    With a `target`, such as "win_share.seat_4=0.25", it also estimates the value that would give that result.
    `metrics` names the measures to show.
    """
    output, games = PageOutput(out, "sweep"), whole_number("--games", games, 1, MOST_GAMES)
    margins = margins_of(margin)
    match = Match.judging(players, bots, seed, rules, set, fixed_seats)
    planned = Sweep(match, key, values, target, listed_patterns(metrics))
    with Workers(workers, scheduler) as pool:
        swept = planned.play(games, None if retune else False, margins, pool)
    return output.write(sweep_report(swept, match, games))
