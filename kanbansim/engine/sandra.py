"""Sandra: where she goes, whom she evaluates, and her tasks."""

from kanbansim.compiler.bits import bit, has
from kanbansim.compiler.jit import kernel
from kanbansim.engine.assembly import empty_spaces
from kanbansim.engine.counts import count_of
from kanbansim.engine.design import clear_columns
from kanbansim.engine.effects import fire, first_in_order
from kanbansim.engine.gains import score
from kanbansim.engine.layout import DESK, STATIONS_EACH, Rules
from kanbansim.engine.rnd import advance_pace_car
from kanbansim.engine.scoring import end_week
from kanbansim.engine.solo.scoring import end_solo_week
from kanbansim.engine.state import SANDRA, State
from kanbansim.rules.terms import MODELS, NONE, PARTS, Department, Event, Source


@kernel
def sandra_department(state: State) -> int:
    return min(int(state.workstations[SANDRA]) // STATIONS_EACH, Department.ADMINISTRATION.value)


@kernel
def department_after(rules: Rules, department: int) -> int:
    """On her round."""
    return int(rules.sandra.following[department])


@kernel
def sandra_next_department(state: State, rules: Rules) -> int:
    """Where her next move goes, unless she finds it full."""
    return department_after(rules, sandra_department(state))


@kernel
def sandra_destination(state: State, rules: Rules) -> int:
    """The topmost empty workstation of the next department that has one; in Administration, her desk."""
    department = sandra_next_department(state, rules)
    while department != Department.ADMINISTRATION:
        top = department * STATIONS_EACH
        for workstation in range(top, top + STATIONS_EACH):
            if not has(state.occupied, workstation):
                return workstation
        if not rules.sandra.skips_full:  # V10
            return top + STATIONS_EACH - 1
        department = department_after(rules, department)
    return DESK


@kernel
def is_evaluated(state: State, rules: Rules, seat: int, department: int, step: int) -> bool:
    """Whether a player on this step is among the least trained, or for Nice Sandra the most."""
    for rival in range(state.worker_count):
        theirs = state.players[rival].training[department]
        if rival != seat and (theirs > step if rules.sandra.nice else theirs < step):
            return False
    return step > 0 or rules.sandra.nice_counts_step_0 or not rules.sandra.nice  # R14


@kernel
def verdict_pp(rules: Rules, count: int, banked_shifts: int) -> int:
    """What her evaluation gives or costs."""
    sandra = rules.sandra
    if sandra.nice:
        return sandra.shift_pp * max(0, banked_shifts - sandra.safe_shifts) if count >= sandra.nice_at_least else 0
    missing = max(0, sandra.safe_shifts - banked_shifts)
    return -min(sandra.penalty + sandra.shift_pp * missing, sandra.most_penalty) if count <= sandra.at_most else 0


@kernel
def evaluate(state: State, rules: Rules, department: int) -> None:
    penalised = 0
    for seat in range(state.player_count):
        player = state.players[seat]
        if is_evaluated(state, rules, seat, department, player.training[department]):
            pp = verdict_pp(rules, count_of(player, rules, rules.sandra.counts[department]), player.banked_shifts)
            score(player, rules, Source.SANDRA, pp)  # R10
            player.penalties += pp < 0
            state.ledger.seats[seat].penalties += pp < 0
            penalised |= int(pp < 0) << seat
    while penalised:
        seat = first_in_order(state, penalised)
        fire(state, rules, Event.PENALTY, seat, NONE, NONE, department)
        penalised &= ~bit(seat)


@kernel
def sandra_works(state: State, rules: Rules) -> None:
    department = sandra_department(state)
    if state.day >= rules.sandra.first_day:
        evaluate(state, rules, department)
    if department == Department.RND:
        advance_pace_car(state, rules, rules.sandra.pace_car)
    elif department == Department.ASSEMBLY:
        for model in range(MODELS):
            empty_spaces(state, model)
    elif department == Department.LOGISTICS:
        for part in range(PARTS):
            surplus = max(0, state.warehouses[part] - rules.sandra.warehouse_limit)
            state.warehouses[part] -= surplus
            state.part_supply[part] += surplus
    elif department == Department.DESIGN:
        clear_columns(state, rules, rules.sandra.design_columns)
    else:
        end_week(state, rules)
        if state.player_count == 1:
            end_solo_week(state, rules)
