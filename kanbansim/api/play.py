from collections.abc import Mapping
from pathlib import Path
from typing import Any

from kanbansim.api.run import Run
from kanbansim.bots.loading import BotSpecs
from kanbansim.errors import BadInput
from kanbansim.interactive.saved_game import open_game, table_for
from kanbansim.interactive.starting import at_decision, at_position
from kanbansim.interactive.terminal.prompt import Prompt, say_where_it_is_saved
from kanbansim.paths import Location, settled
from kanbansim.rules.loading import Settings, Variants
from kanbansim.simulation.workers import Workers
from kanbansim.storage import store
from kanbansim.storage.person import last_unfinished
from kanbansim.storage.stored import StoredRun


def play(
    players: int | None = None,
    bots: BotSpecs | None = None,
    seat: int | None = None,
    seed: int | None = None,
    rules: Variants = None,
    out: Location | None = None,
    *,
    set: Settings = None,
    start: StoredRun | Location | Mapping[str, Any] | None = None,
    game: int | None = None,
    decision: int | None = None,
    day: int | None = None,
    resume: bool = False,
    workers: int | None = None,
) -> Run:
    """Play one game at the keyboard: by default in seat 1 of 4, against `learned`, on a new deal.

    It is saved after every move, in `out` or a fresh folder under runs/. `resume` goes on with the game there, or
    with the last unfinished one, and whatever is left out is then as it was.

    `start` is a position, or a run of which you take up one `game` at a `decision`, or on a `day`.
    """
    if start is not None and resume:
        raise BadInput("--start begins a new game, and --resume goes on with one: give only one of them")
    folder = settled(out) if out is not None else last_unfinished(settled(store.RUNS)) if resume else None
    source = start if isinstance(start, StoredRun | Mapping | None) else settled(start)
    if isinstance(source, Path) and source.is_dir():
        source = StoredRun(source, verify=False)
    if isinstance(source, StoredRun):
        _refuse("cannot change a stored game", players=players, seed=seed, rules=rules, set=set)
        match, seat, begun = at_decision(source, game, decision, day, seat, bots)
    else:
        _refuse("needs a run's folder as --start", game=game, decision=decision, day=day)
        if source is None:
            (match, seat), begun = table_for(players, bots, seat, seed, rules, set, folder if resume else None), None
        else:
            _refuse("cannot change a position", players=players)
            match, seat, begun = at_position(source, seat, bots, seed, rules, set)
    with Workers(workers) as pool, open_game(match, seat, folder, resume, pool, begun) as played:
        Prompt(played, pool).run()
    say_where_it_is_saved(played)
    return Run(played.folder)


def _refuse(reason: str, **options: object) -> None:
    for name, value in options.items():
        if value is not None:
            raise BadInput(f"--{name} {reason}")
