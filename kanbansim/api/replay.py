import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl

from kanbansim.api.results import Location
from kanbansim.errors import BadInput, printable, unknown
from kanbansim.notation.actions import Notation
from kanbansim.notation.narration import narrate
from kanbansim.notation.position import position
from kanbansim.notation.steps import Step, steps_of
from kanbansim.rules.loading import plain
from kanbansim.rules.numbers import whole_number
from kanbansim.simulation.fingerprint import engine_fingerprint
from kanbansim.storage.store import write_file
from kanbansim.storage.stored import StoredRun

FORMATS = ("text", "jsonl", "html")
SCHEMA = 1


class StoredGame:
    """A row played again from its seed. It is refused unless it comes out as it was stored."""

    def __init__(self, run: StoredRun, game: int, bots: Any = None) -> None:
        self.number = game = whole_number("the game", game, 0, run.manifest.games - 1)
        part = next((part for part in run.manifest.parts if part.first <= game < part.first + part.games), None)
        if part is None:
            raise BadInput(f"{run.path}: is partial, and game {game} was not stored")
        run.verify(part)
        row = run.read(part, "games").row(game - part.first, named=True)
        scores = run.read(part, "players").filter(pl.col("game") == game)["pp"].to_list()
        self.match = match = run.match(bots)
        self.bots = [match.bots[bot] for bot in match.seatings[game % len(match.seatings)]]
        self.deal, self.notation = row["deal"], Notation(match.rule_set, match.rules)
        self.steps: list[Step] = list(steps_of(match.rules, match.seed, self.deal, self.bots, game))
        end = self.steps[-1].after
        if end.ledger.moves != row["moves_hash"] or [end.players[seat].pp for seat in range(match.players)] != scores:
            culprit = "a bot" if run.manifest.engine_fingerprint == engine_fingerprint() else "the engine"
            raise BadInput(
                f"{run.path}: game {game} cannot be replayed: {culprit} has changed since the run (made by kanbansim "
                f"{run.manifest.versions['kanbansim']}), and would play a different game"
            )

    @property
    def bot_names(self) -> list[str]:
        return [bot.name for bot in self.bots]


def replay(
    run: StoredRun | Location, game: int, format: str = "text", *, out: Location | None = None, bots: Any = None
) -> str:
    """One stored game as a play-by-play, as JSON Lines, or as an HTML page."""
    if format not in FORMATS:
        raise BadInput(unknown("format", format, FORMATS))
    if out is not None and (Path(out).exists() or not Path(out).parent.is_dir()):
        raise BadInput(f"{out}: {'already exists' if Path(out).exists() else 'its folder does not exist'}")
    stored = StoredGame(run if isinstance(run, StoredRun) else StoredRun(run, verify=False), game, bots)
    text = _written(stored, format)
    if out is not None:
        write_file(Path(out), text.encode())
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
        now = position(step.before, notation)
        if not step.is_decision:
            forced.append({"phase": now["phase"], "seat": now["seat"], "action": action})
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
        }
        decisions, forced = decisions + 1, []
    yield {"type": "result", "forced": forced, "position": position(game.steps[-1].after, notation)}
