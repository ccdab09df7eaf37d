"""Branching at a moment: copy a game there, change one thing in each copy, and play them all out.

An experiment has an entry that calls `branch_games` with two kernels of its own. One picks the moments, and the other
makes the change.
"""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Annotated, Any, TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kanbansim.bots.roster import Roster
from kanbansim.bots.seats import SEATING, Seat, Seating, ask, play_on, take_seats
from kanbansim.compiler.jit import kernel
from kanbansim.compiler.memory import copy_into, local
from kanbansim.compiler.records import Bytes, Ints, Long, Record, blanks, sequence
from kanbansim.engine.actions import CHOICES, Choices, decode
from kanbansim.engine.game import legal_actions, new_game, record_decision, step
from kanbansim.engine.layout import Rules
from kanbansim.engine.loop import play
from kanbansim.engine.state import STATE, State
from kanbansim.experiments.experiment import RESULTS, Experiment, Totals, less_reference
from kanbansim.rules.limits import MAX_AWARD_KINDS, MAX_GARAGES, MAX_PLAYERS
from kanbansim.rules.ruleset import RuleSet
from kanbansim.simulation.outcomes import Records
from kanbansim.simulation.tables import Column, named

MOST_ARMS = 1 + max(MAX_AWARD_KINDS, 2 * MAX_GARAGES)
MOST_MOMENTS = 20  # in a game. Of more, every second or third is branched, counting back from the last.
_MOST_KEPT = 60  # moments of a game, and one more for each day that it may last

Change = TypeVar("Change")


class Branch(Record):
    is_played: bool
    arms: Annotated[Bytes, MAX_PLAYERS]  # by seat, where the seats of one copy differ in what was changed
    pp: Annotated[Ints, MAX_PLAYERS]
    has_won: Annotated[Bytes, MAX_PLAYERS]


class Moment(Record):
    seat: int
    day: int
    markers: int
    chosen: int  # the first number of the bot's own action
    branches: Annotated[Sequence[Branch], MOST_ARMS]


class BranchedGame(Record):
    """The caller fills in `deal`, `bots` and `arms`."""

    deal: Long
    bots: Annotated[Ints, MAX_PLAYERS]
    arms: int
    finished: bool
    last_day: int
    kept_count: int
    moment_count: int
    moments: Annotated[Sequence[Moment], MOST_MOMENTS]


class Kept(Record):
    state: State
    action: int  # that was taken there


Keeper = tuple[BranchedGame, Sequence[Kept]]


@kernel
def keep(keeper: Keeper, state: State, action: int) -> None:
    """Make this a moment to branch at."""
    game, kept = keeper
    if game.kept_count < len(kept):
        copy_into(kept[game.kept_count].state, state)
        kept[game.kept_count].action = action
        game.kept_count += 1


@kernel
def branch_games(
    rules: Rules,
    roster: Sequence[Seat],
    seed: int,
    games: Sequence[BranchedGame],
    kept: Sequence[Kept],
    watch: Callable[[Keeper, State, Rules, Choices, int], bool],
    change: Callable[[Change, int, Branch, State, Rules, Choices, Seating, int], bool],
    data: Change,
) -> None:
    """`watch` is the game loop's recorder, and calls `keep`.

    `change` gets `data`, the arm, and a copy of the moment with the action that was taken there. It plays as far as it
    needs to, and says whether that arm was possible.
    """
    state, choices, seating = local(STATE), local(CHOICES), local(SEATING)
    seating.playout = 0
    for number in range(len(games)):
        game = games[number]
        take_seats(seating, roster, game.bots, rules.player_count)
        new_game(state, rules, choices, seed, game.deal)
        play(state, rules, choices, ask, seating, watch, (game, kept))
        game.last_day, stride = state.day, 1 + max(0, game.kept_count - 1) // MOST_MOMENTS
        for place in range((game.kept_count - 1) % stride, game.kept_count, stride):
            start, action, moment = kept[place].state, kept[place].action, game.moments[game.moment_count]
            moment.seat, moment.day, moment.markers = start.seat, start.day, start.weeks + start.meetings
            moment.chosen = decode(action)[1]
            game.moment_count += 1
            for arm in range(game.arms):
                branch = moment.branches[arm]
                copy_into(state, start)
                seating.playout += 1
                legal_actions(state, rules, choices)
                branch.is_played = change(data, arm, branch, state, rules, choices, seating, action)
                if branch.is_played:
                    legal_actions(state, rules, choices)
                    play_on(seating, state, rules, choices)
                    for seat in range(state.player_count):
                        branch.pp[seat], branch.has_won[seat] = state.players[seat].pp, state.players[seat].rank == 1
        game.finished = True


@kernel
def step_instead(state: State, rules: Rules, choices: Choices, taken: int, action: int) -> None:
    """The bots' luck goes on as in the game itself, where `taken` was."""
    if choices.count > 1:
        record_decision(state, taken)
    step(state, rules, action)


class Branching(Experiment):
    @property
    @abstractmethod
    def arms(self) -> Sequence[str]: ...

    @abstractmethod
    def branch(self, roster: Sequence[Seat], games: Sequence[BranchedGame], kept: Sequence[Kept]) -> None:
        """Call the experiment's entry."""

    def play(self, first: int, count: int) -> Records:
        match, roster = self.match, Roster(self.match.bots, self.match.players)
        games, kept = match.dealt(blanks(BranchedGame, count), first), blanks(Kept, _MOST_KEPT + match.rules.last_day)
        games["arms"] = len(self.arms)
        with roster.blaming_guests(lambda: f"a branch of game {first + games['finished'].sum()}"):
            self.branch(roster.seats, sequence(games), sequence(kept))
        return games

    def branch_rows(
        self, first: int, games: Records, where: Sequence[NDArray[Any]], seats: NDArray[Any], **columns: Column
    ) -> pl.DataFrame:
        """`where` is each row's game, moment and arm."""
        branches = games["moments"]["branches"][tuple(where)]
        win = branches["has_won"] / np.maximum(1, branches["has_won"].sum(axis=1, keepdims=True))
        return self.seat_rows(first + where[0], seats, branches["pp"], win, **columns)

    def is_reference(self, arms: NDArray[Any], moments: Records) -> NDArray[np.bool_]:
        """Whether each is the branch that the others of its moment are measured against."""
        return arms == 0

    def rows(self, first: int, games: Records) -> pl.DataFrame:
        """A row for each branch, for the seat that was to act."""
        game, number, arm = where = np.nonzero(games["moments"]["branches"]["is_played"])
        moments = games["moments"][["seat", "day", "markers", "chosen"]][game, number]
        return self.branch_rows(
            first,
            games,
            where,
            moments["seat"],
            moment=number.astype(np.int32) + 1,
            day=moments["day"],
            markers=moments["markers"],
            arm=named(self.arms, arm),
            reference=self.is_reference(arm, moments),
        )


def above_reference(experiment: type[Branching]) -> Totals:
    return Totals(experiment, ("arm", "seat", "early"), (*RESULTS, "reference"), _above_reference)


def _above_reference(rows: pl.DataFrame, rule_set: RuleSet) -> pl.DataFrame:
    early = 2 * pl.col("markers") < rule_set.end.leading_marker + rule_set.end.trailing_marker
    return rows.with_columns(less_reference(RESULTS, pl.col("reference"), "game", "moment"), early=early)
