"""One hash over fixed games, which changes when the engine plays differently."""

import hashlib
from functools import cache

from kanbansim.rules.loading import built_in_variants
from kanbansim.runs.match import Match, Outcomes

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
