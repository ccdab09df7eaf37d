"""Everything about a game in progress, as one record without pointers. Seats count from 0 here."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Annotated

from kanbansim.compiler.records import Bits, Bytes, Ints, Long, Longs, Record, Shorts, dtype_of
from kanbansim.engine.layout import FIRST_EXIT, MAX_DECK
from kanbansim.rules.limits import (
    COLLEAGUES,
    MAX_ACHIEVEMENTS,
    MAX_COLUMNS,
    MAX_EFFECTS,
    MAX_FACTORY_DEALT,
    MAX_FACTORY_GROUPS,
    MAX_GARAGES,
    MAX_GOALS,
    MAX_PLAN_COLUMN,
    MAX_PLAYERS,
    MAX_QUEUE,
    MAX_ROOM,
    MAX_ROWS,
)
from kanbansim.rules.terms import DEPARTMENTS, MODELS, PARTS, SOURCES

SANDRA = MAX_PLAYERS  # her number among the figures
LACERDA, TURCZI = 1, 2  # their seats in the solo game
CENTRAL = MAX_ROWS  # its number among the design stacks, after each row's First Office
MAX_TABLE = MAX_ROOM + MAX_PLAYERS
MAX_OWED_CHOICES = 2  # a claim's and its garage tile's, or a starting space's and the seat's


class Phase(IntEnum):
    """What the game is waiting for. Users' bots know these numbers; their order means nothing (see phases.py)."""

    GARAGE_PLANNING = 0
    STARTING_SPACE = 1
    STARTING_PART = 2
    STARTING_DESIGN = 3
    SELECTION = 4
    TURN = 5
    # These five finish a task, and return to the turn.
    CERTIFICATION = 6
    AWARD = 7
    PARKING = 8
    UPGRADE_SPACE = 9
    FORK = 10
    MEETING = 11
    NEXT_GOAL = 12
    RESTOCKING = 13  # solo: the evening's swap in Recycling
    # Nobody chooses in these.
    SANDRA_MOVES = 14
    COLLEAGUE_MOVES = 15
    SANDRA_WORKS = 16
    COLLEAGUE_WORKS = 17
    COLLEAGUE_SPEAKS = 18
    SOLO_EVENING = 19
    END_OF_DAY = 20
    FINAL_SCORING = 21
    OVER = 22
    # The choices that a gain needs, in a turn, in a pause or after the starting space.
    GAIN_CHOICE = 23
    GAIN_TRAINING = 24
    GAIN_PART = 25
    GAIN_DESIGN = 26


class Pause(IntEnum):
    """Where the day stands while players make the choices that effects owe them outside their turns."""

    NOT_PAUSED = 0
    BEFORE_TURN = 1
    AFTER_WORK = 2  # a player's or Sandra's
    BEFORE_MEETING = 3
    AFTER_MEETING = 4
    END_OF_DAY = 5
    BEFORE_SCORING = 6


class Firing(IntEnum):
    """When a solo player was found at 0 PP or less."""

    NOT_FIRED = 0
    WEEK = 1
    MEETING = 2
    FINAL_SCORING = 3
    AT_ONCE = 4


class Stream(IntEnum):
    """Each has random numbers of its own, so that a change to one leaves the others as they were."""

    RECYCLING = 0
    FACTORY_GOALS = 1
    DESIGNS = 2
    DEMAND = 3
    KANBAN = 4
    PERFORMANCE_GOALS = 5
    FINAL_GOAL = 6
    AWARDS = 7
    GARAGES = 8
    PLAN = 9
    SELECTION = 10
    KEPT_PARTS = 11
    POWERS = 12


STREAMS = len(Stream)


class Deck(Record):
    """From the bottom up."""

    height: int
    cards: Annotated[Bytes, MAX_DECK]


class Player(Record):
    pp: int
    pp_from: Annotated[Ints, SOURCES]
    banked_shifts: int
    books: int
    vouchers: int
    slotted_speech: int
    aside_speech: int
    generic_speech: int
    stored: int
    parts: Annotated[Ints, PARTS]
    desk: Bits
    upgraded: Bits
    testable: Bits  # every design of a model in their garages
    parked: Bits  # the garages that hold a car
    cars: Annotated[Ints, MODELS]
    garages: Annotated[Bytes, MAX_GARAGES]  # the model in each
    garage_tiles: Annotated[Bytes, MAX_GARAGES]
    spare_tiles: Bits  # not yet on a garage
    unflipped: Bits  # the garages whose tiles have yet to pay, in Delayed Tuning
    training: Annotated[Ints, DEPARTMENTS]
    arrival: Annotated[Ints, DEPARTMENTS]  # when the marker reached its step
    certified: Bits
    expert: Bits
    certification_space: int
    double_upgraded: bool
    awards_seen: Bits
    factory_goals: Bits
    goal_hand: Bits
    kanban_hand: Bits
    played_goal: bool
    next_goal: int
    decisions: int
    rank: int
    highest_pp: int  # before final scoring
    fired: int
    rolled_out: Annotated[Shorts, MODELS]
    penalties: int
    speeches: int
    awards_taken: int
    final_pp: int  # from final scoring, which the count of PP leaves out
    powers: int  # as a set of effects


class OwedChoice(Record):
    first_option: int
    option_count: int
    source: int  # of any PP


class Owed(Record):
    """What gains have yet to give, because the player must choose."""

    anything: bool
    training: int
    parts: int
    designs: int
    choice_count: int
    choices: Annotated[Sequence[OwedChoice], MAX_OWED_CHOICES]  # the last comes first


