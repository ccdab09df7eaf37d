"""Playing under orders: a ban, false beliefs about the rules, or a choice that is drawn by lot."""

from abc import abstractmethod
from collections.abc import Sequence
from enum import IntEnum
from typing import Annotated, Any, ClassVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kanbansim.bots.loading import Bot
from kanbansim.bots.roster import Roster
from kanbansim.bots.seats import SEATING, Seat, Seating, ask, take_seats
from kanbansim.compiler.bits import bit
from kanbansim.compiler.jit import entry, kernel
from kanbansim.compiler.memory import copy_into, local
from kanbansim.compiler.records import Bits, Ints, Long, Record, blanks
from kanbansim.engine.actions import CHOICES, Choices, Verb, decode
from kanbansim.engine.chance import luck_of, mix
from kanbansim.engine.game import new_game
from kanbansim.engine.layout import STATIONS_EACH, Rules
from kanbansim.engine.loop import play, record_nothing
from kanbansim.engine.meeting import speaker_count
from kanbansim.engine.scoring import achievements_met
from kanbansim.engine.state import STATE, Phase, State
from kanbansim.experiments.experiment import Experiment
from kanbansim.rules.limits import MAX_ACHIEVEMENTS, MAX_PLAYERS
from kanbansim.simulation.outcomes import Records, win_share
from kanbansim.simulation.tables import Column


class Ban(IntEnum):
    NOTHING = 0
    VERB = 1  # the one in `Orders.banned`
    WORK = 2  # in the department in `Orders.banned`
    CERTIFICATION = 3  # likewise
    EXPERTISE = 4
    DOUBLE_UPGRADE = 5
    SPEECH = 6
    EMPTY_SPEECH = 7


class Orders(Record):
    """All 0 leaves a bot to itself."""

    ban: int
    banned: int
    ignores_sandra: bool
    zeal: Annotated[Ints, MAX_ACHIEVEMENTS]  # it believes that an achievement pays 1 + this many times its PP
    space_by_lot: bool
    day_by_lot: int  # the day whose workstation is drawn


class OrderedSeat(Record):
    orders: Orders
    overruled: bool  # the ban stopped something that it wanted to do
    space: int
    open_workstations: Bits  # on the day by lot, with
    chosen: int  # the one that it wanted, and
    drawn: int  # the one that it got
    met: Bits
    penalties: int
    pp: int
    win: float


class OrderedGame(Record):
    """The caller fills in `deal`, `bots` and each seat's `orders`."""

    deal: Long
    bots: Annotated[Ints, MAX_PLAYERS]
    finished: bool
    final_goal: int
    moves_hash: Long
    seats: Annotated[Sequence[OrderedSeat], MAX_PLAYERS]


@entry
def _play_under_orders(
    rules: Rules, beliefs: Sequence[Rules], roster: Sequence[Seat], seed: int, games: Sequence[OrderedGame]
) -> None:
    """`beliefs` starts as a copy of the rules for each seat. Seats with different beliefs must not share a mind."""
    state, choices, seating = local(STATE), local(CHOICES), local(SEATING)
    seating.playout = 0
    for number in range(len(games)):
        game = games[number]
        take_seats(seating, roster, game.bots, rules.player_count)
        new_game(state, rules, choices, seed, game.deal)
        for seat in range(state.player_count):
            _mislead(beliefs[seat], rules, game.seats[seat].orders, state.final_goal)
        play(state, rules, choices, _ask_under_orders, (game, beliefs, seating), record_nothing, None)
        game.final_goal, game.moves_hash, game.finished = state.final_goal, state.ledger.moves, True
        for seat in range(state.player_count):
            own, player = game.seats[seat], state.players[seat]
            own.pp, own.win, own.penalties = player.pp, win_share(state, seat), player.penalties
            own.space = state.ledger.seats[seat].starting_space
            own.met = achievements_met(state, rules, seat, state.final_goal)
            copy_into(beliefs[seat].final_goals[state.final_goal], rules.final_goals[state.final_goal])


@kernel
def _mislead(belief: Rules, rules: Rules, orders: Orders, final_goal: int) -> None:
    copy_into(belief.sandra, rules.sandra)
    if orders.ignores_sandra:
        belief.sandra.at_most, belief.sandra.penalty, belief.sandra.shift_pp = -1, 0, 0
    for number in range(MAX_ACHIEVEMENTS):
        achievement = belief.final_goals[final_goal].achievements[number]
        achievement.pp *= 1 + orders.zeal[number]
        achievement.pp_each *= 1 + orders.zeal[number]


