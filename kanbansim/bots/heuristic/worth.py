"""What cars, upgrades, designs, parts and training are worth to the acting player, in PP."""

import math

from kanbansim.bots.heuristic.gains import bargain_worth, gain_worth
from kanbansim.bots.heuristic.outlook import Outlook, Stock, price, speech_price
from kanbansim.bots.heuristic.wishes import exposure, sandra_marks
from kanbansim.compiler.bits import bit, has, members, size
from kanbansim.compiler.jit import kernel
from kanbansim.compiler.lanes import Lanes, common, greater, greatest, lanes, lesser, look_up, put, spread, where
from kanbansim.engine.assembly import parts_accepted
from kanbansim.engine.counts import model_set, tested
from kanbansim.engine.garages import usable_garages
from kanbansim.engine.layout import Rules
from kanbansim.engine.rnd import raised_step
from kanbansim.engine.scoring import place_pp
from kanbansim.engine.state import Player, State
from kanbansim.engine.training import award_kinds, free_certification_spaces
from kanbansim.rules.limits import MAX_CERTIFICATION_SPACES, MAX_PLAYERS
from kanbansim.rules.terms import DEPARTMENTS, MODELS, NONE, Department

_EVERY = -1  # as a set


@kernel
def appraise(outlook: Outlook, state: State, rules: Rules) -> None:
    """Fill in the outlook's values of cars, upgrades and the next certification, once its wishes are made."""
    player, w = state.players[state.seat], outlook.w
    steps = lanes(state.part_steps)
    now = look_up(rules.part_values, steps)
    raised = look_up(rules.part_values, lesser(steps + rules.upgrade_steps, rules.top_step))
    put(outlook.tests_by_part, _expected_pp(outlook, rules, raised))
    put(outlook.upgrades_by_part, (raised - now) * _part_stakes(outlook, state, rules))
    garages = usable_garages(player, rules)
    parking = 0.0
    for garage in members(garages):
        for tile in members(
            player.spare_tiles if player.garage_tiles[garage] == NONE else bit(player.garage_tiles[garage])
        ):
            parking = max(parking, parking_worth(outlook, state, rules, garage, tile))
    cars = _car_worths(outlook, state, rules, _expected_pp(outlook, rules, now)) + w.garage_tile * parking
    claim = rules.claim_gain
    if claim.pp | claim.shifts | claim.books | claim.vouchers | claim.speech or claim.needs_choices:
        cars = cars + bargain_worth(outlook, state, rules, claim, True)
    put(outlook.cars, cars)
    _appraise_upgrades(outlook, state, rules, garages != 0, appraise_track(outlook, state, rules))

    best, section = 0.0, size(player.certified) + 1
    if section <= DEPARTMENTS:
        for space in members(free_certification_spaces(state, rules, section)):
            gain = rules.certification_spaces[section * MAX_CERTIFICATION_SPACES + space]
            best = max(best, gain_worth(outlook, state, rules, gain))
    outlook.next_section = best


@kernel
def appraise_track(outlook: Outlook, state: State, rules: Rules) -> int:
    """Judge the chance of claiming each model, and return those on the test track."""
    w, has_garage = outlook.w, usable_garages(state.players[state.seat], rules) != 0
    queued = near = 0
    for place in range(state.queue_length):
        queued |= model_set(state.queue[place])
    for place in members(rules.last_plates):
        near |= model_set(state.conveyor[place])
    chances = where(spread(queued), w.design_car_queued, where(spread(near), w.design_car_near, w.design_car_far))
    rivals = rivals_with_designs(state, rules)
    put(outlook.car_chances, chances * greater(0.0, 1 - w.design_car_rivals * rivals) * has_garage)
    return queued


@kernel
def _rival(state: State, later: int) -> Player:
    """Seats that nobody takes hold nothing, so a fixed round of all four needs no branches."""
    return state.players[(state.seat + later) & (MAX_PLAYERS - 1)]


