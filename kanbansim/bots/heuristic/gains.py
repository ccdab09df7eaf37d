"""What a gain is worth to the acting player, in PP."""

from kanbansim.bots.effects import powers_pp
from kanbansim.bots.heuristic.outlook import Outlook, Stock, price_of
from kanbansim.compiler.bits import size
from kanbansim.compiler.jit import entry, kernel
from kanbansim.engine.design import free_desk
from kanbansim.engine.gains import can_pay
from kanbansim.engine.layout import Gain, Rules
from kanbansim.engine.logistics import free_storage
from kanbansim.engine.state import State

_SECOND_BEST = 0.7  # a further step, part or design is worth this share of the best one
_NO_OPTION = -1e6


@kernel
def gain_worth(outlook: Outlook, state: State, rules: Rules, gain: Gain) -> float:
    if gain.has_cost | gain.needs_choices | gain.powers:
        return bargain_worth(outlook, state, rules, gain, False)
    return _fixed_worth(outlook, state, gain)


@entry  # to keep it out of the printed game's code
def bargain_worth(outlook: Outlook, state: State, rules: Rules, gain: Gain, even_if_short: bool) -> float:
    """Of any gain. One whose cost the player is short of is worth nothing, unless they mean to save up for it."""
    if not (even_if_short or can_pay(state, gain, 0)):
        return 0.0
    best = _NO_OPTION
    for number in range(gain.first_option, gain.first_option + gain.option_count):
        if can_pay(state, rules.gain_options[number], 0):
            best = max(best, _option_worth(outlook, state, rules, rules.gain_options[number]))
    return _option_worth(outlook, state, rules, gain) + (0.0 if best == _NO_OPTION else best)


@kernel
def _fixed_worth(outlook: Outlook, state: State, gain: Gain) -> float:
    player, turn, worth = state.players[state.seat], state.turn, float(gain.pp)
    if gain.shifts > 0:
        worth += price_of(outlook, Stock.SHIFTS, player.banked_shifts + turn.waiting_shifts, gain.shifts)
    if gain.books > 0:
        worth += price_of(outlook, Stock.BOOKS, player.books + turn.waiting_books, min(gain.books, state.book_supply))
    if gain.vouchers > 0:
        held = player.vouchers + turn.waiting_vouchers
        worth += price_of(outlook, Stock.VOUCHERS, held, min(gain.vouchers, state.voucher_supply))
    if gain.speech > 0:
        worth += price_of(outlook, Stock.SPEECH, player.slotted_speech + player.generic_speech, gain.speech)
    return worth


@kernel
def _option_worth(outlook: Outlook, state: State, rules: Rules, gain: Gain) -> float:
    player, best = state.players[state.seat], outlook.open_gains
    parts, designs = min(gain.parts, free_storage(player, rules)), min(gain.designs, free_desk(player, rules))
    worth = _fixed_worth(outlook, state, gain) + _several(best.step, gain.training)
    worth += _several(best.part, parts) + price_of(outlook, Stock.PARTS, player.stored, parts)
    worth += _several(best.design, designs) + price_of(outlook, Stock.DESIGNS, size(player.desk), designs)
    if gain.powers:
        worth += powers_pp(state, rules, gain.powers, outlook.calendar.days_left)
    worth -= _cost(outlook, Stock.SHIFTS, player.banked_shifts, -gain.shifts)
    worth -= _cost(outlook, Stock.BOOKS, player.books, -gain.books)
    worth -= _cost(outlook, Stock.VOUCHERS, player.vouchers, -gain.vouchers)
    return worth - _cost(outlook, Stock.SPEECH, player.slotted_speech + player.generic_speech, -gain.speech)


@kernel
def _several(best: float, number: int) -> float:
    return best * (1 + _SECOND_BEST * (number - 1)) if number > 0 else 0.0


@kernel
def _cost(outlook: Outlook, stock: int, held: int, number: int) -> float:
    return price_of(outlook, stock, max(0, held - number), number) if number > 0 else 0.0
