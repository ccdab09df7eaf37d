"""Which workstation should each seat take on day 1? Each one that is open is forced in a copy of the game."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kanbansim.bots.seats import Seat, Seating
from kanbansim.compiler.jit import entry, kernel
from kanbansim.engine.actions import Choices, decode
from kanbansim.engine.layout import Rules
from kanbansim.engine.state import Phase, State
from kanbansim.experiments.branching import (
    Branch,
    BranchedGame,
    Branching,
    Keeper,
    Kept,
    above_reference,
    branch_games,
    keep,
    step_instead,
)
from kanbansim.experiments.experiment import Totals
from kanbansim.rules.ruleset import RuleSet
from kanbansim.rules.terms import WORKSTATION_NAMES
from kanbansim.simulation.outcomes import Records

_COPIES_A_PLAYER = 8.5


@entry
def _try_workstations(
    rules: Rules, roster: Sequence[Seat], seed: int, games: Sequence[BranchedGame], kept: Sequence[Kept]
) -> None:
    branch_games(rules, roster, seed, games, kept, _keep_day_1, _go_instead, None)


@kernel
def _keep_day_1(keeper: Keeper, state: State, rules: Rules, choices: Choices, action: int) -> bool:
    if state.phase == Phase.SELECTION and state.day == 1:
        keep(keeper, state, action)
    return state.day <= 1


@kernel
def _go_instead(
    _: None, arm: int, branch: Branch, state: State, rules: Rules, choices: Choices, seating: Seating, action: int
) -> bool:
    for number in range(choices.count):
        if decode(choices.actions[number])[1] == arm:
            step_instead(state, rules, choices, action, choices.actions[number])
            return True
    return False


class FirstWorkstations(Branching):
    name, subject, focus = "first_workstations", "day-1 workstations", ("openings",)
    share, arms = 1 / 40, WORKSTATION_NAMES

    @property
    def details(self) -> dict[str, Any]:
        return {"gains": []}  # as in every stored run

    @property
    def cost(self) -> float:
        return self.match.cost * (1 + _COPIES_A_PLAYER * self.match.players)

    def branch(self, roster: Sequence[Seat], games: Sequence[BranchedGame], kept: Sequence[Kept]) -> None:
        _try_workstations(self.match.rules, roster, self.match.seed, games, kept)

    def is_reference(self, arms: NDArray[Any], moments: Records) -> NDArray[np.bool_]:
        return arms == moments["chosen"]


def _less_rival(rows: pl.DataFrame, _: RuleSet) -> pl.DataFrame:
    pairs = rows.join(rows.select("game", "moment", "arm", "lead"), on=["game", "moment"], maintain_order="left")
    return pairs.with_columns(pl.col("lead") - pl.col("lead_right"))


FIRST_WORKSTATIONS = above_reference(FirstWorkstations)
# For a seat and two workstations: the first's lead over the second's, where both were open.
WORKSTATION_PAIRS = Totals(FirstWorkstations, ("seat", "arm", "arm_right"), ("lead",), _less_rival)
