"""The panel: bots that take turns, a deal each, so that a figure describes the game and not one of them.

`Match.of(4, "panel")` gives deal d to member d % 6. `Match.members` lists them.
"""

import re
from collections import Counter
from collections.abc import Sequence

from kanbansim.errors import BadInput
from kanbansim.rules.phrases import listing

NAME = "panel"  # in --bots, and for all the members together in a table
PANEL = tuple(f"learned-{number}" for number in range(1, 7))
MOST_MEMBERS = 16
_WRITTEN = re.compile(rf"\s*{NAME}\s*(?::(.*))?", re.IGNORECASE | re.DOTALL)
_SETTING = re.compile(r"[\w.]+=")


def default_bots(players: object) -> str:
    """Of the commands that judge a rule set."""
    return "heuristic" if players == 1 else NAME


def member_specs(spec: object, players: int) -> list[str]:
    """The bots of `panel`, `panel:noise=1` or `panel:A+B+C`; none for any other bot."""
    written = _WRITTEN.fullmatch(spec) if isinstance(spec, str) else None
    if not written:
        return []
    rest = (written[1] or "").strip()
    if not rest or _SETTING.match(rest):
        # The members share one solo network, and so cannot disagree there.
        return [f"{member}:{rest}" if rest else member for member in (PANEL if players > 1 else ["learned"])]
    members = [member.strip() for member in rest.split("+")]
    if not 2 <= len(members) <= MOST_MEMBERS:
        raise BadInput(f"a panel needs from 2 to {MOST_MEMBERS} members, as in panel:learned-1+learned-2+mine.toml")
    return members


def members_of(seatings: Sequence[Sequence[int]], games_a_deal: int) -> list[int]:
    """The numbers of the bots that take turns by deal, in their order; none if there is no panel."""
    deals = [
        {bot for seating in seatings[first : first + games_a_deal] for bot in seating}
        for first in range(0, len(seatings), games_a_deal)
    ]
    appearances = Counter(bot for bots in deals for bot in bots)
    own = [[bot for bot in bots if appearances[bot] == 1] for bots in deals]
    return [bots[0] for bots in own] if len(own) > 1 and all(len(bots) == 1 for bots in own) else []


def as_one(names: Sequence[str], members: Sequence[str]) -> list[str]:
    """Bots' names, with the members as the one bot that they are in tables."""
    return list(dict.fromkeys(NAME if name in members else name for name in names))


def in_words(names: Sequence[str], members: Sequence[str]) -> str:
    """Who played, to follow "by"."""
    played = [f"a panel of {len(members)} bots"] if members else []
    if others := [name for name in names if name not in members]:
        played.append(f"{listing(others)} bots")
    return " and ".join(played)
