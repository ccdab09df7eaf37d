"""An edit that a publisher could print, and what it costs to ask for one."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from kanbansim.rules.loading import load_rules
from kanbansim.rules.ruleset import RuleSet
from kanbansim.rules.toml_values import toml_value

Area = Literal["numbers", "awards", "powers", "seats", "tiles"]  # of the rules; each has a search of its own
Changes = tuple[tuple[str, Any], ...]  # keys with their new values, in the order to set them

# In units of an aim's shortfall, where a gift counts 1. An edit is made only when it gains more than it costs.
EDIT_COST = 0.12  # well above what luck makes an edit seem to gain
STEP_COST = 0.01  # for each PP, or each one of a threshold


@dataclass(frozen=True)
class Edit:
    """All that changes in one thing: an achievement, an Award, an effect, the seats' bonuses or a number."""

    area: Area
    thing: str  # its key
    changes: Changes
    size: float = 1
    gain: float = field(default=0, compare=False)  # in shortfall, as forecast
    mends: str = field(default="", compare=False)  # a measure; none if it only keeps the prices in order

    @property
    def settings(self) -> list[str]:
        """As --set takes them."""
        return [f"{key}={toml_value(value)}" for key, value in self.changes]

    @property
    def cost(self) -> float:
        return EDIT_COST + STEP_COST * min(self.size, 12)


def edited(rule_set: RuleSet, edits: Iterable[Edit]) -> RuleSet:
    settings = [setting for edit in edits for setting in edit.settings]
    return load_rules(rule_set, [*settings, f"name={toml_value(rule_set.name)}"]) if settings else rule_set
