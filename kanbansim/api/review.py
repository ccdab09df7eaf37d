from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from kanbansim.api.replay import StoredGame
from kanbansim.api.results import Result
from kanbansim.bots.loading import BotSpecs
from kanbansim.errors import BadInput
from kanbansim.notation.steps import Step
from kanbansim.paths import Location, settled
from kanbansim.reports.figures import Charts
from kanbansim.reports.pages import check_page_path, for_notebook
from kanbansim.reports.review_page import win_chance_chart, write_review_page
from kanbansim.reports.review_tables import ReviewTables, cost_phrase
from kanbansim.rules.numbers import whole_number
from kanbansim.simulation.workers import Workers
from kanbansim.stats.table import Table
from kanbansim.storage.stored import StoredRun
from kanbansim.studies.judging import Judge
from kanbansim.studies.reviewing import reviewed

if TYPE_CHECKING:
    from kanbansim.api.game import Game


@dataclass(frozen=True, repr=False)
class Reviewed(Result):
    losses: Sequence[str] = ()  # a sentence for each player

    def _repr_html_(self) -> str:
        rows = [
            {name: row[name] for name in ("decision", "day", "seat", "mark", "action", "best")}
            | {"cost": cost_phrase(row)}
            for row in self.tables["mistakes"].records
        ]
        mistakes = Table(self.tables["mistakes"].title, "", rows, headings={"action": "Played", "best": "Better"})
        return for_notebook(" ".join([*self.losses, *self.notes]), [mistakes])


def review(
    run: "StoredRun | Location | Game",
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
    from kanbansim.api.game import Game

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
    judge = Judge.of(stored.match, bots, games, seed)
    return review_of(judge, stored.steps, seat, out, workers, scheduler, stored.bot_names, identity)


def review_of(
    judge: Judge,
    steps: Sequence[Step],
    seat: int | None,
    out: Location | None,
    workers: int | None,
    scheduler: Any,
    names: Sequence[str] = (),
    identity: dict[str, Any] | None = None,
) -> Result:
    """`names` are the players', and `identity` says which stored game this is."""
    match, path = judge.match, None if out is None else settled(out)
    if path:
        check_page_path(path, "review")  # before the work, which takes a while
    seats = range(1, match.players + 1) if seat is None else [whole_number("--seat", seat, 1, match.players)]
    if not any(step.is_decision and step.before.seat + 1 in seats for step in steps):
        raise BadInput(f"{'nobody has' if seat is None else f'seat {seat} has not'} made a move to review yet")
    with Workers(workers, scheduler) as pool:
        shown = ReviewTables(reviewed(judge, steps, seats, pool), names)
    title = f"Review of game {identity['game']}" if identity else "Review of a game"
    if path:
        write_review_page(path, title if seat is None else f"{title}, seat {seats[0]}", shown)
    document = {
        **(identity or {}),
        "rules": match.rule_set.name,
        "over": shown.is_over,
        **judge.settings,
        "notes": shown.notes,
        **{name: table.records for name, table in shown.tables.items()},
        "report": path and str(path),
    }
    charts: Charts = {"win_chances": partial(win_chance_chart, shown.chances)}
    return Reviewed(f"{title}, by {judge.method}", document, shown.tables, path, shown.notes, charts, shown.losses)
