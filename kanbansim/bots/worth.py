"""What cars, upgrades, designs, parts and training are worth to the acting player, in PP."""

from kanbansim.bots.outlook import Outlook, Stock, gain_worth, price, speech_price
from kanbansim.bots.wishes import exposure, sandra_mark
from kanbansim.engine.assembly import parts_accepted
from kanbansim.engine.bits import below, bit, has, members, size
from kanbansim.engine.counts import tested
from kanbansim.engine.garages import usable_garages
from kanbansim.engine.jit import kernel
from kanbansim.engine.rnd import free_upgrade_spaces, raised_step
from kanbansim.engine.scoring import place_pp, week_pp_per_car
from kanbansim.engine.state import Player, State
from kanbansim.engine.training import free_certification_spaces
from kanbansim.rules.layout import FIRST_EXIT, MAX_CERTIFICATION_SPACES, MAX_PLAYERS, Rules
from kanbansim.rules.terms import DEPARTMENTS, MODELS, NONE, PARTS, Department


@kernel
def appraise(outlook: Outlook, state: State, rules: Rules) -> None:
    """Fill in the outlook's values of cars, upgrades and the next certification, once its wishes are made."""
    player, w = state.players[state.seat], outlook.w
    for part in range(PARTS):
        now, raised = rules.part_values[state.part_steps[part]], rules.part_values[raised_step(state, rules, part, 0)]
        outlook.tests_by_part[part] = w.face_value * _expected_value(outlook, rules, raised)
        outlook.upgrades_by_part[part] = (raised - now) * part_stake(outlook, state, rules, part)
    garages = usable_garages(player, rules)
    parking = 0.0
    for garage in members(garages):
        for tile in members(
            player.spare_tiles if player.garage_tiles[garage] == NONE else bit(player.garage_tiles[garage])
        ):
            parking = max(parking, parking_worth(outlook, state, rules, garage, tile))
    queued = appraise_track(outlook, state, rules)
    for model in range(MODELS):
        outlook.cars[model] = _car_worth(outlook, state, rules, model) + w.garage_tile * parking
        _appraise_upgrades(outlook, state, rules, model, garages != 0, has(queued, model))

    outlook.next_section = 0.0
    section = size(player.certified) + 1
    if section <= DEPARTMENTS:
        for space in members(free_certification_spaces(state, rules, section)):
            gain = rules.certification_spaces[section * MAX_CERTIFICATION_SPACES + space]
            outlook.next_section = max(outlook.next_section, gain_worth(outlook, state, gain))


@kernel
def appraise_track(outlook: Outlook, state: State, rules: Rules) -> int:
    """Judge the chance of claiming each model, and return those on the test track."""
    w, has_garage = outlook.w, usable_garages(state.players[state.seat], rules) != 0
    queued = near = 0
    for place in range(state.queue_length):
        queued |= 0 if state.queue[place] == NONE else bit(state.queue[place])
    for place in range(MODELS, rules.place_count):
        if rules.straight[place] >= FIRST_EXIT and state.conveyor[place] != NONE:
            near |= bit(state.conveyor[place])
    for model in range(MODELS):
        chance: float = (w.design_car_far, w.design_car_near, w.design_car_queued)[
            has(near | queued, model) + has(queued, model)
        ]
        chance *= max(0.0, 1 - w.design_car_rivals * rivals_with_design(state, rules, model))
        outlook.car_chances[model] = chance * has_garage
    return queued


@kernel
def rivals_with_design(state: State, rules: Rules, model: int) -> int:
    rivals = 0
    for seat in range(MAX_PLAYERS):
        rivals += (seat != state.seat) & (state.players[seat].desk & rules.models[model].designs != 0)
    return rivals


@kernel
def part_stake(outlook: Outlook, state: State, rules: Rules, part: int) -> float:
    """The worth of each PP that a part's value rises, through the Tested Designs that show it."""
    everyones = 0
    for seat in range(MAX_PLAYERS):
        everyones |= tested(state.players[seat])
    own = size(tested(state.players[state.seat]) & rules.part_designs[part])
    return outlook.w.face_value * own - outlook.w.upgrade_rivals * (size(everyones & rules.part_designs[part]) - own)


