"""What an achievement would do if it were printed, from games that were played with others."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from kanbansim.measures.evidence import RunEvidence
from kanbansim.measures.final_goals import dealt
from kanbansim.rules.forms import Achievement
from kanbansim.rules.limits import MAX_ACHIEVEMENTS, MAX_FINAL_GOALS
from kanbansim.rules.ruleset import FinalGoal
from kanbansim.simulation.replaying import replayed
from kanbansim.studies.kept_run import KeptRun
from kanbansim.studies.rebalance.tile_constraints import ask_of, price_of

_MOST_REPLAYED = 3600  # games
_SURE_ENOUGH = (0.01, 0.97)  # beyond these shares, odds are too rough to learn from

Place = tuple[str, int]  # a tile, and an achievement's number on it


class _Seen(NamedTuple):
    """Of an achievement that was played. They are means over the players."""

    met: float
    scored: float
    times_paid: float


def shares_meeting(run: KeptRun, games: int, asks: Sequence[Achievement]) -> dict[str, NDArray[Any]]:
    """By the tile that was in play: the share of players who end with each ask met.

    The engine itself judges them, by replaying the games with the asks as its Final Goals.
    """
    games, rule_set = min(games, _MOST_REPLAYED), run.match.rule_set
    in_play, moves = run.tiles_and_moves(games)
    tiles = [
        FinalGoal(achievements=list(asks[place : place + MAX_ACHIEVEMENTS]))
        for place in range(0, len(asks), MAX_ACHIEVEMENTS)
    ]
    met = []
    for first in range(0, len(tiles), MAX_FINAL_GOALS):
        box = {str(number): tile for number, tile in enumerate(tiles[first : first + MAX_FINAL_GOALS])}
        deal = rule_set.deal.model_copy(update={"final_goal": "any"})
        judging = replace(run.match, rule_set=rule_set.model_copy(update={"final_goals": box, "deal": deal}))
        sets = replayed(judging, 0, b"".join(moves), games)[0]["seats"]["met"][:, : judging.players, : len(box)]
        met.append((sets[..., None] >> np.arange(MAX_ACHIEVEMENTS) & 1).mean(axis=1).reshape(games, -1))
    by_game = np.hstack(met)[:, : len(asks)]
    return {name: by_game[np.array(in_play) == name].mean(axis=0) for name in sorted(set(in_play))}


class Forecaster:
    """For one table. It is exact for what was played last, and takes a price to change nobody's play."""

    def __init__(self, asks: Iterable[Achievement]) -> None:
        self._asks = {ask_of(each): each for each in asks}
        self._numbers = {ask: number for number, ask in enumerate(self._asks)}
        self._seen: dict[tuple[Place, str], _Seen] = {}

    def learn(self, run: KeptRun, evidence: RunEvidence) -> None:
        sums, self._token_pp = evidence.tallies.achievements, evidence.rule_set.scoring.speech
        self._by_tile = shares_meeting(run, evidence.tallies.game_count, list(self._asks.values()))
        swung = spread = decided = at_stake = 0.0
        for tile in dealt(evidence):
            variance, players = 0.0, sums.totals("rows", final_goal=tile).sum()
            for number, achievement in enumerate(evidence.rule_set.final_goals[tile].achievements, 1):
                met, scored, won = (
                    sums.totals(column, final_goal=tile).sum() / players
                    for column in (f"met_{tile}_{number}", f"scored_{number}", f"won_scored_{number}")
                )
                price = price_of(achievement)
                times = scored
                if achievement.pp_each:
                    times = sums.totals(f"pp_{number}", final_goal=tile).sum() / players / price
                # Nobody scores what pays less than the token, which says nothing of who would at a higher price.
                is_worth_it = price > self._token_pp or achievement.pp_each
                seen = _Seen(met, scored, times) if is_worth_it else _Seen(met, met, met)
                self._seen[(tile, number), ask_of(achievement)] = seen
                swung += won
                at_stake += scored * price
                variance += self._variance(met, price)
            decided += evidence.tallies.games.mean("rate", "decided_by_tile", final_goal=tile).value
            spread += math.sqrt(variance)
        self.swing_a_pp, self.deciding_a_pp = swung / (at_stake or 1), decided / (spread or 1)
        everything = self._seen.values()
        self._scoring = sum(each.scored for each in everything) / (sum(each.met for each in everything) or 1)
        # How far asking for a thing raises the log of its odds: for that ask, for its kind, and overall.
        efforts = defaultdict(list)
        for ((tile, _), ask), seen in self._seen.items():
            shares = seen.met, self.otherwise(tile, ask)
            if all(_SURE_ENOUGH[0] < share < _SURE_ENOUGH[1] for share in shares):
                for kind in self._kinds(ask):
                    efforts[kind].append(logit(shares[0]) - logit(shares[1]))
        self._efforts = {kind: float(np.mean(each)) for kind, each in efforts.items()}

    @staticmethod
    def _variance(met: Any, price: Any) -> Any:
        return price**2 * met * (1 - met)

    def _kinds(self, ask: str) -> tuple[Hashable, ...]:
        """Holding back takes another kind of effort than getting more."""
        return ask, (self._asks[ask].count, self._asks[ask].at_most is None), None

    def has_seen(self, place: Place, ask: str) -> bool:
        return (place, ask) in self._seen

    def otherwise(self, tile: str, ask: str) -> float:
        """The share who meet it with another tile in play."""
        others = [shares[self._numbers[ask]] for name, shares in self._by_tile.items() if name != tile]
        return float(np.mean(others)) if others else math.nan

    def figures(self, place: Place, ask: str, prices: NDArray[Any]) -> dict[str, NDArray[Any]]:
        """For each price, by the names of the achievement's measures. `variance` is of what it pays."""
        otherwise = self.otherwise(place[0], ask)
        if (seen := self._seen.get((place, ask))) is None:
            effort = next((self._efforts[kind] for kind in self._kinds(ask) if kind in self._efforts), 0.0)
            at_worst = self._by_tile[place[0]][self._numbers[ask]] if place[0] in self._by_tile else 0.0
            met = at_worst if math.isnan(otherwise) else float(expit(logit(otherwise) + effort))
            seen = _Seen(met, met * self._scoring, met * self._scoring)
        return {
            "met": np.full(len(prices), seen.met),
            "met_otherwise": np.full(len(prices), otherwise),
            "swing": self.swing_a_pp * prices * (seen.met > 0),
            "pp": np.maximum(0, seen.times_paid * prices - seen.scored * self._token_pp),
            "variance": self._variance(seen.met, prices) * max(1, seen.times_paid / (seen.scored or 1)) ** 2,
        }