@kernel
def _ask_under_orders(
    table: tuple[OrderedGame, Sequence[Rules], Seating], state: State, rules: Rules, choices: Choices
) -> int:
    """Until a bot first wants what is banned it is shown every action, so a ban that never bites changes nothing."""
    game, beliefs, seating = table
    own, belief = game.seats[state.seat], beliefs[state.seat]
    if not own.overruled:
        action = ask(seating, state, belief, choices)
        own.overruled = _is_banned(own.orders, state, rules, action)
        if not own.overruled:
            return _unless_by_lot(own, state, choices, action)
    allowed = local(CHOICES)
    allowed.count = 0
    for number in range(choices.count):
        allowed.actions[allowed.count] = choices.actions[number]
        allowed.count += not _is_banned(own.orders, state, rules, choices.actions[number])
    if allowed.count == 1:
        return int(allowed.actions[0])
    if allowed.count == 0:  # the rules leave no way round it
        return ask(seating, state, belief, choices)
    return ask(seating, state, belief, allowed)


@kernel
def _unless_by_lot(own: OrderedSeat, state: State, choices: Choices, action: int) -> int:
    is_space = state.phase == Phase.STARTING_SPACE and own.orders.space_by_lot
    is_workstation = state.phase == Phase.SELECTION and state.day == own.orders.day_by_lot
    if not is_space and not is_workstation:
        return action
    drawn = int(choices.actions[mix(luck_of(state), 0) % choices.count])
    if is_workstation:
        own.chosen, own.drawn = decode(action)[1], decode(drawn)[1]
        for number in range(choices.count):
            own.open_workstations |= bit(decode(choices.actions[number])[1])
    return drawn


@kernel
def _is_banned(orders: Orders, state: State, rules: Rules, action: int) -> bool:
    ban, player, (verb, first, second, third) = orders.ban, state.players[state.seat], decode(action)
    trains, speaks = verb == Verb.TRAIN or verb == Verb.GAIN_STEP, verb == Verb.SPEAK
    speaks |= verb == Verb.PLAY_GOAL and second == 1
    if ban == Ban.NOTHING:
        return False
    if ban == Ban.VERB:
        return verb == orders.banned
    if ban == Ban.WORK:
        goes = verb == Verb.WORKSTATION and first // STATIONS_EACH == orders.banned
        return goes or (verb == Verb.NAME_DEPARTMENT and first == orders.banned)
    if ban == Ban.CERTIFICATION:
        return trains and first == orders.banned and player.training[first] + 1 == rules.certified_step
    if ban == Ban.EXPERTISE:
        return trains and player.training[first] + 1 == rules.expert_step
    if ban == Ban.DOUBLE_UPGRADE:
        return verb == Verb.UPGRADE and third == 1
    if ban == Ban.SPEECH:
        return speaks
    if ban == Ban.EMPTY_SPEECH:
        if not speaks:
            return False
        goal = int(state.table.goals[first]) if verb == Verb.SPEAK else first
        return speaker_count(player, rules, rules.goals[goal]) == 0
    raise NotImplementedError("a ban that nobody handles")


class UnderOrders(Experiment):
    """Each game is played once for each of its arms, which is the second axis of its records."""

    arms: ClassVar[int] = 1

    @property
    def cost(self) -> float:
        return self.match.cost * self.arms

    @property
    def bots(self) -> list[Bot]:
        return list(self.match.bots)

    @abstractmethod
    def give_orders(self, games: Records, numbers: NDArray[np.int_]) -> None: ...

    def play(self, first: int, count: int) -> Records:
        match, bots, flat = self.match, self.bots, blanks(OrderedGame, count * self.arms)
        games, beliefs = flat.reshape(count, self.arms), blanks(Rules, match.players)
        for arm in range(self.arms):
            match.dealt(games[:, arm], first)
        self.give_orders(games, np.arange(first, first + count))
        games["bots"][..., : match.players] += len(bots) * np.arange(match.players, dtype=np.int32)
        roster, beliefs[:] = Roster(bots * match.players, match.players), match.rules  # a mind for each seat
        with roster.blaming_guests(lambda: f"an experiment's game {first + flat['finished'].sum() // self.arms}"):
            _play_under_orders(match.rules, beliefs, roster.seats, match.seed, flat)
        return games

    def lots(self, numbers: NDArray[np.int_], count: int, kinds: int) -> NDArray[np.int_]:
        """For each game and seat, so many draws from 0 to below `kinds`."""
        keys, draws = (mix(mix(2, self.match.seed), game) for game in numbers.tolist()), self.match.players * count
        drawn = [[mix(key, number) % kinds for number in range(draws)] for key in keys]
        return np.array(drawn, int).reshape(len(numbers), self.match.players, count)

    def every_seat(self, games: Records) -> tuple[NDArray[Any], ...]:
        return np.nonzero(np.ones((*games.shape, self.match.players), bool))

    def ordered_rows(
        self, first: int, games: Records, where: tuple[NDArray[Any], ...], **columns: Column
    ) -> pl.DataFrame:
        """`where` is each row's game, arm and seat."""
        game, arm, seat = where
        pp, win = (games["seats"][name][game, arm] for name in ("pp", "win"))
        return self.seat_rows(first + game, seat, pp, win, **columns)
