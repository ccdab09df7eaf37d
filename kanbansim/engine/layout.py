"""The packed rule set that the engine reads."""

from collections.abc import Sequence
from typing import Annotated

from kanbansim.compiler.records import Bits, Ints, Longs, Record, dtype_of
from kanbansim.rules.limits import (
    COLLEAGUES,
    MAX_ACHIEVEMENTS,
    MAX_AWARD_KINDS,
    MAX_AWARD_TILES,
    MAX_CERTIFICATION_SPACES,
    MAX_COLUMNS,
    MAX_DESIGNS,
    MAX_EFFECTS,
    MAX_EXITS,
    MAX_FACTORY_DEALT,
    MAX_FACTORY_GROUPS,
    MAX_FACTORY_TILES,
    MAX_FINAL_GOALS,
    MAX_GAIN_OPTIONS,
    MAX_GARAGES,
    MAX_GOALS,
    MAX_KANBAN_CARDS,
    MAX_MULTIPLIERS,
    MAX_PLATES,
    MAX_PLAYERS,
    MAX_QUEUE,
    MAX_RANKS,
    MAX_UPGRADE_SPACES,
    MAX_VALUE_STEPS,
    MAX_WEEK_BONUSES,
)
from kanbansim.rules.terms import DEPARTMENTS, EVENT_COUNT, MODELS, PARTS

# Conveyor places are numbered: the start spaces by model, then the plates, each before those it leads to,
# and from FIRST_EXIT on, the exits.
FIRST_EXIT = MODELS + MAX_PLATES
MOST_ROUTES = 32  # that are listed; the printed conveyor has 13

# Two workstations a department, numbered from the top, then Sandra's desk.
STATIONS_EACH = 2
DESK = DEPARTMENTS * STATIONS_EACH

# A Kanban card lies pair up or pair down, with one or two rows above the line.
KANBAN_WAYS = 4

# A deck is ordered by a hash of each item's identity.
MAX_DECK = 60
Identities = Annotated[Longs, MAX_DECK]

# As a bound on a count, or as the visits until Sandra reaches a department that she skips.
UNBOUNDED = 1 << 30


class Gain(Record):
    """Shifts, Books, Vouchers or tokens below 0 are a cost."""

    pp: int
    shifts: int
    books: int
    vouchers: int
    speech: int
    training: int
    parts: int
    designs: int
    powers: int  # as a set of effects
    option_count: int  # of its choice between gains, which are rules.gain_options from `first_option` on
    first_option: int
    has_cost: bool
    needs_choices: bool  # it has steps, parts, designs or options


class Count(Record):
    """What is counted, and the things that pass its filters."""

    counted: int
    models: Bits
    parts: Bits
    designs: Bits
    departments: Bits
    garages: Bits
    wild: Bits  # the models that count as any other


class Achievement(Record):
    """When met it pays `pp`, or else `pp_each` for each of its count, `up_to` so many."""

    count: Count
    at_least: int  # 1 or more with `pp_each` or `most`
    at_most: int
    pp: int
    pp_each: int
    up_to: int
    is_plain: bool  # it asks for nothing but those bounds
    most: bool  # no rival may have more
    fewest: bool
    has_second: bool  # a second condition must hold too,
    either: bool  # or may hold instead
    second_count: Count
    second_at_least: int
    second_at_most: int


class Effect(Record):
    """A set of all the models, parts or departments lets through an event that has none."""

    event: int
    models: Bits
    parts: Bits
    departments: Bits
    from_day: int
    to_day: int
    powers: Bits  # that a player must hold: none, or one
    who: int
    standing: Count  # of which `who` has the most or the fewest
    margin: int  # by which they must be clear of their rivals: 0, or 1 if a tie is not enough
    has_condition: bool
    condition: Achievement
    has_multiplier: bool
    multiplier: Count
    per: int
    up_to: int
    most_times: int
    most_times_in_all: int
    gain: Gain


class FinalGoal(Record):
    achievement_count: int
    has_either_or_fewest: bool
    achievements: Annotated[Sequence[Achievement], MAX_ACHIEVEMENTS]


class PerformanceGoal(Record):
    count: Count
    pp: int
    multiplier_count: int
    multipliers: Annotated[Ints, MAX_MULTIPLIERS]


class FactoryGroup(Record):
    count: Count
    tile_count: int
    tiles: Annotated[Ints, MAX_FACTORY_TILES]
    identities: Identities


