"""An edit that a publisher could print, and what it costs to ask for one."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from kanbansim.rules.loading import load_rules
from kanbansim.rules.ruleset import RuleSet
from kanbansim.rules.showing import toml_value

Part = Literal["numbers", "awards", "seats", "tiles"]  # which search made it

# In units of an aim's shortfall, where a gift counts 1. An edit is made only when it gains more than it costs.
EDIT_COST = 0.04
STEP_COST = 0.005  # for each PP, or each one of a threshold
REPRINT_COST = 0.1  # for each component that changes at all. It is well above what luck makes an edit seem to gain.


@dataclass(frozen=True)
class Edit:
    part: Part
    key: str
    was: Any
    now: Any
    size: float = 1
    also: tuple[tuple[str, Any], ...] = ()  # the settings that must go with it

    @property
    def settings(self) -> list[str]:
        """As --set takes them."""
        return [f"{key}={toml_value(value)}" for key, value in ((self.key, self.now), *self.also)]

    @property
    def cost(self) -> float:
        """A tile is reprinted once, however many edits it has, so that is counted with the tile."""
        return EDIT_COST + STEP_COST * min(self.size, 10) + REPRINT_COST * (self.part != "tiles")


def cost_of(edits: Iterable[Edit]) -> float:
    return sum(edit.cost for edit in edits)


def edited(rule_set: RuleSet, edits: Iterable[Edit]) -> RuleSet:
    """The order of the edits makes no difference. A new count drops the old one's filters, so it goes first."""
    ordered = sorted(edits, key=lambda edit: (not edit.key.endswith(".count"), bool(edit.also)))
    settings = [setting for edit in ordered for setting in edit.settings]
    return load_rules(rule_set, [*settings, f"name={toml_value(rule_set.name)}"]) if settings else rule_set
