import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from kanbansim.api.coaching import ToReview, review_result
from kanbansim.api.game import Game
from kanbansim.api.results import Result
from kanbansim.bots.loading import BotSpecs
from kanbansim.errors import BadInput
from kanbansim.paths import Location, shortened
from kanbansim.rules.numbers import whole_number
from kanbansim.simulation.workers import Workers
from kanbansim.storage.envelope import digest
from kanbansim.storage.stored import StoredRun
from kanbansim.storage.stored_game import StoredGame
from kanbansim.studies.coach.analyser import Analyser

Reviewable = StoredRun | Location | Game


def review(
    run: Reviewable | Sequence[Reviewable | tuple[StoredRun | Location, int]],
    game: int | Iterable[int] | None = None,
    seat: int | None = None,
    *,
    games: int | None = None,
    bots: BotSpecs | None = None,
    seed: int = 0,
    out: Location | None = None,
    workers: int | None = None,
    scheduler: Any = None,
) -> Result:
    """What each turn of a stored game cost, and why. The page goes into the run's folder, or to `out`.

    To judge a plan, `bots` finish the game from it up to `games` times. `run` may also be a `Game`, with no number.
    For the habits of several games, give several numbers, or a list of runs, `Game`s or pairs of a run and a number.
    """
    asked, listed, folders = _games_asked_for(run, game), [], list[Path]()
    for place, (source, number) in enumerate(asked):
        if isinstance(source, Game):
            if number is not None:
                raise BadInput("a Game needs no game number; give a seat as seat=")
            one = ToReview(Analyser.of(source.match, bots, games, seed), source.steps(), seat)
            listed.append(
                one._replace(label=f"game {place}", identity={"run": None, "game": place}) if asked[1:] else one
            )
            continue
        opened = source if isinstance(source, StoredRun) else StoredRun(source, verify=False)
        if number is None and opened.manifest.games > 1:
            raise BadInput(f"{opened.path}: holds {opened.manifest.games:,} games, so give the number of one, from 0")
        stored = StoredGame(opened, 0 if number is None else number, bots)
        identity: dict[str, Any] = {"run": str(opened.path), "game": stored.number}
        if any(each.identity == identity for each in listed):
            raise BadInput(f"{opened.path}: game {stored.number} is named twice")
        own = seat if seat is None else whole_number("--seat", seat, 1, opened.player_count)
        own = own or (opened.manifest.persons_seat if asked[1:] else None)
        label = f"game {stored.number}" + f" in {shortened(opened.path)}" * (len({str(each) for each, _ in asked}) > 1)
        analyser = Analyser.of(stored.match, bots, games, seed)
        listed.append(ToReview(analyser, stored.steps, own, label, stored.bot_names, identity))
        folders.append(opened.path)
    if out is None and folders:
        first = listed[0]
        name = f"{first.identity['game']}{f'-seat-{first.seat}' if first.seat else ''}"
        if asked[1:]:  # each set of games has a page of its own
            name = f"habits-{digest([(each.identity, each.seat) for each in listed])[:8]}"
        out = folders[0] / f"review-{name}.html"
    with Workers(workers, scheduler) as pool:
        return review_result(listed, out, pool)


def _games_asked_for(run: Any, game: Any) -> list[tuple[Reviewable, Any]]:
    numbers = list(game) if isinstance(game, Iterable) and not isinstance(game, str) else [game]
    asked = []
    for each in run if isinstance(run, list | tuple) else [run]:
        is_pair = isinstance(each, tuple) and len(each) == 2
        if not isinstance(each[0] if is_pair else each, StoredRun | Game | str | os.PathLike):
            raise BadInput(
                "review takes a run, a folder or a Game, or a list of those or of pairs of a run and a number"
            )
        asked += [each] if is_pair else [(each, number) for number in numbers]
    if not asked:
        raise BadInput("there is no game to review")
    return asked
