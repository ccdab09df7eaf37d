"""A person's game as a run of one game.

Until it is over the run is partial: it has no rows, and run.json holds the moves so far. So no table ever counts a game
that was not finished.
"""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import polars as pl

from kanbansim.bots.loading import Bot, Parameters
from kanbansim.compiler.records import blanks
from kanbansim.engine.state import State
from kanbansim.errors import BadInput
from kanbansim.notation.history import moves_of
from kanbansim.notation.steps import Step
from kanbansim.simulation.match import Match
from kanbansim.simulation.outcomes import Outcome, Recorded, record_outcome
from kanbansim.simulation.tables import recorded_tables
from kanbansim.storage.chunks import write_chunk
from kanbansim.storage.manifest import PERSON, Manifest, read_manifest, write_log, write_manifest
from kanbansim.storage.start import Start
from kanbansim.storage.store import MANIFEST

_NOT_IN_A_POSITION = {
    "games": ("recycling", "demand", "kanban_card"),
    "players": ("starting_space", "first_workstation"),
}


class Person(Bot):
    """Holds a person's seat at a table of bots. It is never asked for a move."""

    def __init__(self) -> None:
        super().__init__(Parameters(name=PERSON, kind="random"))

    def stored(self) -> dict[str, Any]:
        return {"name": PERSON, "kind": PERSON}


def saved_steps(folder: Path, manifest: Manifest, match: Match) -> list[Step]:
    """The game as far as it has been played. It is refused unless it comes out as it was saved."""
    start, details = Start.of(folder, manifest), manifest.details
    steps = start.steps(match, details.get("moves", start.inherited))
    if steps is not None and moves_of(steps).startswith(start.inherited):
        reached = (steps[-1].after if steps else start.first_state(match)).ledger.moves
        if reached == details.get("moves_hash", reached):
            return steps
    raise BadInput(
        f"{folder / MANIFEST}: its moves are not those of its game: it is damaged, or the engine has changed"
    )


def save_start(folder: Path, manifest: Manifest, start: Start) -> None:
    manifest.details = {"start": start.model_dump(exclude_defaults=True)}
    before = "Its rows know nothing of the days before" if start.position else "Others made the moves before that"
    manifest.cautions.append(f"This game was taken up on {start.source}. {before}.")
    write_manifest(folder, manifest)


def save_moves(folder: Path, manifest: Manifest, moves: Sequence[int], now: State) -> None:
    manifest.details |= {"moves": list(moves), "moves_hash": int(now.ledger.moves), "day": int(now.day)}
    write_manifest(folder, manifest)


def save_rows(folder: Path, manifest: Manifest, match: Match, moves: bytes, end: State) -> None:
    """Store the rows of the finished game, unless they are already there and undamaged."""
    if manifest.chunks and not manifest.chunks[0].damage(folder):
        return
    outcomes = match.dealt(blanks(Outcome, 1), 0)
    start = Start.of(folder, manifest)
    outcomes["deal"] = start.deal
    record_outcome(outcomes[0], end, match.rules)
    tables = recorded_tables(match, 0, [Recorded(outcomes, moves)])
    for table, columns in _NOT_IN_A_POSITION.items() if start.position else ():
        tables[table] = tables[table].with_columns(
            pl.lit(None, tables[table][name].dtype).alias(name) for name in columns
        )
    kept = {table: tables[table][list(columns)] for table, columns in manifest.columns.items()}
    manifest.chunks = [write_chunk(folder, range(1), kept)]
    write_log(folder, manifest)


def last_unfinished(runs: Path) -> Path:
    """The folder of the game that a person moved in last."""
    for path in sorted(runs.glob(f"*/{MANIFEST}"), key=lambda path: -path.stat().st_mtime_ns):
        with suppress(BadInput):
            manifest = read_manifest(path.parent)
            if manifest.persons_seat and manifest.partial:
                return path.parent
    raise BadInput(f"{runs} holds no unfinished game of `kanbansim play`; give the game's folder as --out")
