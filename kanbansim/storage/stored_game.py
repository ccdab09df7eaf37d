"""One game of a stored run, step by step."""

import contextlib

import polars as pl

from kanbansim.bots.loading import BotSpecs
from kanbansim.engine.moves import WrongMoves
from kanbansim.errors import BadInput
from kanbansim.notation.actions import Notation
from kanbansim.notation.steps import steps_from_moves, steps_of
from kanbansim.rules.numbers import whole_number
from kanbansim.simulation.columns import MOVES
from kanbansim.simulation.fingerprint import engine_fingerprint
from kanbansim.simulation.match import Match
from kanbansim.storage.person import saved_steps
from kanbansim.storage.start import Start
from kanbansim.storage.stored import StoredRun


class StoredGame:
    """A row played again from its seed and moves. It is refused unless it comes out as it was stored.

    Format 1 kept no moves, so its games are played again by their bots.
    """

    def __init__(self, run: StoredRun, game: int, bots: BotSpecs | None = None) -> None:
        manifest = run.manifest
        self.number = game = whole_number("the game", game, 0, manifest.games - 1)
        seating = manifest.seatings[game % len(manifest.seatings)]
        self.bot_names = [run.bot_names[bot] for bot in seating]
        self.match = match = Match(run.rule_set, manifest.players, (), (), 1, manifest.seed)  # the game, without bots
        self.notation = Notation(match.rule_set, match.rules)
        self.start = Start.of(run.path, manifest)
        chunk = next((chunk for chunk in manifest.chunks if chunk.first <= game < chunk.stop), None)
        if chunk is None and manifest.persons_seat:  # a game of `play` that is not over
            self.deal, self.steps = self.start.deal, saved_steps(run.path, manifest, match)
            if not self.steps:
                raise BadInput(f"{run.path}: no move has been made in this game yet")
            return
        if chunk is None:
            raise BadInput(f"{run.path}: is partial, and game {game} was not stored")
        row = run.read(chunk, "games").row(game - chunk.first, named=True)
        players = run.read(chunk, "players").filter(pl.col("game") == game)
        self.deal, self.steps = row["deal"], []
        if self.start.position:
            self.steps = saved_steps(run.path, manifest, match)
        elif MOVES in chunk.sha256:
            moves = run.read(chunk, MOVES)["moves"][game - chunk.first] or b""
            with contextlib.suppress(WrongMoves):
                self.steps = steps_from_moves(match.rules, match.seed, self.deal, moves)
        else:
            played = run.match(bots).bots
            self.steps = steps_of(match.rules, match.seed, self.deal, [played[bot] for bot in seating], game)
        if not self._ends_with(row["moves_hash"], players["pp"].to_list()):
            suspect = "its run.json" if MOVES in chunk.sha256 else "a bot"
            culprit = suspect if manifest.engine_fingerprint == engine_fingerprint() else "the engine"
            raise BadInput(
                f"{run.path}: game {game} cannot be replayed: {culprit} has changed since the run (made by kanbansim "
                f"{manifest.versions['kanbansim']}), and would play a different game"
            )

    @property
    def title(self) -> str:
        if self.start.source:
            return f"Game {self.number}: taken up on {self.start.source}"
        return f"Game {self.number}: deal {self.deal} of seed {self.match.seed}"

    def _ends_with(self, moves_hash: int, scores: list[int]) -> bool:
        if not self.steps:
            return False
        end = self.steps[-1].after
        return end.ledger.moves == moves_hash and [end.players[seat].pp for seat in range(self.match.players)] == scores
