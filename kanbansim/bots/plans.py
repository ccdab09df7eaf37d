"""Foreseeing a turn in each department, to choose a workstation or the department to name."""

from typing import Annotated

from kanbansim.bots.outlook import Outlook, Stock, gain_worth, price, price_of
from kanbansim.bots.tasks import claim_task, part_cost, select_task, upgrade_task
from kanbansim.bots.worth import (
    PART_WORTH,
    PUSH_WORTH,
    STEP_WORTH,
    PartWorth,
    appraise_parts,
    appraise_pushes,
    appraise_steps,
    collection_worth,
    double_worth,
)
from kanbansim.engine.actions import FIRST_STACK
from kanbansim.engine.assembly import is_full, parts_accepted
from kanbansim.engine.bits import bit, has, members, size
from kanbansim.engine.design import free_desk
from kanbansim.engine.garages import usable_garages
from kanbansim.engine.jit import kernel
from kanbansim.engine.logistics import free_storage
from kanbansim.engine.memory import clear, local
from kanbansim.engine.rnd import may_double
from kanbansim.engine.state import CENTRAL, SANDRA, Phase, State
from kanbansim.rules.layout import DESK, MAX_COLUMNS, STATIONS_EACH, Rules
from kanbansim.rules.records import Ints, Reals, Record, dtype_of
from kanbansim.rules.vocabulary import DEPARTMENTS, MODELS, NONE, PARTS, Department

HORIZON = 4  # shifts; a variant's longer turns are judged by their first four
_RND_SECOND = DEPARTMENTS  # a row of `tasks` for R&D after the rivals there have worked


class Plans(Record):
    """The most that can be had, by department and by shifts spent."""

    tasks: Annotated[Reals, DEPARTMENTS + 1, HORIZON + 1]
    training: Annotated[Reals, DEPARTMENTS, HORIZON + 1]
    figures: Annotated[Ints, DESK + 1]  # who will work at each workstation, as far as is known


class _Best(Record):
    """Greatest first."""

    worths: Annotated[Reals, HORIZON]


PLANS, _BEST = dtype_of(Plans), dtype_of(_Best)


@kernel
def make_plans(plans: Plans, outlook: Outlook, state: State, rules: Rules) -> None:
    player = state.players[state.seat]
    clear(plans)
    for workstation in range(DESK + 1):
        plans.figures[workstation] = NONE
    if state.phase == Phase.SELECTION:
        for place in range(state.order_index):
            plans.figures[state.workstations[state.order[place]]] = state.order[place]
    parts = local(PART_WORTH)
    appraise_parts(parts, outlook, state, rules, 0)
    _plan_rnd(plans, outlook, state, rules)
    _plan_assembly(plans, parts, outlook, state, rules)
    _plan_logistics(plans, parts, outlook, state, rules)
    _plan_design(plans, outlook, state, rules)

    steps = local(STEP_WORTH)
    by_book = player.books // rules.train_books
    for department in range(DEPARTMENTS):
        appraise_steps(steps, outlook, state, rules, department, min(HORIZON, rules.most_shifts) + by_book)
        row = plans.training[department]
        for taken in range(1, steps.count + 1):
            for books in range(min(taken, by_book) + 1):
                shifts = (taken - books) * rules.train_shifts
                if shifts <= HORIZON:
                    spent = books * rules.train_books
                    row[shifts] = max(
                        row[shifts], steps.total[taken] - price_of(outlook, Stock.BOOKS, player.books - spent, spent)
                    )
        for shifts in range(HORIZON):
            row[shifts + 1] = max(row[shifts + 1], row[shifts])


@kernel
def _add_task(plans: Plans, row: int, shifts: int, worth: float) -> None:
    for spent in range(HORIZON, shifts - 1, -1):
        plans.tasks[row, spent] = max(plans.tasks[row, spent], plans.tasks[row, spent - shifts] + worth)


