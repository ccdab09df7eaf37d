"""Turning Performance Goals, the Final Goal, Factory Goals, effects and Sandra into wishes for things."""

from kanbansim.bots.effects import DEMANDS, as_achievement, pp_if_now
from kanbansim.bots.heuristic.outlook import LEVELS, Mind, Outlook, Stock
from kanbansim.bots.heuristic.prospects import least_needed, net_pp, second_shortfall
from kanbansim.bots.restating import final_goal_for, shortfall
from kanbansim.compiler.bits import below, bit, has, members, size
from kanbansim.compiler.jit import entry, kernel
from kanbansim.compiler.lanes import LANES, Lanes, greater, lanes, lesser, put, spread, where
from kanbansim.compiler.memory import clear, local
from kanbansim.compiler.records import Reals
from kanbansim.engine.counts import (
    OF_STOCKS,
    count_of,
    counts_cars,
    counts_stock,
    counts_tested,
    counts_upgrades,
    tested,
)
from kanbansim.engine.factory_goals import open_to
from kanbansim.engine.layout import ACHIEVEMENT, FINAL_GOAL, UNBOUNDED, Achievement, Count, PerformanceGoal, Rules
from kanbansim.engine.sandra import verdict_pp
from kanbansim.engine.state import Player, State
from kanbansim.rules.limits import MAX_GARAGES
from kanbansim.rules.terms import DEPARTMENTS, MODELS, NONE, PARTS, Counted, Event

DEPARTMENT_NUMBERS = tuple(range(DEPARTMENTS))
_CLAIM_SHARE = 0.5


@kernel
def make_wishes(mind: Mind, state: State, rules: Rules) -> None:
    outlook, player = mind.outlooks[state.seat], state.players[state.seat]
    clear(outlook.wishes)
    _wish_for_final_goal(mind, state, rules)
    if outlook.calendar.meeting_chance > 0:
        _wish_for_meeting(outlook, state, rules)
    if rules.claim_gain.has_cost:
        _wish_for_claims(outlook, rules)
    if rules.effect_count:
        _wish_for_effects(outlook, state, rules)
    shift = _wish_for_sandra(outlook, state, rules)
    token = _prices(outlook, rules, min(player.slotted_speech + player.generic_speech, LEVELS - 1))[Stock.SPEECH.value]
    for group in range(rules.factory_group_count):
        count = rules.factory_groups[group].count
        have = count_of(player, rules, count)
        share = 0.0
        for place in range(rules.factory_dealt):
            missing = state.factory_numbers[group, place] - have
            if missing <= 2 and open_to(state, state.seat, group, place):
                share += (
                    outlook.w.factory_goal_1 if missing == 1 else outlook.w.factory_goal_2 * outlook.calendar.future
                )
        _wish(outlook, player, rules, count, have, have, share * token)
    _price_stocks(outlook, rules, shift)


@kernel
def _prices(outlook: Outlook, rules: Rules, held: int) -> Lanes:
    """Of one more of each stock."""
    w, calendar, scoring = outlook.w, outlook.calendar, rules.scoring
    speech = calendar.meeting_chance * w.speech + calendar.meeting_soon * w.speech_soon
    first = lanes((w.part, w.design, w.shift, w.book, w.voucher, speech))
    glut = lanes((w.part_glut, w.design_glut, w.shift_glut, w.book_glut, w.voucher_glut, w.speech_glut))
    use = first - glut * held
    use = where(spread(bit(Stock.SPEECH)), greater(0.0, use), calendar.future * use)
    prices = lanes((0, 0, scoring.shift, scoring.book, scoring.voucher, scoring.speech)) + use
    return prices * spread(~(bit(Stock.SHIFTS) * (held >= rules.bank_limit))) + lanes(outlook.wishes.stocks[held])


@kernel
def _price_stocks(outlook: Outlook, rules: Rules, shift: float) -> None:
    """`shift` is what Sandra adds to each Banked Shift that her verdict depends on."""
    sandra, total = rules.sandra, lanes(0)
    paid_levels = below(rules.bank_limit) & (~below(sandra.safe_shifts) if sandra.nice else below(sandra.safe_shifts))
    for held in range(LEVELS):
        prices = _prices(outlook, rules, held) + shift * spread(bit(Stock.SHIFTS) * has(paid_levels, held))
        put(outlook.prices[held], prices)
        put(outlook.holdings[held], total)
        total = total + prices


@kernel
def _add(row: Reals, values: Lanes) -> None:
    put(row, lanes(row) + values)


@kernel
def stock_of(counted: int) -> int:
    """`Stock` lists the counts of stocks in their own order, so it is the number of them before this one."""
    return size(OF_STOCKS & below(counted))


