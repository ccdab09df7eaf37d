"""Playing stored moves again, which is many times quicker than letting the bots choose them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from kanbansim.compiler.jit import entry, kernel
from kanbansim.compiler.memory import local
from kanbansim.compiler.records import Ints, Record, Shorts, blanks, sequence
from kanbansim.engine.actions import CHOICES, Choices, Verb, decode
from kanbansim.engine.game import new_game
from kanbansim.engine.layout import STATIONS_EACH, Rules
from kanbansim.engine.loop import play
from kanbansim.engine.moves import CURSOR, Move, moves_from, read_move
from kanbansim.engine.state import STATE, State
from kanbansim.rules.limits import MAX_PLAYERS
from kanbansim.rules.ruleset import in_box
from kanbansim.rules.terms import DEPARTMENT_NAMES
from kanbansim.simulation.match import Match, Recording
from kanbansim.simulation.outcomes import Outcome, Outcomes, Recorded, Records, record_outcome

_VERBS, _DEPARTMENTS = len(Verb), len(DEPARTMENT_NAMES)


class Deeds(Record):
    """What each seat did in a game."""

    actions: Annotated[Shorts, MAX_PLAYERS, _VERBS]
    days_in: Annotated[Shorts, MAX_PLAYERS, _DEPARTMENTS]
    certified: Annotated[Ints, MAX_PLAYERS]


@entry
def _replay_games(
    rules: Rules, seed: int, moves: Sequence[Move], outcomes: Sequence[Outcome], deeds: Sequence[Deeds]
) -> None:
    state, choices, cursor = local(STATE), local(CHOICES), local(CURSOR)
    cursor.at = 0
    for number in range(len(outcomes)):
        new_game(state, rules, choices, seed, outcomes[number].deal)
        play(state, rules, choices, read_move, (moves, cursor), _count, deeds[number])
        record_outcome(outcomes[number], state, rules)
        for seat in range(state.player_count):
            deeds[number].certified[seat] = state.players[seat].certified


@kernel
def _count(deeds: Deeds, state: State, rules: Rules, choices: Choices, action: int) -> bool:
    verb, first, _, _ = decode(action)
    if state.seat < state.player_count:
        deeds.actions[state.seat, verb] += 1
        if verb == Verb.WORKSTATION and first < _DEPARTMENTS * STATIONS_EACH:
            deeds.days_in[state.seat, first // STATIONS_EACH] += 1
    return True


def replayed(match: Match, first: int, moves: bytes, count: int) -> tuple[Outcomes, Records]:
    """The outcomes and the deeds of consecutive games. It raises WrongMoves if these rules do not allow the moves."""
    outcomes, deeds = match.dealt(blanks(Outcome, count), first), blanks(Deeds, count)
    _replay_games(match.rules, match.seed, moves_from(moves), sequence(outcomes), sequence(deeds))
    return outcomes, deeds


@dataclass(frozen=True)
class Following:
    """The job of playing a match in which most deals must go just as they did in another. Those are only replayed."""

    match: Match
    moves: list[bytes]  # of the other match's games
    tiles: list[str | None]  # the Final Goal of each, or None where it is not the same in both matches

    @property
    def cost(self) -> float:
        return self.match.cost / 4

    def play(self, first: int, count: int) -> Recorded:
        moves, names = self.moves[first : first + count], list(in_box(self.match.rule_set.final_goals))
        outcomes, _ = replayed(self.match, first, b"".join(moves), count)
        for place, tile in enumerate(outcomes["final_goal"].tolist()):
            if names[tile] != self.tiles[first + place]:
                outcomes[place : place + 1], moves[place] = Recording(self.match).play(first + place, 1)
        return Recorded(outcomes, b"".join(moves))
