"""Several player counts, as people write them."""

import re
from collections.abc import Iterable

from kanbansim.errors import BadInput
from kanbansim.rules.limits import MAX_PLAYERS
from kanbansim.rules.numbers import whole_number
from kanbansim.rules.sizes import checked_value

Players = int | str | Iterable[int]

_MOST_COUNTS = 20


def player_counts(players: Players) -> list[int]:
    given = checked_value(players, "--players")
    listed = given.split(",") if isinstance(given, str) else list(given) if isinstance(given, Iterable) else [given]
    has_no_commas = isinstance(given, str) and re.search(r"\d[\s;–-]+\d", given)
    if has_no_commas or not 1 <= len(listed) <= _MOST_COUNTS:
        raise BadInput(f"--players should list from 1 to {_MOST_COUNTS} player counts with commas, such as 2,3,4")
    return [whole_number("--players", count, 1, MAX_PLAYERS) for count in listed]
