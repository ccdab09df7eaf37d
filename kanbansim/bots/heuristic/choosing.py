"""The heuristic bot: it gives each legal action a worth in PP, and takes the greatest."""

from typing import Annotated

from kanbansim.bots.effects import WISHED_EVENTS, add_triggered_by, tasks_pp
from kanbansim.bots.heuristic.gains import bargain_worth, gain_worth
from kanbansim.bots.heuristic.outlook import Mind, Outlook, Stock, price, price_of, set_weights
from kanbansim.bots.heuristic.plans import PLANS, make_plans
from kanbansim.bots.heuristic.pushes import PUSH_WORTH, appraise_pushes, arrow_worth
from kanbansim.bots.heuristic.speaking import meeting_score, speech_worth, token_worth
from kanbansim.bots.heuristic.tasks import (
    appraise_open_gains,
    claim_task,
    order_adds,
    part_costs,
    select_task,
    step_worth,
    upgrade_task,
)
from kanbansim.bots.heuristic.wishes import make_wishes
from kanbansim.bots.heuristic.worth import (
    appraise,
    appraise_parts,
    appraise_steps,
    appraise_track,
    collection_worths,
    design_worth,
    parking_worth,
    part_worths,
    upgrade_worth,
)
from kanbansim.compiler.bits import bit, has, size
from kanbansim.compiler.jit import entry, kernel
from kanbansim.compiler.lanes import LaneField, lanes, put
from kanbansim.compiler.memory import clear, local
from kanbansim.compiler.records import Reals, Record, dtype_of
from kanbansim.engine.actions import MAX_ACTIONS, Choices, Verb, decode, pick
from kanbansim.engine.design import design_at
from kanbansim.engine.gains import shifts_available
from kanbansim.engine.layout import GAIN, Rules
from kanbansim.engine.phases import after_work, in_meeting, in_pause, in_turn
from kanbansim.engine.state import Phase, State
from kanbansim.rules.limits import MAX_CERTIFICATION_SPACES
from kanbansim.rules.terms import NONE, Department, Event

_FIRST = 100.0  # added to what costs nothing and should come before the tasks
_IDLE = 0.01  # the worth of a workstation shift left unused, charged so that it would rather act than not
_TIE_BREAK = 1e-6


class Scores(Record):
    worths: Annotated[Reals, MAX_ACTIONS]


class _Parts(Record):
    """What one of each type is worth to gain and to lose, and what it costs to spend."""

    gained: LaneField
    lost: LaneField
    spent: LaneField


SCORES, _PARTS = dtype_of(Scores), dtype_of(_Parts)


@entry
def choose_heuristic(state: State, rules: Rules, choices: Choices, mind: Mind, luck: int, playout: int) -> int:
    scores = local(SCORES)
    score_actions(scores, state, rules, choices, mind, playout)
    spread = (mind.noise + _TIE_BREAK) / (1 << 31)  # `draw` has 31 bits
    best, best_score, draw = 0, -1e18, int(luck) >> 32
    for number in range(choices.count):
        score = scores.worths[number] + spread * draw
        best, best_score = number if score > best_score else best, max(score, best_score)
        draw = draw * 1103515245 + 12345 & 0x7FFFFFFF  # the C standard's sample rand()
    return pick(choices, best)


@entry
def score_actions(scores: Scores, state: State, rules: Rules, choices: Choices, mind: Mind, playout: int) -> None:
    outlook = mind.outlooks[state.seat]
    _look_ahead(mind, state, rules, playout)
    if _is_speaking(state):
        token = token_worth(mind, state, rules) - speech_worth(mind, state, rules)
        for number in range(choices.count):
            scores.worths[number] = meeting_score(mind, state, rules, choices.actions[number], token)
    elif state.phase == Phase.SELECTION or _is_naming(state):
        plans = local(PLANS)
        make_plans(plans, outlook, state, rules)
        for number in range(choices.count):
            verb, first, _, _ = decode(choices.actions[number])
            if verb == Verb.WORKSTATION:
                scores.worths[number] = plans.workstations[first]
            else:
                scores.worths[number] = _FIRST + plans.named[first] if verb == Verb.NAME_DEPARTMENT else 0.0
    elif state.phase == Phase.TURN or state.phase == Phase.STARTING_PART:
        _score_tasks(scores, outlook, state, rules, choices)
    else:
        if rules.gains_need_choices:
            appraise_open_gains(outlook, state, rules)
        for number in range(choices.count):
            scores.worths[number] = _score_detail(outlook, state, rules, choices.actions[number])
    if rules.effect_count:
        _add_effects(scores, outlook, state, rules, choices)


@entry  # to keep it out of the printed game's code
def _add_effects(scores: Scores, outlook: Outlook, state: State, rules: Rules, choices: Choices) -> None:
    gain = local(GAIN)
    for number in range(choices.count):
        clear(gain)
        event, _ = add_triggered_by(gain, state, rules, choices.actions[number])
        if event != NONE and not has(WISHED_EVENTS, event):
            scores.worths[number] += bargain_worth(outlook, state, rules, gain, True)
        scores.worths[number] += tasks_pp(state, rules, choices.actions[number], ~(WISHED_EVENTS | bit(Event.ROLL_OUT)))