class Model(Record):
    value: int
    cars: int
    demand_tokens: int
    assembly_spaces: int
    upgrade_space_count: int
    upgrade_spaces: Annotated[Sequence[Gain], MAX_UPGRADE_SPACES]
    upgrade_twins: Annotated[Longs, MAX_UPGRADE_SPACES]  # the earlier spaces with the same gain


class GarageSet(Record):
    """The free tiles, then the padlock tile at index `tile_count`."""

    tile_count: int
    tiles: Annotated[Sequence[Gain], MAX_GARAGES]
    twins: Annotated[Longs, MAX_GARAGES]  # the earlier tiles with the same gain


class SetupRules(Record):
    pp: Annotated[Ints, MAX_PLAYERS]
    shifts: int
    books: int
    vouchers: int
    speech_tokens: int
    slotted_speech: int
    goal_hand: int
    kanban_hand: int
    recycling_parts: int
    seat_gains: Annotated[Sequence[Gain], MAX_PLAYERS]  # each comes with the seat's starting space


class Capacity(Record):
    uncertified: int
    certified: int


class SandraRules(Record):
    nice: bool
    counts: Annotated[Sequence[Count], DEPARTMENTS]
    at_most: int
    penalty: int
    safe_shifts: int
    shift_pp: int
    most_penalty: int
    first_day: int
    nice_at_least: int
    nice_counts_step_0: bool
    pace_car: int
    warehouse_limit: int
    design_columns: int
    bars_department: bool
    start: int  # a workstation, or her desk
    skips_full: bool
    stops: int  # the departments on her round
    following: Annotated[Ints, DEPARTMENTS]  # the stop after each department
    distances: Annotated[Ints, DEPARTMENTS, DEPARTMENTS]  # the moves from one department to another


class ScoringRules(Record):
    floor_at_0: bool
    week_upgrade: int
    week_tested: int
    shift: int
    book: int
    voucher: int
    speech: int
    training: Annotated[Ints, MAX_PLAYERS]


class Rank(Record):
    pp: int
    tested_pp: int
    always_below: int
    collection: int
    need_count: int
    needs: Annotated[Sequence[Achievement], MAX_ACHIEVEMENTS]


class SoloRules(Record):
    """With the difficulty cards applied."""

    goals_picked: int
    pile: int
    starting_steps: Annotated[Ints, COLLEAGUES]
    certification_spaces: Annotated[Ints, COLLEAGUES, 2]
    spaces_from_right: bool
    plan_column: int
    swap_only_at_desk: bool
    speak_on_played_goal: bool
    player_scores_firsts: bool
    first_certified_pp: int
    first_expert_pp: int
    token_pp: int
    blank_design_pp: int
    kept_parts: int
    week_upgrade_pp: int
    turczi_tokens: int
    track_pp: int
    final_upgrade_pp: int
    final_pile_pp: int
    least_part_pp: int
    models: Annotated[Ints, DEPARTMENTS]
    columns: Annotated[Ints, DEPARTMENTS]
    kanban_ways: Annotated[Ints, MAX_KANBAN_CARDS, DEPARTMENTS]  # how Lacerda lays each card
    plan_card_count: int  # the Reshuffle card has this number
    plan_departments: Annotated[Ints, MAX_DECK]
    plan_parts: Annotated[Longs, MAX_DECK]
    selection_card_count: int
    selection_parts: Annotated[Ints, MAX_DECK]
    selection_tops: Bits
    always_extra: bool
    scores_certification_spaces: bool
    scores_upgrade_spaces: bool
    marked_space_pp: int
    takes_shifts: bool
    week_pp: Annotated[Ints, MAX_WEEK_BONUSES]
    fires_at_once: bool
    rank_count: int
    ranks: Annotated[Sequence[Rank], MAX_RANKS]


