"""The features of a turn's tasks, and of the choices that finish them."""

from kanbansim.bots.effects import powers_pp, rough_pp
from kanbansim.bots.learned import action_features as f
from kanbansim.bots.learned import wishes as thing
from kanbansim.bots.learned.conveyor import Lines, along_arrow, moved_along
from kanbansim.bots.learned.position import display_of, working_in
from kanbansim.bots.learned.sheet import FLAG, Sheet, amount, flag, spent, wished
from kanbansim.bots.learned.survey import NEAR, TENTHS, Survey, standing, threat, wanted
from kanbansim.bots.learned.wishes import Wish
from kanbansim.bots.learned.worth import (
    as_upgrade,
    car_pp,
    next_milestone,
    rivals_car_pp,
    sought_pp,
    tests_pp,
    upgrade_pp,
    weeks_pp,
)
from kanbansim.compiler.bits import bit, has, lowest, members, size
from kanbansim.compiler.jit import kernel
from kanbansim.compiler.vectors import cell
from kanbansim.engine.actions import FIRST_STACK
from kanbansim.engine.assembly import is_full, parts_accepted
from kanbansim.engine.counts import tested
from kanbansim.engine.design import design_at, free_desk
from kanbansim.engine.gains import can_pay
from kanbansim.engine.layout import FIRST_EXIT, Gain, Rules
from kanbansim.engine.logistics import free_storage
from kanbansim.engine.rnd import free_upgrade_spaces, may_double, raised_step
from kanbansim.engine.scoring import place_pp
from kanbansim.engine.state import State
from kanbansim.rules.limits import MAX_COLUMNS
from kanbansim.rules.terms import DEPARTMENTS, MODELS, NONE, PARTS, Department

BY_SHIFT, BY_BOOK, AS_GAIN = range(3)  # how a training step is taken
COLLECTED, SWAPPED, GIVEN = range(3)  # how a part is taken


@kernel
def spend_shifts(sheet: Sheet, survey: Survey, state: State, cost: int) -> None:
    banked = max(0, cost - state.turn.workstation_shifts)
    flag(sheet, cell(f.SPEND_SHIFTS, cost - 1, banked, survey.shifts - cost))
    if banked:
        amount(sheet, cell(f.SPEND_BANK, state.players[state.seat].banked_shifts), FLAG * banked)
        spent(sheet, survey, thing.SHIFT)


@kernel
def spend_on_task(sheet: Sheet, survey: Survey, state: State, rules: Rules, cost: int) -> None:
    """A task is often better done once the department's certification has been reached."""
    spend_shifts(sheet, survey, state, cost)
    player, department = state.players[state.seat], working_in(state)
    short = rules.certified_step - player.training[department]
    if short > 0:
        reach = (survey.shifts - cost) // rules.train_shifts + player.books // rules.train_books
        flag(sheet, cell(f.BEFORE_CERTIFIED, department, short - 1, reach - short + 2))


@kernel
def describe_gain(sheet: Sheet, survey: Survey, state: State, rules: Rules, gain: Gain) -> None:
    if can_pay(state, gain, 0):
        _describe_bundle(sheet, survey, state, rules, gain)
        best = NONE
        for option in range(gain.first_option, gain.first_option + gain.option_count):
            is_better = best == NONE or rough_pp(rules.gain_options[option]) > rough_pp(rules.gain_options[best])
            best = option if is_better and can_pay(state, rules.gain_options[option], 0) else best
        if best != NONE:
            flag(sheet, cell(f.GAIN_OPTIONS, 0))
            _describe_bundle(sheet, survey, state, rules, rules.gain_options[best])