@kernel
def _is_speaking(state: State) -> bool:
    """In a meeting, or at the solo evening's swap."""
    return after_work(state) and not in_pause(state)


@kernel
def _is_naming(state: State) -> bool:
    return state.phase == Phase.TURN and state.turn.departments == bit(Department.ADMINISTRATION)


@kernel
def _stretch(state: State) -> int:
    """The phase that starts the stretch of the day for which one outlook serves."""
    if in_turn(state):
        return Phase.SELECTION.value
    return Phase.MEETING.value if in_meeting(state) else int(state.phase)


@kernel
def _look_ahead(mind: Mind, state: State, rules: Rules, playout: int) -> None:
    """Think afresh each day, when a meeting falls due, and after a car, an upgrade or a certification.

    At the start of its turn it looks again only at what rivals have changed that matters there.
    """
    outlook, player, phase = mind.outlooks[state.seat], state.players[state.seat], state.phase
    stretch, progress = _stretch(state), size(player.parked) + size(player.upgraded) + size(player.certified)
    shifts = shifts_available(state, rules) if in_turn(state) else 0
    stage = state.turn.departments * in_turn(state)
    same_day = outlook.playout == playout and outlook.day == state.day
    current = same_day and outlook.meeting_due == state.meeting_due and outlook.stretch == stretch
    if not current or in_pause(state) or (outlook.progress != progress and phase == Phase.TURN and shifts > 0):
        outlook.playout, outlook.day, outlook.meeting_due = playout, state.day, state.meeting_due
        outlook.stretch, outlook.progress, outlook.stage = stretch, progress, stage
        set_weights(mind, state, rules)
        if _is_speaking(state):
            return
        make_wishes(mind, state, rules)
        if rules.gains_need_choices:
            _foresee_open_gains(outlook, state, rules)
        appraise(outlook, state, rules)
    elif outlook.stage != stage:
        outlook.stage = stage
        if has(stage, Department.RND):
            appraise(outlook, state, rules)
        else:
            appraise_track(outlook, state, rules)
    else:
        if phase == Phase.TURN and (
            outlook.parts.desk != player.desk or has(stage, Department.ASSEMBLY) or shifts == 0
        ):
            appraise_parts(outlook, state, rules, stage if shifts else 0)
        return
    appraise_parts(outlook, state, rules, stage if shifts else 0)
    if stage:
        appraise_steps(outlook, state, rules)


@entry  # to keep it out of the printed game's code
def _foresee_open_gains(outlook: Outlook, state: State, rules: Rules) -> None:
    """Steps lead to gains, and gains to steps. A first pass that counts no open gain breaks the circle."""
    clear(outlook.open_gains)
    appraise(outlook, state, rules)
    appraise_parts(outlook, state, rules, 0)
    appraise_steps(outlook, state, rules)
    appraise_open_gains(outlook, state, rules)


