"""Making the network's win chances come true for one run's bots, seats and rules.

The network takes every player for its equal. So a multinomial logistic regression on the run's first games corrects
it: for how sure it is, and for the PP, the seat and the bot, each by an amount that changes as the game goes on.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import optimize, sparse, special

from kanbansim.bots.loading import load_bot
from kanbansim.bots.panel import NAME
from kanbansim.engine.packing import pack
from kanbansim.rules.ruleset import RuleSet
from kanbansim.simulation.win_chance import progress_of

FITTED_GAMES = 2000
COLUMNS = ("game", "day", "seat", "bot", "is_last_day", "weeks", "meetings", "pp", "win_chance")  # of `days`
_LEAST_GAMES, _LEAST_FOR_A_BOT = 200, 25
_STRONG_BOTS = (NAME, "learned", "expert", "heuristic")
_PRIOR_SPREAD = 1.5  # of each weight, in log odds
_PP_UNIT, _LEAST_CHANCE = 20.0, 1e-6


def games_needed(bots: int) -> int:
    return min(FITTED_GAMES, max(_LEAST_GAMES, _LEAST_FOR_A_BOT * bots))


def doubt_about(rule_set: RuleSet, players: int, bots: Sequence[str]) -> str:
    """Why the network's own chances cannot be trusted without a fit, or nothing. A panel counts as one of the bots."""
    learned = load_bot("learned", players)
    if len(bots) > 1 or bots[0] not in _STRONG_BOTS:
        return "its players may differ in strength from each other or from the network"
    return "its rules are new to the network" if learned.kind.caution(learned, rule_set) else ""


@dataclass(frozen=True)
class Calibration:
    rule_set: RuleSet
    players: int
    bots: Sequence[str]
    weights: NDArray[np.float64] | None = None  # without them, the network's chances stand
    withheld: str = ""  # the reason, if there are no chances

    def fitted(self, days: pl.DataFrame) -> "Calibration":
        """To whole games, with the network's chances."""
        results = days.filter("is_last_day").select("game", "seat", win="win_chance")
        evenings = days.filter(~pl.col("is_last_day")).join(results, on=["game", "seat"], maintain_order="left")
        if evenings.is_empty():
            return self
        log_odds, features = self._features(evenings)
        wins = evenings["win"].to_numpy().reshape(-1, self.players)
        wins = np.column_stack([wins, 1 - wins]) if self.players == 1 else wins
        share = len(results) / len(evenings)  # a game counts once, however many evenings it has

        def surprise(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
            logs = self._log_chances(log_odds + features @ weights)
            errors = (np.exp(logs) - wins)[:, : self.players].ravel()
            value = -share * (wins * logs).sum() + (weights**2).sum() / (2 * _PRIOR_SPREAD**2)
            return value, share * (features.T @ errors) + weights / _PRIOR_SPREAD**2

        best = optimize.minimize(surprise, np.zeros(features.shape[1]), jac=True, method="L-BFGS-B")
        return replace(self, weights=best.x)

    def applied_to(self, days: pl.DataFrame) -> pl.DataFrame:
        """A game's last day keeps its result."""
        chances = pl.lit(None, pl.Float64) if self.withheld else pl.col("win_chance")
        if self.weights is not None and len(days):
            log_odds, features = self._features(days)
            logs = self._log_chances(log_odds + features @ self.weights)
            chances = pl.lit(pl.Series(np.exp(logs[:, : self.players]).ravel()))
        return days.with_columns(win_chance=pl.when("is_last_day").then("win_chance").otherwise(chances))

    def _log_chances(self, log_odds: NDArray[np.float64]) -> NDArray[np.float64]:
        """By evening and seat. Solo, a second column is for being fired."""
        by_seat = log_odds.reshape(-1, self.players)
        return special.log_softmax(np.pad(by_seat, ((0, 0), (0, int(self.players == 1)))), axis=1)

    def _features(self, days: pl.DataFrame) -> tuple[NDArray[np.float64], sparse.csr_array]:
        chances = days["win_chance"].to_numpy().clip(_LEAST_CHANCE, 1 - _LEAST_CHANCE)
        log_odds = special.logit(chances) if self.players == 1 else np.log(chances)
        rules = pack(self.rule_set, self.players)
        markers, places = np.unique(days["weeks", "meetings"].to_numpy(), axis=0, return_inverse=True)
        progress = np.array([progress_of(rules, *each) for each in markers])[places.ravel()]
        stages = (1 - progress, progress, 1 / days["day"].to_numpy())
        bots = days["bot"].cast(pl.String).replace_strict(self.bots, range(len(self.bots))).to_numpy()
        who = sparse.hstack([_one_hot(days["seat"].to_numpy() - 1, self.players), _one_hot(bots, len(self.bots))])
        plain = sparse.hstack([np.column_stack([log_odds, days["pp"].to_numpy() / _PP_UNIT]), who])
        return log_odds, sparse.hstack([plain.multiply(stage[:, None]) for stage in stages], format="csr")


def _one_hot(numbers: NDArray[np.integer], kinds: int) -> sparse.csr_array:
    return sparse.eye_array(kinds, format="csr")[numbers]
