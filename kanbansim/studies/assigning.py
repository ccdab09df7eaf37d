"""The experiment in which nobody picks a starting space: the spaces are dealt out."""

import itertools
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kanbansim.bots.roster import Roster
from kanbansim.compiler.records import blanks, sequence
from kanbansim.engine.chance import mix
from kanbansim.engine.moves import Move
from kanbansim.simulation.match import MOST_SEED, Match
from kanbansim.simulation.outcomes import Outcome, Records, play_games
from kanbansim.simulation.steering import Steer, Steering
from kanbansim.simulation.tables import frame, leads, named

_RESULT = np.dtype([("pp", np.int32), ("win", float)], align=True)


@dataclass(frozen=True)
class Assigning:
    """Each round of deals has every assignment. At mixed tables their order is by lot, or it might follow the seats."""

    match: Match

    _SEED_STEP = 2  # so that its deals are not the run's

    @cached_property
    def _match(self) -> Match:
        return self.match.for_experiments()

    @cached_property
    def _assignments(self) -> NDArray[np.int_]:
        """Each is a space for every seat, counted from 1."""
        return np.array(list(itertools.permutations(range(1, self._space_count + 1), self.match.players)))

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
        """The deals, and for each its round, and the bot and the space of every seat."""
        match, deals, size = self._match, np.arange(first, first + count), len(self._assignments)
        rounds, places = np.divmod(deals if match.is_mixed else deals // len(match.seatings), size)
        for number in np.unique(rounds).tolist() if match.is_mixed else ():
            order = np.array(sorted(range(size), key=partial(mix, mix(self.details["seed"], number))))
            places[rounds == number] = order[places[rounds == number]]
        return deals, rounds, match.one_seating_each(deals), self._assignments[places]

    def play(self, first: int, count: int) -> Records:
        match, outcomes, space_count = self._match, blanks(Outcome, count), self._space_count
        deals, _, bots, spaces = self._dealt(first, count)
        outcomes["deal"], outcomes["bots"][:, : match.players] = deals, bots * space_count + spaces - 1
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
        deals, rounds, bots, spaces = self._dealt(first, len(results))
        players, pp = self.match.players, results["pp"]
        taken = [",".join(map(str, sorted(each))) for each in spaces.tolist()]
        return frame(
            {
                "deal": deals.repeat(players),
                "round": rounds.repeat(players),
                "bot": named(self._match.bot_names, bots.ravel()),
                "seat": np.tile(np.arange(1, players + 1, dtype=np.int32), len(deals)),
                "space": spaces.astype(np.int32),
                "taken": named(taken, np.arange(len(deals)).repeat(players)),
                "pp": pp,
                "lead": leads(pp),
                "win": results["win"],
            }
        )