@kernel
def _describe_bundle(sheet: Sheet, survey: Survey, state: State, rules: Rules, gain: Gain) -> None:
    player, turn = state.players[state.seat], state.turn
    if gain.needs_choices:
        storage, desk = free_storage(player, rules), free_desk(player, rules)
        amount(sheet, cell(f.GAIN_CHOSEN, 0, DEPARTMENTS - size(player.expert)), FLAG * gain.training)
        amount(sheet, cell(f.GAIN_CHOSEN, 1, storage), FLAG * min(gain.parts, storage))
        amount(sheet, cell(f.GAIN_CHOSEN, 2, desk), FLAG * min(gain.designs, desk))
    amount(sheet, cell(f.GAIN_PP, 0), gain.pp)
    if gain.powers:
        pp = round(powers_pp(state, rules, gain.powers, survey.calendar.days_left))
        amount(sheet, cell(f.GAIN_PP, 0), pp)
        amount(sheet, cell(f.POWER_PP, 0), pp)
    if survey.stage < 2:
        scoring = rules.scoring
        kept = gain.shifts * scoring.shift + gain.books * scoring.book + gain.vouchers * scoring.voucher
        amount(sheet, cell(f.LAST_GAIN_PP, survey.stage), FLAG * (gain.pp + kept + gain.speech * scoring.speech))
    _gain_stock(sheet, survey, thing.SHIFT, gain.shifts, player.banked_shifts + turn.waiting_shifts)
    _gain_stock(sheet, survey, thing.BOOK, min(gain.books, state.book_supply), player.books + turn.waiting_books)
    vouchers = min(gain.vouchers, state.voucher_supply)
    _gain_stock(sheet, survey, thing.VOUCHER, vouchers, player.vouchers + turn.waiting_vouchers)
    _gain_stock(sheet, survey, thing.SPEECH, gain.speech, player.slotted_speech + player.generic_speech)


@kernel
def _gain_stock(sheet: Sheet, survey: Survey, stock: int, number: int, held: int) -> None:
    if number:
        amount(sheet, cell(f.GAIN_STOCK, stock - thing.SHIFT, held), FLAG * number)
        if number > 0:
            wished(sheet, survey, cell(f.STOCK_WISH, 0), stock)
        else:
            spent(sheet, survey, stock)


