import contextlib
import json
from collections.abc import Iterator
from typing import Any

import polars as pl

from kanbansim.bots.loading import BotSpecs
from kanbansim.engine.moves import WrongMoves
from kanbansim.errors import BadInput, printable, unknown
from kanbansim.notation.actions import Notation
from kanbansim.notation.effects import effects_of
from kanbansim.notation.narration import narrate
from kanbansim.notation.position import position
from kanbansim.notation.steps import steps_from_moves, steps_of
from kanbansim.paths import Location, settled
from kanbansim.rules.loading import plain
from kanbansim.rules.numbers import whole_number
from kanbansim.simulation.columns import MOVES
from kanbansim.simulation.fingerprint import engine_fingerprint
from kanbansim.simulation.match import Match
from kanbansim.storage.files import check_free, write_output
from kanbansim.storage.person import saved_steps
from kanbansim.storage.stored import StoredRun

FORMATS = ("text", "jsonl", "html")
SCHEMA = 1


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
        chunk = next((chunk for chunk in manifest.chunks if chunk.first <= game < chunk.stop), None)
        if chunk is None and manifest.persons_seat:  # a game of `play` that is not over
            self.deal, self.steps = 0, saved_steps(run.path, manifest, match.rules)
            if not self.steps:
                raise BadInput(f"{run.path}: no move has been made in this game yet")
            return
        if chunk is None:
            raise BadInput(f"{run.path}: is partial, and game {game} was not stored")
        row = run.read(chunk, "games").row(game - chunk.first, named=True)
        players = run.read(chunk, "players").filter(pl.col("game") == game)
        self.deal, self.steps = row["deal"], []
        if MOVES in chunk.sha256:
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

    def _ends_with(self, moves_hash: int, scores: list[int]) -> bool:
        if not self.steps:
            return False
        end = self.steps[-1].after
        return end.ledger.moves == moves_hash and [end.players[seat].pp for seat in range(self.match.players)] == scores


def replay(
    run: StoredRun | Location,
    game: int,
    format: str = "text",
    *,
    out: Location | None = None,
    bots: BotSpecs | None = None,
) -> str:
    """One stored game as a play-by-play, as JSON Lines, or as an HTML page.

    `bots` is needed only for a run of format 1 in which a user's function played.
    """
    if format not in FORMATS:
        raise BadInput(unknown("format", format, FORMATS))
    out = None if out is None else settled(out)
    if out is not None:
        check_free(out)
        if not out.parent.is_dir():
            raise BadInput(f"{out}: its folder does not exist")
    stored = StoredGame(run if isinstance(run, StoredRun) else StoredRun(run, verify=False), game, bots)
    text = _written(stored, format)
    if out is not None:
        write_output(out, text.encode())
    return text


def _written(stored: StoredGame, format: str) -> str:
    title = f"Game {stored.number}: deal {stored.deal} of seed {stored.match.seed}"
    if format == "html":
        from kanbansim.reports.replay_page import replay_page

        return replay_page(title, stored.steps, stored.notation, stored.bot_names)
    if format == "jsonl":
        return "".join(json.dumps(record, separators=(",", ":")) + "\n" for record in _records(stored))
    lines = [f"{title}, {stored.match.rule_set.name}", *narrate(stored.steps, stored.notation, stored.bot_names)]
    return "".join(printable(line) + "\n" for line in lines)


def _records(game: StoredGame) -> Iterator[dict[str, Any]]:
    notation, match = game.notation, game.match
    identity = {"game": game.number, "deal": game.deal, "seed": match.seed, "bots": game.bot_names}
    yield {
        "type": "game",
        "schema": SCHEMA,
        **identity,
        "rules": plain(match.rule_set),
        "position": position(game.steps[0].before, notation),
    }
    decisions, forced = 0, []
    for step in game.steps:
        action = notation.action(step.before, step.taken).as_dict()
        now, effects = position(step.before, notation), effects_of(step, match.rules)._asdict()
        if not step.is_decision:
            forced.append({"phase": now["phase"], "seat": now["seat"], "action": action, **effects})
            continue
        legal = [notation.action(step.before, code).as_dict() for code in step.legal]
        yield {
            "type": "decision",
            "decision": decisions,
            "forced": forced,
            "seat": now["seat"],
            "position": now,
            "legal": legal,
            "action": action,
            **effects,
        }
        decisions, forced = decisions + 1, []
    yield {"type": "result", "forced": forced, "position": position(game.steps[-1].after, notation)}