@kernel
def rivals_with_designs(state: State, rules: Rules) -> Lanes:
    """Of each model."""
    rivals = lanes(0)
    for later in range(1, MAX_PLAYERS):
        rivals = rivals + (common(rules.model_designs, _rival(state, later).desk) > 0)
    return rivals


@kernel
def _part_stakes(outlook: Outlook, state: State, rules: Rules) -> Lanes:
    """The worth of each PP that a part's value rises, through the Tested Designs that show it."""
    everyones = 0
    for seat in range(MAX_PLAYERS):
        everyones |= tested(state.players[seat])
    own = common(rules.part_designs, tested(state.players[state.seat]))
    return outlook.w.face_value * own - outlook.w.upgrade_rivals * (common(rules.part_designs, everyones) - own)


@kernel
def _expected_pp(outlook: Outlook, rules: Rules, values: Lanes) -> Lanes:
    """Of a Tested Design, from its part's value now."""
    w = outlook.w
    return w.face_value * lesser(values + w.part_growth * outlook.calendar.future, rules.part_values[rules.top_step])


@kernel
def parking_worth(outlook: Outlook, state: State, rules: Rules, garage: int, tile: int) -> float:
    return gain_worth(outlook, state, rules, rules.garage_sets[state.seat].tiles[tile]) + outlook.wishes.garages[garage]


@kernel
def _car_worths(outlook: Outlook, state: State, rules: Rules, tested_pp: Lanes) -> Lanes:
    player, w, calendar, scoring = state.players[state.seat], outlook.w, outlook.calendar, rules.scoring
    values = lanes(0)
    for model in range(MODELS):
        values = where(spread(bit(model)), rules.models[model].value, values)
    weekly = scoring.week_upgrade * common(state.covered_spaces, _EVERY)
    weekly = weekly + scoring.week_tested * common(rules.model_designs, player.upgraded)
    later = w.car_with_designs * greater(0, common(rules.model_designs, player.desk) - 1)
    later = later - w.garage_used * size(player.parked) + w.car_same_model * (lanes(player.cars) > 0)
    worths = w.face_value * values + w.car + lanes(outlook.wishes.cars)
    worths = worths + calendar.weeks_left * (w.weeks * weekly + w.car_growth) + calendar.future * later
    for design in members(player.upgraded & ~player.testable):
        once_tested = tested_pp[rules.design_part[design]] + outlook.wishes.tests[design]
        worths = worths + once_tested * spread(bit(rules.design_model[design]))
    return worths


@kernel
def _appraise_upgrades(outlook: Outlook, state: State, rules: Rules, has_garage: bool, queued: int) -> None:
    player, w, calendar = state.players[state.seat], outlook.w, outlook.calendar
    shift, book = price(outlook, Stock.SHIFTS, player.banked_shifts), price(outlook, Stock.BOOKS, player.books)
    voucher, speech = price(outlook, Stock.VOUCHERS, player.vouchers), speech_price(outlook, state)
    best_space = lanes(0)
    for number in range(rules.upgrade_gain_count):
        gain, spaces = rules.upgrade_gains[number], rules.upgrade_gain_spaces[number]
        worth = gain.pp + gain.shifts * shift + gain.books * book + gain.vouchers * voucher + gain.speech * speech
        if gain.has_cost | gain.needs_choices:
            worth = bargain_worth(outlook, state, rules, gain, False)
        best_space = greater(best_space, worth * (common(spaces, state.covered_spaces) < common(spaces, _EVERY)))
    cars, rivals_cars = lanes(player.cars), lanes(0)
    for later in range(1, MAX_PLAYERS):
        rivals_cars = rivals_cars + lanes(_rival(state, later).cars)
    given_away = w.upgrade_rivals * rivals_cars * rules.scoring.week_upgrade * calendar.weeks_left
    put(outlook.upgrades_by_model, rules.upgrade_pp + w.upgrade + best_space - given_away)
    weekly = (rules.scoring.week_upgrade + rules.scoring.week_tested) * greater(1, cars)
    put(outlook.tests_by_model, w.weeks * weekly * calendar.weeks_left)
    in_time = calendar.future * has_garage
    with_design = where(spread(queued), w.test_likely * has_garage, w.test_design * in_time)
    put(outlook.test_chances[0], where(cars > 0, 1.0, w.test_maybe * in_time))
    put(outlook.test_chances[1], where(cars > 0, 1.0, with_design))


