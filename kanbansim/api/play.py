from kanbansim.api.run import Run
from kanbansim.bots.loading import BotSpecs
from kanbansim.interactive.saved_game import open_game, table_for
from kanbansim.interactive.terminal.prompt import Prompt, say_where_it_is_saved
from kanbansim.paths import Location, settled
from kanbansim.rules.loading import Settings, Variants
from kanbansim.simulation.workers import Workers
from kanbansim.storage import store
from kanbansim.storage.person import last_unfinished


def play(
    players: int | None = None,
    bots: BotSpecs | None = None,
    seat: int | None = None,
    seed: int | None = None,
    rules: Variants = None,
    out: Location | None = None,
    *,
    set: Settings = None,
    resume: bool = False,
    workers: int | None = None,
) -> Run:
    """Play one game at the keyboard: by default in seat 1 of 4, against `learned`, on a new deal.

    It is saved after every move, in `out` or a fresh folder under runs/. `resume` goes on with the game there, or
    with the last unfinished one, and whatever is left out is then as it was.
    """
    folder = settled(out) if out is not None else last_unfinished(settled(store.RUNS)) if resume else None
    match, seat = table_for(players, bots, seat, seed, rules, set, folder if resume else None)
    with Workers(workers) as pool, open_game(match, seat, folder, resume, pool) as game:
        Prompt(game, pool).run()
    say_where_it_is_saved(game)
    return Run(game.folder)