@kernel
def _plan_rnd(plans: Plans, outlook: Outlook, state: State, rules: Rules) -> None:
    player, w = state.players[state.seat], outlook.w
    contested = 0
    for workstation in range(STATIONS_EACH):
        if NONE < plans.figures[workstation] < SANDRA:
            contested |= state.players[plans.figures[workstation]].desk
    desk, garages = player.desk, size(usable_garages(player, rules))
    for place in range(state.queue_length):
        designs = rules.models[state.queue[place]].designs
        best, best_worth = NONE, 0.0
        if garages > 0 and rules.claim_shifts[place] <= HORIZON:
            for design in members(desk & designs):
                worth = claim_task(outlook, state, rules, design)
                if worth > best_worth:
                    best, best_worth = design, worth
        if best != NONE:
            desk &= ~bit(best)
            garages -= 1
            _add_task(plans, Department.RND, rules.claim_shifts[place], best_worth)
            lost = w.claim_contested if contested & designs else 0.0
            _add_task(plans, _RND_SECOND, rules.claim_shifts[place], best_worth * (1 - lost))

    vouchers, spare, used, double = player.vouchers, player.stored, 0, 0.0
    for design in members(desk):
        part = rules.design_part[design]
        if part == NONE:
            continue
        at_hand = player.parts[part] > has(used, part) or (has(state.recycling & ~used, part) and _can_recycle(state))
        with_voucher = not (at_hand and spare > 0)
        if with_voucher and vouchers == 0:
            continue
        vouchers -= with_voucher
        spare -= not with_voucher
        used |= bit(part)
        worth = upgrade_task(outlook, state, rules, design, int(with_voucher), 0)
        if may_double(state, player, part):
            extra = max(0.0, double_worth(outlook, state, rules, design) - double)
            worth, double = worth + extra, double + extra
        _add_task(plans, Department.RND, rules.upgrade_shifts, worth)
        _add_task(plans, _RND_SECOND, rules.upgrade_shifts, worth)


@kernel
def _can_recycle(state: State) -> bool:
    for part in range(PARTS):
        if state.players[state.seat].parts[part] > 0 and not has(state.recycling, part):
            return True
    return False


@kernel
def _keep_best(best: _Best, worth: float) -> None:
    for place in range(HORIZON):
        best.worths[place], worth = max(best.worths[place], worth), min(best.worths[place], worth)


@kernel
def _plan_assembly(plans: Plans, parts: PartWorth, outlook: Outlook, state: State, rules: Rules) -> None:
    player, w = state.players[state.seat], outlook.w
    if player.stored + player.vouchers == 0:
        return
    usable = state.recycling if _can_recycle(state) else 0
    cheapest = local(_BEST)  # as negative costs
    for place in range(HORIZON):
        cheapest.worths[place] = -1e6
    for part in range(PARTS):
        if player.parts[part] > 0 or player.vouchers > 0:
            usable |= bit(part)
        for _ in range(player.parts[part]):
            _keep_best(cheapest, -part_cost(parts, outlook, player, part, 0))
    for held in range(player.vouchers):
        _keep_best(cheapest, -price(outlook, Stock.VOUCHERS, held))
    pushes = local(PUSH_WORTH)
    appraise_pushes(pushes, outlook, state, rules)
    push = 0.0
    for model in range(MODELS):
        if usable & parts_accepted(state, model, 0 if is_full(state, rules, model) else state.assembly[model]):
            push = max(push, w.provide + pushes.onward[model])
    for place in range(HORIZON):
        _add_task(plans, Department.ASSEMBLY, rules.provide_shifts, push + cheapest.worths[place])
        push *= w.later_provide


