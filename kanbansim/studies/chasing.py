"""The experiment on what an achievement is worth: one seat ignores it or chases it hard, on the same deals."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kanbansim.bots.loading import Bot
from kanbansim.bots.roster import Roster
from kanbansim.compiler.records import blanks, duplicate
from kanbansim.engine.chance import mix
from kanbansim.engine.layout import Rules
from kanbansim.engine.moves import Move
from kanbansim.rules.limits import MAX_ACHIEVEMENTS
from kanbansim.rules.ruleset import in_box
from kanbansim.simulation.match import Match
from kanbansim.simulation.outcomes import Outcome, Records, play_games
from kanbansim.simulation.steering import Steer, Steering
from kanbansim.simulation.tables import frame, leads, named

EFFORTS = {"usual": 1.0, "ignore": 0.0, "chase": 4.0}
_ARMS = [("usual", 0), *((arm, number) for arm in ("ignore", "chase") for number in range(MAX_ACHIEVEMENTS))]
_RESULT = np.dtype([("played", bool), ("pp", np.int32), ("lead", float), ("win", float), ("met", np.int8)], align=True)


def can_chase(bot: Bot) -> bool:
    return bot.kind.can_chase or bool(bot.parameters.network)


@dataclass(frozen=True)
class Chasing:
    """Deals go round the tiles, and then the seats. At a mixed table, a member's seat is drawn by lot.

    A heuristic is told how much effort to make. A network is shown the achievement at that multiple of its price.
    """

    match: Match
    tiles: tuple[str, ...]

    @cached_property
    def _match(self) -> Match:
        return self.match.for_experiments()

    @cached_property
    def _bots(self) -> list[Bot]:
        """For each bot, one for each arm."""
        return [
            bot.changed(effort=_efforts(*arm)) if bot.kind.can_chase else bot
            for bot in self._match.bots
            for arm in _ARMS
        ]

    @property
    def details(self) -> dict[str, Any]:
        return {"tiles": list(self.tiles), "efforts": EFFORTS}

    @property
    def cost(self) -> float:
        return 7 * self._match.cost

    def _tiles_and_seats(self, first: int, count: int) -> tuple[NDArray[np.int_], ...]:
        deals = np.arange(first, first + count)
        match = self._match
        turns, tiles = np.divmod(deals if match.is_mixed else deals // len(match.seatings), len(self.tiles))
        if not (match.panel and match.is_mixed):
            return deals, tiles, turns % match.players
        # Taken in turn, the seats could keep step with the members as those move round the table.
        lots = np.array([mix(mix(1, match.seed), deal) % match.panel.seats for deal in deals.tolist()], int)
        members_first = np.argsort(match.one_seating_each(deals) >= match.member_count, axis=1, kind="stable")
        return deals, tiles, members_first[np.arange(count), lots]

    def _steers(self, rules: Rules, tile: int) -> list[Steer]:
        repriced = [_repriced(rules, tile, _efforts(*arm)) for arm in _ARMS]
        return [
            Steer(number, rules if bot.kind.can_chase else repriced[number % len(_ARMS)])
            for number, bot in enumerate(self._bots)
        ]

    def play(self, first: int, count: int) -> Records:
        match, results = self._match, np.zeros((count, len(_ARMS)), _RESULT)
        deals, tiles, seats = self._tiles_and_seats(first, count)
        roster, rules = Roster(self._bots, match.players), duplicate(match.rules)
        in_play = in_box(match.rule_set.final_goals)
        rules.pinned_share = 100
        for place, name in enumerate(self.tiles):
            if count and place not in tiles:
                continue
            rules.pinned_final_goal = tile = list(in_play).index(name)
            arms = [arm for arm, (_, number) in enumerate(_ARMS) if number < len(in_play[name].achievements)]
            row, arm = (grid.ravel() for grid in np.meshgrid(np.flatnonzero(tiles == place), arms))
            outcomes, each = blanks(Outcome, len(row)), np.arange(len(row))
            outcomes["deal"] = deals[row]
            outcomes["bots"][:, : match.players] = match.one_seating_each(deals[row]) * len(_ARMS)
            outcomes["bots"][each, seats[row]] += arm
            steering = Steering(roster, self._steers(rules, tile))
            play_games(rules, steering.seats, match.seed, outcomes, blanks(Move, 0))
            played = outcomes["seats"][:, : match.players]
            own, lead = played[each, seats[row]], leads(played["pp"])[each, seats[row]]
            columns = {"played": True, "pp": own["pp"], "lead": lead, "win": own["win"], "met": own["met"][:, tile]}
            for column, values in columns.items():
                results[column][row, arm] = values
        return results

    def rows(self, first: int, results: Records) -> pl.DataFrame:
        """The usual game is repeated for each achievement, so that every one has its three arms."""
        deals, tiles, seats = self._tiles_and_seats(first, len(results))
        columns = np.array(
            [[_ARMS.index((arm, number * (arm != "usual"))) for arm in EFFORTS] for number in range(MAX_ACHIEVEMENTS)]
        )
        played = results["played"][:, columns].all(axis=2, keepdims=True).repeat(len(EFFORTS), axis=2)
        row, number, arm = np.nonzero(played)
        chosen = results[row, columns[number, arm]]
        return frame(
            {
                "deal": deals[row],
                "final_goal": named(self.tiles, tiles[row]),
                "achievement": number.astype(np.int32) + 1,
                "seat": seats[row].astype(np.int32) + 1,
                "arm": named(list(EFFORTS), arm),
                "met": (chosen["met"] >> number & 1).astype(bool),
                **{name: chosen[name] for name in ("pp", "lead", "win")},
            }
        )


def _efforts(arm: str, number: int) -> list[float]:
    return [EFFORTS[arm] if place == number else 1.0 for place in range(MAX_ACHIEVEMENTS)]


def _repriced(rules: Rules, tile: int, efforts: list[float]) -> Rules:
    repriced = duplicate(rules)
    for achievement, effort in zip(repriced.final_goals[tile].achievements, efforts, strict=True):
        achievement.pp, achievement.pp_each = round(achievement.pp * effort), round(achievement.pp_each * effort)
    return repriced
