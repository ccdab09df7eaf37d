"""Experiments that copy a game at a moment of choice, change one thing in each copy, and play them all out."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Annotated, Any

import numpy as np
import polars as pl

from kanbansim.bots.roster import Roster
from kanbansim.bots.seats import SEATING, Seat, Seating, ask, play_on, take_seats
from kanbansim.compiler.jit import entry, kernel
from kanbansim.compiler.memory import copy_into, local
from kanbansim.compiler.records import Ints, Long, Record, blank, blanks, duplicate, sequence
from kanbansim.engine import layout
from kanbansim.engine.actions import CHOICES, Choices, Verb, decode
from kanbansim.engine.game import legal_actions, record_decision, step
from kanbansim.engine.layout import Rules
from kanbansim.engine.loop import play
from kanbansim.engine.packing import garage_tiles, pack_gains
from kanbansim.engine.setup import set_up
from kanbansim.engine.state import STATE, Phase, State
from kanbansim.rules import limits
from kanbansim.rules.forms import Gain
from kanbansim.rules.limits import MAX_AWARD_KINDS, MAX_PLAYERS
from kanbansim.rules.phrases import gain_phrase
from kanbansim.rules.ruleset import in_box
from kanbansim.rules.terms import WORKSTATION_NAMES
from kanbansim.simulation.match import Match
from kanbansim.simulation.outcomes import Records, win_share
from kanbansim.simulation.tables import frame, named

NOTHING = "(nothing)"
MOST_ARMS = 1 + max(MAX_AWARD_KINDS, 2 * limits.MAX_GARAGES)
MOST_MOMENTS = 20  # in a game; any later ones go untried


class Subject(IntEnum):
    AWARDS = 0
    GARAGE_TILES = 1
    STARTING_SPACES = 2
    FIRST_WORKSTATIONS = 3


class Trial(Record):
    subject: int
    gain_count: int
    gains: Annotated[Sequence[layout.Gain], MOST_ARMS]


class Branch(Record):
    arm: int  # the gain granted, or the space or workstation forced
    pp: int
    rivals_pp: int
    win: float


class Moment(Record):
    seat: int
    day: int
    markers: int
    chosen: int
    branch_count: int
    branches: Annotated[Sequence[Branch], MOST_ARMS]


class BranchedGame(Record):
    """The caller fills in `deal` and `bots`."""

    deal: Long
    bots: Annotated[Ints, MAX_PLAYERS]
    finished: bool
    moment_count: int
    moments: Annotated[Sequence[Moment], MOST_MOMENTS]


@entry
def _branch_games(
    rules: Rules, altered: Rules, trial: Trial, roster: Sequence[Seat], seed: int, games: Sequence[BranchedGame]
) -> None:
    state, choices, seating = local(STATE), local(CHOICES), local(SEATING)
    seating.playout = 0
    for number in range(len(games)):
        game = games[number]
        take_seats(seating, roster, game.bots, rules.player_count)
        set_up(state, rules, seed, game.deal)
        legal_actions(state, rules, choices)
        play(state, rules, choices, ask, seating, _branch_at_moments, (game, trial, altered, seating))
        game.finished = True


@kernel
def _branch_at_moments(
    experiment: tuple[BranchedGame, Trial, Rules, Seating], state: State, rules: Rules, choices: Choices, action: int
) -> bool:
    """The game loop's recorder. It stops the game once no more moments can come."""
    game, trial, altered, seating = experiment
    if game.moment_count == MOST_MOMENTS or (_is_forced(trial.subject) and state.day > 1):
        return False
    if _is_moment(state, rules, choices, trial.subject, action):
        _branch(game.moments[game.moment_count], state, rules, altered, choices, trial, seating, action)
        game.moment_count += 1
    return True


@kernel
def _is_forced(subject: int) -> bool:
    """Whether the arms are the legal actions, and not gains."""
    return subject == Subject.STARTING_SPACES or subject == Subject.FIRST_WORKSTATIONS


@kernel
def _is_moment(state: State, rules: Rules, choices: Choices, subject: int, action: int) -> bool:
    verb, garage, _, _ = decode(action)
    if subject == Subject.AWARDS:
        return verb == Verb.TAKE_AWARD
    if subject == Subject.GARAGE_TILES:
        waits = rules.delayed and (garage < rules.open_garages or rules.padlock_delayed)
        return verb == (Verb.FLIP_TILE if waits else Verb.PARK)
    if subject == Subject.STARTING_SPACES:
        return state.phase == Phase.STARTING_SPACE and choices.count > 1
    if subject == Subject.FIRST_WORKSTATIONS:
        return state.phase == Phase.SELECTION and state.day == 1
    raise NotImplementedError("a subject that nobody handles")


