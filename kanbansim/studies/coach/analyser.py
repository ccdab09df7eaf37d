"""The settings of the coach, and how two plans are compared on their playouts."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kanbansim.bots.loading import Bot, BotSpecs, load_bot
from kanbansim.errors import BadInput
from kanbansim.notation.actions import Notation
from kanbansim.rules.numbers import whole_number
from kanbansim.rules.phrases import listing
from kanbansim.simulation.columns import MOST_SEED
from kanbansim.simulation.match import Match
from kanbansim.simulation.outcomes import Records
from kanbansim.simulation.progress import Advance, progress
from kanbansim.stats.estimates import Estimate, Kind, Margins, block_of, is_above, is_below, ratio

# Without noise every playout would repeat one line for days, and a plan would get the credit for that line's accidents.
PLAYOUT_BOTS, _NOISE = "learned:noise=1", 1.0
GAMES, HINT_GAMES, LEAST_GAMES, MOST_GAMES = 800, 160, 32, 100_000
MARGIN_PP, MARGIN_WIN = Margins().pp, Margins().win_share

# It is told how much is done, and of how much, on the caller's own thread. Whatever it raises cancels the work.
Watcher = Callable[[int, int], None]


@dataclass(frozen=True)
class Analyser:
    match: Match  # its first seating plays out, and its seed gives the reshuffles
    network: Bot  # the learned bot that thinks of plans, and screens them
    games: int  # the most playouts of a plan

    @classmethod
    def of(cls, match: Match, bots: BotSpecs | None = None, games: int | None = None, seed: int = 0) -> "Analyser":
        games = whole_number("--games", GAMES if games is None else games, LEAST_GAMES, MOST_GAMES)
        seated = match.with_bots(PLAYOUT_BOTS if bots is None else bots, fixed_seats=True)
        if seated.members:
            raise BadInput("--bots names a panel, and one table of bots finishes all the playouts; name a member")
        learned = (bot for bot in seated.bots if bot.parameters.network)
        network = (next(learned, None) or load_bot("learned", match.players)).changed(noise=_NOISE, budget=0)
        return cls(replace(seated, seed=whole_number("--seed", seed, 0, MOST_SEED)), network, games)

    @property
    def notation(self) -> Notation:
        return Notation(self.match.rule_set, self.match.rules)

    @property
    def settings(self) -> dict[str, Any]:
        """For a result's JSON."""
        return {"playouts": self.games, "playout_bots": self.match.bot_names, "seed": self.match.seed}

    @property
    def method(self) -> str:
        return (
            f"up to {self.games:,} playouts of a plan with {listing(self.match.bot_names)}, from seed {self.match.seed}"
        )

    @property
    def notes(self) -> list[str]:
        untrained = self.network.kind.caution(self.network, self.match.rule_set)
        return [*self.match.notes, *(self.match.cautions or filter(None, [untrained]))]


@dataclass(frozen=True)
class Loss:
    """What one plan gives up against another."""

    pp: Estimate
    win: Estimate
    tests: int = 1  # how many such losses are judged at once

    @classmethod
    def of(cls, worse: Records, better: Records, tests: int = 1) -> "Loss":
        """From the results of their playouts."""
        return cls(gap("pp", better["lead"], worse["lead"]), gap("win_share", better["win"], worse["win"]), tests)

    @property
    def interval(self) -> tuple[float, float]:
        return self.pp.interval(self.tests)

    @property
    def is_sure(self) -> bool:
        """The chance of winning decides, and PP where that cannot tell."""
        if is_above(self.win, MARGIN_WIN, self.tests):
            return True
        return is_above(self.pp, MARGIN_PP, self.tests) and not is_below(self.win, 0)


def mean(kind: Kind, values: NDArray[Any]) -> Estimate:
    """The mean over playouts. Two means over the same reshuffles are paired."""
    blocks = block_of(np.arange(len(values)))
    return ratio(kind, np.bincount(blocks, values).astype(float), np.bincount(blocks).astype(float))


def gap(kind: Kind, better: NDArray[Any], worse: NDArray[Any]) -> Estimate:
    """The mean difference, on the reshuffles that both have played."""
    shared = min(len(better), len(worse))
    return mean(kind, better[:shared]) - mean(kind, worse[:shared])


def total(estimates: Sequence[Estimate]) -> Estimate:
    """The sum of some PP, each from playouts of its own."""
    if not estimates:
        return Estimate("pp", 0.0, np.zeros(0), 1, 1, 1, is_exact=True)
    errors, count = np.concatenate([each.errors for each in estimates]), sum(each.count for each in estimates)
    return Estimate("pp", sum(each.value for each in estimates), errors, count, count, len(errors))


@contextmanager
def watched(watcher: Watcher | None, label: str, work: int, unit: str) -> Iterator[Advance]:
    """Without a watcher, progress goes to stderr."""
    if watcher is None:
        with progress(label, work, unit=unit) as advance:
            yield advance
        return
    done = 0

    def tell(amount: int) -> None:
        nonlocal done
        done = min(work, done + amount)
        watcher(done, work)

    tell(0)
    yield tell
    tell(work)