@kernel
def describe_step(sheet: Sheet, survey: Survey, state: State, rules: Rules, department: int, how: int) -> None:
    player = state.players[state.seat]
    step = player.training[department]
    milestone, short = next_milestone(rules, department, step)
    reach = survey.shifts // rules.train_shifts + player.books // rules.train_books + (how == AS_GAIN)
    flag(sheet, cell(f.TRAIN, department, standing(rules, step), how))
    flag(sheet, cell(f.TRAIN_REACH, step >= rules.certified_step, short - 1, reach - short + 1, how))
    flag(sheet, cell(f.TRAIN_RACE, step - survey.best_rival[department] + 4, survey.stage))
    visit, clear_by = survey.visits_before[department], survey.clear_by[department]
    flag(sheet, cell(f.TRAIN_SANDRA, clear_by + 2, survey.stage))
    amount(sheet, cell(f.TRAIN_SANDRA_PP, visit, clear_by + 2, reach + clear_by), survey.at_stake[department])
    ahead = 0
    for seat in range(state.worker_count):
        ahead += state.players[seat].training[department] > step + 1
    gained = place_pp(rules, ahead) - place_pp(rules, survey.place[department]) * (step > 0)
    amount(sheet, cell(f.TRAIN_PLACE_PP, survey.stage), gained)
    if step >= rules.certified_step:
        flag(
            sheet,
            cell(f.TRAIN_PRIZES, short - 1, state.award_tokens[department], state.award_stacks[department].height),
        )
    wished(sheet, survey, cell(f.TRAIN_WISH, short - 1, 0), milestone)
    wished(sheet, survey, cell(f.TRAIN_WISH, 0, 0), thing.STEP + department)
    if department == Department.RND and step < rules.certified_step and survey.shifts:
        left = survey.shifts - max(0, short - player.books // rules.train_books) * rules.train_shifts
        upgrades = min(size(player.desk & rules.designs_with_parts), player.stored + player.vouchers, left)
        flag(sheet, cell(f.DOUBLE_AFTER_TRAINING, short - 1, upgrades))
    if how == BY_BOOK:
        _gain_stock(sheet, survey, thing.BOOK, -rules.train_books, player.books - 1)
    elif how == BY_SHIFT:
        spend_shifts(sheet, survey, state, rules.train_shifts)


@kernel
def describe_claim(sheet: Sheet, survey: Survey, state: State, rules: Rules, place: int, design: int) -> None:
    player, model, part = state.players[state.seat], rules.design_model[design], rules.design_part[design]
    others = player.desk & rules.model_designs[model] & ~bit(design)
    flag(sheet, cell(f.CLAIM, model, player.cars[model], survey.untested[model]))
    upgrades = size(state.covered_spaces[model])
    flag(sheet, cell(f.CLAIM_PLANS, player.cars[model], size(others & rules.designs_with_parts), upgrades))
    flag(sheet, cell(f.CLAIM_DESIGN, 0 if part == NONE else 1 + int(player.parts[part] > 0), size(others)))
    garages = rules.open_garages + 1 - size(player.parked)
    flag(sheet, cell(f.CLAIM_RACE, survey.rivals[model], survey.queued[model] - 1, garages - 1))
    to_stripe = rules.lap - state.pace_car - (state.turn.claims + 1) * rules.pace_per_claim
    flag(sheet, cell(f.CLAIM_MEETING, 2 if state.meeting_due else to_stripe, player.slotted_speech, survey.stage < 2))
    amount(sheet, cell(f.CLAIM_PP, 0), rules.models[model].value)
    amount(sheet, cell(f.CLAIM_PP, 1), tests_pp(state, rules, model))
    amount(sheet, cell(f.CLAIM_PP, 2), weeks_pp(survey, state, rules, model))
    amount(sheet, cell(f.CLAIM_PP, 3), rivals_car_pp(survey, state, rules, model) * (survey.queued[model] == 1))
    wished(sheet, survey, cell(f.CLAIM_WISH, 0), thing.CAR + model)
    amount(sheet, cell(f.SOUGHT_CLAIM_PP, 0), sought_pp(survey, model))
    if part != NONE:
        wished(sheet, survey, cell(f.SPENT_DESIGN_WISH, 0), as_upgrade(rules, design))
    spent(sheet, survey, thing.DESIGN)
    spend_on_task(sheet, survey, state, rules, rules.claim_shifts[place])
    describe_gain(sheet, survey, state, rules, rules.claim_gain)


@kernel
def describe_parking(sheet: Sheet, survey: Survey, state: State, rules: Rules, garage: int, tile: int) -> None:
    wishes = survey.wishes.garages
    flag(sheet, cell(f.GARAGE, garage))
    amount(sheet, cell(f.GARAGE_WISH, 0), wishes[Wish.TABLE_GOAL.value, garage])
    amount(sheet, cell(f.GARAGE_WISH, 1), wishes[Wish.HAND_GOAL.value, garage])
    for_achievement = wishes[Wish.ONE_SHORT.value, garage] + wishes[Wish.TWO_SHORT.value, garage] // 2
    amount(sheet, cell(f.GARAGE_WISH, 2), for_achievement)
    describe_gain(sheet, survey, state, rules, rules.garage_sets[state.seat].tiles[tile])


@kernel
def _spend_part(sheet: Sheet, survey: Survey, state: State, part: int, with_voucher: int) -> None:
    player = state.players[state.seat]
    if with_voucher:
        flag(sheet, cell(f.SPEND_VOUCHER, player.vouchers - 1))
    else:
        flag(sheet, cell(f.SPEND_PART, player.parts[part] - 1, survey.needed[part], has(state.recycling, part)))
    spent(sheet, survey, thing.VOUCHER if with_voucher else thing.PART + part)


@kernel
def describe_upgrade(
    sheet: Sheet, survey: Survey, state: State, rules: Rules, design: int, with_voucher: int, double: int
) -> None:
    player, model, part = state.players[state.seat], rules.design_model[design], rules.design_part[design]
    others, cars = survey.designs[model] - 1, player.cars[model]
    testing = 3 if cars else 0 if others == 0 else 1 + int(0 < survey.cost[model] < NEAR)
    flag(sheet, cell(f.UPGRADE, model, testing))
    flag(sheet, cell(f.UPGRADE_HOW, testing, with_voucher, double))
    flag(sheet, cell(f.UPGRADE_STEP, state.part_steps[part], double))
    flag(sheet, cell(f.UPGRADE_DESIGN, others, survey.cost[model], cars))
    value = rules.part_values[raised_step(state, rules, part, double)]
    rise, everyones, space = value - rules.part_values[state.part_steps[part]], 0, 0
    for seat in range(state.player_count):
        everyones += size(tested(state.players[seat]) & rules.part_designs[part])
    own = size(tested(player) & rules.part_designs[part])
    for each in members(free_upgrade_spaces(state, rules, model)):
        space = max(space, rough_pp(rules.models[model].upgrade_spaces[each]))
    weekly = rules.scoring.week_upgrade * survey.weeks_left
    amount(sheet, cell(f.UPGRADE_PP, 0), rules.upgrade_pp + value * double + rise * own + value * (cars > 0))
    amount(sheet, cell(f.UPGRADE_PP, 1), value * (cars == 0))
    amount(sheet, cell(f.UPGRADE_PP, 2), space)
    amount(sheet, cell(f.UPGRADE_PP, 3), (weekly + rules.scoring.week_tested * survey.weeks_left) * cars // TENTHS)
    given_away = rise * (everyones - own) + weekly * survey.rivals_cars[model] // TENTHS
    amount(sheet, cell(f.UPGRADE_PP, 4), 3 * given_away // max(1, state.player_count - 1))
    amount(sheet, cell(f.UPGRADE_PP, 5), car_pp(survey, state, rules, model) * (others == 0) * (survey.cost[model] > 0))
    wished(sheet, survey, cell(f.UPGRADE_WISH, 0), as_upgrade(rules, design))
    amount(sheet, cell(f.SOUGHT_SPENT_PP, survey.designs[model] - 1), sought_pp(survey, model))
    spent(sheet, survey, thing.DESIGN)
    _spend_part(sheet, survey, state, part, with_voucher)
    spend_on_task(sheet, survey, state, rules, rules.upgrade_shifts)


@kernel
def _pushes_left(survey: Survey, state: State, rules: Rules) -> int:
    player = state.players[state.seat]
    return min(survey.shifts // rules.provide_shifts, player.stored + player.vouchers)


@kernel
def _describe_push(
    sheet: Sheet, survey: Survey, state: State, rules: Rules, holes: int, fronts: int, left: int
) -> None:
    """`left` is the pushes that could follow this one."""
    flag(sheet, cell(f.PUSH, holes, left))
    in_reach = 0 if holes == 0 else 1 if holes <= left else 2
    best, best_pp = NONE, -1
    for model in members(fronts):
        want, danger = wanted(survey, model), threat(survey, rules, model)
        flag(sheet, cell(f.PUSH_CAR, in_reach, want, danger, state.demand_tokens[model]))
        amount(sheet, cell(f.PUSH_RIVALS_PP, in_reach, danger - 1, want), rivals_car_pp(survey, state, rules, model))
        flag(sheet, cell(f.PUSH_MODEL, model, in_reach))
        amount(sheet, cell(f.SOUGHT_OUT_PP, want, danger), sought_pp(survey, model) * (holes == 0))
        pp = car_pp(survey, state, rules, model) if want else -1
        best, best_pp = model if pp > best_pp else best, max(pp, best_pp)
    if best != NONE:
        amount(sheet, cell(f.PUSH_PP, in_reach), best_pp)
        if in_reach < 2:
            wished(sheet, survey, cell(f.PUSH_WISH, 0), thing.CAR + best)
    if holes == 0:
        front = state.queue[0]
        is_wanted = state.queue_length > 0 and front != NONE and survey.designs[front] > 0
        flag(sheet, cell(f.PUSH_QUEUE, state.queue_length + 4 - rules.queue_limit, is_wanted))
        wished(sheet, survey, cell(f.STOCK_WISH, 0), thing.ROLL_OUT)


@kernel
def _describe_advance(sheet: Sheet, survey: Survey, moved: int) -> None:
    for model in members(moved & survey.wishes.sought):
        amount(sheet, cell(f.SOUGHT_ADVANCE_PP, wanted(survey, model)), sought_pp(survey, model))


@kernel
def describe_providing(
    sheet: Sheet, survey: Survey, lines: Lines, state: State, rules: Rules, model: int, part: int, with_voucher: int
) -> None:
    spaces_left = rules.models[model].assembly_spaces - size(state.assembly[model]) - 1
    flag(sheet, cell(f.PROVIDE, model, with_voucher, spaces_left))
    left = _pushes_left(survey, state, rules) - 1
    _describe_push(sheet, survey, state, rules, lines.holes[model], lines.fronts[model], left)
    _describe_advance(sheet, survey, lines.moved[model])
    _spend_part(sheet, survey, state, part, with_voucher)
    spend_on_task(sheet, survey, state, rules, rules.provide_shifts)


@kernel
def describe_fork(sheet: Sheet, survey: Survey, lines: Lines, state: State, rules: Rules, turning: int) -> None:
    car, place = state.turn.car, state.turn.car_place
    to = rules.turning[place] if turning else rules.straight[place]
    holes, fronts = along_arrow(lines, state, car, to)
    flag(sheet, cell(f.FORK, turning, 2 if to >= FIRST_EXIT else int(state.conveyor[to] != NONE)))
    to_exit = 0 if to >= FIRST_EXIT else 2 - int(has(rules.last_plates, to))
    flag(sheet, cell(f.FORK_CAR, to_exit, wanted(survey, car), threat(survey, rules, car)))
    _describe_push(sheet, survey, state, rules, holes, fronts, _pushes_left(survey, state, rules))
    amount(sheet, cell(f.SOUGHT_FORK_PP, to_exit, wanted(survey, car)), sought_pp(survey, car))
    _describe_advance(sheet, survey, moved_along(lines, state, to))
    if holes == 0:
        while to < FIRST_EXIT:
            to = rules.straight[to]
        describe_gain(sheet, survey, state, rules, rules.exit_gains[to - FIRST_EXIT])


@kernel
def describe_part(sheet: Sheet, survey: Survey, state: State, rules: Rules, part: int, how: int) -> None:
    player, upgraded_in = state.players[state.seat], 0
    held, designs = player.parts[part], rules.part_designs[part]
    lacking = has(survey.lacking, part) * (1 + int(player.desk & player.testable & designs != 0))
    for model in range(MODELS):
        upgraded_in += has(state.upgraded_parts[model], part)
    flag(sheet, cell(f.TAKE_PART, how, held, lacking, has(state.recycling, part)))
    on_display = how == GIVEN and display_of(state, rules) & designs != 0
    flag(sheet, cell(f.TAKE_PART_USE, how, upgraded_in, held, on_display))
    wished(sheet, survey, cell(f.TAKE_PART_WISH, 0), thing.PART + part)


@kernel
def describe_collecting(sheet: Sheet, survey: Survey, state: State, rules: Rules, part: int, number: int) -> None:
    room = free_storage(state.players[state.seat], rules)
    flag(sheet, cell(f.COLLECT, number - 1, room - number, number == state.warehouses[part]))
    describe_part(sheet, survey, state, rules, part, COLLECTED)
    spend_on_task(sheet, survey, state, rules, rules.collect_shifts)


@kernel
def describe_order(sheet: Sheet, survey: Survey, state: State, rules: Rules, card: int, way: int) -> None:
    room, left = free_storage(state.players[state.seat], rules), survey.shifts - rules.order_shifts
    added = stocked = before = after = largest = 0
    for part in range(PARTS):
        more, there = min(rules.kanban_orders[card, way, part], state.part_supply[part]), state.warehouses[part]
        added, stocked = added + more, stocked | int(more > 0) * int(there == 0) << part
        largest = part if min(room, there + more) > after else largest
        before, after = max(before, min(room, there)), max(after, min(room, there + more))
    flag(sheet, cell(f.ORDER, added - 1, left))
    flag(sheet, cell(f.ORDER_COLLECTION, after, after - before, left))
    flag(sheet, cell(f.ORDER_NEEDED, size(stocked & survey.lacking), left))
    if left > 0:
        wished(sheet, survey, cell(f.ORDER_WISH, 0), thing.PART + largest)
    describe_gain(sheet, survey, state, rules, rules.order_gain)
    spend_shifts(sheet, survey, state, rules.order_shifts)


@kernel
def describe_swap(
    sheet: Sheet, survey: Survey, lines: Lines, state: State, rules: Rules, given: int, taken: int
) -> None:
    department, player = working_in(state), state.players[state.seat]
    flag(sheet, cell(f.RECYCLE, department, survey.shifts, state.turn.swaps))
    if survey.can_assemble:
        after = survey.stored & ~(bit(given) * (player.parts[given] == 1)) | bit(taken)
        opens = closes = brings_out = 0
        for model in range(MODELS):
            accepted = 0 if is_full(state, rules, model) else parts_accepted(state, model, state.assembly[model])
            opened = accepted & after != 0 and accepted & survey.stored == 0
            opens, closes = opens + opened, closes + (accepted & after == 0 and accepted & survey.stored != 0)
            if opened and lines.holes[model] == 0 and lines.fronts[model]:
                brings_out |= wanted(survey, lowest(lines.fronts[model]))
        flag(sheet, cell(f.RECYCLE_OPENS, opens, closes, brings_out))
    describe_part(sheet, survey, state, rules, taken, SWAPPED)
    _spend_part(sheet, survey, state, given, 0)


@kernel
def describe_design(sheet: Sheet, survey: Survey, state: State, rules: Rules, place: int, is_task: bool) -> None:
    player, design = state.players[state.seat], design_at(state, place)
    model, part = rules.design_model[design], rules.design_part[design]
    held, cars, has_garage = survey.designs[model], player.cars[model], survey.wishes.usable_garages != 0
    flag(sheet, cell(f.SELECT, model, part == NONE, is_task))
    flag(sheet, cell(f.SELECT_PLANS, cars, held, size(player.upgraded & rules.model_designs[model]), part == NONE))
    flag(sheet, cell(f.SELECT_CAR, survey.cost[model], survey.rivals[model], held, has_garage))
    flag(sheet, cell(f.SELECT_DESK, size(player.desk)))
    if has_garage and held <= survey.queued[model]:
        amount(sheet, cell(f.SELECT_PP, 1, survey.cost[model]), car_pp(survey, state, rules, model))
        wished(sheet, survey, cell(f.SELECT_CAR_WISH, 0), thing.CAR + model)
    if has(survey.wishes.sought, model):
        near = int(survey.cost[model] > 0) + int(survey.queued[model] > 0)
        amount(sheet, cell(f.SOUGHT_SELECT_PP, near, held), sought_pp(survey, model))
    if part != NONE:
        spare, can_swap = player.parts[part] - survey.needed[part] + 1, has(state.recycling, part) and player.stored > 0
        flag(sheet, cell(f.SELECT_PART, spare, player.vouchers, can_swap, state.warehouses[part], cars))
        flag(sheet, cell(f.SELECT_STEP, state.part_steps[part], may_double(state, player, part)))
        amount(sheet, cell(f.SELECT_PP, 0, cars), upgrade_pp(survey, state, rules, design))
        wished(sheet, survey, cell(f.SELECT_UPGRADE_WISH, 0), as_upgrade(rules, design))
    wished(sheet, survey, cell(f.STOCK_WISH, 0), thing.DESIGN)
    if is_task:
        spend_on_task(sheet, survey, state, rules, rules.select_shifts)
        if place < FIRST_STACK:
            describe_gain(sheet, survey, state, rules, rules.column_gains[place % MAX_COLUMNS])
