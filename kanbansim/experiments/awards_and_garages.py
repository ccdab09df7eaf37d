"""What is an Award or a garage tile worth? Whenever one pays, each copy of the game gets another gain, or none."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar

from kanbansim.bots.seats import Seat, Seating
from kanbansim.compiler.jit import entry, kernel
from kanbansim.compiler.memory import copy_into
from kanbansim.compiler.records import blanks, duplicate
from kanbansim.engine import layout
from kanbansim.engine.actions import Choices, Verb, decode, verb_of
from kanbansim.engine.layout import Rules
from kanbansim.engine.packing import garage_tiles, pack_gains
from kanbansim.engine.state import State
from kanbansim.experiments.branching import (
    MOST_ARMS,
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
from kanbansim.rules.forms import Gain
from kanbansim.rules.phrases import gain_phrase
from kanbansim.rules.ruleset import RuleSet, in_box
from kanbansim.simulation.match import Match

NO_GAIN = "(nothing)"


@entry
def _try_gains(
    rules: Rules,
    altered: Rules,
    gains: Sequence[layout.Gain],
    of_awards: bool,
    roster: Sequence[Seat],
    seed: int,
    games: Sequence[BranchedGame],
    kept: Sequence[Kept],
) -> None:
    if of_awards:
        branch_games(rules, roster, seed, games, kept, _keep_awards, _pay_instead, (altered, gains))
    else:
        branch_games(rules, roster, seed, games, kept, _keep_garage_tiles, _pay_instead, (altered, gains))


@kernel
def _keep_awards(keeper: Keeper, state: State, rules: Rules, choices: Choices, action: int) -> bool:
    if verb_of(action) == Verb.TAKE_AWARD:
        keep(keeper, state, action)
    return True


@kernel
def _keep_garage_tiles(keeper: Keeper, state: State, rules: Rules, choices: Choices, action: int) -> bool:
    verb, garage, _, _ = decode(action)
    waits = rules.delayed and (garage < rules.open_garages or rules.padlock_delayed)
    if verb == (Verb.FLIP_TILE if waits else Verb.PARK):
        keep(keeper, state, action)
    return True


@kernel
def _pay_instead(
    trial: tuple[Rules, Sequence[layout.Gain]],
    arm: int,
    branch: Branch,
    state: State,
    rules: Rules,
    choices: Choices,
    seating: Seating,
    action: int,
) -> bool:
    """The bot's own action is taken under rules in which that one tile pays something else."""
    (altered, gains), (verb, first, second, _) = trial, decode(action)
    if verb == Verb.TAKE_AWARD:
        copy_into(altered.award_gains[first], gains[arm])
    else:
        tile = second if verb == Verb.PARK else state.players[state.seat].garage_tiles[first]
        copy_into(altered.garage_sets[state.seat].tiles[tile], gains[arm])
    step_instead(state, altered, choices, action, action)
    return True


class _Gains(Branching):
    copies_a_player: ClassVar[float]  # for each arm, in whole games

    @abstractmethod
    def tried(self) -> dict[str, Gain]: ...

    @cached_property
    def gains(self) -> dict[str, Gain]:
        reference = NO_GAIN
        while reference in self.match.rule_set.awards:  # a designer's own Award may have that name
            reference = f"({reference})"
        return {reference: Gain(), **self.tried()}

    @property
    def arms(self) -> list[str]:
        return list(self.gains)

    @property
    def details(self) -> dict[str, Any]:
        return {"gains": self.arms}

    @property
    def cost(self) -> float:
        return self.match.cost * (1 + self.copies_a_player * len(self.gains) * self.match.players)

    def branch(self, roster: Sequence[Seat], games: Sequence[BranchedGame], kept: Sequence[Kept]) -> None:
        match, gains = self.match, blanks(layout.Gain, len(self.gains))
        pack_gains(gains, list(self.gains.values()), match.rule_set)
        _try_gains(
            match.rules, duplicate(match.rules), gains, isinstance(self, Awards), roster, match.seed, games, kept
        )


class Awards(_Gains):
    name, subject, focus = "awards", "the worth of Awards", ("awards",)
    share, copies_a_player = 1 / 20, 0.7

    @classmethod
    def is_routine(cls, match: Match) -> bool:
        return True

    def tried(self) -> dict[str, Gain]:
        awards = in_box(self.match.rule_set.awards)
        return {name: award.gain for name, award in awards.items() if award.tiles and self.item in (None, name)}


class GarageTiles(_Gains):
    name, subject, focus = "garage_tiles", "garage tiles", ("garages",)
    share, copies_a_player = 1 / 60, 0.9

    def tried(self) -> dict[str, Gain]:
        return dict(list(garage_gains(self.match.rule_set).items())[: MOST_ARMS - 1])


def garage_gains(rule_set: RuleSet) -> dict[str, Gain]:
    """The different gains on the seats' garage tiles, by their words."""
    tiles = (tile for seat in range(rule_set.players) for tile in garage_tiles(rule_set, seat))
    return {gain_phrase(tile): tile for tile in tiles if tile != Gain()}


AWARDS, GARAGE_TILES = above_reference(Awards), above_reference(GarageTiles)
