"""Foreseeing a turn in each department, to choose a workstation or the department to name."""

from typing import Annotated

from kanbansim.bots.heuristic.calendar import figures_moved
from kanbansim.bots.heuristic.gains import gain_worth
from kanbansim.bots.heuristic.outlook import Outlook, Stock, price, price_of
from kanbansim.bots.heuristic.pushes import PUSH_WORTH, appraise_pushes
from kanbansim.bots.heuristic.tasks import claim_task, part_costs, select_task, upgrade_task
from kanbansim.bots.heuristic.weights import Weights
from kanbansim.bots.heuristic.wishes import DEPARTMENT_NUMBERS, exposure, sandra_marks
from kanbansim.bots.heuristic.worth import appraise_steps, collection_worths, double_worth
from kanbansim.compiler.bits import below, bit, has, members, size
from kanbansim.compiler.jit import kernel
from kanbansim.compiler.lanes import (
    LANES,
    LaneField,
    Lanes,
    greater,
    greatest,
    lanes,
    lesser,
    look_up,
    put,
    spread,
    where,
)
from kanbansim.compiler.memory import clear, local
from kanbansim.compiler.records import Ints, Reals, Record, dtype_of
from kanbansim.engine.actions import FIRST_STACK
from kanbansim.engine.assembly import is_full, parts_accepted
from kanbansim.engine.day import figures_today
from kanbansim.engine.design import free_desk
from kanbansim.engine.gains import can_pay
from kanbansim.engine.garages import usable_garages
from kanbansim.engine.layout import DESK, FIRST_EXIT, STATIONS_EACH, Rules
from kanbansim.engine.logistics import free_storage
from kanbansim.engine.rnd import may_double
from kanbansim.engine.state import CENTRAL, SANDRA, Phase, State
from kanbansim.rules.limits import MAX_COLUMNS, MAX_TRAINING
from kanbansim.rules.terms import DEPARTMENTS, MODELS, NONE, PARTS, Department

HORIZON = 4  # shifts; a variant's longer turns are judged by their first four
_IMPOSSIBLE = 1e6
# Further lanes of `tasks`: R&D after a rival there has worked, and R&D and Assembly from Administration.
_RND_SECOND, _RND_AWAY, _ASSEMBLY_AWAY = range(DEPARTMENTS, DEPARTMENTS + 3)


class Plans(Record):
    """The most that can be had with each number of shifts."""

    tasks: Annotated[Reals, HORIZON + 1, LANES]
    training: Annotated[Reals, HORIZON + 1, LANES]
    bank: Annotated[Reals, HORIZON + 1]  # what spending so many Banked Shifts costs
    figures: Annotated[Ints, DESK + 1]  # who will work at each workstation, as far as is known
    workstations: Annotated[Reals, DESK]
    best_claim: float
    rival_assembles: bool
    named: LaneField  # from the player's own workstation in Administration


class _Best(Record):
    """Greatest first."""

    worths: Annotated[Reals, HORIZON]


class _Work(Record):
    by_shifts: Annotated[Reals, HORIZON + 1, LANES]


class _Gains(Record):
    by_steps: Annotated[Reals, MAX_TRAINING + 1, LANES]


PLANS, _BEST, _WORK, _GAINS = dtype_of(Plans), dtype_of(_Best), dtype_of(_Work), dtype_of(_Gains)


@kernel
def make_plans(plans: Plans, outlook: Outlook, state: State, rules: Rules) -> None:
    clear(plans)
    for workstation in range(DESK + 1):
        plans.figures[workstation] = NONE
    if state.phase == Phase.SELECTION:
        for place in range(state.order_index):
            plans.figures[state.workstations[state.order[place]]] = state.order[place]
    banked = state.players[state.seat].banked_shifts
    for spent in range(HORIZON + 1):
        plans.bank[spent] = price_of(outlook, Stock.SHIFTS, max(0, banked - spent), spent) + _IMPOSSIBLE * (
            spent > banked
        )
    _plan_rnd(plans, outlook, state, rules)
    _plan_assembly(plans, outlook, state, rules)
    _plan_logistics(plans, outlook, state, rules)
    _plan_design(plans, outlook, state, rules)
    _plan_training(plans, outlook, state, rules)
    _judge_workstations(plans, outlook, state, rules)
    if state.phase == Phase.SELECTION and outlook.calendar.sandra_wait == 0:
        _mind_sandra(plans, outlook, state, rules)


