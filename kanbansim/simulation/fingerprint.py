"""Telling whether two installations play the same games."""

import hashlib
from functools import cache
from pathlib import Path

from kanbansim.simulation.match import Match
from kanbansim.simulation.outcomes import Outcomes
from kanbansim.version import VERSION

PACKAGE = Path(__file__).parents[1]
PLAYED_WITH = (".py", ".toml", ".npz")  # code, rule sets and presets, and networks
_GAMES = 100
_VARIANTS = ("delayed-tuning", "expert-tuning", "nice-sandra", "planner")
_LONG_SOLO = {"solo.pp": 99, "setup.seat_bonus": [99, 0, 0, 0]}  # or random play is fired before the final scoring


def digest_of(outcomes: Outcomes) -> str:
    seats = outcomes["seats"]
    columns = outcomes["ledger"]["moves"], seats["pp"], seats["rank"]
    return hashlib.sha256(repr([column.tolist() for column in columns]).encode()).hexdigest()[:16]


@cache
def engine_fingerprint() -> str:
    """From random play, so that it does not depend on any bot's weights."""
    matches = (
        Match.of(4, "random"),
        Match.of(2, "random", rules=_VARIANTS),
        Match.of(1, "random", settings=_LONG_SOLO),
        Match.of(1, "random", settings=_LONG_SOLO | {"solo.difficulty": list(range(1, 10))}),
    )
    return hashlib.sha256("".join(digest_of(match.play(0, _GAMES)) for match in matches).encode()).hexdigest()[:16]


def identity_of(package: Path) -> str:
    """Of every file that could play a part in a game. Installations that share it give the same results."""
    digest = hashlib.sha256()
    for name in sorted(path.relative_to(package).as_posix() for path in package.rglob("*")):
        if name.endswith(PLAYED_WITH) and "/." not in f"/{name}":  # editors and notebooks keep hidden copies
            content = (package / name).read_bytes().replace(b"\r\n", b"\n")
            digest.update(name.encode() + hashlib.sha256(content).digest())
    return f"{VERSION}+{digest.hexdigest()[:12]}"


_IDENTITY = identity_of(PACKAGE)  # at import, since the files may change under a process that keeps its old code


def code_identity() -> str:
    return _IDENTITY
