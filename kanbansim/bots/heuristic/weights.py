"""The heuristic's weights. docs/reference.md explains each one."""

from typing import Annotated, NewType, get_type_hints

from kanbansim.compiler.records import Reals, Record, dtype_of

PP = NewType("PP", float)  # a few at most
Opening = NewType("Opening", float)  # PP, for choices that only a large change reverses
Share = NewType("Share", float)  # of something, or a small amount for each of several things


class Weights(Record):
    # The calendar
    claim_rate: Share
    queue_pace: Share
    patience: PP
    meeting_fade: Share

    # Goals
    table_goal: Share
    hand_goal: Share
    best_hand_goal: Share
    stock_goal: Share
    top_multiplier: Share
    goal_tokens: Share
    achievement_1: Share
    achievement_2: Share
    achievement_3: Share
    stock_achievement: Share
    achievement_limit: Share
    factory_goal_1: Share
    factory_goal_2: Share

    # Sandra
    sandra: Share
    sandra_fade: Share
    sandra_near: Share
    sandra_count: Share
    sandra_training: Share
    sandra_shifts: Share

    # Things held
    shift: PP
    shift_glut: Share
    book: PP
    book_glut: Share
    voucher: PP
    voucher_glut: Share
    speech: PP
    speech_soon: PP
    speech_glut: Share
    speech_for_goal: Share

    # Parts
    part: PP
    part_copy: Share
    part_glut: Share
    part_needed: Share
    part_accepted: Share
    recycle: Share

    # Designs
    design: PP
    design_glut: Share
    design_car_queued: Share
    design_car_near: Share
    design_car_far: Share
    design_car_rivals: Share
    design_spare: Share
    design_part_held: Share
    design_part_near: Share
    design_part_far: Share
    design_both: Share
    design_spent: Share
    design_upgraded: Share

    # Cars and upgrades
    face_value: Share
    weeks: Share
    car: PP
    car_growth: PP
    car_same_model: PP
    car_with_designs: PP
    claim_denies: PP
    garage_used: PP
    garage_tile: Share
    trigger_meeting: PP
    hurry: PP
    upgrade: PP
    upgrade_rivals: Share
    part_growth: PP
    test_likely: Share
    test_design: Share
    test_maybe: Share
    keep_double: PP

    # Assembly and Logistics
    provide: PP
    own_car_out: Share
    other_car_out: Share
    risk_today: Share
    risk_tomorrow: Share
    risk_unknown: Share
    rival_car_out: PP
    spare_car_out: PP
    long_queue: Share
    car_advance: Share
    car_left_near: Share
    order: PP
    order_parts: Share

    # Training
    train: PP
    track_place: Share
    track_lead: Share
    certification: PP
    certify_rnd: PP
    certify_assembly: PP
    certify_logistics: PP
    certify_design: PP
    certify_administration: PP
    step_short: Share
    steps_short: Share
    expert: PP
    award: PP
    track_order: Share

    # The opening
    first_shift: Opening
    first_book: Opening
    first_voucher: Opening
    first_order: Opening
    first_rnd: Opening
    first_assembly: Opening
    first_logistics: Opening
    first_design: Opening
    first_rnd_bottom: Opening
    first_assembly_bottom: Opening
    first_logistics_bottom: Opening
    first_design_bottom: Opening
    first_administration_bottom: Opening

    # The solo game
    survival: PP
    first_there: Share

    # The order of tasks
    long_task: Share
    book_first: Share

    # Workstations
    rnd_top: PP
    rnd_bottom: PP
    assembly_top: PP
    assembly_bottom: PP
    logistics_top: PP
    logistics_bottom: PP
    design_top: PP
    design_bottom: PP
    administration_top: PP
    administration_bottom: PP
    rnd_tasks: Share
    assembly_tasks: Share
    logistics_tasks: Share
    design_tasks: Share
    claim_contested: Share
    claim_unguarded: Share
    sandra_too_late: Share
    sandra_shut_out: Share
    crowding: Share
    sandra_first: Share
    later_provide: Share
    second_car: Share
    assembly_away: Share
    fresh_car: Share
    watch_assembly: PP
    claim_tomorrow: Share
    fresh_parts: Share

    # Meetings
    keep_token: PP
    keep_glut: Share
    keep_for_goal: Share
    speak_first: Share
    speak_denies: Share
    play_late: PP
    play_rivals: Share
    play_keeps: Share
    pick_own: Share
    pick_rivals: Share
    pick_lasting: PP


WEIGHTS = dtype_of(Weights)
WEIGHT_NAMES: tuple[str, ...] = WEIGHTS.names or ()
WEIGHT_COUNT = len(WEIGHT_NAMES)
CALENDAR_WEIGHTS = WEIGHT_NAMES.index("table_goal")
OPENING_WEIGHTS = tuple(name for name, unit in get_type_hints(Weights).items() if unit is Opening)
WEIGHT_SCALES = tuple({PP: 1.0, Opening: 10.0, Share: 0.25}[unit] for unit in get_type_hints(Weights).values())


class WeightList(Record):
    """The same memory as `Weights`, for loops."""

    weights: Annotated[Reals, WEIGHT_COUNT]


WEIGHT_LIST = dtype_of(WeightList)