class Rules(Record):
    """A rule set for one player count."""

    player_count: int
    setup: SetupRules
    sandra: SandraRules
    scoring: ScoringRules
    numbered: Identities  # for tiles known only by their place in a list

    part_supply: Annotated[Ints, PARTS]
    book_supply: int
    voucher_supply: int
    generic_supply: int

    desk: Capacity
    storage: Capacity
    speech_slots: Capacity
    bank_limit: int

    workstation_shifts: Annotated[Ints, DESK]
    most_shifts: int
    gains_wait: bool
    recycling_swaps: int
    train_shifts: int
    train_books: int
    upgrade_shifts: int
    provide_shifts: int
    order_shifts: int
    collect_shifts: int
    voucher_shifts: int
    select_shifts: int

    certified_step: int
    expert_step: int
    certification_space_counts: Annotated[Ints, DEPARTMENTS + 1]
    certification_spaces: Annotated[Sequence[Gain], (DEPARTMENTS + 1) * MAX_CERTIFICATION_SPACES]

    award_stack: int
    award_tokens: int
    awards_face_up: bool
    award_gains: Annotated[Sequence[Gain], MAX_AWARD_KINDS]
    award_tile_count: int
    award_kinds: Annotated[Ints, MAX_AWARD_TILES]
    award_identities: Identities

    models: Annotated[Sequence[Model], MODELS]
    design_count: int
    design_model: Annotated[Ints, MAX_DESIGNS]
    design_part: Annotated[Ints, MAX_DESIGNS]
    design_identities: Identities
    model_designs: Annotated[Longs, MODELS]
    part_designs: Annotated[Longs, PARTS]
    designs_with_parts: Bits
    rows: int
    columns: int
    column_gains: Annotated[Sequence[Gain], MAX_COLUMNS]
    office_stack: int

    upgrade_gain_count: int  # the different gains of all models' upgrade spaces, and the spaces that give each
    upgrade_gains: Annotated[Sequence[Gain], MODELS * MAX_UPGRADE_SPACES]
    upgrade_gain_spaces: Annotated[Longs, MODELS * MAX_UPGRADE_SPACES, MODELS]
    upgrade_pp: int
    upgrade_steps: int
    double_steps: int
    top_step: int
    part_values: Annotated[Ints, MAX_VALUE_STEPS]

    lap: int
    queue_limit: int
    claim_shifts: Annotated[Ints, MAX_QUEUE]
    pace_per_claim: int
    claim_gain: Gain

    open_garages: int
    planner: bool
    delayed: bool
    padlock_delayed: bool
    garage_sets: Annotated[Sequence[GarageSet], MAX_PLAYERS]

    place_count: int
    straight: Annotated[Ints, FIRST_EXIT]
    turning: Annotated[Ints, FIRST_EXIT]
    last_plates: Bits  # those that lead straight to an exit
    route_count: int
    routes: Annotated[Longs, MOST_ROUTES]  # each is the set of places from a start to an exit, for bots to plan with
    exit_gains: Annotated[Sequence[Gain], MAX_EXITS]
    demand_face_up: int

    kanban_card_count: int
    kanban_symbols: Annotated[Ints, MAX_KANBAN_CARDS, PARTS]
    kanban_orders: Annotated[Ints, MAX_KANBAN_CARDS, KANBAN_WAYS, PARTS]
    kanban_identities: Identities
    order_gain: Gain
    voucher_gain: Gain

    factory_group_count: int
    factory_counts_vary: bool  # one of them can change other than by a car, an upgrade or a certification
    factory_dealt: int
    factory_tokens: Annotated[Ints, MAX_FACTORY_DEALT]
    factory_groups: Annotated[Sequence[FactoryGroup], MAX_FACTORY_GROUPS]

    room: int
    spoken_token_counts: bool
    pinned_goals: Bits
    goal_count: int
    goals: Annotated[Sequence[PerformanceGoal], MAX_GOALS]
    goal_identities: Identities

    pinned_final_goal: int
    pinned_share: int  # of 100 deals
    final_goal_count: int
    final_goals: Annotated[Sequence[FinalGoal], MAX_FINAL_GOALS]
    final_goal_identities: Identities

    end_leading: int
    end_trailing: int
    last_day: int

    solo: SoloRules  # all 0 with more than one player

    gains_need_choices: bool  # some gain of this rule set does
    effect_count: int
    effects_on: Annotated[Longs, EVENT_COUNT]  # the set of those that each event sets off
    gain_options: Annotated[Sequence[Gain], MAX_GAIN_OPTIONS]

    effects: Annotated[Sequence[Effect], MAX_EFFECTS]
    seat_powers: Annotated[Longs, MAX_PLAYERS]
    random_powers: Bits
    power_identities: Identities


GAIN, ACHIEVEMENT, FINAL_GOAL = dtype_of(Gain), dtype_of(Achievement), dtype_of(FinalGoal)