@kernel
def _plan_logistics(plans: Plans, parts: PartWorth, outlook: Outlook, state: State, rules: Rules) -> None:
    player, w = state.players[state.seat], outlook.w
    room = free_storage(player, rules)
    if player.kanban_hand:
        order = gain_worth(outlook, state, rules.order_gain) + w.order + w.fresh_parts * room * outlook.calendar.future
        _add_task(plans, Department.LOGISTICS, rules.order_shifts, order)
    if has(player.certified, Department.LOGISTICS):
        _add_task(plans, Department.LOGISTICS, rules.voucher_shifts, gain_worth(outlook, state, rules.voucher_gain))
    best = local(_BEST)
    clear(best)
    for part in range(PARTS):
        _keep_best(best, collection_worth(parts, outlook, player, part, min(room, state.warehouses[part])))
    for place in range(min(HORIZON, (room + 1) // 2)):  # a collection is about two parts
        _add_task(plans, Department.LOGISTICS, rules.collect_shifts, best.worths[place])


@kernel
def _plan_design(plans: Plans, outlook: Outlook, state: State, rules: Rules) -> None:
    player = state.players[state.seat]
    room = free_desk(player, rules)
    if room == 0:
        return
    best = local(_BEST)
    clear(best)
    for row in range(rules.rows):
        for column in range(rules.columns):
            if state.display[row, column] != NONE:
                _keep_best(best, select_task(outlook, state, rules, row * MAX_COLUMNS + column))
    if has(player.certified, Department.DESIGN):
        for stack in range(CENTRAL + 1):
            if state.stacks[stack].height > 0:
                _keep_best(best, select_task(outlook, state, rules, FIRST_STACK + stack))
    for place in range(min(HORIZON, room)):
        worth = best.worths[place] + price(outlook, Stock.DESIGNS, size(player.desk) + place)
        _add_task(plans, Department.DESIGN, rules.select_shifts, worth)


@kernel
def department_worth(plans: Plans, outlook: Outlook, department: int, workstation: int, shifts: int) -> float:
    """Of tasks and training in a department other than Administration, working from this workstation."""
    w = outlook.w
    share = (w.rnd_tasks, w.assembly_tasks, w.logistics_tasks, w.design_tasks)[department]
    top = department * STATIONS_EACH
    row = _RND_SECOND if department == Department.RND and workstation > top else department
    if department >= Department.LOGISTICS:
        for earlier in range(top, min(workstation, top + STATIONS_EACH)):
            if plans.figures[earlier] != NONE:
                share *= 1 - (w.sandra_first if plans.figures[earlier] == SANDRA else w.crowding)
    best = 0.0
    for trained in range(shifts + 1):
        best = max(best, plans.training[department, trained] + share * plans.tasks[row, shifts - trained])
    return best


@kernel
def turn_worth(plans: Plans, outlook: Outlook, state: State, rules: Rules, workstation: int, department: int) -> float:
    """Of a whole turn at a workstation with tasks in `department`, less the Banked Shifts that it uses."""
    banked, free = state.players[state.seat].banked_shifts, min(HORIZON, rules.workstation_shifts[workstation])
    in_administration = workstation // STATIONS_EACH == Department.ADMINISTRATION
    most = min(HORIZON, rules.most_shifts, free + banked)
    best = 0.0
    for away in range(0 if in_administration else free, most + 1):
        work = department_worth(plans, outlook, department, workstation, away)
        for total in range(max(away, free), most + 1 if in_administration else away + 1):
            at_home = plans.training[Department.ADMINISTRATION, total - away] if in_administration else 0.0
            best = max(best, work + at_home - price_of(outlook, Stock.SHIFTS, banked - (total - free), total - free))
    return best


@kernel
def workstation_worth(plans: Plans, outlook: Outlook, state: State, rules: Rules, workstation: int) -> float:
    w, own = outlook.w, workstation // STATIONS_EACH
    tops = (w.rnd_top, w.assembly_top, w.logistics_top, w.design_top, w.administration_top)
    bottoms = (w.rnd_bottom, w.assembly_bottom, w.logistics_bottom, w.design_bottom, w.administration_bottom)
    best = 0.0
    for department in range(DEPARTMENTS - 1):
        if own == department or own == Department.ADMINISTRATION:
            best = max(best, turn_worth(plans, outlook, state, rules, workstation, department))
    return best + (bottoms[own] if workstation % STATIONS_EACH else tops[own])
