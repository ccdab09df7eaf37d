"""The features of a position, as the seat to act sees it. A count past the end of its axis is on its last cell."""

from kanbansim.bots.learned.features import EVENTS, KINDS, SOON, STAGES, Catalogue

_catalogue = Catalogue()
_grid = _catalogue.grid

# The calendar and the turn
DECIDING = _grid(decision=7, players=4)
DAYS_LEFT = _grid(half_days=24, players=4)
MARKERS = _grid(weeks_to_go=4, meetings_to_go=4, meeting_due=2, sandra_next=5)
PACE_CAR = _grid(to_stripe=5, queue=5, players=4)
WORKSTATION = _grid(workstation=11, sandra_next=5, sandra_today=2)
OPENING = _grid(day=3, players=4, place_in_order=4)
SHIFTS = _grid(department=5, away=2, free=4, available=5)
TURN = _grid(swaps=3, claims=3, ordered=2)
VARIANTS = _grid(nice=2, planner=2, delayed=2, bars=2, sandra_goes_up=2)

# What the player holds
BANKED_SHIFTS = _grid(shifts=11, stage=STAGES)
BOOKS = _grid(books=6, stage=STAGES)
VOUCHERS = _grid(vouchers=6, stage=STAGES)
WAITING = _grid(shifts=3, books=3, vouchers=3)
SPEECH = _grid(slotted=6, generic=4, soon=SOON)
STORED = _grid(parts=7, stage=STAGES)
DESK = _grid(designs=6, stage=STAGES)
CARS = _grid(cars=6, free_garages=2, stage=STAGES)
UPGRADES = _grid(upgrades=10, stage=STAGES)
CERTIFICATIONS = _grid(certifications=6, stage=STAGES)
MEETING_ORDER = _grid(rivals_ahead=4, soon=SOON)
DOUBLE_UPGRADE = _grid(state=3, stage=STAGES)
GARAGE_TILES = _grid(speech=2, shifts=2, books=2, vouchers=2, unflipped=3)

# Training, and Sandra
TRACK = _grid(department=5, standing=6, place=4)
TRACK_RACE = _grid(margin=7, to_expert=4, stage=STAGES)
EXPERT_PRIZES = _grid(to_expert=4, token=2, award=2)
SANDRA = _grid(visits_before=3, clear_by=4, short=3, at_stake=4)
SANDRA_STAKES = _grid(pp=10, stage=STAGES)

# Models and parts
MODEL = _grid(model=5, cars=3, designs=3, upgraded=4)
MODEL_WEEK = _grid(cars=3, upgrades=7, own_upgrades=3, weeks_left=3)
MODEL_CLAIM = _grid(designs=3, cost=5, rivals=3, untested=3)
MODEL_PLAN = _grid(cars=2, designs_with_parts=3, untested=2, stage=STAGES)
PART_STOCK = _grid(held=3, needed=3, recycling=2, warehouse=3)
PART_VALUE = _grid(step=6, tested=3, on_desk=2)
DISPLAY = _grid(testable=4, of_queued_cars=4)

# Goals
TABLE_GOAL = _grid(kind=KINDS, have=4, top=3)
TABLE_PP = _grid(pp=7, soon=SOON, spoken=3)
HAND_GOAL = _grid(kind=KINDS, have=4, top=3)
SPEAKING_PP = _grid(pp=12, soon=SOON)
ACHIEVEMENT = _grid(kind=KINDS, missing=5, worth=3)
ACHIEVEMENT_TIME = _grid(missing=5, worth=5, stage=STAGES)
ACHIEVEMENT_TOKENS = _grid(tokens=5, met=4, stage=STAGES)
FACTORY_GOAL = _grid(kind=KINDS, missing=3)

# The PP that are within reach
UPGRADES_IN_REACH = _grid(pp=10, stage=STAGES)
CAR_IN_REACH = _grid(pp=8, cost=5, contested=2)
WISHES_IN_REACH = _grid(of=3, pp=8, stage=STAGES)

# Rivals, who share their rows
LEAD = _grid(lead=13, stage=STAGES)
RIVAL_LEAD = _grid(lead=9, stage=STAGES)
RIVAL_CARS = _grid(cars=6, upgrades=7)
RIVAL_SPEECH = _grid(slotted=5, soon=SOON)
RIVAL_PLACE = _grid(workstation=11, to_act=2, can_claim=3)
RIVAL_MEANS = _grid(designs=5, parts=5, stage=3)
RIVAL_SHIFTS = _grid(shifts=6, books=3)
RIVAL_TRAINING = _grid(certifications=6, stage=STAGES)

# The solo game
SOLO_PP = _grid(pp=12, stage=STAGES)
SOLO_PILE = _grid(pile=5, upgraded=4)
SOLO_PLAN = _grid(department=5, place=3)
COLLEAGUE = _grid(colleague=2, workstation=11, to_act=2)
COLLEAGUE_TRAINING = _grid(colleague=2, certifications=6)
RANK_NEED = _grid(kind=KINDS, missing=6)
RANK_TESTED = _grid(share=7, stage=STAGES)

# The race for cars: the PP of those to be claimed by tomorrow, and of one to be brought out then
OWN_RACE = _grid(soon=9, later=4, stage=STAGES)
RIVALS_RACE = _grid(soon=9, later=3, stage=STAGES)

# How near a solo player is to being fired: the PP that they would have after the week's end, and after the meeting
AFTER_WEEK = _grid(pp=9, sandra_next=5)
AFTER_MEETING = _grid(pp=12, soon=SOON, slotted=3)
AFTER_BOTH = _grid(pp=12, soon=SOON, week_is_near=2)

# Effects: the PP that they are yet to give the player beyond the rivals, and the strongest powers at the table
EFFECTS_LEAD = _grid(pp=9, stage=STAGES)
OWN_POWER = _grid(event=EVENTS, pp=4)
RIVAL_POWER = _grid(event=EVENTS, pp=4)

POSITION_ROWS = _catalogue.row_count
POSITION_BLOCKS = _catalogue.named(vars())