@kernel
def _expected_value(outlook: Outlook, rules: Rules, value: int) -> float:
    return min(value + outlook.w.part_growth * outlook.calendar.future, float(rules.part_values[rules.top_step]))


@kernel
def parking_worth(outlook: Outlook, state: State, rules: Rules, garage: int, tile: int) -> float:
    return gain_worth(outlook, state, rules.garage_sets[state.seat].tiles[tile]) + outlook.wishes.garages[garage]


@kernel
def _car_worth(outlook: Outlook, state: State, rules: Rules, model: int) -> float:
    player, w, calendar, designs = state.players[state.seat], outlook.w, outlook.calendar, rules.models[model].designs
    worth = w.face_value * rules.models[model].value + w.car + outlook.wishes.cars[model]
    worth += calendar.weeks_left * (w.weeks * week_pp_per_car(state, rules, player, model) + w.car_growth)
    later = w.car_with_designs * max(0, size(player.desk & designs) - 1) - w.garage_used * size(player.parked)
    worth += calendar.future * (later + w.car_same_model * (player.cars[model] > 0))
    for design in members(player.upgraded & designs & ~player.testable):
        value = rules.part_values[state.part_steps[rules.design_part[design]]]
        worth += w.face_value * _expected_value(outlook, rules, value) + _tested_wish(outlook, design)
    return worth


@kernel
def _appraise_upgrades(
    outlook: Outlook, state: State, rules: Rules, model: int, has_garage: bool, queued: bool
) -> None:
    player, w, calendar = state.players[state.seat], outlook.w, outlook.calendar
    free = free_upgrade_spaces(state, rules, model)
    shift, book = price(outlook, Stock.SHIFTS, player.banked_shifts), price(outlook, Stock.BOOKS, player.books)
    voucher, speech = price(outlook, Stock.VOUCHERS, player.vouchers), speech_price(outlook, state)
    space = 0.0
    for number in members(free):
        gain = rules.models[model].upgrade_spaces[number]
        space = max(
            space, gain.pp + gain.shifts * shift + gain.books * book + gain.vouchers * voucher + gain.speech * speech
        )
    rivals_cars = -player.cars[model]
    for seat in range(MAX_PLAYERS):
        rivals_cars += state.players[seat].cars[model]
    given_away = w.upgrade_rivals * rivals_cars * rules.scoring.week_upgrade * calendar.weeks_left
    outlook.upgrades_by_model[model] = rules.upgrade_pp + w.upgrade + space - given_away
    weekly = (rules.scoring.week_upgrade + rules.scoring.week_tested) * max(1, player.cars[model])
    outlook.tests_by_model[model] = w.weeks * weekly * calendar.weeks_left
    later = calendar.future * has_garage
    owned = player.cars[model] > 0
    outlook.test_chances[model, 0] = 1.0 if owned else w.test_maybe * later
    outlook.test_chances[model, 1] = 1.0 if owned else w.test_likely * has_garage if queued else w.test_design * later


@kernel
def _test_chance(outlook: Outlook, player: Player, rules: Rules, design: int) -> float:
    model = rules.design_model[design]
    return outlook.test_chances[model, int(player.desk & rules.models[model].designs & ~bit(design) != 0)]


@kernel
def _tested_wish(outlook: Outlook, design: int) -> float:
    pp = 0.0
    for number in range(outlook.wishes.tested_count):
        pp += outlook.tested_wishes[number] * has(outlook.tested_sets[number], design)
    return pp


@kernel
def upgrade_worth(outlook: Outlook, player: Player, rules: Rules, design: int) -> float:
    model, part = rules.design_model[design], rules.design_part[design]
    worth = outlook.upgrades_by_model[model] + outlook.upgrades_by_part[part]
    for number in range(outlook.wishes.upgrade_count):
        worth += outlook.upgrade_wishes[number] * has(outlook.upgrade_sets[number], design)
    if_tested = outlook.tests_by_model[model] + outlook.tests_by_part[part] + _tested_wish(outlook, design)
    return worth + _test_chance(outlook, player, rules, design) * if_tested


