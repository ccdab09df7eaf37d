"""What the network practises on: which rule sets, player counts and opponents, batch by batch."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from kanbansim.bots.roster import Roster
from kanbansim.bots.seats import Seat, seat_bot
from kanbansim.compiler.records import blanks
from kanbansim.errors import BadInput
from kanbansim.rules.limits import MAX_PLAYERS
from kanbansim.simulation.match import Match
from kanbansim.training.ppo.house_rules import random_house_rules
from kanbansim.training.ppo.trajectory import Sampler, Trajectory, choose_exploring, play_trajectory

LEARNER = -1  # in a seating, in place of an opponent's number
WITH_OPPONENTS = 0.5  # of the games, when opponents are asked for. The rest are the network against itself.
_OUTNUMBERED = 0.6  # of those games: it has one seat alone
_GAMES_A_HOUSE_RULE = 125  # each costs as much to load as some twenty games
_MOST_HOUSE_RULES = 2000
_PRACTICE_SEEDS = 2**62  # and up, far from any that people type, so that every ordinary deal is fresh to a network


@dataclass(frozen=True)
class Batch:
    """A batch of games, as a job for any worker."""

    networks: Any  # an array of one Network
    matches: Sequence[Match]  # of each game, for its rules, its opponents and its seed
    seatings: Any
    first_deal: int
    memories: tuple[float, float]  # as in `Sampler`

    @property
    def cost(self) -> float:
        return 4 + max(bot.cost for match in self.matches for bot in match.bots)

    def play(self, first: int, count: int) -> Any:
        return self.play_into(blanks(Trajectory, count), first)

    def play_into(self, trajectories: Any, first: int) -> Any:
        rosters: dict[int, tuple[Roster, Any]] = {}
        samplers = blanks(Sampler, 1)
        sampler, own_seat = samplers[0], blanks(Seat, 1)
        sampler.mind.network, (sampler.memory, sampler.value_memory) = self.networks.ctypes.data, self.memories
        seat_bot(own_seat[0], choose_exploring, samplers)
        games = range(first, first + len(trajectories))
        trajectories["deal"], trajectories["bots"] = (
            np.add(games, self.first_deal),
            self.seatings[games.start : games.stop] + 1,
        )
        for place, game in enumerate(games):
            match = self.matches[game]
            if match.players not in rosters:
                roster = Roster(match.bots, match.players)
                rosters[match.players] = roster, np.concatenate([own_seat, roster.seats], dtype=own_seat.dtype)
            roster, seats = rosters[match.players]
            sampler.trajectory = trajectories.ctypes.data + place * trajectories.itemsize
            with roster.blaming_guests(lambda: "a game of practice"):
                play_trajectory(match.rules, seats, sampler, match.seed, trajectories[place])
        return trajectories


@dataclass
class Curriculum:
    """`matches` has one for each player count to draw from, and its bots are the opponents."""

    matches: list[Match]
    games: int
    variety: float  # the share of games with random house rules on top
    is_hunt: bool = False  # one seat against opponents alone, to find their weakness
    with_opponents: float = 0.0  # the share of the other games that seat any. Self-play alone teaches faster.
    house_rules: dict[int, Match] = field(default_factory=dict)  # those drawn so far, by their number

    def __post_init__(self) -> None:
        if not 0 <= self.variety <= 1:
            raise BadInput(
                f"--variety should be a share from 0 to 1, or a percentage such as 20%, not {self.variety:g}"
            )
        if self.is_hunt and any(match.players == 1 for match in self.matches):
            raise BadInput("--against needs two or more players")

    def draw(self, count: int, chance: np.random.Generator) -> tuple[list[Match], Any]:
        """The match and the seating of each game of a batch."""
        matches = [self._match(chance) for _ in range(count)]
        seatings = np.full((count, MAX_PLAYERS), LEARNER)
        for seating, match in zip(seatings, matches, strict=True):
            if match.players > 1 and (self.is_hunt or chance.random() < self.with_opponents):
                alone = self.is_hunt or chance.random() < _OUTNUMBERED
                rivals = match.players - 1 if alone else chance.integers(1, match.players)
                seating[chance.permutation(match.players)[:rivals]] = chance.integers(len(match.bots), size=rivals)
        return matches, seatings

    def _match(self, chance: np.random.Generator) -> Match:
        if chance.random() >= self.variety:
            return self.matches[chance.integers(len(self.matches))]
        return self._with_house_rules(int(chance.integers(self._house_rule_count)))

    def all_matches(self) -> list[Match]:
        return [*self.matches, *map(self._with_house_rules, range(self._house_rule_count))]

    @property
    def _house_rule_count(self) -> int:
        return min(_MOST_HOUSE_RULES, math.ceil(self.games * self.variety / _GAMES_A_HOUSE_RULE))

    def _with_house_rules(self, number: int) -> Match:
        if number not in self.house_rules:
            base = self.matches[number % len(self.matches)]
            rule_set = random_house_rules(base.rule_set, np.random.default_rng([base.seed, number]))
            self.house_rules[number] = replace(base, rule_set=rule_set)
        return self.house_rules[number]


def for_practice(matches: list[Match]) -> list[Match]:
    apart = {match.players: replace(match, seed=_PRACTICE_SEEDS + match.seed % _PRACTICE_SEEDS) for match in matches}
    return [apart[match.players] for match in matches]
