"""What a player gains and spends: PP, shifts, Books, Vouchers, parts and Speech tokens."""

from kanbansim.compiler.bits import has, set_of
from kanbansim.compiler.jit import kernel
from kanbansim.engine.layout import Capacity, Gain, Rules
from kanbansim.engine.state import Firing, Player, State
from kanbansim.rules.terms import Department, Source

_FINAL_SCORING = set_of(
    Source.FINAL_GOAL, Source.BANKED_SHIFTS, Source.LEFTOVERS, Source.CARS, Source.TRAINING, Source.TESTED
)


@kernel
def score(player: Player, rules: Rules, source: int, pp: int) -> None:
    """Every change of PP comes through here."""
    if player.fired:
        return
    if rules.scoring.floor_at_0:
        pp = max(pp, -player.pp)
    player.pp += pp
    player.pp_from[source] += pp
    if has(_FINAL_SCORING, source):
        player.final_pp += pp
    elif source != Source.COLLEAGUES:  # S15
        player.highest_pp = max(player.highest_pp, player.pp)
    if rules.solo.fires_at_once:
        fire_if_broke(player, Firing.AT_ONCE)


@kernel
def fire_if_broke(player: Player, when: int) -> None:
    if player.pp <= 0 and not player.fired:
        player.fired = when


@kernel
def capacity(player: Player, spaces: Capacity, department: int) -> int:
    return spaces.certified if has(player.certified, department) else spaces.uncertified


@kernel
def free_slots(player: Player, rules: Rules) -> int:
    """How many of their own Speech tokens could move into a slot now."""
    return min(
        capacity(player, rules.speech_slots, Department.ADMINISTRATION) - player.slotted_speech, player.aside_speech
    )


@kernel
def gain_speech(state: State, rules: Rules, player: Player) -> None:
    if free_slots(player, rules) > 0:
        player.aside_speech -= 1
        player.slotted_speech += 1
    elif state.generic_supply > 0:  # R2
        state.generic_supply -= 1
        player.generic_speech += 1


@kernel
def take_token(state: State, rules: Rules, player: Player) -> None:
    """Gain a Generic token that has just left the board. It passes through the supply, so is never lost."""
    state.generic_supply += 1
    gain_speech(state, rules, player)


@kernel
def tokens_from_supply(state: State, wanted: int) -> int:
    tokens = min(wanted, state.generic_supply)
    state.generic_supply -= tokens
    return tokens


@kernel
def can_pay(state: State, gain: Gain, task_shifts: int) -> bool:
    """Whether the acting player holds a gain's cost, once they have spent so many shifts on its task (V5)."""
    if not gain.has_cost:
        return True
    player = state.players[state.seat]
    banked = player.banked_shifts - max(0, task_shifts - state.turn.workstation_shifts)
    tokens = player.slotted_speech + player.generic_speech
    return (
        min(banked + gain.shifts, player.books + gain.books, player.vouchers + gain.vouchers, tokens + gain.speech) >= 0
    )


@kernel
def pay(state: State, player: Player, gain: Gain) -> None:
    books, vouchers, tokens = max(0, -gain.books), max(0, -gain.vouchers), max(0, -gain.speech)
    player.banked_shifts -= max(0, -gain.shifts)
    player.books -= books
    player.vouchers -= vouchers
    state.book_supply += books
    state.voucher_supply += vouchers
    generic = min(tokens, player.generic_speech)
    player.generic_speech -= generic
    state.generic_supply += generic
    player.slotted_speech -= tokens - generic
    player.aside_speech += tokens - generic


@kernel
def owe(state: State, gain: Gain, source: int) -> None:
    owed = state.turn.owed
    owed.anything = True
    owed.training += gain.training
    owed.parts += gain.parts
    owed.designs += gain.designs
    if gain.option_count > 0:
        choice = owed.choices[owed.choice_count]
        choice.first_option, choice.option_count, choice.source = gain.first_option, gain.option_count, int(source)
        owed.choice_count += 1


@kernel
def receive(state: State, rules: Rules, gain: Gain, source: int) -> None:
    """Give a gain to the acting player.

    Shifts, Books and Vouchers wait for the end of the turn, and what needs a choice waits for the end of the task.
    """
    if gain.has_cost:
        if not can_pay(state, gain, 0):  # V6
            return
        pay(state, state.players[state.seat], gain)
    if gain.needs_choices:
        owe(state, gain, source)
    give(state, rules, state.players[state.seat], gain, source, True)


@kernel
def give(state: State, rules: Rules, player: Player, gain: Gain, source: int, in_own_turn: bool) -> None:
    """The part of a gain that is neither a cost nor a choice."""
    score(player, rules, source, gain.pp)
    player.powers |= gain.powers
    books = min(max(0, gain.books), state.book_supply)
    vouchers = min(max(0, gain.vouchers), state.voucher_supply)
    state.book_supply -= books
    state.voucher_supply -= vouchers
    if in_own_turn:
        state.turn.waiting_shifts += max(0, gain.shifts)
        state.turn.waiting_books += books
        state.turn.waiting_vouchers += vouchers
    else:
        _stock_up(player, rules, max(0, gain.shifts), books, vouchers)
    for _ in range(gain.speech):
        gain_speech(state, rules, player)


@kernel
def _stock_up(player: Player, rules: Rules, shifts: int, books: int, vouchers: int) -> None:
    player.banked_shifts = min(player.banked_shifts + shifts, rules.bank_limit)  # R19
    player.books += books
    player.vouchers += vouchers


@kernel
def release_gains(state: State, rules: Rules) -> None:
    turn = state.turn
    _stock_up(state.players[state.seat], rules, turn.waiting_shifts, turn.waiting_books, turn.waiting_vouchers)
    turn.waiting_shifts = turn.waiting_books = turn.waiting_vouchers = 0


@kernel
def shifts_available(state: State, rules: Rules) -> int:
    held = state.turn.workstation_shifts + state.players[state.seat].banked_shifts
    return min(held, rules.most_shifts - state.turn.shifts_spent)


@kernel
def spend_shifts(state: State, shifts: int) -> None:
    """The workstation's first, then the bank's."""
    from_workstation = min(shifts, state.turn.workstation_shifts)
    state.turn.workstation_shifts -= from_workstation
    state.players[state.seat].banked_shifts -= shifts - from_workstation
    state.turn.shifts_spent += shifts


@kernel
def store_parts(player: Player, part: int, number: int) -> None:
    player.parts[part] += number
    player.stored += number


@kernel
def spend_part(state: State, part: int, with_voucher: int) -> None:
    """A stored part, or one that a Voucher brings from the supply."""
    player = state.players[state.seat]
    if with_voucher:
        player.vouchers -= 1
        state.voucher_supply += 1
        state.part_supply[part] -= 1
    else:
        store_parts(player, part, -1)