@kernel
def _score_tasks(scores: Scores, outlook: Outlook, state: State, rules: Rules, choices: Choices) -> None:
    player, w = state.players[state.seat], outlook.w
    shifts = shifts_available(state, rules)
    pushes = local(PUSH_WORTH)
    if shifts and has(state.turn.departments, Department.ASSEMBLY):
        again = min(shifts // rules.provide_shifts, player.stored + player.vouchers) > 1
        appraise_pushes(pushes, outlook, state, rules, state.workstations[state.seat], again)
    parts = local(_PARTS)
    put(parts.gained, part_worths(outlook, lanes(player.parts)))
    put(parts.lost, part_worths(outlook, lanes(player.parts) - 1))
    put(parts.spent, part_costs(outlook, player))
    voucher, charged, charge, slowness = price(outlook, Stock.VOUCHERS, player.vouchers - 1), 0, 0.0, 1.0
    for number in range(choices.count):
        verb, first, second, third = decode(choices.actions[number])
        cost, worth = 0, 0.0
        if verb == Verb.RECYCLE:
            worth = parts.gained[second] - max(w.recycle, _IDLE) - parts.lost[first]
            worth += _FIRST * (worth > 0)
        elif verb == Verb.PROVIDE:
            cost = rules.provide_shifts
            worth = w.provide + pushes.onward[first] - (voucher if third else parts.spent[second])
        elif verb == Verb.SELECT_DESIGN:
            cost = rules.select_shifts
            worth = select_task(outlook, state, rules, first) + price(outlook, Stock.DESIGNS, size(player.desk))
        elif verb == Verb.TRAIN:
            cost = 0 if second else rules.train_shifts
            worth = _training_task(outlook, state, rules, first, second, shifts)
        elif verb == Verb.COLLECT:
            cost, worth = rules.collect_shifts, collection_worths(outlook, player, lanes(second))[first]
        elif verb == Verb.KANBAN_ORDER:
            cost, worth = rules.order_shifts, w.order + gain_worth(outlook, state, rules, rules.order_gain)
            if shifts > cost:
                worth += w.order_parts * order_adds(outlook, state, rules, first, second)
        elif verb == Verb.UPGRADE:
            cost, worth = rules.upgrade_shifts, upgrade_task(outlook, state, rules, first, second, third)
        elif verb == Verb.CLAIM:
            cost, worth = rules.claim_shifts[first], claim_task(outlook, state, rules, second)
        elif verb == Verb.TAKE_VOUCHER:
            cost, worth = rules.voucher_shifts, gain_worth(outlook, state, rules, rules.voucher_gain)
        elif verb == Verb.FLIP_TILE:
            worth = gain_worth(outlook, state, rules, rules.garage_sets[state.seat].tiles[player.garage_tiles[first]])
        elif verb == Verb.STARTING_PART:
            worth = part_worths(outlook, lanes(0))[first] + _best_design_showing(outlook, state, rules, first)
        elif verb != Verb.END_TURN and verb != Verb.PROCEED:
            raise NotImplementedError("a verb that nobody handles")
        if cost > 0:
            if cost != charged:  # nearly all tasks cost the same
                charged, banked = cost, max(0, cost - state.turn.workstation_shifts)
                charge = price_of(outlook, Stock.SHIFTS, player.banked_shifts - banked, banked) - _IDLE
                slowness = 1 + max(0.0, w.long_task) * (cost - 1)
            worth = (worth - charge) / slowness
        scores.worths[number] = worth


@kernel
def _training_task(outlook: Outlook, state: State, rules: Rules, department: int, with_book: int, shifts: int) -> float:
    player = state.players[state.seat]
    reach = shifts // rules.train_shifts + player.books // rules.train_books
    worth = step_worth(outlook, state, rules, department, reach)
    if not with_book:
        return worth
    worth -= price_of(outlook, Stock.BOOKS, player.books - rules.train_books, rules.train_books)
    return (
        worth if player.training[department] + 1 == rules.certified_step else worth * max(outlook.w.book_first, _IDLE)
    )


@kernel
def _best_design_showing(outlook: Outlook, state: State, rules: Rules, part: int) -> float:
    best = 0.0
    for row in range(rules.rows):
        for column in range(rules.columns):
            design = state.display[row, column]
            if design >= 0 and rules.design_part[design] == part:
                best = max(
                    best, outlook.w.part_needed * upgrade_worth(outlook, state.players[state.seat], rules, design)
                )
    return best


@kernel
def _score_detail(outlook: Outlook, state: State, rules: Rules, action: int) -> float:
    """The choices of setup, and those that finish a task or a gain."""
    verb, first, second, _ = decode(action)
    if verb == Verb.FORK:
        pushes, turn = local(PUSH_WORTH), state.turn
        player = state.players[state.seat]
        again = min(shifts_available(state, rules) // rules.provide_shifts, player.stored + player.vouchers) > 0
        appraise_pushes(pushes, outlook, state, rules, state.workstations[state.seat], again)
        to = rules.turning[turn.car_place] if first else rules.straight[turn.car_place]
        return arrow_worth(pushes, outlook, state, rules, turn.car, to)
    if verb == Verb.STARTING_DESIGN:
        return select_task(outlook, state, rules, first)
    if verb == Verb.PARK:
        return parking_worth(outlook, state, rules, first, second)
    if verb == Verb.CERTIFICATION_SPACE:
        section = size(state.players[state.seat].certified)
        gain = rules.certification_spaces[section * MAX_CERTIFICATION_SPACES + first]
        w = outlook.w
        opening = w.first_shift * gain.shifts + w.first_book * gain.books + w.first_voucher * gain.vouchers
        return gain_worth(outlook, state, rules, gain) + (
            w.track_order * first if section else opening + w.first_order * first
        )
    if verb == Verb.GAIN_STEP:
        return step_worth(outlook, state, rules, first, state.turn.owed.training)
    if verb == Verb.GAIN_PART:
        return part_worths(outlook, lanes(state.players[state.seat].parts))[first]
    if verb == Verb.GAIN_DESIGN:
        return design_worth(outlook, state, rules, design_at(state, first))
    if verb == Verb.PROCEED:
        return 0.0
    if verb == Verb.UPGRADE_SPACE:
        gain = rules.models[state.turn.model].upgrade_spaces[first]
    elif verb == Verb.TAKE_AWARD:
        gain = rules.award_gains[first]
    elif verb == Verb.CHOOSE_GAIN:
        gain = rules.gain_options[first]
    elif verb == Verb.PLACE_TILE:
        gain = rules.garage_sets[state.seat].tiles[first]
    else:
        raise NotImplementedError("a verb that nobody handles")
    return gain_worth(outlook, state, rules, gain)
