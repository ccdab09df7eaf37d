"""Working out which starting space each seat should pick, from what the spaces are worth to each member."""

import itertools
import math
from collections.abc import Callable, Iterable

import numpy as np

from kanbansim.stats.estimates import Estimate, Vector
from kanbansim.stats.sums import Sums

FOLDS = 5
Picks = tuple[int, ...]  # a space for each seat


def set_name(spaces: Iterable[int]) -> str:
    return ",".join(map(str, sorted(spaces)))


def best_picks(spaces: int, players: int, worth: Callable[[int, str], float], made: Picks = ()) -> Picks:
    """Each seat takes the space that is best for it, knowing that the later seats will do the same.

    `worth` is of a space to its holder, given the set of all those taken: it matters which one is left empty.
    """
    if len(made) == players:
        return made
    ends = [best_picks(spaces, players, worth, (*made, space)) for space in range(1, spaces + 1) if space not in made]
    return max(ends, key=lambda picks: worth(picks[len(made)], set_name(picks)))


class SpaceWorths:
    """From games in which the spaces were dealt out. `sums` has the keys space, taken and fold."""

    def __init__(self, sums: Sums, spaces: int, players: int) -> None:
        self._sums, self._spaces, self._players = sums, spaces, players
        self._cases = math.comb(spaces, players) * players
        # For each case, its wins and its rows by fold and block.
        self._totals = {
            (int(space), taken): np.array(
                [
                    [sums.totals(column, space=int(space), taken=taken, fold=fold) for column in ("win", "rows")]
                    for fold in range(FOLDS)
                ]
            )
            for taken in sums.names("taken")
            for space in taken.split(",")
        }

    def picks(self, member: int, but_fold: int | None = None) -> Picks:
        """A member's best picks, or none unless it has held each space with each set of spaces taken."""
        folds, own = [fold for fold in range(FOLDS) if fold != but_fold], slice(member, None, self._sums.members)
        totals = {case: each[folds, :, own].sum(axis=(0, 2)) for case, each in self._totals.items()}
        worths = {case: wins / rows for case, (wins, rows) in totals.items() if rows}
        if len(worths) < self._cases:
            return ()
        return best_picks(self._spaces, self._players, lambda space, taken: worths[space, taken])

    def seat_shares(self) -> list[Estimate]:
        """With each member's best picks. Each fold is measured with the picks that the other folds suggest.

        Measured where they were chosen, the picks would turn the luck of the deals into an edge for seat 1.
        """
        blocks: Vector = self._sums.totals("rows")
        totals = np.zeros((self._players, 2, len(blocks)))
        for member, fold in itertools.product(range(self._sums.members), range(FOLDS)):
            picks, own = self.picks(member, fold), slice(member, None, self._sums.members)
            for seat, space in enumerate(picks):
                totals[seat, :, own] += self._totals[space, set_name(picks)][fold, :, own]
        return [self._sums.ratio("win_share", wins, rows) for wins, rows in totals]
