"""What the heuristic has worked out about its position, kept from one decision of a turn to the next."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Annotated

from kanbansim.bots.heuristic.calendar import Calendar, read_calendar
from kanbansim.bots.heuristic.weights import CALENDAR_WEIGHTS, WEIGHT_COUNT, WEIGHT_LIST, Weights
from kanbansim.compiler.jit import kernel
from kanbansim.compiler.lanes import LANES, LaneField, lanes, put
from kanbansim.compiler.memory import seen_as
from kanbansim.compiler.records import Bits, Long, Reals, Record
from kanbansim.engine.layout import Rules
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

    cars: LaneField
    garages: LaneField
    parts: LaneField
    certifications: LaneField
    expertise: LaneField
    steps: LaneField
    sandra_stakes: LaneField  # the PP that hang on being evaluated
    roll_outs: LaneField
    award: float
    penalty: float
    stocks: Annotated[Reals, LEVELS, LANES]  # by how many are held
    upgrades: Annotated[Reals, DESIGN_ROWS * LANES]  # by design
    tests: Annotated[Reals, DESIGN_ROWS * LANES]


class PartWorth(Record):
    """Above the price of any part."""

    spare: LaneField
    needed: LaneField  # added for as many as desk designs show
    needs: LaneField
    desk: Bits  # that it was worked out for


class OpenGains(Record):
    """What the best training step, part and design on offer are worth. The last two are above the price of any."""

    step: float
    part: float
    design: float


class Outlook(Record):
    """Each row has a lane for each model, part, department or stock."""

    wishes: Wishes
    prices: Annotated[Reals, LEVELS, LANES]  # of one more, by how many are held
    holdings: Annotated[Reals, LEVELS, LANES]  # the running totals of those
    cars: LaneField
    car_chances: LaneField
    upgrades_by_model: LaneField
    upgrades_by_part: LaneField
    tests_by_model: LaneField
    tests_by_part: LaneField
    test_chances: Annotated[Reals, 2, LANES]  # without and with another desk design of the model
    steps: Annotated[Reals, MAX_TRAINING + 1, LANES]  # of standing on each step
    parts: PartWorth
    open_gains: OpenGains
    next_section: float
    w: Weights
    calendar: Calendar
    playout: Long  # it holds for this playout,
    day: int  # for this day of it,
    meeting_due: bool
    stretch: int  # for the stretch of the day that starts with this Phase,
    progress: int  # for so many cars, upgrades and certifications,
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