@kernel
def _wish(outlook: Outlook, player: Player, rules: Rules, count: Count, have: int, level: int, pp: float) -> None:
    """Credit `pp` to raising a count from `level` by one. For a lasting count only the next unit is in reach."""
    wishes, counted = outlook.wishes, count.counted
    if counts_stock(count):
        if counted != Counted.STORED_PARTS or count.parts == below(PARTS):
            if level < LEVELS:
                wishes.stocks[level, stock_of(counted)] += pp
        elif level == have or level == have - 1:  # half for gaining one, and half for not losing one
            _add(wishes.parts, (pp / 2 if have else pp) * spread(count.parts))
    elif level == have and pp != 0:
        _wish_for_next(outlook, player, rules, count, have, pp)


@kernel
def _wish_for_next(outlook: Outlook, player: Player, rules: Rules, count: Count, have: int, pp: float) -> None:
    """Of a lasting count."""
    wishes, counted = outlook.wishes, count.counted
    if counted == Counted.CARS:
        if count.garages != below(MAX_GARAGES):
            _add(wishes.garages, pp * spread(count.garages))
        else:
            _add(wishes.cars, pp * spread(count.models))
    elif counts_cars(count):
        fitting = lanes(player.cars) == (0 if counted == Counted.DIFFERENT_MODELS else have)
        _add(wishes.cars, pp * greater(spread(count.models) * fitting, spread(count.wild)))
    elif counts_upgrades(count) or counts_tested(count):
        _wish_for_designs(outlook, player, rules, count, have, pp)
    elif counted == Counted.CERTIFICATIONS:
        _add(wishes.certifications, pp * spread(count.departments))
    elif counted == Counted.EXPERT_DEPARTMENTS:
        _add(wishes.expertise, pp * spread(count.departments))
    elif counted == Counted.TRAINING_STEPS:
        _add(wishes.steps, pp * spread(count.departments))
    else:
        _wish_for_deeds(outlook, player, count, pp)


@kernel
def _wish_for_deeds(outlook: Outlook, player: Player, count: Count, pp: float) -> None:
    """For the counts of the past."""
    wishes, counted = outlook.wishes, count.counted
    if counted == Counted.CARS_ROLLED_OUT:
        _add(wishes.roll_outs, pp * spread(count.models))
    elif counted == Counted.PENALTIES:
        wishes.penalty += pp
    elif counted == Counted.AWARDS_TAKEN:
        wishes.award += pp
    elif counted == Counted.SPEECHES:  # each one takes a token
        held = min(player.slotted_speech + player.generic_speech, LEVELS - 1)
        wishes.stocks[held, Stock.SPEECH.value] += max(0.0, pp) * outlook.calendar.meeting_chance
    elif counted != Counted.PP:  # which it wants anyway
        raise NotImplementedError("a count that nobody handles")


@kernel
def _wish_for_designs(outlook: Outlook, player: Player, rules: Rules, count: Count, have: int, pp: float) -> None:
    wishes, counted, designs = outlook.wishes, count.counted, count.designs
    for_tested = counts_tested(count)
    if counted != Counted.UPGRADED_DESIGNS and counted != Counted.TESTED_DESIGNS:
        owned = designs & (tested(player) if for_tested else player.upgraded)
        for part in range(PARTS):
            if size(owned & rules.part_designs[part]) != (have if counted == Counted.UPGRADED_OF_ONE_PART else 0):
                designs &= ~rules.part_designs[part]
    by_design = wishes.tests if for_tested else wishes.upgrades
    for first in range(0, rules.design_count, LANES):
        _add(by_design[first:], pp * spread(designs >> first))


@kernel
def _wish_for_final_goal(mind: Mind, state: State, rules: Rules) -> None:
    outlook, player = mind.outlooks[state.seat], state.players[state.seat]
    tile = final_goal_for(local(FINAL_GOAL), state, rules, state.seat, outlook.calendar.days_left)
    w, future = outlook.w, outlook.calendar.future
    tokens_needed = 0
    for number in range(tile.achievement_count):
        achievement = tile.achievements[number]
        have, needed = count_of(player, rules, achievement.count), least_needed(state, rules, state.seat, achievement)
        pp = net_pp(rules, achievement, have) * mind.effort[number]
        missing = shortfall(have, needed, achievement.at_most)
        second_missing = second_shortfall(state, rules, state.seat, achievement)
        if missing + second_missing <= 1:
            outlook.wishes.stocks[tokens_needed, Stock.SPEECH.value] += (
                pp * w.speech_for_goal * (1 if missing + second_missing == 0 else future / 2)
            )
            tokens_needed += 1
        if achievement.has_second | achievement.most or achievement.pp_each:
            _wish_for_other_forms(outlook, state, rules, achievement, mind.effort[number])
        else:
            _wish_for_bounds(outlook, player, rules, achievement.count, have, needed, achievement.at_most, pp)