@kernel
def double_worth(outlook: Outlook, state: State, rules: Rules, design: int) -> float:
    """Above a plain upgrade."""
    part = rules.design_part[design]
    single, double = (
        rules.part_values[raised_step(state, rules, part, 0)],
        rules.part_values[raised_step(state, rules, part, 1)],
    )
    stake = part_stake(outlook, state, rules, part) + _test_chance(outlook, state.players[state.seat], rules, design)
    return double + (double - single) * stake - outlook.w.keep_double * outlook.calendar.future


@kernel
def design_worth(outlook: Outlook, state: State, rules: Rules, design: int) -> float:
    """Of having it on the desk, above the price of any design."""
    player, w = state.players[state.seat], outlook.w
    model, part = rules.design_model[design], rules.design_part[design]
    others = player.desk & ~bit(design)
    claim = outlook.cars[model] * outlook.car_chances[model]
    if others & rules.models[model].designs:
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
    for part in range(PARTS):
        parts.spare[part] = outlook.wishes.parts[part]
        parts.needed[part], parts.needs[part] = 0.0, 0
    for model in range(MODELS):
        wanted = parts_accepted(state, model, state.assembly[model])
        for part in range(PARTS):
            parts.spare[part] += accepted * has(wanted, part)
    share = w.part_needed * (2.0 if has(working_in, Department.RND) else future)
    for design in members(player.desk):
        part = rules.design_part[design]
        if part != NONE:
            parts.needed[part] = max(parts.needed[part], share * upgrade_worth(outlook, player, rules, design))
            parts.needs[part] += 1


@kernel
def part_worth(outlook: Outlook, part: int, held: int) -> float:
    """Of one more of a type, above the price of any part."""
    parts = outlook.parts
    copies = outlook.w.part_copy * outlook.calendar.future * held
    return parts.spare[part] + (parts.needed[part] if held < parts.needs[part] else -copies)


@kernel
def collection_worth(outlook: Outlook, player: Player, part: int, number: int) -> float:
    worth = 0.0
    for more in range(number):
        worth += part_worth(outlook, part, player.parts[part] + more) + price(
            outlook, Stock.PARTS, player.stored + more
        )
    return worth


@kernel
def appraise_steps(outlook: Outlook, state: State, rules: Rules, department: int) -> None:
    player, w, wishes = state.players[state.seat], outlook.w, outlook.wishes
    unlocks = (w.certify_rnd, w.certify_assembly, w.certify_logistics, w.certify_design, w.certify_administration)
    certification = w.certification + outlook.calendar.future * unlocks[department]
    certification += outlook.next_section + wishes.certifications[department]
    expertise = w.expert + wishes.expertise[department] + w.award * (state.award_stacks[department].height > 0)
    expertise += speech_price(outlook, state) * (state.award_tokens[department] > 0)
    future = outlook.calendar.future
    progress = (1.0, w.step_short * future, w.steps_short * future, 0.0)
    mark, now = sandra_mark(state, rules, department), player.training[department]

    places = best_rival = 0  # four bits for each step: the rivals who would be ahead of the player there
    for seat in range(MAX_PLAYERS):
        rival = state.players[seat]
        theirs = int(rival.training[department]) * (seat != state.seat)
        on_top = (theirs == now) & (rival.arrival[department] > player.arrival[department])
        places += below(4 * (theirs + on_top)) & 0x111111111111
        best_rival = max(best_rival, theirs)
    certification += w.first_there * rules.solo.first_certified_pp * (best_rival < rules.certified_step)
    expertise += w.first_there * rules.solo.first_expert_pp * (best_rival < rules.expert_step)
    for step in range(rules.expert_step + 1):
        worth = step * (w.train + wishes.steps[department])
        worth += w.track_place * place_pp(rules, places >> 4 * step & 15) * (step > 0)
        worth += w.track_lead * max(0, min(2, step - best_rival))
        worth += certification * progress[max(0, min(3, rules.certified_step - step))]
        worth += expertise * progress[min(3, rules.expert_step - step)]
        outlook.steps[department, step] = worth + wishes.sandra_stakes[department] * exposure(
            outlook, rules, mark, step
        )
