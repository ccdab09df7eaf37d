from collections.abc import Mapping
from typing import Any

from kanbansim.api.game import Game
from kanbansim.api.results import Result
from kanbansim.bots.loading import BotSpecs
from kanbansim.errors import BadInput
from kanbansim.paths import Location
from kanbansim.rules.loading import Settings, Variants


def advise(
    position: Mapping[str, Any] | Location | Game,
    rules: Variants = None,
    *,
    set: Settings = None,
    games: int | None = None,
    bots: BotSpecs | None = None,
    seed: int = 0,
    workers: int | None = None,
    scheduler: Any = None,
) -> Result:
    """Rank the plans of a position, and its moves. It is a `Game`, or whatever `Game.from_state` takes.

    To judge a plan, `bots` finish the game from it up to `games` times, using only what the seat to act can see.
    """
    if not isinstance(position, Game):
        position = Game.from_state(position, rules, set, seed)
    elif rules is not None or set is not None:
        raise BadInput("a Game has its rules; to change them, give game.state in its place")
    return position.advise(games=games, bots=bots, seed=seed, workers=workers, scheduler=scheduler)
