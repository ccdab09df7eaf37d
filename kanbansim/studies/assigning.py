"""The experiments in which nobody picks a starting space: the spaces are dealt out."""

import itertools
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kanbansim.bots.roster import Roster
from kanbansim.compiler.records import blanks, sequence
from kanbansim.engine.moves import Move
from kanbansim.simulation.match import MOST_SEED, Match
from kanbansim.simulation.outcomes import Outcome, Records, play_games
from kanbansim.simulation.steering import Steer, Steering
from kanbansim.simulation.tables import frame, leads, named
from kanbansim.stats.picks import set_name

_RESULT = np.dtype([("pp", np.int32), ("win", float)], align=True)


@dataclass(frozen=True)
class Assigning:
    """Deals go round the panel's members, and then round all the assignments. Without a panel, the first bot plays."""

    match: Match

    _SEED_STEP = 2  # so that its deals are not the run's, and each can check the other

    @cached_property
    def _match(self) -> Match:
        return self.match.alone()

    @cached_property
    def _assignments(self) -> NDArray[np.int_]:
        """For each bot, those that it plays. Each is a space for every seat, counted from 1."""
        every = list(itertools.permutations(range(1, self._space_count + 1), self.match.players))
        return np.array([every] * len(self._match.bots))

    @property
    def _space_count(self) -> int:
        return len(self.match.rule_set.certification_track["0"])

    @property
    def details(self) -> dict[str, Any]:
        return {"seed": (self.match.seed + self._SEED_STEP) % MOST_SEED}

    @property
    def cost(self) -> float:
        return self._match.cost

    def _dealt(self, first: int, count: int) -> tuple[NDArray[np.int_], ...]:
        """The deals, and for each its bot, how often the assignments have gone round, and its spaces."""
        deals = np.arange(first, first + count)
        turns, bots = np.divmod(deals, len(self._assignments))
        rounds, numbers = np.divmod(turns, self._assignments.shape[1])
        return deals, bots, rounds, self._assignments[bots, numbers]

    def play(self, first: int, count: int) -> Records:
        match, outcomes, space_count = self._match, blanks(Outcome, count), self._space_count
        deals, bots, _, spaces = self._dealt(first, count)
        outcomes["deal"], outcomes["bots"][:, : match.players] = deals, bots[:, None] * space_count + spaces - 1
        roster = Roster(match.bots, match.players)
        steers = [Steer(bot, match.rules, space) for bot in range(len(match.bots)) for space in range(space_count)]
        steering = Steering(roster, steers)
        with roster.blaming_guests(lambda: "a game with its starting spaces dealt out"):
            play_games(match.rules, steering.seats, self.details["seed"], sequence(outcomes), sequence(blanks(Move, 0)))
        results = np.zeros((count, match.players), _RESULT)
        for name in ("pp", "win"):
            results[name] = outcomes["seats"][name][:, : match.players]
        return results

    def rows(self, first: int, results: Records) -> pl.DataFrame:
        deals, bots, rounds, spaces = self._dealt(first, len(results))
        players, pp = self.match.players, results["pp"]
        return frame(
            {
                "deal": deals.repeat(players),
                "round": rounds.repeat(players),
                "bot": named(self._match.bot_names, bots.repeat(players)),
                "seat": np.tile(np.arange(1, players + 1, dtype=np.int32), len(deals)),
                "space": spaces.astype(np.int32),
                "taken": named(list(map(set_name, spaces.tolist())), np.arange(len(deals)).repeat(players)),
                "pp": pp,
                "lead": leads(pp),
                "win": results["win"],
            }
        )


@dataclass(frozen=True)
class LevelledPicks(Assigning):
    """Each member plays its best picks with a seat bonus, on deals that had no part in choosing either."""

    picks: list[list[int]]  # for each member
    seat_bonus: list[int]

    _SEED_STEP = 3

    @cached_property
    def _match(self) -> Match:
        bonus = self.match.rule_set.setup.seat_bonus_with(self.seat_bonus)
        return self.match.with_settings({"setup.seat_bonus": bonus}).alone()

    @cached_property
    def _assignments(self) -> NDArray[np.int_]:
        return np.array(self.picks)[:, None]

    @property
    def details(self) -> dict[str, Any]:
        return super().details | {"picks": self.picks, "seat_bonus": self.seat_bonus}

    @property
    def is_sound(self) -> bool:
        """Stored picks may be anyone's, and they lead into compiled code."""
        legal = [list(picks) for picks in itertools.permutations(range(1, self._space_count + 1), self.match.players)]
        return len(self.picks) == len(self.match.members) and all(picks in legal for picks in self.picks)
