"""What the heuristic has worked out about its position, kept from one decision of a turn to the next."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Annotated

from kanbansim.bots.heuristic.calendar import Calendar, read_calendar
from kanbansim.bots.heuristic.weights import CALENDAR_WEIGHTS, WEIGHT_COUNT, WEIGHT_LIST, Weights
from kanbansim.compiler.jit import kernel
from kanbansim.compiler.lanes import LANES, Row, lanes, put
from kanbansim.compiler.memory import seen_as
from kanbansim.compiler.records import Bits, Long, Reals, Record
from kanbansim.engine.layout import Gain, Rules
from kanbansim.engine.state import State
from kanbansim.rules.limits import MAX_ACHIEVEMENTS, MAX_DESIGNS, MAX_PLAYERS, MAX_TRAINING

LEVELS = 12  # of a stock that are priced; higher ones are priced as the last
DESIGN_ROWS = -(-MAX_DESIGNS // LANES)
_FULL_GAME = 12.0  # days left at which the early weights apply in full


class Stock(IntEnum):
    """Things that are held and spent, in the order of their counts in `Counted`."""

    PARTS = 0
    DESIGNS = 1
    SHIFTS = 2
    BOOKS = 3
    VOUCHERS = 4
    SPEECH = 5


class Wishes(Record):
    """The PP that goals and Sandra add to one more of each thing."""

    cars: Row
    garages: Row
    parts: Row
    certifications: Row
    expertise: Row
    steps: Row
    sandra_stakes: Row  # the PP that hang on being evaluated
    stocks: Annotated[Reals, LEVELS, LANES]  # by how many are held
    upgrades: Annotated[Reals, DESIGN_ROWS * LANES]  # by design
    tests: Annotated[Reals, DESIGN_ROWS * LANES]


class PartWorth(Record):
    """Above the price of any part."""

    spare: Row
    needed: Row  # added for as many as desk designs show
    needs: Row
    desk: Bits  # that it was worked out for


class Outlook(Record):
    """Each row has a lane for each model, part, department or stock."""

    wishes: Wishes
    prices: Annotated[Reals, LEVELS, LANES]  # of one more, by how many are held
    holdings: Annotated[Reals, LEVELS, LANES]  # the running totals of those
    cars: Row
    car_chances: Row
    upgrades_by_model: Row
    upgrades_by_part: Row
    tests_by_model: Row
    tests_by_part: Row
    test_chances: Annotated[Reals, 2, LANES]  # without and with another desk design of the model
    steps: Annotated[Reals, MAX_TRAINING + 1, LANES]  # of standing on each step
    parts: PartWorth
    next_section: float
    w: Weights
    calendar: Calendar
    playout: Long  # it holds for this playout,
    moment: Long  # for this moment of it,
    stage: Bits  # and for work in these departments


class Mind(Record):
    early: Annotated[Reals, WEIGHT_COUNT]
    late: Annotated[Reals, WEIGHT_COUNT]
    noise: float
    effort: Annotated[Reals, MAX_ACHIEVEMENTS]  # scales the pull of each achievement on the Final Goal tile
    outlooks: Annotated[Sequence[Outlook], MAX_PLAYERS]  # one mind may play several seats


@kernel
def set_weights(mind: Mind, state: State, rules: Rules) -> None:
    """Blend the early and late weights by the days left. The calendar reads its own unblended: it must come first."""
    outlook = mind.outlooks[state.seat]
    blend = seen_as(outlook.w, WEIGHT_LIST).weights
    for number in range(CALENDAR_WEIGHTS):
        blend[number] = (mind.early[number] + mind.late[number]) / 2
    read_calendar(outlook.calendar, state, rules, outlook.w)
    earliness = min(1.0, outlook.calendar.days_left / _FULL_GAME)
    for row in range(0, WEIGHT_COUNT, LANES):
        start = min(row, WEIGHT_COUNT - LANES)
        early, late = lanes(mind.early[start:]), lanes(mind.late[start:])
        put(blend[start:], late + earliness * (early - late))


@kernel
def price(outlook: Outlook, stock: int, held: int) -> float:
    """Of one more."""
    return outlook.prices[max(0, min(held, LEVELS - 1)), stock]


@kernel
def price_of(outlook: Outlook, stock: int, held: int, number: int) -> float:
    """Of `number` more."""
    if held + number < LEVELS:
        return outlook.holdings[held + number, stock] - outlook.holdings[held, stock]
    level = min(held, LEVELS - 1)
    listed = outlook.holdings[LEVELS - 1, stock] - outlook.holdings[level, stock]
    return listed + (number - (LEVELS - 1 - level)) * outlook.prices[LEVELS - 1, stock]


@kernel
def speech_price(outlook: Outlook, state: State) -> float:
    player = state.players[state.seat]
    return price(outlook, Stock.SPEECH, player.slotted_speech + player.generic_speech)


@kernel
def gain_worth(outlook: Outlook, state: State, gain: Gain) -> float:
    player, turn, worth = state.players[state.seat], state.turn, float(gain.pp)
    if gain.shifts:
        worth += price_of(outlook, Stock.SHIFTS, player.banked_shifts + turn.waiting_shifts, gain.shifts)
    if gain.books:
        worth += price_of(outlook, Stock.BOOKS, player.books + turn.waiting_books, min(gain.books, state.book_supply))
    if gain.vouchers:
        held = player.vouchers + turn.waiting_vouchers
        worth += price_of(outlook, Stock.VOUCHERS, held, min(gain.vouchers, state.voucher_supply))
    if gain.speech:
        worth += price_of(outlook, Stock.SPEECH, player.slotted_speech + player.generic_speech, gain.speech)
    return worth
