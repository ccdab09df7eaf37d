"""The features of an action in its position. A grid named `_PP`, `_WISH` or `_KEEP` is scaled by an amount."""

from kanbansim.bots.learned.features import EVENTS, KINDS, STAGES, Catalogue

_catalogue = Catalogue()
_grid = _catalogue.grid

WISHES = 8  # the reasons for wanting something: see `Wish`
KEEPS = 3  # and for not spending it
_STATIONS = 4  # how a department is worked: from its top or bottom workstation, or from Administration later or now

TAKE_VOUCHER = _grid(any=1)
END_TURN = _grid(free=3, available=3, books=2)
SPEND_SHIFTS = _grid(cost=3, banked=3, left=4)
SPEND_BANK = _grid(banked=11)
STOCK_KEEP = _grid(reason=KEEPS)
STOCK_WISH = _grid(reason=WISHES)

# Gains
GAIN_PP = _grid(any=1)
GAIN_STOCK = _grid(stock=4, held=8)  # by the number gained
GAIN_CHOSEN = _grid(what=3, room=3)  # a training step, parts or a design, by the number gained
GAIN_OPTIONS = _grid(any=1)  # a choice between gains, which is described by the one that seems best
CERTIFICATION_SPACE = _grid(section=6, space=4, first_so_far=2)
STARTING_SPACE = _grid(players=4, seat=4, space=4)
GARAGE = _grid(garage=6)
GARAGE_WISH = _grid(reason=3)
FLIP_TILE = _grid(stage=STAGES)

# Workstations, and naming a department
STATION = _grid(workstation=10, stage=STAGES)
STATION_NEIGHBOUR = _grid(workstation=10, neighbour=5, players=4)
STATION_SANDRA = _grid(workstation=10, sandra_next=5, she_has_moved=2)
STATION_OPENING = _grid(workstation=10, players=4, place_in_order=4, holds=4)
STATION_SHIFTS = _grid(workstation=10, free=3, banked=3)
STATION_FROM = _grid(department=5, now_in=5)
STATION_TRAINING = _grid(department=5, standing=6, books=3)
STATION_RACE = _grid(margin=7, reach=3, stage=3)
STATION_VERDICT_PP = _grid(visits_before=5, in_time=2, escape=4)
STATION_TRAINING_WISH = _grid(to_spare=3, reason=WISHES)
NAMED = _grid(department=4, available=5)
CAN_CLAIM = _grid(station=_STATIONS, cheapest=4, cars=3, contested=3)
CAN_CLAIM_PP = _grid(station=_STATIONS, contested=3)
CAN_DENY_PP = _grid(station=_STATIONS, contested=3)
CAN_CLAIM_WISH = _grid(away=2, reason=WISHES)
CAN_UPGRADE = _grid(station=_STATIONS, upgrades=4, tested=3)
CAN_UPGRADE_PP = _grid(station=_STATIONS)
CAN_UPGRADE_WISH = _grid(reason=WISHES)
CAN_PROVIDE = _grid(station=_STATIONS, parts=4, pushes=3)
CAN_ROLL_OUT = _grid(station=_STATIONS, wanted=3, demand=2, threat=3)
CAN_COLLECT = _grid(station=_STATIONS, room=5, largest=5)
CAN_COLLECT_NEEDED = _grid(station=_STATIONS, needed=3, certified=2)
CAN_SELECT = _grid(station=_STATIONS, room=5, testable=3)
CAN_SELECT_CAR = _grid(station=_STATIONS, room=2, queued=3, near=2)
FRESH_CAR = _grid(rival_assembles=2, holds_design=2, bottom=2)
CLAIM_TOMORROW = _grid(department=5, can_claim=3)

# Training
TRAIN = _grid(department=5, standing=6, how=3)
TRAIN_REACH = _grid(goal=2, steps_short=3, to_spare=4, how=3)
TRAIN_RACE = _grid(margin=7, stage=STAGES)
TRAIN_PLACE_PP = _grid(stage=STAGES)
TRAIN_SANDRA = _grid(clear_by=5, stage=STAGES)
TRAIN_SANDRA_PP = _grid(visits_before=5, clear_by=5, can_escape=2)
TRAIN_PRIZES = _grid(steps_short=3, token=2, award=2)
TRAIN_WISH = _grid(steps_short=3, reason=WISHES)

# Cars
CLAIM = _grid(model=5, cars=3, untested=3)
CLAIM_PLANS = _grid(cars=2, other_designs=3, upgrades=5)
CLAIM_DESIGN = _grid(design=3, other_designs=3)
CLAIM_RACE = _grid(rivals=3, twin=2, free_garages=3)
CLAIM_MEETING = _grid(to_stripe=3, slotted=5, last=2)
CLAIM_PP = _grid(source=4)
CLAIM_WISH = _grid(reason=WISHES)
SPENT_DESIGN_WISH = _grid(reason=WISHES)

# Upgrades
UPGRADE = _grid(model=5, tested=4)
UPGRADE_HOW = _grid(tested=4, voucher=2, double=2)
UPGRADE_STEP = _grid(step=6, double=2)
UPGRADE_DESIGN = _grid(other_designs=3, cost=5, cars=2)
UPGRADE_PP = _grid(source=6)
UPGRADE_WISH = _grid(reason=WISHES)