@kernel
def _test_chance(outlook: Outlook, player: Player, rules: Rules, design: int) -> float:
    model = rules.design_model[design]
    return outlook.test_chances[int(player.desk & rules.model_designs[model] & ~bit(design) != 0), model]


@kernel
def upgrade_worth(outlook: Outlook, player: Player, rules: Rules, design: int) -> float:
    model, part = rules.design_model[design], rules.design_part[design]
    worth = outlook.upgrades_by_model[model] + outlook.upgrades_by_part[part] + outlook.wishes.upgrades[design]
    if_tested = outlook.tests_by_model[model] + outlook.tests_by_part[part] + outlook.wishes.tests[design]
    return worth + _test_chance(outlook, player, rules, design) * if_tested


@kernel
def double_worth(outlook: Outlook, state: State, rules: Rules, design: int) -> float:
    """Above a plain upgrade."""
    part = rules.design_part[design]
    single, double = (
        rules.part_values[raised_step(state, rules, part, 0)],
        rules.part_values[raised_step(state, rules, part, 1)],
    )
    stake = _part_stakes(outlook, state, rules)[part] + _test_chance(outlook, state.players[state.seat], rules, design)
    return double + (double - single) * stake - outlook.w.keep_double * outlook.calendar.future


@kernel
def design_worth(outlook: Outlook, state: State, rules: Rules, design: int) -> float:
    """Of having it on the desk, above the price of any design."""
    player, w = state.players[state.seat], outlook.w
    model, part = rules.design_model[design], rules.design_part[design]
    others = player.desk & ~bit(design)
    claim = outlook.cars[model] * outlook.car_chances[model]
    if others & rules.model_designs[model]:
        claim *= w.design_spare
    upgrade = 0.0
    if part != NONE:
        if player.parts[part] > size(others & rules.part_designs[part]):
            share = w.design_part_held
        elif player.vouchers > 0 or (player.stored > 0 and has(state.recycling, part)):
            share = w.design_part_near
        else:
            share = w.design_part_far
        upgrade = share * upgrade_worth(outlook, player, rules, design)
    return outlook.calendar.future * (max(claim, upgrade) + w.design_both * min(claim, upgrade))


@kernel
def appraise_parts(outlook: Outlook, state: State, rules: Rules, working_in: int) -> None:
    """A part that can be used in this very turn keeps its worth on the last day."""
    player, w, future = state.players[state.seat], outlook.w, outlook.calendar.future
    parts = outlook.parts
    parts.desk = player.desk
    accepted = w.part_accepted * (1.0 if has(working_in, Department.ASSEMBLY) else future) / MODELS
    spare, needed = lanes(outlook.wishes.parts), lanes(0)
    for model in range(MODELS):
        spare = spare + accepted * spread(parts_accepted(state, model, state.assembly[model]))
    share = w.part_needed * (2.0 if has(working_in, Department.RND) else future)
    for design in members(player.desk & rules.designs_with_parts):
        worth = share * upgrade_worth(outlook, player, rules, design)
        needed = greater(needed, worth * spread(bit(rules.design_part[design])))
    put(parts.spare, spare)
    put(parts.needed, needed)
    put(parts.needs, common(rules.part_designs, player.desk))


@kernel
def part_worths(outlook: Outlook, held: Lanes) -> Lanes:
    """Of one more of each type, above the price of any part."""
    parts, copies = outlook.parts, outlook.w.part_copy * outlook.calendar.future * held
    return lanes(parts.spare) + where(held < lanes(parts.needs), lanes(parts.needed), 0 - copies)


