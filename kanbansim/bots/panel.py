"""The panel: different bots at one table, so that a figure describes the game and not the habits of one of them."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from kanbansim.errors import BadInput
from kanbansim.rules.phrases import listing

NAME = "panel"  # in --bots, and for all the members together in a table
PANEL = tuple(f"panel-{number}" for number in range(1, 25))
# These are no members. Advice on seats must help at their table too.
OUTSIDERS = (*(f"learned-{number}" for number in range(1, 7)), "learned", "heuristic")
MOST_MEMBERS = 64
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
        raise BadInput(f"a panel needs from 2 to {MOST_MEMBERS} members, as in panel:panel-1+panel-2+mine.toml")
    return members


@dataclass(frozen=True)
class Panel:
    """Who played each deal. Deal d is played by table d // deals_at_a_table % len(tables)."""

    members: tuple[str, ...]
    tables: tuple[tuple[int, ...], ...]  # the members at each, by their numbers
    deals_at_a_table: int
    seats: int  # that the panel has in a game

    @classmethod
    def of(cls, members: Sequence[str], seatings: Sequence[Sequence[int]], games_a_deal: int) -> "Panel | None":
        """The members are the first of the bots that the seatings number."""
        if not members:
            return None
        tables = [tuple(sorted({bot for bot in each if bot < len(members)})) for each in seatings[::games_a_deal]]
        deals = math.gcd(len(tables), *(deal for deal, table in enumerate(tables) if table != tables[deal - 1]))
        return cls(tuple(members), tuple(tables[::deals]), deals, sum(bot < len(members) for bot in seatings[0]))

    @property
    def is_copies(self) -> bool:
        """Whether one member had all its seats in a game, as in the runs of release 7b72370."""
        return len(self.tables[0]) == 1 < self.seats

    @property
    def cautions(self) -> list[str]:
        if self.is_copies:
            return [
                "In these games each member of the panel played against copies of itself. Copies share their habits, "
                "which can give a seat an edge that is gone among different bots. A new run seats them at mixed tables."
            ]
        if len(self.tables[0]) == len(self.members):
            return [
                f"All {len(self.members)} members of this panel are in every game. So the intervals of figures about "
                "whole games, such as their length, cannot cover how the members differ. That takes more members than "
                "seats."
            ]
        return []


def as_one(names: Sequence[str], members: Sequence[str]) -> list[str]:
    """Bots' names, with the members as the one bot that they are in tables."""
    return list(dict.fromkeys(NAME if name in members else name for name in names))


def in_words(names: Sequence[str], members: Sequence[str]) -> str:
    """Who played, to follow "by"."""
    played = [f"a panel of {len(members)} bots"] if members else []
    if others := [name for name in names if name not in members]:
        played.append(f"{listing(others)} bots")
    return " and ".join(played)
