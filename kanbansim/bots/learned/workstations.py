"""The features of going to a workstation, or of naming a department: mostly, what there is to do there."""

from kanbansim.bots.learned import action_features as f
from kanbansim.bots.learned import wishes as thing
from kanbansim.bots.learned.conveyor import Lines
from kanbansim.bots.learned.position import display_of
from kanbansim.bots.learned.sheet import Sheet, amount, flag, wished
from kanbansim.bots.learned.survey import NEAR, Survey, standing, threat, wanted
from kanbansim.bots.learned.worth import as_upgrade, car_pp, next_milestone, rivals_car_pp, sought_pp, upgrade_pp
from kanbansim.compiler.bits import bit, has, members, size
from kanbansim.compiler.jit import kernel
from kanbansim.compiler.vectors import cell
from kanbansim.engine.assembly import is_full, parts_accepted
from kanbansim.engine.design import free_desk
from kanbansim.engine.layout import STATIONS_EACH, Rules
from kanbansim.engine.logistics import free_storage
from kanbansim.engine.state import CENTRAL, SANDRA, State
from kanbansim.rules.terms import MODELS, NONE, PARTS, Department

_AWAY, _NAMED = STATIONS_EACH, STATIONS_EACH + 1  # from Administration: later today, or now


@kernel
def _figure_at(state: State, workstation: int) -> int:
    for seat in range(state.worker_count):
        if state.workstations[seat] == workstation:
            return seat
    return SANDRA if state.workstations[SANDRA] == workstation else NONE


@kernel
def _worker_today(survey: Survey, state: State, workstation: int) -> int:
    """The player or colleague who has moved there, or NONE."""
    figure = _figure_at(state, workstation)
    return figure if figure != NONE and figure != SANDRA and has(survey.moved, figure) else NONE


