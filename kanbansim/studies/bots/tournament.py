"""What `tournament` plays."""

import math
from collections import Counter
from pathlib import Path

from kanbansim.errors import BadInput
from kanbansim.rules.numbers import whole_number
from kanbansim.simulation.columns import MOST_GAMES
from kanbansim.simulation.match import Match
from kanbansim.simulation.workers import Workers
from kanbansim.storage.writing import games_asked_for, open_run

DEFAULT_GAMES = 20_000  # of heuristic bots; slower bots play fewer
_LEAST_DEFAULT = 600


def tournament_run(match: Match, games: int | None, out: Path | None, resume: bool, pool: Workers) -> Path:
    """Returns the run's folder."""
    if match.players == 1:
        raise BadInput(
            "a tournament needs two or more players; `simulate --players 1 --bots A,B` compares bots at the solo game"
        )
    if len(match.bots) < 2:
        raise BadInput("a tournament needs at least two different bots in --bots")
    times_seated = Counter(place for seating in match.seatings for place in enumerate(seating))
    if len(times_seated) < match.players * len(match.bots) or len(set(times_seated.values())) > 1:
        raise BadInput(f"{out}: cannot be resumed as a tournament, since its bots do not have every seat alike")
    default = max(_LEAST_DEFAULT, int(DEFAULT_GAMES / max(1, match.cost)))
    games = whole_number("--games", games_asked_for(games, out, resume, default), 1, MOST_GAMES)
    games = math.ceil(games / match.games_a_deal) * match.games_a_deal
    with open_run(match, games, out, resume, pool) as writer:
        writer.play(games)
    return writer.folder