# Assembly
PROVIDE = _grid(model=5, voucher=2, spaces_left=3)
SPEND_PART = _grid(held=3, needed=3, recycling=2)
SPEND_VOUCHER = _grid(vouchers=4)
PUSH = _grid(holes=4, pushes_left=4)
PUSH_CAR = _grid(in_reach=3, wanted=3, threat=3, demand=2)
PUSH_MODEL = _grid(model=5, in_reach=2)
PUSH_QUEUE = _grid(queue=5, front_wanted=2)
PUSH_PP = _grid(in_reach=3)
PUSH_RIVALS_PP = _grid(in_reach=3, first=2, wanted=2)
PUSH_WISH = _grid(reason=WISHES)
FORK = _grid(turning=2, moves_on=3)
FORK_CAR = _grid(to_exit=3, wanted=3, threat=3)

# Logistics and Recycling
COLLECT = _grid(number=6, room_left=4, empties=2)
TAKE_PART = _grid(how=3, held=3, lacking=3, recycling=2)
TAKE_PART_USE = _grid(how=3, upgraded_in=3, held=2, on_display=2)
TAKE_PART_WISH = _grid(reason=WISHES)
ORDER = _grid(added=5, shifts_left=3)
ORDER_COLLECTION = _grid(largest=6, gained=3, shifts_left=2)
ORDER_NEEDED = _grid(needed=3, shifts_left=2)
ORDER_WISH = _grid(reason=WISHES)
RECYCLE = _grid(department=5, can_work=2, swaps=3)
RECYCLE_OPENS = _grid(opens=3, closes=3, rolls_out_wanted=2)

# Designs
SELECT = _grid(model=5, blank=2, how=2)
SELECT_PLANS = _grid(cars=3, designs=3, upgraded=3, blank=2)
SELECT_CAR = _grid(cost=5, rivals=3, designs=3, free_garage=2)
SELECT_PART = _grid(spare=3, voucher=2, swap=2, warehouse=2, tested=2)
SELECT_STEP = _grid(step=6, may_double=2)
SELECT_DESK = _grid(designs=6)
SELECT_PP = _grid(for_car=2, likely=2)
SELECT_CAR_WISH = _grid(reason=WISHES)
SELECT_UPGRADE_WISH = _grid(reason=WISHES)

# Meetings
SPEAK = _grid(pp=7, slotted=4, from_hand=2)
SPEAK_SOON = _grid(at_risk=3, best_left=3, from_hand=2)
SPEAK_PP = _grid(source=3)
SPEAK_TOKEN = _grid(spare_tokens=4, stage=STAGES, generic=2)
PLAY_GOAL = _grid(speaks=2, pp=5, slotted=3, table_pp=3)
PLAY_GOAL_KIND = _grid(kind=KINDS, have=3)
PLAY_GOAL_PP = _grid(source=3)
PASS = _grid(slotted=4, best_pp=5, stage=3)
NEXT_GOAL = _grid(kind=KINDS, have=4, top=3)
NEXT_GOAL_PP = _grid(source=4)

# The long way to a car that the Final Goal asks for. All are scaled by `sought_pp`.
SOUGHT_SELECT_PP = _grid(near=3, designs=2)
SOUGHT_SPENT_PP = _grid(other_designs=2)
SOUGHT_ADVANCE_PP = _grid(design=2)
SOUGHT_FORK_PP = _grid(to_exit=3, design=2)
SOUGHT_OUT_PP = _grid(design=2, threat=3)
SOUGHT_CLAIM_PP = _grid(any=1)
SOUGHT_STATION_PP = _grid(department=4, design=2)

# The change in the cars that the player or the rivals are expected to get
RACE_PP = _grid(action=9, whose=2, when=3)

# What is easily overlooked: a certification that the turn could reach first, and that the game is about to end
BEFORE_CERTIFIED = _grid(department=4, steps_short=3, to_spare=4)
DOUBLE_AFTER_TRAINING = _grid(steps_short=3, upgrades_after=3)
LAST_GAIN_PP = _grid(days_left=2)

# Solo: what a speech keeps the colleagues from scoring, by how many PP the player would otherwise be left with
BLOCKING_PP = _grid(pp_left=4)

# What the token that a speech spends would score in the end, and in the last meeting, what the speech gains over that
SPOKEN_TOKEN_PP = _grid(is_last=2, stage=STAGES)
LAST_SPEECH = _grid(gain=7)

# Effects: what an action sets off, and what there is to set off at a workstation
EFFECT_PP = _grid(event=EVENTS)
EFFECT_RIVALS_PP = _grid(any=1)
EFFECT_GAIN = _grid(what=8)  # by the number gained, where a wish stands for the gain
STATION_EFFECT_PP = _grid(department=5, workstation=2)
POWER_PP = _grid(any=1)

ACTION_ROWS = _catalogue.row_count
ACTION_BLOCKS = _catalogue.named(vars())
