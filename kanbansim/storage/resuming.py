"""Whether a stored run may go on: only with the very games that it began with."""

import json
import math
from pathlib import Path
from typing import Any

from kanbansim.bots.user.functions import StoredBot, as_compared, not_fully_known
from kanbansim.errors import BadInput
from kanbansim.rules.loading import identity_of
from kanbansim.rules.showing import differences
from kanbansim.simulation.match import Match
from kanbansim.simulation.progress import say
from kanbansim.storage.manifest import Manifest, read_manifest
from kanbansim.storage.stored import read_rows, stored_rules

_SAMPLE_COST = 100  # of the stored games that are played again, in games between heuristic bots
_DOUBTFUL_SAMPLE = 24  # games, at the least, if a bot may have changed unseen


def check_same_games(folder: Path, stored: Manifest, wanted: Manifest, match: Match) -> None:
    old, new = as_compared(stored.bots, wanted.bots)
    then, now = _identity(folder, stored, old), _identity(folder, wanted, new)
    _check_same(folder, then, now)
    if stored.persons_seat:  # no bot can play this game again, and `play` checks its moves
        return
    if chunk := next((chunk for chunk in stored.chunks if not chunk.damage(folder, ["games"])), None):
        doubtful = not_fully_known(stored.bots)
        count = min(chunk.games, max(_DOUBTFUL_SAMPLE if doubtful else 1, int(_SAMPLE_COST / match.cost)))
        hashes = read_rows(folder, stored, chunk, "games")["moves_hash"][:count]
        if hashes.to_list() != match.play(chunk.first, count)["ledger"]["moves"].tolist():
            raise BadInput(f"{folder}: cannot be resumed: the engine or the bots now play its games differently")
        for name in doubtful:
            say(f"The bot {name!r} plays a sample of the games as before. A change in what it reads may not show.")


def check_same_rules(folder: Path, match: Match) -> None:
    then = stored_rules(folder, read_manifest(folder))
    _check_same(folder, {"rules": identity_of(then)}, {"rules": identity_of(match.rule_set)})


def _check_same(folder: Path, then: dict[str, Any], now: dict[str, Any]) -> None:
    if found := next(differences(then, now), None):
        was, is_now = ("not set" if each is None else json.dumps(each, ensure_ascii=False) for each in found[1:])
        raise BadInput(f"{folder}: cannot be resumed: {found[0]} was {was:.60} and is now {is_now:.60}")


def games_to_resume_to(folder: Path, stored: Manifest, asked: int) -> int:
    """An unfinished run may be asked for fewer games than before, which undoes a slip. No stored game is dropped."""
    reached = stored.chunks[-1].stop if stored.chunks else 0
    if asked >= reached:
        return asked
    if reached == stored.games:
        raise BadInput(f"{folder}: already holds {reached:,} games, and cannot be resumed with fewer")
    games = min(stored.games, math.ceil(reached / stored.games_a_deal) * stored.games_a_deal)
    say(f"{folder} already holds {reached:,} games. They are kept, so it will end at {games:,} and not at {asked:,}.")
    return games


def _identity(folder: Path, manifest: Manifest, bots: dict[str, StoredBot]) -> dict[str, Any]:
    """All that decides a run's games. A refusal names the first difference, so causes come before their effects."""
    return {
        "players": manifest.players,
        "rules": identity_of(stored_rules(folder, manifest)),
        **manifest.model_dump(include={"engine_fingerprint", "seed"}),
        "bots": {"names": list(bots), **bots},
        **manifest.model_dump(include={"members", "seatings", "games_a_deal"}),
    }
