"""What to play: a rule set, bots in their seatings, and a seed."""

import itertools
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kanbansim.bots.loading import Bot, BotSpecs, load_bots
from kanbansim.bots.roster import Roster
from kanbansim.errors import BadInput
from kanbansim.rules.layout import MAX_PLAYERS, Rules
from kanbansim.rules.loading import Settings, Variants, load_rules
from kanbansim.rules.packing import pack
from kanbansim.rules.records import blanks
from kanbansim.rules.schema import RuleSet
from kanbansim.runs.outcomes import Outcome, play_games

MIN_PLAYERS = 2
MOST_GAMES = 10**12
MOST_SEED = 2**63 - 1

Outcomes = NDArray[Any]


def whole_number(name: str, value: Any, least: int, most: int) -> int:
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or not least <= value <= most:
        raise BadInput(f"{name} should be a whole number from {least:,} to {most:,}, not {value!r:.60}")
    return int(value)


@dataclass(frozen=True)
class Match:
    """Game number g plays deal g // len(seatings), in seating g % len(seatings)."""

    rule_set: RuleSet
    players: int
    bots: tuple[Bot, ...]
    seatings: tuple[tuple[int, ...], ...]  # each gives the number of the bot in every seat
    seed: int

    @classmethod
    def of(
        cls,
        players: int = 4,
        bots: BotSpecs = "heuristic",
        seed: int = 0,
        rules: Variants = None,
        settings: Settings = None,
        fixed_seats: bool = False,
    ) -> "Match":
        players = whole_number("--players", players, MIN_PLAYERS, MAX_PLAYERS)
        seed = whole_number("--seed", seed, 0, MOST_SEED)
        rule_set = load_rules(rules, settings)
        return cls(rule_set, players, (), (), seed).with_bots(bots, fixed_seats)

    def with_bots(self, bots: BotSpecs, fixed_seats: bool = False) -> "Match":
        listed = load_bots(bots, self.players)
        if len(listed) > self.players:
            raise BadInput(f"--bots names {len(listed)} bots for {self.players} players")
        distinct = {bot.name: bot for bot in listed}
        table = tuple(list(distinct).index(listed[seat % len(listed)].name) for seat in range(self.players))
        seatings = (table,) if fixed_seats else tuple(dict.fromkeys(itertools.permutations(table)))
        return replace(self, bots=tuple(distinct.values()), seatings=seatings)

    def with_settings(self, settings: Settings) -> "Match":
        return replace(self, rule_set=load_rules(self.rule_set, settings))

    @cached_property
    def rules(self) -> Rules:
        return pack(self.rule_set, self.players)

    @cached_property
    def cost(self) -> float:
        """A game's rough time, as a multiple of one between heuristic bots. It sizes batches and parts, nothing more."""
        costs = [_cost(bot) for bot in self.bots]
        return max(sum(costs[bot] for bot in seating) for seating in self.seatings) / self.players

    @cached_property
    def _seating_array(self) -> Any:
        return np.array(self.seatings)

    def dealt(self, games: Outcomes, first: int) -> Outcomes:
        """Fill in the deal and the bots of consecutive games."""
        games["deal"], seating = np.divmod(np.arange(first, first + len(games)), len(self.seatings))
        games["bots"][:, : self.players] = self._seating_array[seating]
        return games

    def play(self, first: int, count: int) -> Outcomes:
        outcomes = self.dealt(blanks(Outcome, count), first)
        roster = Roster(self.bots)
        with roster.blaming_guests(lambda: f"game {first + outcomes['finished'].sum()}"):
            play_games(self.rules, roster.seats, self.seed, outcomes)
        return outcomes


def _cost(bot: Bot) -> float:
    if bot.function:
        return 1 if hasattr(bot.function.call, "py_func") else 500
    return {"random": 0.3, "heuristic": 1, "expert": 1 + bot.parameters.budget / 3}[bot.parameters.kind]