@kernel
def describe_workstation(sheet: Sheet, survey: Survey, lines: Lines, state: State, rules: Rules, station: int) -> None:
    player, department, players = state.players[state.seat], station // STATIONS_EACH, state.player_count - 1
    other, free = _figure_at(state, station ^ 1), rules.workstation_shifts[station]
    neighbour = 0 if other == NONE else 1 + 2 * int(other == SANDRA) + int(has(survey.moved, other))
    flag(sheet, cell(f.STATION, station, survey.stage))
    flag(sheet, cell(f.STATION_NEIGHBOUR, station, neighbour, players))
    flag(sheet, cell(f.STATION_SHIFTS, station, free - 1, player.banked_shifts))
    if state.day == 1:
        holds = 1 if player.banked_shifts else 2 if player.books else 3 * int(player.vouchers > 1)
        flag(sheet, cell(f.STATION_OPENING, station, players, state.order_index, holds))
    else:
        flag(sheet, cell(f.STATION_SANDRA, station, survey.calendar.sandra_next, has(survey.moved, SANDRA)))
        flag(sheet, cell(f.STATION_FROM, department, state.workstations[state.seat] // STATIONS_EACH))
    shifts = min(free + player.banked_shifts, rules.most_shifts)
    _training(sheet, survey, state, rules, department, shifts, station < state.workstations[SANDRA] or other != SANDRA)
    claimable = player.desk & survey.queued_designs * (survey.wishes.usable_garages != 0)
    flag(sheet, cell(f.CLAIM_TOMORROW, department, int(claimable != 0) + int(claimable & ~survey.rivals_desks != 0)))
    if department != Department.ADMINISTRATION:
        _tasks(sheet, survey, lines, state, rules, department, station % STATIONS_EACH, shifts)
        return
    for named in range(Department.ADMINISTRATION.value):
        _tasks(sheet, survey, lines, state, rules, named, _AWAY, shifts)
    assembles = near = 0
    for each in range(Department.ASSEMBLY * STATIONS_EACH, (Department.ASSEMBLY + 1) * STATIONS_EACH):
        assembles += _worker_today(survey, state, each) != NONE
    for model in range(MODELS):
        near += survey.cost[model] == NEAR and wanted(survey, model) > 0
    flag(sheet, cell(f.FRESH_CAR, assembles, near, station % STATIONS_EACH))


@kernel
def describe_naming(sheet: Sheet, survey: Survey, lines: Lines, state: State, rules: Rules, department: int) -> None:
    flag(sheet, cell(f.NAMED, department, survey.shifts))
    _training(sheet, survey, state, rules, department, survey.shifts, True)
    _tasks(sheet, survey, lines, state, rules, department, _NAMED, survey.shifts)


@kernel
def _training(
    sheet: Sheet, survey: Survey, state: State, rules: Rules, department: int, shifts: int, in_time: bool
) -> None:
    """`in_time` is whether the turn would come before Sandra's, if she is there."""
    player, visit = state.players[state.seat], survey.visits_before[department]
    step, reach = player.training[department], shifts // rules.train_shifts + player.books // rules.train_books
    flag(sheet, cell(f.STATION_TRAINING, department, standing(rules, step), player.books))
    clear_by = survey.clear_by[department]
    escape = min(clear_by, 2) + 1 if clear_by > 0 else int(reach + clear_by > 0)  # cannot, can, barely clear, clear
    amount(sheet, cell(f.STATION_VERDICT_PP, visit, in_time, escape), survey.at_stake[department])
    if step < rules.expert_step:
        milestone, short = next_milestone(rules, department, step)
        flag(sheet, cell(f.STATION_RACE, step - survey.best_rival[department] + 4, reach - short + 1, survey.stage))
        wished(sheet, survey, cell(f.STATION_TRAINING_WISH, reach - short + 1, 0), milestone)


@kernel
def _tasks(
    sheet: Sheet, survey: Survey, lines: Lines, state: State, rules: Rules, department: int, station: int, shifts: int
) -> None:
    if department == Department.RND:
        _claims(sheet, survey, state, rules, station, shifts)
        _upgrades(sheet, survey, state, rules, station, shifts)
    elif department == Department.ASSEMBLY:
        _assembly(sheet, survey, lines, state, rules, station, shifts)
    elif department == Department.LOGISTICS:
        _logistics(sheet, survey, state, rules, station)
    else:
        _design(sheet, survey, state, rules, station)


@kernel
def _claims(sheet: Sheet, survey: Survey, state: State, rules: Rules, station: int, shifts: int) -> None:
    sure = maybe = 0  # the designs of those who will, or may, work in R&D first
    for earlier in range(0 if station == _NAMED else station):
        worker = _worker_today(survey, state, earlier)
        if worker == NONE:
            maybe = survey.rivals_desks
        else:
            sure |= state.players[worker].desk if worker < state.player_count else -1
    cars, claimable, cheapest, best, best_pp = 0, 0, NEAR, NONE, -1
    for model in range(MODELS if survey.wishes.usable_garages else 0):
        if survey.designs[model] and survey.queued[model] and survey.cost[model] <= shifts:
            pp, claimable = car_pp(survey, state, rules, model), claimable | bit(model)
            cars, cheapest = cars + min(survey.designs[model], survey.queued[model]), min(cheapest, survey.cost[model])
            best, best_pp = model if pp > best_pp else best, max(pp, best_pp)
    if best == NONE:
        flag(sheet, cell(f.CAN_CLAIM, station, 0, 0, 0))
        return
    designs = rules.model_designs[best] * (survey.queued[best] == 1)
    contested = 2 if sure & designs else int(maybe & designs != 0)
    flag(sheet, cell(f.CAN_CLAIM, station, cheapest, cars, contested))
    amount(sheet, cell(f.CAN_CLAIM_PP, station, contested), best_pp)
    amount(sheet, cell(f.CAN_DENY_PP, station, contested), rivals_car_pp(survey, state, rules, best) * (designs != 0))
    wished(sheet, survey, cell(f.CAN_CLAIM_WISH, station == _AWAY, 0), thing.CAR + best)
    _describe_seeking(sheet, survey, Department.RND.value, claimable)


@kernel
def _describe_seeking(sheet: Sheet, survey: Survey, department: int, models: int) -> None:
    """For the models towards whose cars there is something to do in a department."""
    for model in members(models & survey.wishes.sought):
        amount(sheet, cell(f.SOUGHT_STATION_PP, department, survey.designs[model]), sought_pp(survey, model))


@kernel
def _upgrades(sheet: Sheet, survey: Survey, state: State, rules: Rules, station: int, shifts: int) -> None:
    player = state.players[state.seat]
    at_hand = survey.stored | state.recycling * (survey.stored & ~state.recycling != 0)
    from_store = by_voucher = will_test = pp = 0
    for design in members(player.desk & rules.designs_with_parts):
        model, in_store = rules.design_model[design], has(at_hand, rules.design_part[design])
        if in_store or player.vouchers:
            from_store, by_voucher = from_store + in_store, by_voucher + (not in_store)
            if player.cars[model] or (survey.designs[model] > 1 and survey.queued[model]):
                will_test += 1
                pp += upgrade_pp(survey, state, rules, design)
            wished(sheet, survey, cell(f.CAN_UPGRADE_WISH, 0), as_upgrade(rules, design))
    upgrades = min(min(from_store, player.stored) + min(by_voucher, player.vouchers), shifts // rules.upgrade_shifts)
    flag(sheet, cell(f.CAN_UPGRADE, station, upgrades, min(will_test, upgrades)))
    amount(sheet, cell(f.CAN_UPGRADE_PP, station), pp * min(will_test, upgrades) // max(1, will_test))


@kernel
def _assembly(
    sheet: Sheet, survey: Survey, lines: Lines, state: State, rules: Rules, station: int, shifts: int
) -> None:
    player = state.players[state.seat]
    at_hand = -1 if player.vouchers else survey.stored | state.recycling * (survey.stored & ~state.recycling != 0)
    parts = player.stored + player.vouchers
    pushes, fewest, out, moved = min(parts, shifts // rules.provide_shifts), NEAR, 0, 0
    for model in range(MODELS):
        if at_hand & parts_accepted(state, model, 0 if is_full(state, rules, model) else state.assembly[model]):
            fewest, moved = min(fewest, lines.holes[model]), moved | lines.moved[model]
            out |= lines.fronts[model] * (lines.holes[model] < pushes)
    flag(sheet, cell(f.CAN_PROVIDE, station, parts, pushes - fewest))
    _describe_seeking(sheet, survey, Department.ASSEMBLY.value, moved * (pushes > 0))
    for model in members(out):
        want, demand = wanted(survey, model), state.demand_tokens[model]
        flag(sheet, cell(f.CAN_ROLL_OUT, station, want, demand, threat(survey, rules, model)))


@kernel
def _logistics(sheet: Sheet, survey: Survey, state: State, rules: Rules, station: int) -> None:
    player, largest, stocked = state.players[state.seat], 0, 0
    for part in range(PARTS):
        largest, stocked = max(largest, state.warehouses[part]), stocked | int(state.warehouses[part] > 0) << part
    flag(sheet, cell(f.CAN_COLLECT, station, free_storage(player, rules) - 1, largest))
    certified = has(player.certified, Department.LOGISTICS)
    flag(sheet, cell(f.CAN_COLLECT_NEEDED, station, size(stocked & survey.lacking), certified))


@kernel
def _design(sheet: Sheet, survey: Survey, state: State, rules: Rules, station: int) -> None:
    player, shown = state.players[state.seat], display_of(state, rules)
    for number in range(CENTRAL + 1 if has(player.certified, Department.DESIGN) else 0):
        stack = state.stacks[number]
        shown |= bit(stack.cards[stack.height - 1]) if stack.height else 0
    room, queued, near, offered = free_desk(player, rules), 0, 0, 0
    for model in range(MODELS if survey.wishes.usable_garages else 0):
        if shown & rules.model_designs[model]:
            offered |= bit(model)
            queued += survey.queued[model] > survey.designs[model]
            near += survey.cost[model] == NEAR and survey.designs[model] == 0
    flag(sheet, cell(f.CAN_SELECT, station, room, size(shown & player.testable & rules.designs_with_parts)))
    flag(sheet, cell(f.CAN_SELECT_CAR, station, room, queued, near))
    _describe_seeking(sheet, survey, Department.DESIGN.value, offered * (room > 0))
