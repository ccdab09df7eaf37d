"""What is one more of each thing worth, on each day? In each copy of a day, every seat is given one thing."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from kanbansim.bots.seats import Seat, Seating, ask
from kanbansim.compiler.bits import below
from kanbansim.compiler.jit import entry, kernel
from kanbansim.compiler.memory import local
from kanbansim.compiler.records import blanks, duplicate
from kanbansim.engine import layout
from kanbansim.engine.actions import Choices, Verb, verb_of
from kanbansim.engine.chance import mix, shuffle_under
from kanbansim.engine.gains import receive
from kanbansim.engine.game import legal_actions, record_decision, step
from kanbansim.engine.layout import Rules
from kanbansim.engine.loop import play
from kanbansim.engine.owed import ask_for_owed
from kanbansim.engine.packing import pack_gains
from kanbansim.engine.phases import at_task, in_turn
from kanbansim.engine.state import DECK, Phase, State
from kanbansim.experiments.branching import Branch, BranchedGame, Branching, Keeper, Kept, branch_games, keep
from kanbansim.experiments.experiment import RESULTS, Totals, less_reference
from kanbansim.rules.forms import Gain
from kanbansim.rules.limits import MAX_PLAYERS
from kanbansim.rules.ruleset import RuleSet
from kanbansim.rules.terms import Source
from kanbansim.simulation.outcomes import Records
from kanbansim.simulation.tables import named


class Gift(NamedTuple):
    noun: str
    gain: Gain


NO_GIFT, CHECK = "nothing", "five_pp"  # the price of 5 PP is known, so it tests the method
GIFTS = {
    "shift": Gift("Banked Shift", Gain(shifts=1)),
    "book": Gift("Book", Gain(books=1)),
    "voucher": Gift("Voucher", Gain(vouchers=1)),
    "speech": Gift("Speech token", Gain(speech=1)),
    "part": Gift("part", Gain(parts=1)),
    "design": Gift("design", Gain(designs=1)),
    "training": Gift("training step", Gain(training=1)),
    CHECK: Gift("5 PP", Gain(pp=5)),
}
COPIES = 10  # of a day. Every gift is measured against nothing, so that has the copies that are left over.
_USUAL_DAYS = 13  # for the cost of a game's copies, each of which plays half of it on average


@entry
def _try_gifts(
    rules: Rules,
    gifts: Sequence[layout.Gain],
    roster: Sequence[Seat],
    seed: int,
    games: Sequence[BranchedGame],
    kept: Sequence[Kept],
) -> None:
    branch_games(rules, roster, seed, games, kept, _keep_mornings, _give_gifts, gifts)


@kernel
def _keep_mornings(keeper: Keeper, state: State, rules: Rules, choices: Choices, action: int) -> bool:
    """The position as the first player starts work."""
    game, kept = keeper
    if in_turn(state) and (game.kept_count == 0 or kept[game.kept_count - 1].state.day < state.day):
        keep(keeper, state, action)
    return True


@kernel
def _give_gifts(
    gifts: Sequence[layout.Gain],
    arm: int,
    branch: Branch,
    state: State,
    rules: Rules,
    choices: Choices,
    seating: Seating,
    action: int,
) -> bool:
    """Each seat gets the gifts in a random order of its own, so what its rivals get tells nothing of what it got.

    One copy thus tests a gift for every seat, and needs a quarter of the games that one gift at a time would.
    """
    order = local(DECK)
    for seat in range(state.player_count):
        order.height, key = 0, mix(mix(state.bot_key, MAX_PLAYERS + seat), state.day)
        shuffle_under(order, below(COPIES), key, rules.numbered)
        branch.arms[seat] = order.cards[arm]
    for _ in range(state.player_count):
        play(state, rules, choices, ask, seating, _until_end_of_turn, None)
        if choices.count:  # unless a solo player was fired
            _end_turn_with(gifts[branch.arms[state.seat]], state, rules, choices, seating)
    return True


@kernel
def _until_end_of_turn(recorder: None, state: State, rules: Rules, choices: Choices, action: int) -> bool:
    return verb_of(action) != Verb.END_TURN


@kernel
def _end_turn_with(gift: layout.Gain, state: State, rules: Rules, choices: Choices, seating: Seating) -> None:
    """The bot has chosen to end its turn. It now gets the gift as it would any gain, and chooses what that needs."""
    if choices.count > 1:
        record_decision(state, Verb.END_TURN.value)
    receive(state, rules, gift, Source.BONUSES)
    ask_for_owed(state, rules)
    while at_task(state) and state.phase != Phase.TURN:
        legal_actions(state, rules, choices)
        step(state, rules, ask(seating, state, rules, choices) if choices.count > 1 else int(choices.actions[0]))
    if state.phase == Phase.TURN:
        step(state, rules, Verb.END_TURN.value)
    legal_actions(state, rules, choices)


class Prices(Branching):
    name, subject, guide_share = "prices", "gifts", 1 / 6

    @property
    def arms(self) -> list[str]:
        gifts = [self.item] if self.item else list(GIFTS)
        return gifts + [NO_GIFT] * (COPIES - len(gifts))

    @property
    def details(self) -> dict[str, Any]:
        return {"gifts": self.arms}

    @property
    def cost(self) -> float:
        return self.match.cost * (1 + COPIES * _USUAL_DAYS / 2)

    def branch(self, roster: Sequence[Seat], games: Sequence[BranchedGame], kept: Sequence[Kept]) -> None:
        match, gifts, rules = self.match, blanks(layout.Gain, COPIES), duplicate(self.match.rules)
        pack_gains(gifts, [GIFTS[name].gain if name in GIFTS else Gain() for name in self.arms], match.rule_set)
        rules.gains_need_choices = True
        _try_gifts(rules, gifts, roster, match.seed, games, kept)

    def rows(self, first: int, games: Records) -> pl.DataFrame:
        branches = games["moments"]["branches"]
        game, number, copy, seat = np.nonzero(branches["is_played"][..., None].repeat(self.match.players, axis=-1))
        day = games["moments"]["day"][game, number]
        return self.branch_rows(
            first,
            games,
            (game, number, copy),
            seat,
            day=day,
            is_last_day=day == games["last_day"][game],
            copy=copy.astype(np.int32) + 1,
            item=named(self.arms, branches["arms"][game, number, copy, seat]),
        )


def _above_no_gift(rows: pl.DataFrame, _: RuleSet) -> pl.DataFrame:
    has_none = pl.col("item") == NO_GIFT
    return rows.with_columns(less_reference(RESULTS, has_none, "game", "day", "seat")).filter(~has_none)


PRICES = Totals(Prices, ("item", "day", "is_last_day"), RESULTS, _above_no_gift)
