"""Telling whether two installations play the same games."""

import hashlib
from functools import cache

from kanbansim.bots.loading import PRESETS
from kanbansim.compiler.cache import source_digest
from kanbansim.rules.loading import built_in_variants
from kanbansim.simulation.match import Match, Outcomes
from kanbansim.version import VERSION

_GAMES = 100


def digest_of(outcomes: Outcomes) -> str:
    seats = outcomes["seats"]
    columns = outcomes["ledger"]["moves"], seats["pp"], seats["rank"]
    return hashlib.sha256(repr([column.tolist() for column in columns]).encode()).hexdigest()[:16]


@cache
def engine_fingerprint() -> str:
    """From random play, so that it does not depend on any bot's weights."""
    matches = Match.of(4, "random"), Match.of(2, "random", rules=list(built_in_variants()))
    return hashlib.sha256("".join(digest_of(match.play(0, _GAMES)) for match in matches).encode()).hexdigest()[:16]


@cache
def code_identity() -> str:
    """Of everything that plays a batch.

    Two machines with the same identity give the same results, in the same layout.
    """
    modules = [
        f"kanbansim.{job}"
        for job in ("simulation.match", "simulation.playouts", "studies.branching", "studies.chasing")
    ]
    files = sorted(path for path in PRESETS.parent.rglob("*") if path.suffix in (".py", ".npz"))
    bots = b"".join(path.read_bytes().replace(b"\r\n", b"\n") for path in files)
    return f"{VERSION}+{hashlib.sha256(repr([*map(source_digest, modules)]).encode() + bots).hexdigest()[:12]}"
