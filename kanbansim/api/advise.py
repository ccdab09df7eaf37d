from collections.abc import Mapping, Sequence
from typing import Any

from kanbansim.api.game import Game
from kanbansim.api.results import Result
from kanbansim.bots.loading import BotSpecs
from kanbansim.engine.state import State
from kanbansim.errors import BadInput
from kanbansim.notation.actions import Notation
from kanbansim.notation.position import position as position_of
from kanbansim.notation.summary import waiting_for
from kanbansim.paths import Location
from kanbansim.rules.loading import Settings, Variants
from kanbansim.simulation.workers import Workers
from kanbansim.studies.advising import ranked_moves
from kanbansim.studies.judging import Judge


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
    """Rank the moves of a position, best first. It is a `Game`, or whatever `Game.from_state` takes.

    To judge a move, `bots` finish the game from it up to `games` times, using only what the seat to act can see.
    """
    if not isinstance(position, Game):
        position = Game.from_state(position, rules, set, seed)
    elif rules is not None or set is not None:
        raise BadInput("a Game has its rules; to change them, give game.state in its place")
    return position.advise(games=games, bots=bots, seed=seed, workers=workers, scheduler=scheduler)


def advice_on(
    judge: Judge, state: State, legal: Sequence[int], assumed: Sequence[str], workers: int | None, scheduler: Any
) -> Result:
    with Workers(workers, scheduler) as pool:
        moves = ranked_moves(judge, state, legal, pool)
    notation, best = Notation(judge.match.rule_set, judge.match.rules), moves.rows[0]["action"]
    as_data = {action.name: action.as_dict() for action in (notation.action(state, code) for code in legal)}
    notes = [*(f"Assumed: {guess}" for guess in assumed), *judge.notes]
    document = {
        "seat": int(state.seat) + 1,
        "best": best,
        "rules": judge.match.rule_set.name,
        **judge.settings,
        "notes": notes,
        "moves": [row | {"move": as_data[str(row["action"])]} for row in moves.records],
    }
    summary = f"{waiting_for(position_of(state, notation))}. The best move found is to {best}"
    return Result(summary, document, {"moves": moves}, notes=notes)
