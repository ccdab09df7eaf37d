"""The heuristic's weights. docs/weights.md explains each one."""

from typing import Annotated

from kanbansim.rules.records import Reals, Record, dtype_of


class Weights(Record):
    """Amounts are in PP and shares are of 1, so that all have much the same scale."""

    # The calendar
    claim_rate: float
    queue_pace: float
    patience: float
    meeting_fade: float

    # Goals
    table_goal: float
    hand_goal: float
    best_hand_goal: float
    stock_goal: float
    top_multiplier: float
    goal_tokens: float
    achievement_1: float
    achievement_2: float
    achievement_3: float
    stock_achievement: float
    achievement_limit: float
    factory_goal_1: float
    factory_goal_2: float

    # Sandra
    sandra: float
    sandra_fade: float
    sandra_near: float
    sandra_count: float
    sandra_training: float
    sandra_shifts: float

    # Things held
    shift: float
    shift_glut: float
    book: float
    book_glut: float
    voucher: float
    voucher_glut: float
    speech: float
    speech_soon: float
    speech_glut: float
    speech_for_goal: float

    # Parts
    part: float
    part_copy: float
    part_glut: float
    part_needed: float
    part_accepted: float
    recycle: float

    # Designs
    design: float
    design_glut: float
    design_car_queued: float
    design_car_near: float
    design_car_far: float
    design_car_rivals: float
    design_spare: float
    design_part_held: float
    design_part_near: float
    design_part_far: float
    design_both: float
    design_spent: float
    design_upgraded: float

    # Cars and upgrades
    face_value: float
    weeks: float
    car: float
    car_growth: float
    car_same_model: float
    car_with_designs: float
    garage_used: float
    garage_tile: float
    trigger_meeting: float
    hurry: float
    upgrade: float
    upgrade_rivals: float
    part_growth: float
    test_likely: float
    test_maybe: float
    keep_double: float

    # Assembly and Logistics
    provide: float
    own_car_out: float
    other_car_out: float
    rival_car_out: float
    car_advance: float
    order: float
    order_parts: float

    # Training
    train: float
    track_place: float
    track_lead: float
    certification: float
    certify_rnd: float
    certify_assembly: float
    certify_logistics: float
    certify_design: float
    certify_administration: float
    step_short: float
    steps_short: float
    expert: float
    award: float
    track_order: float

    # The order of tasks
    long_task: float
    book_first: float

    # Workstations
    rnd_top: float
    rnd_bottom: float
    assembly_top: float
    assembly_bottom: float
    logistics_top: float
    logistics_bottom: float
    design_top: float
    design_bottom: float
    administration_top: float
    administration_bottom: float
    rnd_tasks: float
    assembly_tasks: float
    logistics_tasks: float
    design_tasks: float
    claim_contested: float
    crowding: float
    sandra_first: float
    later_provide: float
    fresh_parts: float

    # Meetings
    keep_token: float
    keep_glut: float
    keep_for_goal: float
    speak_first: float
    speak_denies: float
    play_late: float
    play_rivals: float
    play_keeps: float
    pick_own: float
    pick_rivals: float
    pick_lasting: float


WEIGHTS = dtype_of(Weights)
WEIGHT_NAMES: tuple[str, ...] = WEIGHTS.names or ()
WEIGHT_COUNT = len(WEIGHT_NAMES)
CALENDAR_WEIGHTS = WEIGHT_NAMES.index("table_goal")


class WeightList(Record):
    """The same memory as `Weights`, for loops."""

    weights: Annotated[Reals, WEIGHT_COUNT]


WEIGHT_LIST = dtype_of(WeightList)