@entry  # to keep it out of the printed game's code
def _wish_for_other_forms(
    outlook: Outlook, state: State, rules: Rules, achievement: Achievement, effort: float
) -> None:
    """Two conditions, PP for each, and the most."""
    player = state.players[state.seat]
    have, needed = count_of(player, rules, achievement.count), least_needed(state, rules, state.seat, achievement)
    pp = net_pp(rules, achievement, needed) * effort
    if achievement.has_second:
        count, least, most = achievement.second_count, achievement.second_at_least, achievement.second_at_most
        second = count_of(player, rules, count)
        share = _chance_of(outlook, achievement.count, shortfall(have, needed, achievement.at_most))
        _wish_for_bounds(outlook, player, rules, count, second, least, most, pp * share)
        pp *= _chance_of(outlook, count, shortfall(second, least, most))
    if achievement.pp_each:
        _wish_for_each(outlook, player, rules, achievement, have, achievement.pp_each * effort)
    if achievement.most and state.player_count > 1 and outlook.calendar.days_left > 1:
        needed = min(needed + 1, achievement.at_most)  # rivals will not stand still
    _wish_for_bounds(outlook, player, rules, achievement.count, have, needed, achievement.at_most, pp)


@kernel
def _chance_of(outlook: Outlook, count: Count, missing: int) -> float:
    """That a condition will hold in the end. Only a stock can come back from having gone too far."""
    if missing == UNBOUNDED:
        return outlook.calendar.future * counts_stock(count)
    return 1.0 if missing == 0 else max(outlook.calendar.future, 0.5 / missing)


@kernel
def _wish_for_bounds(
    outlook: Outlook, player: Player, rules: Rules, count: Count, have: int, at_least: int, at_most: int, pp: float
) -> None:
    w, future = outlook.w, outlook.calendar.future
    if counts_stock(count):
        pp *= w.stock_achievement
    first, last = (0, min(at_least, LEVELS)) if counts_stock(count) else (have, min(at_least, have + 1))
    for level in range(first, last):
        missing = at_least - level
        share = w.achievement_1 if missing == 1 else future * (w.achievement_2 if missing == 2 else w.achievement_3)
        _wish(outlook, player, rules, count, have, level, pp * share)
    if count.counted == Counted.PENALTIES and have <= at_most < UNBOUNDED:  # they come unasked, so each one matters
        _wish(outlook, player, rules, count, have, have, -pp / (1 + at_most - have))
    elif at_most == have or (counts_stock(count) and at_most < LEVELS):
        _wish(outlook, player, rules, count, have, at_most, -pp * w.achievement_limit)


@kernel
def _wish_for_each(
    outlook: Outlook, player: Player, rules: Rules, achievement: Achievement, have: int, pp: float
) -> None:
    """For every unit past those that meet it. A stock pays only if it is still held at the end."""
    count, first, last = achievement.count, have, have + 1
    if counts_stock(count):
        first, last, pp = 0, LEVELS, pp * (1 - outlook.calendar.future)
    for level in range(max(first, achievement.at_least), min(last, achievement.up_to, achievement.at_most)):
        _wish(outlook, player, rules, count, have, level, pp)


@entry  # to keep it out of the printed game's code
def _wish_for_effects(outlook: Outlook, state: State, rules: Rules) -> None:
    """For the events that it plans for, and for what effects ask. It meets the other events as they come."""
    wishes, wished = outlook.wishes, local(ACHIEVEMENT)
    for number in range(rules.effect_count):
        effect, pp = rules.effects[number], float(pp_if_now(state, rules, number))
        if effect.event == Event.CLAIM:
            _add(wishes.cars, pp * spread(effect.models))
        elif effect.event == Event.ROLL_OUT:
            _add(wishes.roll_outs, pp * spread(effect.models))
        elif effect.event == Event.UPGRADE:
            for design in members(rules.designs_with_parts):
                fits = has(effect.models, rules.design_model[design]) and has(effect.parts, rules.design_part[design])
                wishes.upgrades[design] += pp * fits
        elif effect.event == Event.TRAIN:
            _add(wishes.steps, pp * spread(effect.departments))
        elif effect.event == Event.CERTIFY:
            _add(wishes.certifications, pp * spread(effect.departments))
        elif effect.event == Event.EXPERT:
            _add(wishes.expertise, pp * spread(effect.departments))
        elif effect.event == Event.PENALTY:
            wishes.penalty += pp * size(effect.departments) / DEPARTMENTS
        for demand in range(DEMANDS):
            if as_achievement(wished, state, rules, number, demand, outlook.calendar.days_left):
                _wish_for_other_forms(outlook, state, rules, wished, 1.0)


