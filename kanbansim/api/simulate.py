from typing import Any

from kanbansim.api.run import Run
from kanbansim.bots.loading import BotSpecs
from kanbansim.paths import Location, settled
from kanbansim.rules.loading import Settings, Variants
from kanbansim.rules.numbers import whole_number
from kanbansim.simulation.columns import MOST_GAMES
from kanbansim.simulation.match import Match
from kanbansim.simulation.workers import Workers
from kanbansim.storage.options import resumable
from kanbansim.storage.writing import as_begun, games_asked_for, open_run
from kanbansim.training.practice import as_recorded

DEFAULT_GAMES = 10_000


@resumable()
def simulate(
    games: int | None = None,
    players: int = 4,
    bots: BotSpecs | None = None,
    seed: int = 0,
    rules: Variants = None,
    out: Location | None = None,
    *,
    set: Settings = None,
    fixed_seats: bool = False,
    resume: bool = False,
    workers: int | None = None,
    scheduler: Any = None,
) -> Run:
    """Play games and store them as Parquet tables, in the folder `out` or in a new one under runs/.

    A short list of `bots` repeats to fill the table, and each deal is played in every seating of them, unless
    `fixed_seats`. `rules` are variants to apply, and `set` then changes single values. `resume=True` finishes a run
    that was stopped, or extends it to more `games`.
    """
    out = None if out is None else settled(out)
    games = whole_number("--games", games_asked_for(games, out, resume, DEFAULT_GAMES), 1, MOST_GAMES)
    match = Match.of(players, "heuristic" if bots is None else bots, seed, rules, set, fixed_seats)
    match = as_begun(match, out, bots is not None, fixed_seats) if resume else match
    with Workers(workers, scheduler) as pool, open_run(as_recorded(match, pool), games, out, resume, pool) as writer:
        writer.play(games)
    return Run(writer.folder)