@kernel
def collection_worths(outlook: Outlook, player: Player, numbers: Lanes) -> Lanes:
    """Of collecting so many of each type."""
    worths, held = lanes(0), lanes(player.parts)
    for more in range(int(greatest(numbers))):
        one_more = part_worths(outlook, held + more) + price(outlook, Stock.PARTS, player.stored + more)
        worths = worths + one_more * (numbers > more)
    return worths


@kernel
def appraise_steps(outlook: Outlook, state: State, rules: Rules) -> None:
    player, w, wishes, future = state.players[state.seat], outlook.w, outlook.wishes, outlook.calendar.future
    now, arrival = lanes(player.training), lanes(player.arrival)
    one, two, three = _rival(state, 1), _rival(state, 2), _rival(state, 3)
    best_rival = greater(greater(lanes(one.training), lanes(two.training)), lanes(three.training))
    past_one, past_two, past_three = _past(one, now, arrival), _past(two, now, arrival), _past(three, now, arrival)

    unlocks = (w.certify_rnd, w.certify_assembly, w.certify_logistics, w.certify_design, w.certify_administration)
    certification = w.certification + future * lanes(unlocks) + outlook.next_section + lanes(wishes.certifications)
    certification = certification + w.first_there * rules.solo.first_certified_pp * (best_rival < rules.certified_step)
    stocked = 0
    for department in range(DEPARTMENTS):
        stocked |= int(state.award_stacks[department].height > 0) << department
    expertise = w.expert + lanes(wishes.expertise) + (w.award + wishes.award) * spread(stocked)
    if rules.awards_face_up:
        expertise = expertise + _face_up_awards(outlook, state, rules, stocked)
    expertise = expertise + speech_price(outlook, state) * (lanes(state.award_tokens) > 0)
    expertise = expertise + w.first_there * rules.solo.first_expert_pp * (best_rival < rules.expert_step)

    progress = lanes((1.0, w.step_short * future, w.steps_short * future, 0.0))
    marks, stakes, each_step = sandra_marks(state, rules), lanes(wishes.sandra_stakes), w.train + lanes(wishes.steps)
    first, second, third, fourth = place_pp(rules, 0), place_pp(rules, 1), place_pp(rules, 2), place_pp(rules, 3)
    for step in range(rules.expert_step + 1):
        ahead = lanes(0) + (past_one > step) + (past_two > step) + (past_three > step)
        place = where(ahead < 2, where(ahead < 1, first, second), where(ahead < 3, third, fourth))
        worths = step * each_step + w.track_place * (step > 0) * place
        worths = worths + w.track_lead * greater(0, lesser(2, step - best_rival))
        worths = worths + certification * progress[max(0, min(3, rules.certified_step - step))]
        worths = worths + expertise * progress[min(3, rules.expert_step - step)]
        put(outlook.steps[step], worths + stakes * exposure(outlook, rules, marks, lanes(step)))


@kernel
def _face_up_awards(outlook: Outlook, state: State, rules: Rules, stocked: int) -> Lanes:
    """How much better than the average stack's best tile each department's is."""
    worths, total = lanes(0), 0.0
    for department in members(stocked):
        best = -math.inf
        for kind in members(award_kinds(state, rules, department)):
            best = max(best, bargain_worth(outlook, state, rules, rules.award_gains[kind], False))
        worths, total = worths + best * spread(bit(department)), total + best
    return worths - total / max(1, size(stocked)) * spread(stocked)


@kernel
def _past(rival: Player, now: Lanes, arrival: Lanes) -> Lanes:
    """The first step on which the player would be ahead of a rival. The last to arrive is on top."""
    theirs = lanes(rival.training)
    return theirs + (theirs == now) * (lanes(rival.arrival) > arrival)
