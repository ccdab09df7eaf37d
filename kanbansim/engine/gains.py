"""What a player gains and spends: PP, shifts, Books, Vouchers, parts and Speech tokens."""

from kanbansim.compiler.bits import has
from kanbansim.compiler.jit import kernel
from kanbansim.engine.layout import Capacity, Gain, Rules
from kanbansim.engine.state import Firing, Player, State
from kanbansim.rules.terms import Department, Source


@kernel
def score(player: Player, rules: Rules, source: int, pp: int) -> None:
    """Every change of PP comes through here."""
    if player.fired:
        return
    if rules.scoring.floor_at_0:
        pp = max(pp, -player.pp)
    player.pp += pp
    player.pp_from[source] += pp
    if source < Source.FINAL_GOAL:  # S15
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
def receive(state: State, rules: Rules, gain: Gain, source: int) -> None:
    """Give a benefit to the acting player. Shifts, Books and Vouchers wait for the end of the turn."""
    player = state.players[state.seat]
    score(player, rules, source, gain.pp)
    books = min(gain.books, state.book_supply)
    vouchers = min(gain.vouchers, state.voucher_supply)
    state.book_supply -= books
    state.voucher_supply -= vouchers
    state.turn.waiting_shifts += gain.shifts
    state.turn.waiting_books += books
    state.turn.waiting_vouchers += vouchers
    for _ in range(gain.speech):
        gain_speech(state, rules, player)


@kernel
def release_gains(state: State, rules: Rules) -> None:
    player, turn = state.players[state.seat], state.turn
    player.banked_shifts = min(player.banked_shifts + turn.waiting_shifts, rules.bank_limit)  # R19
    player.books += turn.waiting_books
    player.vouchers += turn.waiting_vouchers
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
