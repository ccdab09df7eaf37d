"""What `review`, `advise` and a hint share: finding the best move of a position, from what the acting seat knows.

The network screens the moves, and playouts choose among those that it leaves. Any figure that is shown comes from
further playouts, which had no part in that choice. docs/review.md gives the method.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kanbansim.bots.loading import Bot, BotSpecs, load_bot
from kanbansim.engine.chance import mix
from kanbansim.engine.state import State
from kanbansim.errors import BadInput
from kanbansim.rules.numbers import whole_number
from kanbansim.rules.phrases import listing
from kanbansim.simulation.columns import MOST_SEED
from kanbansim.simulation.lookahead import Lookahead
from kanbansim.simulation.match import Match
from kanbansim.simulation.outcomes import Records
from kanbansim.simulation.playouts import Playouts, choices_of
from kanbansim.stats.estimates import Estimate, Kind, Margins, block_of, ratio

# Without noise every playout would repeat one line for days, and a move would get the credit for that line's accidents.
PLAYOUT_BOTS = "learned:noise=1"
GAMES, LEAST_GAMES, MOST_GAMES = 800, 32, 100_000
MARGIN_PP = Margins().pp

_RESHUFFLES = 6  # for looking ahead, where little depends on what is hidden
# What a PP of looking ahead, and a point of the network's score, are worth in playouts; and how far that is out.
_LOOKAHEAD_WEIGHT, _SCORE_WEIGHT, _SCREEN_ERROR_PP = 0.6, 0.15, 3.0
_APART = 10**6  # each decision has so many reshuffles to itself: the first for figures, and the last for choosing


@dataclass(frozen=True)
class Analyser:
    match: Match  # its first seating plays out, and its seed gives the reshuffles
    network: Bot  # the learned bot that screens
    games: int  # the most playouts of a move

    @classmethod
    def of(cls, match: Match, bots: BotSpecs | None, games: int | None, seed: int) -> "Analyser":
        games = whole_number("--games", GAMES if games is None else games, LEAST_GAMES, MOST_GAMES)
        seated = match.with_bots(PLAYOUT_BOTS if bots is None else bots, fixed_seats=True)
        if seated.members:
            raise BadInput("--bots names a panel, and one table of bots finishes all the playouts; name a member")
        learned = (bot for bot in seated.bots if bot.parameters.network)
        network = next(learned, None) or load_bot("learned", match.players)
        return cls(replace(seated, seed=whole_number("--seed", seed, 0, MOST_SEED)), network, games)

    @property
    def settings(self) -> dict[str, Any]:
        """For a result's JSON."""
        return {"playouts": self.games, "playout_bots": self.match.bot_names, "seed": self.match.seed}

    @property
    def method(self) -> str:
        return (
            f"up to {self.games:,} playouts of a move with {listing(self.match.bot_names)}, from seed {self.match.seed}"
        )

    @property
    def notes(self) -> list[str]:
        untrained = self.network.kind.caution(self.network, self.match.rule_set)
        return [*self.match.notes, *(self.match.cautions or filter(None, [untrained]))]

    def decision(self, state: State, legal: Sequence[int], number: int = 0) -> "Decision":
        return Decision(Playouts(self.match, state, choices_of(legal)), self.network, number)


Play = Callable[[Playouts, int, int], Records]  # as `Workers.play`


@dataclass(frozen=True)
class Decision:
    """A position with a move to choose."""

    playouts: Playouts  # of all its legal actions
    network: Bot
    number: int  # in its game

    def screen(self, most: int, also: int | None = None) -> dict[int, float]:
        """The network's `most` likeliest actions and `also`, best first, with a guess at each one's worth in PP.

        Actions that lead to the very same positions, as two tasks in either order do, get the very same guess.
        """
        playouts = self.playouts
        ahead = Lookahead(self.network, playouts.state, playouts.match.rules)
        scores = ahead.scores(playouts.actions)
        unconsidered = (action for action in playouts.actions if action not in scores)
        actions = list(dict.fromkeys([*[*scores, *unconsidered][:most], *([] if also is None else [also])]))
        worths = ahead.worths(actions, mix(playouts.match.seed, self.number), _RESHUFFLES)
        alike: dict[bytes, float] = {}
        guesses = {
            action: alike.setdefault(
                worth.tobytes(),
                _LOOKAHEAD_WEIGHT * float(worth.mean()) + _SCORE_WEIGHT * scores.get(action, min(scores.values())),
            )
            for action, worth in zip(actions, worths.T, strict=True)
        }
        return dict(sorted(guesses.items(), key=lambda each: -each[1]))

    def best_of(self, guesses: dict[int, float], games: int, play: Play = Playouts.play) -> int:
        """The best action by the guesses and some playouts together, each weighed by how sure it is."""
        actions = list({guess: action for action, guess in reversed(guesses.items())}.values())[::-1]
        if len(actions) == 1:
            return actions[0]
        leads = play(self.playouts.only(actions), (self.number + 1) * _APART - games, games)["lead"]
        gaps = leads - leads.mean(axis=1, keepdims=True)
        guessed = np.array([guesses[action] for action in actions])
        trust = _SCREEN_ERROR_PP**2 / (_SCREEN_ERROR_PP**2 + 2 * gaps.var(axis=0).mean() / games)
        return actions[int(np.argmax(trust * gaps.mean(axis=0) + (1 - trust) * guessed))]

    def fresh(self, actions: Sequence[int], numbers: range, play: Play = Playouts.play) -> Records:
        """Playouts that `best_of` never saw, with a row for each reshuffle and a column for each action."""
        return play(self.playouts.only(actions), self.number * _APART + numbers.start, len(numbers))


def mean(kind: Kind, values: NDArray[Any]) -> Estimate:
    """The mean over playouts. Two means over the same reshuffles are paired."""
    blocks = block_of(np.arange(len(values)))
    return ratio(kind, np.bincount(blocks, values).astype(float), np.bincount(blocks).astype(float))


def gap(kind: Kind, better: NDArray[Any], worse: NDArray[Any]) -> Estimate:
    """The mean difference, on the reshuffles that both have played."""
    shared = min(len(better), len(worse))
    return mean(kind, better[:shared]) - mean(kind, worse[:shared])