@kernel
def _wish_for_claims(outlook: Outlook, rules: Rules) -> None:
    """To hold what a claim costs is worth a share of a car."""
    cost, pp = rules.claim_gain, 0.0
    for model in range(MODELS):
        pp += rules.models[model].value * _CLAIM_SHARE * outlook.calendar.future / MODELS
    needs = lanes((0, 0, -cost.shifts, -cost.books, -cost.vouchers, -cost.speech))
    for level in range(LEVELS):
        _add(outlook.wishes.stocks[level], pp * (needs > level) / greater(1.0, needs))


@kernel
def _wish_for_meeting(outlook: Outlook, state: State, rules: Rules) -> None:
    player, w = state.players[state.seat], outlook.w
    tokens = max(0.0, 1 + w.goal_tokens * (player.slotted_speech - 2))
    for place in range(state.table.count):
        goal = rules.goals[state.table.goals[place]]
        _wish_for_goal(outlook, player, rules, goal, count_of(player, rules, goal.count), w.table_goal * tokens)
    best, best_have, best_pp = NONE, 0, 0
    for card in members(player.goal_hand):
        goal = rules.goals[card]
        have = count_of(player, rules, goal.count)
        _wish_for_goal(outlook, player, rules, goal, have, w.hand_goal * tokens)
        if goal.pp * min(have, goal.multipliers[0]) > best_pp:
            best, best_have, best_pp = card, have, goal.pp * min(have, goal.multipliers[0])
    if best != NONE:
        _wish_for_goal(outlook, player, rules, rules.goals[best], best_have, w.best_hand_goal)


@kernel
def _wish_for_goal(
    outlook: Outlook, player: Player, rules: Rules, goal: PerformanceGoal, have: int, share: float
) -> None:
    top, calendar = goal.multipliers[0], outlook.calendar
    if counts_stock(goal.count):
        first, last, pp = 0, top, goal.pp * share * outlook.w.stock_goal * calendar.meeting_soon
    else:
        first, last, pp = have, min(top, have + 1), goal.pp * share * calendar.meeting_chance
    for level in range(first, last):
        _wish(
            outlook,
            player,
            rules,
            goal.count,
            have,
            level,
            pp * outlook.w.top_multiplier if 0 < level == top - 1 else pp,
        )


@kernel
def sandra_marks(state: State, rules: Rules) -> Lanes:
    """In each department, the step of the least trained rival, or for Nice Sandra the most trained."""
    least, most = lanes(rules.expert_step), lanes(0)
    for later in range(1, state.worker_count):
        seat = state.seat + later
        steps = lanes(state.players[seat - state.worker_count * (seat >= state.worker_count)].training)
        least, most = lesser(least, steps), greater(most, steps)
    return most if rules.sandra.nice else least


@kernel
def exposure(outlook: Outlook, rules: Rules, marks: Lanes, steps: Lanes) -> Lanes:
    """The chance of being evaluated from these steps."""
    clear_by = marks - steps if rules.sandra.nice else steps - marks
    return (clear_by <= 0) + (clear_by == 1) * outlook.w.sandra_near


@kernel
def _wish_for_sandra(outlook: Outlook, state: State, rules: Rules) -> float:
    """Returns what she adds to a Banked Shift."""
    player, w, calendar, sandra = state.players[state.seat], outlook.w, outlook.calendar, rules.sandra
    enough = sandra.nice_at_least if sandra.nice else sandra.at_most + 1
    with_enough = verdict_pp(rules, enough, player.banked_shifts)
    without = float(verdict_pp(rules, enough - 1, player.banked_shifts))
    without += outlook.wishes.penalty * (without < 0)
    later = lanes(sandra.distances[calendar.sandra_next])
    visited = spread(below(DEPARTMENTS)) * (later < int(calendar.days_left + 0.5) + 1 - calendar.sandra_wait)
    visited = visited * (later + (max(1, state.day) + calendar.sandra_wait) >= sandra.first_day)
    fear = w.sandra * (1 + w.survival * (state.player_count == 1) * 5 / max(5, player.pp))
    weights = visited * fear / (1 + max(0.0, w.sandra_fade) * (later + calendar.sandra_wait))
    exposed = weights * exposure(outlook, rules, sandra_marks(state, rules), lanes(player.training))
    shift, met = 0.0, 0
    for department in range(DEPARTMENTS):
        count, weight = sandra.counts[department], exposed[department]
        have = count_of(player, rules, count)
        met |= int(have >= enough) << department
        if weight != 0 and enough > 0:
            _wish(outlook, player, rules, count, have, enough - 1, weight * w.sandra_count * (with_enough - without))
        shift += weight * w.sandra_shifts * sandra.shift_pp * ((have >= enough) == sandra.nice)
    put(outlook.wishes.sandra_stakes, weights * w.sandra_training * where(spread(met), with_enough, without))
    return shift
