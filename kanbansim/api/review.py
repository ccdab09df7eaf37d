from typing import Any

from kanbansim.api.coaching import review_result
from kanbansim.api.game import Game
from kanbansim.api.results import Result
from kanbansim.bots.loading import BotSpecs
from kanbansim.errors import BadInput
from kanbansim.paths import Location
from kanbansim.rules.numbers import whole_number
from kanbansim.simulation.workers import Workers
from kanbansim.storage.stored import StoredRun
from kanbansim.storage.stored_game import StoredGame
from kanbansim.studies.coach.analyser import Analyser


def review(
    run: StoredRun | Location | Game,
    game: int | None = None,
    seat: int | None = None,
    *,
    games: int | None = None,
    bots: BotSpecs | None = None,
    seed: int = 0,
    out: Location | None = None,
    workers: int | None = None,
    scheduler: Any = None,
) -> Result:
    """What each decision of a stored game cost, for one seat or all. The page goes into the run's folder, or to `out`.

    To judge a move, `bots` finish the game from it up to `games` times. `run` may also be a `Game`, with no number.
    """
    if isinstance(run, Game):
        if game is not None:
            raise BadInput("a Game needs no game number; give a seat as seat=")
        return run.review(seat, games=games, bots=bots, seed=seed, out=out, workers=workers, scheduler=scheduler)
    run = run if isinstance(run, StoredRun) else StoredRun(run, verify=False)
    if game is None and run.manifest.games > 1:
        raise BadInput(f"{run.path}: holds {run.manifest.games:,} games, so give the number of one, from 0")
    stored = StoredGame(run, 0 if game is None else game, bots)
    seat = None if seat is None else whole_number("--seat", seat, 1, run.player_count)
    if out is None:
        out = run.path / f"review-{stored.number}{f'-seat-{seat}' if seat else ''}.html"
    identity = {"run": str(run.path), "game": stored.number}
    analyser = Analyser.of(stored.match, bots, games, seed)
    with Workers(workers, scheduler) as pool:
        return review_result(analyser, stored.steps, seat, out, pool, stored.bot_names, identity)