@kernel
def _plan_training(plans: Plans, outlook: Outlook, state: State, rules: Rules) -> None:
    player, gains = state.players[state.seat], local(_GAINS)
    appraise_steps(outlook, state, rules)
    now, here = lanes(player.training), lanes(0)
    for taken in range(rules.expert_step + 1):
        worths = look_up(outlook.steps, lesser(now + taken, rules.expert_step) * LANES + lanes(DEPARTMENT_NUMBERS))
        here = worths if taken == 0 else here
        put(gains.by_steps[taken], worths - here)
    for by_book in range(min(player.books // rules.train_books, rules.expert_step) + 1):
        books = by_book * rules.train_books
        cost, best = price_of(outlook, Stock.BOOKS, player.books - books, books), lanes(0)
        for shifts in range(HORIZON + 1):
            taken = by_book + (shifts if rules.train_shifts == 1 else shifts // rules.train_shifts)
            best = greater(best, lanes(gains.by_steps[min(taken, rules.expert_step)]) - cost)
            put(plans.training[shifts], greater(lanes(plans.training[shifts]), best))


@kernel
def _add_task(plans: Plans, lane: int, shifts: int, worth: float) -> None:
    for spent in range(HORIZON, max(shifts, 1) - 1, -1):
        plans.tasks[spent, lane] = max(plans.tasks[spent, lane], plans.tasks[spent - shifts, lane] + worth)


@kernel
def _plan_rnd(plans: Plans, outlook: Outlook, state: State, rules: Rules) -> None:
    player, w = state.players[state.seat], outlook.w
    contested = 0
    for workstation in range(STATIONS_EACH):
        if NONE < plans.figures[workstation] < SANDRA:
            contested |= _claimable_by(state, plans.figures[workstation])
    unguarded = 0
    if state.phase == Phase.SELECTION and plans.figures[0] == NONE:
        for place in range(state.order_index + 1, figures_today(state)):
            if (
                state.order[place] != SANDRA
                and state.workstations[state.order[place]] // STATIONS_EACH != Department.RND
            ):
                unguarded |= _claimable_by(state, state.order[place])
    desk, garages = player.desk, size(usable_garages(player, rules))
    for place in range(state.queue_length):
        designs = rules.model_designs[state.queue[place]]
        best, best_worth = NONE, 0.0
        if garages > 0 and rules.claim_shifts[place] <= HORIZON and can_pay(state, rules.claim_gain, 0):
            for design in members(desk & designs):
                worth = claim_task(outlook, state, rules, design)
                if worth > best_worth:
                    best, best_worth = design, worth
        if best != NONE:
            desk &= ~bit(best)
            garages -= 1
            plans.best_claim = max(plans.best_claim, best_worth)
            _add_task(plans, Department.RND, rules.claim_shifts[place], best_worth)
            lost = w.claim_contested if contested & designs else w.claim_unguarded if unguarded & designs else 0.0
            lost *= not _has_twin(state, place)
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
    for shifts in range(HORIZON + 1):
        plans.tasks[shifts, _RND_AWAY] = plans.tasks[shifts, _RND_SECOND]
    _plan_fresh_car(plans, outlook, state, rules, desk * (garages > 0))


@kernel
def _claimable_by(state: State, seat: int) -> int:
    """The designs that they could claim with. A colleague needs none."""
    return state.players[seat].desk if seat < state.player_count else -1


@kernel
def _has_twin(state: State, place: int) -> bool:
    """Whether the test track holds another car of the same model."""
    same = 0
    for other in range(state.queue_length):
        same += state.queue[other] == state.queue[place]
    return same > 1


@kernel
def _plan_fresh_car(plans: Plans, outlook: Outlook, state: State, rules: Rules, desk: int) -> None:
    """Administration works after Assembly, so it can claim a car on the day that it rolls out."""
    for workstation in range(STATIONS_EACH, 2 * STATIONS_EACH):
        if NONE < plans.figures[workstation] < SANDRA:
            rival = state.players[plans.figures[workstation]]
            plans.rival_assembles |= rival.stored + rival.vouchers > 0 or state.player_count == 1
    if plans.rival_assembles:
        best = 0.0
        for place in range(MODELS, rules.place_count):
            car = state.conveyor[place]
            if car != NONE and desk & rules.model_designs[car]:
                best = max(best, outlook.cars[car] * (1.0 if rules.straight[place] >= FIRST_EXIT else 0.5))
        shifts = rules.claim_shifts[min(state.queue_length, rules.queue_limit - 1)]
        _add_task(plans, _RND_AWAY, shifts, outlook.w.fresh_car * best)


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
def _plan_assembly(plans: Plans, outlook: Outlook, state: State, rules: Rules) -> None:
    player, w = state.players[state.seat], outlook.w
    if player.stored + player.vouchers == 0:
        return
    usable = state.recycling if _can_recycle(state) else 0
    cheapest = local(_BEST)  # as negative costs
    for place in range(HORIZON):
        cheapest.worths[place] = -_IMPOSSIBLE
    costs = part_costs(outlook, player)
    for part in range(PARTS):
        if player.parts[part] > 0 or player.vouchers > 0:
            usable |= bit(part)
        for _ in range(player.parts[part]):
            _keep_best(cheapest, -costs[part])
    for held in range(player.vouchers):
        _keep_best(cheapest, -price(outlook, Stock.VOUCHERS, held))
    open_models = 0
    for model in range(MODELS):
        present = 0 if is_full(state, rules, model) else state.assembly[model]
        open_models |= int(usable & parts_accepted(state, model, present) != 0) << model
    pushes = local(PUSH_WORTH)
    for away in range(int(state.phase == Phase.TURN), 2):
        workstation = (
            (2 * STATIONS_EACH - 1, DESK - 1)[away]
            if state.phase == Phase.SELECTION
            else state.workstations[state.seat]
        )
        appraise_pushes(pushes, outlook, state, rules, workstation, player.stored + player.vouchers > 1)
        push = best_car = 0.0
        for model in members(open_models):
            push, best_car = max(push, w.provide + pushes.onward[model]), max(best_car, pushes.out[model])
        lane, total = (Department.ASSEMBLY.value, _ASSEMBLY_AWAY)[away], 0.0
        for place in range(HORIZON):
            total += push + cheapest.worths[place] + w.second_car * best_car * (place == 1)
            for shifts in range((place + 1) * rules.provide_shifts, HORIZON + 1):
                plans.tasks[shifts, lane] = max(plans.tasks[shifts, lane], total)
            push *= w.later_provide


@kernel
def _plan_logistics(plans: Plans, outlook: Outlook, state: State, rules: Rules) -> None:
    player, w = state.players[state.seat], outlook.w
    room = free_storage(player, rules)
    if player.kanban_hand:
        order = (
            gain_worth(outlook, state, rules, rules.order_gain)
            + w.order
            + w.fresh_parts * room * outlook.calendar.future
        )
        _add_task(plans, Department.LOGISTICS, rules.order_shifts, order)
    if has(player.certified, Department.LOGISTICS):
        _add_task(
            plans, Department.LOGISTICS, rules.voucher_shifts, gain_worth(outlook, state, rules, rules.voucher_gain)
        )
    best = local(_BEST)
    clear(best)
    collections = collection_worths(outlook, player, lesser(room, lanes(state.warehouses)))
    for part in range(PARTS):
        _keep_best(best, collections[part])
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
def _combine(work: _Work, plans: Plans, rnd: int, assembly: int, shares: Lanes) -> None:
    """Split the shifts between training and tasks, in each department. `rnd` and `assembly` are lanes of `tasks`."""
    for shifts in range(HORIZON + 1):
        put(work.by_shifts[shifts], lanes(0))
    for on_tasks in range(HORIZON + 1):
        row = plans.tasks[on_tasks]
        tasks = shares * lanes((row[rnd], row[assembly], row[Department.LOGISTICS.value], row[Department.DESIGN.value]))
        for shifts in range(on_tasks, HORIZON + 1):
            with_training = lanes(plans.training[shifts - on_tasks]) + tasks
            put(work.by_shifts[shifts], greater(lanes(work.by_shifts[shifts]), with_training))


@kernel
def _turn_worths(plans: Plans, work: _Work, rules: Rules, free: int) -> Lanes:
    """From a workstation with so many shifts, less the Banked Shifts used."""
    free, best = min(HORIZON, free), lanes(0)
    for shifts in range(free, min(HORIZON, rules.most_shifts) + 1):
        best = greater(best, lanes(work.by_shifts[shifts]) - plans.bank[shifts - free])
    return best


@kernel
def _left_after(plans: Plans, outlook: Outlook, workstation: int) -> float:
    """The share of a department's tasks that is left when this workstation has had its turn."""
    figure, calendar = plans.figures[workstation], outlook.calendar
    if figure == NONE and calendar.sandra_wait == 0 and workstation == calendar.sandra_next * STATIONS_EACH:
        figure = SANDRA  # she will take it if it is left empty
    return 1 - outlook.w.sandra_first * (figure == SANDRA) - outlook.w.crowding * (NONE < figure < SANDRA)


@kernel
def _judge_workstations(plans: Plans, outlook: Outlook, state: State, rules: Rules) -> None:
    w, work = outlook.w, local(_WORK)
    shares = lanes((w.rnd_tasks, w.assembly_tasks, w.logistics_tasks, w.design_tasks))
    logistics, design = Department.LOGISTICS * STATIONS_EACH, Department.DESIGN * STATIONS_EACH
    for station in range(STATIONS_EACH):
        _combine(work, plans, _RND_SECOND if station else Department.RND.value, Department.ASSEMBLY, shares)
        for department in range(DEPARTMENTS - 1):
            workstation = department * STATIONS_EACH + station
            worths = _turn_worths(plans, work, rules, rules.workstation_shifts[workstation])
            plans.workstations[workstation] = worths[department]
        left = _left_after(plans, outlook, logistics + station), _left_after(plans, outlook, design + station)
        shares = shares * lanes((1.0, 1.0, left[0], left[1]))
    _combine(work, plans, _RND_AWAY, _ASSEMBLY_AWAY, where(spread(bit(Department.ASSEMBLY)), w.assembly_away, shares))
    for shifts in range(HORIZON, -1, -1):  # some of them may go to training in Administration itself
        best = lanes(0)
        for trained in range(shifts + 1):
            at_home = plans.training[trained, Department.ADMINISTRATION.value]
            best = greater(best, at_home + lanes(work.by_shifts[shifts - trained]))
        put(work.by_shifts[shifts], best)
    for workstation in range(DESK - STATIONS_EACH, DESK):
        worths = _turn_worths(plans, work, rules, rules.workstation_shifts[workstation])
        plans.workstations[workstation] = (
            greatest(worths * spread(below(Department.ADMINISTRATION))) + w.watch_assembly * plans.rival_assembles
        )
        if workstation == state.workstations[state.seat]:
            put(plans.named, worths)
    for workstation in range(STATIONS_EACH, DESK):
        plans.workstations[workstation] += (
            w.claim_tomorrow * plans.best_claim * (1 - workstation / (DESK - STATIONS_EACH))
        )
    tops = (w.rnd_top, w.assembly_top, w.logistics_top, w.design_top, w.administration_top)
    bottoms = (w.rnd_bottom, w.assembly_bottom, w.logistics_bottom, w.design_bottom, w.administration_bottom)
    for department in range(DEPARTMENTS):
        plans.workstations[department * STATIONS_EACH] += tops[department]
        plans.workstations[department * STATIONS_EACH + 1] += bottoms[department]
    if state.day == 1:
        _favour_openings(plans, w)


@kernel
def _favour_openings(plans: Plans, w: Weights) -> None:
    """One turn's tasks say little of an opening's worth, so these weights are fitted on whole games."""
    either = (w.first_rnd, w.first_assembly, w.first_logistics, w.first_design, 0.0)
    bottoms = (
        w.first_rnd_bottom,
        w.first_assembly_bottom,
        w.first_logistics_bottom,
        w.first_design_bottom,
        w.first_administration_bottom,
    )
    for department in range(DEPARTMENTS):
        plans.workstations[department * STATIONS_EACH] += either[department]
        plans.workstations[department * STATIONS_EACH + 1] += either[department] + bottoms[department]


@kernel
def _mind_sandra(plans: Plans, outlook: Outlook, state: State, rules: Rules) -> None:
    """Training helps only before her evaluation, and she skips a department that is full."""
    department, w = outlook.calendar.sandra_next, outlook.w
    if department == Department.ADMINISTRATION:
        return
    steps, marks = lanes(state.players[state.seat].training), sandra_marks(state, rules)
    stake = outlook.wishes.sandra_stakes[department]
    verdict = stake * exposure(outlook, rules, marks, steps)[department]
    relief = max(0.0, stake * exposure(outlook, rules, marks, steps + 2)[department] - verdict)
    top, moved = department * STATIONS_EACH, has(figures_moved(state), SANDRA)
    if plans.figures[top] == SANDRA or not (moved or has(state.occupied, top)):
        plans.workstations[top + 1] -= w.sandra_too_late * relief
    if not moved:
        plans.workstations[top] -= w.sandra_shut_out * verdict * (plans.figures[top + 1] != NONE)
        plans.workstations[top + 1] -= w.sandra_shut_out * verdict * (plans.figures[top] != NONE)