@kernel
def _branch(
    moment: Moment,
    state: State,
    rules: Rules,
    altered: Rules,
    choices: Choices,
    trial: Trial,
    seating: Seating,
    action: int,
) -> None:
    """A gain is changed by taking the bot's own action under rules in which that one tile pays something else."""
    verb, first, second, _ = decode(action)
    seat, forcing = state.seat, _is_forced(trial.subject)
    moment.seat, moment.day, moment.markers, moment.chosen = seat, state.day, state.weeks + state.meetings, first
    moment.branch_count = choices.count if forcing else trial.gain_count
    branch_state, following = local(STATE), local(CHOICES)
    for number in range(moment.branch_count):
        branch = moment.branches[number]
        copy_into(branch_state, state)
        if choices.count > 1:
            record_decision(branch_state, action)  # so that the bots' luck goes on as in the game itself
        if forcing:
            branch.arm = decode(choices.actions[number])[1]
            step(branch_state, rules, choices.actions[number])
        else:
            branch.arm = number
            if verb == Verb.TAKE_AWARD:
                copy_into(altered.award_gains[first], trial.gains[number])
            else:
                tile = second if verb == Verb.PARK else state.players[seat].garage_tiles[first]
                copy_into(altered.garage_sets[seat].tiles[tile], trial.gains[number])
            step(branch_state, altered, action)
        legal_actions(branch_state, rules, following)
        seating.playout += 1
        play_on(seating, branch_state, rules, following)
        branch.pp, branch.win = branch_state.players[seat].pp, win_share(branch_state, seat)
        for rival in range(state.player_count):
            branch.rivals_pp += branch_state.players[rival].pp * (rival != seat)
    seating.playout += 1


@dataclass(frozen=True)
class Branching:
    match: Match
    subject: Subject
    only: str | None = None  # one kind of Award to try

    @cached_property
    def gains(self) -> dict[str, Gain]:
        rule_set = self.match.rule_set
        if self.subject == Subject.AWARDS:
            gains = {
                name: award.gain
                for name, award in in_box(rule_set.awards).items()
                if award.tiles and self.only in (None, name)
            }
        elif self.subject == Subject.GARAGE_TILES:
            tiles = [tile for seat in range(self.match.players) for tile in garage_tiles(rule_set, seat)]
            gains = dict(list({gain_phrase(tile): tile for tile in tiles if tile != Gain()}.items())[: MOST_ARMS - 1])
        else:
            return {}
        reference = NOTHING
        while reference in rule_set.awards:  # a designer's own Award may have that name
            reference = f"({reference})"
        return {reference: Gain(), **gains}

    @property
    def details(self) -> dict[str, Any]:
        return {"gains": list(self.gains)}

    @property
    def cost(self) -> float:
        arms = len(self.gains)
        games_a_player = (0.7 * arms, 0.9 * arms, 2.5, 8.5)[self.subject]
        return self.match.cost * (1 + games_a_player * self.match.players)

    def play(self, first: int, count: int) -> Records:
        trial, games = blank(Trial), self.match.dealt(blanks(BranchedGame, count), first)
        trial.subject, trial.gain_count = self.subject, len(self.gains)
        pack_gains(trial.gains, list(self.gains.values()), self.match.rule_set)
        roster, rules = Roster(self.match.bots, self.match.players), self.match.rules
        with roster.blaming_guests(lambda: f"a branch of game {first + games['finished'].sum()}"):
            _branch_games(rules, duplicate(rules), trial, roster.seats, self.match.seed, sequence(games))
        return games

    def rows(self, first: int, games: Records) -> pl.DataFrame:
        game, number = np.nonzero(np.arange(MOST_MOMENTS) < games["moment_count"][:, None])
        moments = games["moments"][game, number]
        moment, place = np.nonzero(np.arange(MOST_ARMS) < moments["branch_count"][:, None])
        branches, game, seat = moments["branches"][moment, place], game[moment], moments["seat"][moment]
        forcing = _is_forced(self.subject)
        spaces = [str(space + 1) for space in range(limits.MAX_CERTIFICATION_SPACES)]
        arms = WORKSTATION_NAMES if self.subject == Subject.FIRST_WORKSTATIONS else list(self.gains) or spaces
        return frame(
            {
                "game": first + game,
                "deal": games["deal"][game],
                "moment": number[moment].astype(np.int32) + 1,
                "seat": seat + 1,
                "bot": named([bot.name for bot in self.match.bots], games["bots"][game, seat]),
                "day": moments["day"][moment],
                "markers": moments["markers"][moment],
                "arm": named(arms, branches["arm"]),
                "reference": branches["arm"] == (moments["chosen"][moment] if forcing else 0),
                "pp": branches["pp"],
                "lead": branches["pp"] - branches["rivals_pp"] / max(1, self.match.players - 1),
                "win": branches["win"],
            }
        )
