"""What the heuristic has worked out about its position, kept from one decision of a turn to the next."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Annotated

from kanbansim.bots.calendar import Calendar, read_calendar
from kanbansim.bots.weights import CALENDAR_WEIGHTS, WEIGHT_COUNT, WEIGHT_LIST, Weights
from kanbansim.engine.jit import kernel
from kanbansim.engine.memory import seen_as
from kanbansim.engine.state import State
from kanbansim.rules.layout import MAX_ACHIEVEMENTS, MAX_GARAGES, MAX_PLAYERS, MAX_TRAINING, Gain, Rules
from kanbansim.rules.records import Bits, Ints, Long, Longs, Reals, Record
from kanbansim.rules.terms import DEPARTMENTS, MODELS, PARTS

LEVELS = 12  # of a stock that are priced; higher ones are priced as the last
MAX_DESIGN_WISHES = 32
_FULL_GAME = 12.0  # days left at which the early weights apply in full


class Stock(IntEnum):
    """Things that are held and spent, in the order of their counts in `Counted`."""

    PARTS = 0
    DESIGNS = 1
    SHIFTS = 2
    BOOKS = 3
    VOUCHERS = 4
    SPEECH = 5


STOCKS = len(Stock)


class Wishes(Record):
    """The PP that goals and Sandra add to one more of each thing."""

    cars: Annotated[Reals, MODELS]
    garages: Annotated[Reals, MAX_GARAGES]
    parts: Annotated[Reals, PARTS]
    certifications: Annotated[Reals, DEPARTMENTS]
    expertise: Annotated[Reals, DEPARTMENTS]
    steps: Annotated[Reals, DEPARTMENTS]
    sandra_stakes: Annotated[Reals, DEPARTMENTS]  # the PP that hang on being evaluated
    upgrade_count: int
    tested_count: int


class PartWorth(Record):
    """Above the price of any part."""

    desk: Bits  # that it was worked out for
    spare: Annotated[Reals, PARTS]
    needed: Annotated[Reals, PARTS]  # added for as many as desk designs show
    needs: Annotated[Ints, PARTS]


class Outlook(Record):
    playout: Long  # it holds for this playout,
    moment: Long  # for this moment of it,
    stage: Bits  # and for work in these departments
    w: Weights
    calendar: Calendar
    wishes: Wishes
    upgrade_sets: Annotated[Longs, MAX_DESIGN_WISHES]
    upgrade_wishes: Annotated[Reals, MAX_DESIGN_WISHES]
    tested_sets: Annotated[Longs, MAX_DESIGN_WISHES]
    tested_wishes: Annotated[Reals, MAX_DESIGN_WISHES]
    prices: Annotated[Reals, STOCKS, LEVELS]  # of one more, by how many are held
    holdings: Annotated[Reals, STOCKS, LEVELS]  # the running totals of those
    cars: Annotated[Reals, MODELS]
    car_chances: Annotated[Reals, MODELS]
    upgrades_by_model: Annotated[Reals, MODELS]
    upgrades_by_part: Annotated[Reals, PARTS]
    tests_by_model: Annotated[Reals, MODELS]
    tests_by_part: Annotated[Reals, PARTS]
    test_chances: Annotated[Reals, MODELS, 2]  # without and with another desk design of the model
    next_section: float
    steps: Annotated[Reals, DEPARTMENTS, MAX_TRAINING + 1]  # of standing on each step, from the present one up
    parts: PartWorth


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
    for number in range(WEIGHT_COUNT):
        blend[number] = mind.late[number] + earliness * (mind.early[number] - mind.late[number])


@kernel
def price(outlook: Outlook, stock: int, held: int) -> float:
    """Of one more."""
    return outlook.prices[stock, max(0, min(held, LEVELS - 1))]


@kernel
def price_of(outlook: Outlook, stock: int, held: int, number: int) -> float:
    """Of `number` more."""
    return _holding(outlook, stock, held + number) - _holding(outlook, stock, held)


@kernel
def _holding(outlook: Outlook, stock: int, held: int) -> float:
    level = min(held, LEVELS - 1)
    return outlook.holdings[stock, level] + (held - level) * outlook.prices[stock, LEVELS - 1]


@kernel
def total_prices(outlook: Outlook) -> None:
    for stock in range(STOCKS):
        outlook.holdings[stock, 0] = 0.0
        for held in range(LEVELS - 1):
            outlook.holdings[stock, held + 1] = outlook.holdings[stock, held] + outlook.prices[stock, held]


@kernel
def speech_price(outlook: Outlook, state: State) -> float:
    player = state.players[state.seat]
    return price(outlook, Stock.SPEECH, player.slotted_speech + player.generic_speech)


@kernel
def gain_worth(outlook: Outlook, state: State, gain: Gain) -> float:
    player, turn = state.players[state.seat], state.turn
    return (
        gain.pp
        + price_of(outlook, Stock.SHIFTS, player.banked_shifts + turn.waiting_shifts, gain.shifts)
        + price_of(outlook, Stock.BOOKS, player.books + turn.waiting_books, min(gain.books, state.book_supply))
        + price_of(
            outlook, Stock.VOUCHERS, player.vouchers + turn.waiting_vouchers, min(gain.vouchers, state.voucher_supply)
        )
        + price_of(outlook, Stock.SPEECH, player.slotted_speech + player.generic_speech, gain.speech)
    )
