"""A player's turn: the tasks on offer, doing one, and what follows the last."""

from kanbansim.compiler.bits import bit, has, members
from kanbansim.compiler.jit import kernel
from kanbansim.compiler.memory import clear
from kanbansim.engine.actions import Choices, Verb, offer
from kanbansim.engine.assembly import clear_full_models, offer_assembly, provide, replace_demand, take_fork
from kanbansim.engine.design import free_desk, offer_designs, refill_display, select_design
from kanbansim.engine.factory_goals import earn_factory_goals
from kanbansim.engine.gains import receive, release_gains, shifts_available
from kanbansim.engine.garages import flip_tile, park
from kanbansim.engine.layout import STATIONS_EACH, Rules
from kanbansim.engine.logistics import collect, kanban_order, offer_logistics, take_voucher
from kanbansim.engine.owed import ask_for_owed, choose_gain, gain_design, gain_part, gain_step
from kanbansim.engine.recycling import offer_recycling, recycle
from kanbansim.engine.rnd import advance_pace_car, claim, close_queue, cover_upgrade_space, offer_rnd, upgrade
from kanbansim.engine.state import Phase, State
from kanbansim.engine.training import offer_training, remove_award, take_certification_space, train
from kanbansim.rules.terms import Department, Source


@kernel
def start_turn(state: State, rules: Rules) -> None:
    workstation = state.workstations[state.seat]
    clear(state.turn)
    state.turn.workstation_shifts = rules.workstation_shifts[workstation]
    start_work(state, rules, workstation // STATIONS_EACH)
    state.phase = Phase.TURN


@kernel
def start_work(state: State, rules: Rules, department: int) -> None:
    state.turn.departments |= bit(department)
    if department == Department.ASSEMBLY:
        clear_full_models(state, rules)


@kernel
def offer_tasks(state: State, rules: Rules, choices: Choices) -> None:
    player, departments = state.players[state.seat], state.turn.departments
    shifts = shifts_available(state, rules)
    offer(choices, Verb.END_TURN, 0, 0, 0)
    offer_training(state, rules, choices, shifts)
    if has(departments, Department.RND):
        offer_rnd(state, rules, choices, shifts)
    elif has(departments, Department.ASSEMBLY):
        offer_assembly(state, rules, choices, shifts)
    elif has(departments, Department.LOGISTICS):
        offer_logistics(state, rules, choices, shifts)
    elif has(departments, Department.DESIGN):
        if shifts >= rules.select_shifts and free_desk(player, rules) > 0:
            offer_designs(state, rules, choices, Verb.SELECT_DESIGN, has(player.certified, Department.DESIGN))
    else:
        for department in range(Department.ADMINISTRATION.value):  # R9
            offer(choices, Verb.NAME_DEPARTMENT, department, 0, 0)
    offer_recycling(state, rules, choices)
    for garage in members(player.unflipped & ~state.turn.just_parked):
        offer(choices, Verb.FLIP_TILE, garage, 0, 0)


@kernel
def do_task(state: State, rules: Rules, verb: int, first: int, second: int, third: int) -> None:
    state.phase = Phase.TURN  # unless the task leaves something to choose
    if verb == Verb.RECYCLE:
        recycle(state, first, second)
    elif verb == Verb.TRAIN:
        train(state, rules, first, second)
    elif verb == Verb.CERTIFICATION_SPACE:
        take_certification_space(state, rules, first)
    elif verb == Verb.TAKE_AWARD:
        remove_award(state, rules, first)
        receive(state, rules, rules.award_gains[first], Source.AWARDS)
    elif verb == Verb.NAME_DEPARTMENT:
        start_work(state, rules, first)
    elif verb == Verb.CLAIM:
        claim(state, rules, first, second)
    elif verb == Verb.PARK:
        park(state, rules, first, second)
    elif verb == Verb.FLIP_TILE:
        flip_tile(state, rules, first)
    elif verb == Verb.UPGRADE:
        upgrade(state, rules, first, second, third)
    elif verb == Verb.UPGRADE_SPACE:
        cover_upgrade_space(state, rules, first)
    elif verb == Verb.PROVIDE:
        provide(state, rules, first, second, third)
    elif verb == Verb.FORK:
        take_fork(state, rules, first)
    elif verb == Verb.KANBAN_ORDER:
        kanban_order(state, rules, first, second)
    elif verb == Verb.COLLECT:
        collect(state, rules, first, second)
    elif verb == Verb.TAKE_VOUCHER:
        take_voucher(state, rules)
    elif verb == Verb.SELECT_DESIGN:
        select_design(state, rules, first)
    elif verb == Verb.CHOOSE_GAIN:
        choose_gain(state, rules, first)
    elif verb == Verb.GAIN_STEP:
        gain_step(state, rules, first)
    elif verb == Verb.GAIN_PART:
        gain_part(state, first)
    elif verb == Verb.GAIN_DESIGN:
        gain_design(state, rules, first)
    else:
        raise NotImplementedError("a verb that nobody handles")
    if verb == Verb.PARK or verb == Verb.UPGRADE or state.phase == Phase.CERTIFICATION or rules.factory_counts_vary:
        earn_factory_goals(state, rules)
    if state.turn.owed.anything and state.phase == Phase.TURN:
        ask_for_owed(state, rules)


@kernel
def end_turn(state: State, rules: Rules) -> None:
    """The same after every turn, wherever it was spent (R20)."""
    advance_pace_car(state, rules, state.turn.claims * rules.pace_per_claim)
    state.turn.claims = 0
    close_queue(state)
    replace_demand(state, rules)
    settle_gains(state, rules)


@kernel
def settle_gains(state: State, rules: Rules) -> None:
    """When a turn is over, or a player's choices in a pause."""
    refill_display(state, rules)
    release_gains(state, rules)
    if rules.factory_counts_vary and state.seat < state.player_count:  # a variant's tiles may count what was waiting
        earn_factory_goals(state, rules)
