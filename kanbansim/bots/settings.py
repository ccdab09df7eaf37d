"""What a bot is made from, whatever its kind."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, Literal

import numpy as np
from pydantic import BeforeValidator, Field

from kanbansim.bots.heuristic.weights import WEIGHT_NAMES
from kanbansim.bots.user.functions import UserFunction
from kanbansim.rules.forms import TomlTable, between, length
from kanbansim.rules.limits import MAX_ACHIEVEMENTS
from kanbansim.rules.numbers import count_if_text
from kanbansim.rules.terms import SOURCE_NAMES

if TYPE_CHECKING:
    WeightName = str
    SourceName = str
else:
    WeightName, SourceName = Literal[WEIGHT_NAMES], Literal[SOURCE_NAMES]

MOST_WEIGHT = 100
MOST_NAME = 200  # characters

_Number = Annotated[float, Field(ge=-MOST_WEIGHT, le=MOST_WEIGHT, allow_inf_nan=False)]
_EarlyAndLate = Annotated[list[_Number], length(2, 2), BeforeValidator(lambda v: v if isinstance(v, list) else [v, v])]
Weights = dict[WeightName, _EarlyAndLate]


class BotSettings(TomlTable):
    name: Annotated[str, length(1, MOST_NAME)] = "bot"
    noise: Annotated[_Number, Field(ge=0)] = 0.0
    effort: Annotated[list[Annotated[_Number, Field(ge=0)]], length(0, MAX_ACHIEVEMENTS)] = Field(default_factory=list)
    budget: Annotated[int, between(0, 10_000_000), BeforeValidator(count_if_text)] = 0
    favours: dict[SourceName, _Number] = Field(default_factory=dict)
    weights: Weights = Field(default_factory=dict)
    network: Any = None  # a NetworkFile, once its name has been followed


@dataclass(frozen=True)
class ConfiguredBot:
    """All that a kind needs to make a player."""

    parameters: BotSettings
    function: UserFunction | None = field(default=None, repr=False)

    @property
    def name(self) -> str:
        return self.parameters.name

    @cached_property
    def weight_array(self) -> Any:
        """A row for each weight: early, then late."""
        return np.array([self.parameters.weights.get(name, (0.0, 0.0)) for name in WEIGHT_NAMES])