class Turn(Record):
    departments: Bits
    workstation_shifts: int  # not yet spent
    shifts_spent: int
    swaps: int
    claims: int
    ordered: bool
    took_voucher: bool
    just_parked: Bits
    waiting_shifts: int
    waiting_books: int
    waiting_vouchers: int
    # The task under way.
    department: int
    model: int
    car: int
    car_place: int
    owed: Owed


class MeetingRoom(Record):
    """The Performance Goals in the meeting room."""

    count: int
    goals: Annotated[Bytes, MAX_TABLE]
    speakers: Annotated[Bytes, MAX_TABLE]  # as a set of seats
    passes: int


class Solo(Record):
    """What the colleagues share. Their own markers and cars are those of the two seats after the player's."""

    pile: Deck
    upgraded: Bits  # since the last end of week
    retired: Bits  # upgraded and scored
    kept_parts: Annotated[Ints, PARTS]
    plan_deck: Deck
    plan_discards: Bits
    plans_taken: Bits
    column_length: int
    column: Annotated[Bytes, MAX_PLAN_COLUMN]  # from the top
    selection_deck: Deck
    selection_discards: Bits
    selections: Annotated[Bytes, COLLEAGUES]  # each one's card of the day
    parts_asked: int  # in the turn under way
    evening_part: int
    rank: int


class EffectsSoFar(Record):
    """By seat and effect."""

    uses: Annotated[Shorts, MAX_PLAYERS, MAX_EFFECTS]
    owed: Annotated[Shorts, MAX_PLAYERS, MAX_EFFECTS]  # the times that its gain's choices are yet to be asked for
    given: Annotated[Ints, MAX_PLAYERS, MAX_EFFECTS]  # the times that its gain was given, for replays alone


class SeatLedger(Record):
    dealt_power: int
    starting_space: int
    first_workstation: int
    penalties: int
    speeches: int
    pp_at_first_meeting: int
    achievements_scored: Bits
    achievement_pp: Annotated[Ints, MAX_ACHIEVEMENTS]  # what each one that was scored paid
    award_taken: Annotated[Bytes, DEPARTMENTS]
    award_day: Annotated[Shorts, DEPARTMENTS]
    awards_offered: Annotated[Shorts, DEPARTMENTS]  # as a set of kinds


class Ledger(Record):
    """What reports need to know of the past. No rule and no bot reads it."""

    moves: Long
    recycling: Bits
    demand: Bits
    room: Bits
    kanban_card: int
    seats: Annotated[Sequence[SeatLedger], MAX_PLAYERS]
    goal_meetings: Annotated[Shorts, MAX_GOALS]
    goal_plays: Annotated[Shorts, MAX_GOALS]
    goal_speeches: Annotated[Shorts, MAX_GOALS]
    goal_pp: Annotated[Ints, MAX_GOALS]


class State(Record):
    chance_key: Long
    bot_key: Long
    luck: Long  # set only in the copy that a user's bot is shown
    shuffles: Annotated[Ints, STREAMS]

    phase: int
    seat: int  # to act
    pause: int
    day: int
    weeks: int
    meetings: int
    meeting_due: bool
    cut_off: bool
    player_count: int
    worker_count: int  # the players, and any colleagues
    order: Annotated[Bytes, MAX_PLAYERS + 1]  # of the figures in the round under way
    order_index: int
    workstations: Annotated[Bytes, MAX_PLAYERS + 1]  # by figure
    occupied: Bits
    sandra_beside: bool  # she found her department full, and stands beside its bottom workstation without holding it
    arrivals: int
    turn: Turn
    players: Annotated[Sequence[Player], MAX_PLAYERS]

    part_supply: Annotated[Ints, PARTS]
    car_supply: Annotated[Ints, MODELS]
    book_supply: int
    voucher_supply: int
    generic_supply: int
    recycling: Bits

    pace_car: int  # spaces past the last striped one
    queue_length: int
    queue: Annotated[Bytes, MAX_QUEUE]  # a claimed car leaves a gap until the turn ends
    part_steps: Annotated[Ints, PARTS]
    doubled_parts: Bits
    covered_spaces: Annotated[Longs, MODELS]
    upgraded_parts: Annotated[Longs, MODELS]

    assembly: Annotated[Longs, MODELS]  # the parts on each model's spaces
    conveyor: Annotated[Bytes, FIRST_EXIT]
    demand: Annotated[Bytes, MODELS]  # the face-up tiles
    demand_tokens: Annotated[Ints, MODELS]  # by model
    demand_stack: Deck

    warehouses: Annotated[Ints, PARTS]
    kanban_deck: Deck

    display: Annotated[Bytes, MAX_ROWS, MAX_COLUMNS]
    stacks: Annotated[Sequence[Deck], MAX_ROWS + 1]

    award_stacks: Annotated[Sequence[Deck], DEPARTMENTS]
    award_tokens: Annotated[Ints, DEPARTMENTS]
    award_box: Bits  # the tiles not dealt

    factory_numbers: Annotated[Ints, MAX_FACTORY_GROUPS, MAX_FACTORY_DEALT]
    factory_tokens: Annotated[Ints, MAX_FACTORY_GROUPS, MAX_FACTORY_DEALT]
    table: MeetingRoom
    goal_deck: Deck
    goal_discards: Bits
    final_goal: int

    solo: Solo
    ledger: Ledger
    effects: EffectsSoFar


DECK = dtype_of(Deck)
STATE = dtype_of(State)
