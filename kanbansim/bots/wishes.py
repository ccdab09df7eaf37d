"""Turning the goals on the table and in hand, the Final Goal, Factory Goals and Sandra into wishes for things."""

from kanbansim.bots.outlook import LEVELS, MAX_DESIGN_WISHES, Mind, Outlook, Stock, speech_price, total_prices
from kanbansim.engine.bits import below, has, members, size
from kanbansim.engine.counts import count_of, tested
from kanbansim.engine.factory_goals import open_to
from kanbansim.engine.jit import kernel
from kanbansim.engine.memory import clear
from kanbansim.engine.sandra import verdict_pp
from kanbansim.engine.state import Player, State
from kanbansim.rules.layout import MAX_GARAGES, MAX_PLAYERS, Count, PerformanceGoal, Rules
from kanbansim.rules.terms import DEPARTMENTS, NONE, PARTS, Counted


@kernel
def make_wishes(mind: Mind, state: State, rules: Rules) -> None:
    outlook, player = mind.outlooks[state.seat], state.players[state.seat]
    clear(outlook.wishes)
    _price_stocks(outlook, rules)
    _wish_for_final_goal(mind, state, rules)
    if outlook.calendar.meeting_chance > 0:
        _wish_for_meeting(outlook, state, rules)
    _wish_for_sandra(outlook, state, rules)
    token = speech_price(outlook, state)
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
    total_prices(outlook)


@kernel
def _price_stocks(outlook: Outlook, rules: Rules) -> None:
    w, calendar, scoring = outlook.w, outlook.calendar, rules.scoring
    speech = calendar.meeting_chance * w.speech + calendar.meeting_soon * w.speech_soon
    for held in range(LEVELS):
        outlook.prices[Stock.PARTS, held] = calendar.future * (w.part - w.part_glut * held)
        outlook.prices[Stock.DESIGNS, held] = calendar.future * (w.design - w.design_glut * held)
        shift = scoring.shift + calendar.future * (w.shift - w.shift_glut * held)
        outlook.prices[Stock.SHIFTS, held] = shift if held < rules.bank_limit else 0.0
        outlook.prices[Stock.BOOKS, held] = scoring.book + calendar.future * (w.book - w.book_glut * held)
        outlook.prices[Stock.VOUCHERS, held] = scoring.voucher + calendar.future * (w.voucher - w.voucher_glut * held)
        outlook.prices[Stock.SPEECH, held] = scoring.speech + max(0.0, speech - w.speech_glut * held)


@kernel
def is_stock(count: Count) -> bool:
    """Whether it counts something that gets spent."""
    return count.counted >= Counted.STORED_PARTS


@kernel
def _wish(outlook: Outlook, player: Player, rules: Rules, count: Count, have: int, level: int, pp: float) -> None:
    """Credit `pp` to raising a count from `level` by one. For a lasting count only the next unit is in reach."""
    wishes, counted = outlook.wishes, count.counted
    if is_stock(count):
        if counted != Counted.STORED_PARTS or count.parts == below(PARTS):
            if level < LEVELS:
                outlook.prices[counted - Counted.STORED_PARTS, level] += pp
        elif level == have or level == have - 1:  # half for gaining one, and half for not losing one
            for part in members(count.parts):
                wishes.parts[part] += pp / 2 if have else pp
    elif level != have or pp == 0:
        return
    elif counted == Counted.CARS and count.garages != below(MAX_GARAGES):
        for garage in members(count.garages):
            wishes.garages[garage] += pp
    elif counted <= Counted.CARS_OF_ONE_MODEL:
        for model in members(count.models):
            if counted == Counted.CARS or player.cars[model] == (0 if counted == Counted.DIFFERENT_MODELS else have):
                wishes.cars[model] += pp
    elif counted <= Counted.TESTED_DIFFERENT_PARTS:
        _wish_for_designs(outlook, player, rules, count, have, pp)
    else:
        for department in members(count.departments):
            if counted == Counted.CERTIFICATIONS:
                wishes.certifications[department] += pp
            elif counted == Counted.EXPERT_DEPARTMENTS:
                wishes.expertise[department] += pp
            else:
                wishes.steps[department] += pp


@kernel
def _wish_for_designs(outlook: Outlook, player: Player, rules: Rules, count: Count, have: int, pp: float) -> None:
    wishes, counted, designs = outlook.wishes, count.counted, count.designs
    for_tested = counted >= Counted.TESTED_DESIGNS
    if counted != Counted.UPGRADED_DESIGNS and counted != Counted.TESTED_DESIGNS:
        owned = designs & (tested(player) if for_tested else player.upgraded)
        for part in range(PARTS):
            if size(owned & rules.part_designs[part]) != (have if counted == Counted.UPGRADED_OF_ONE_PART else 0):
                designs &= ~rules.part_designs[part]
    if for_tested and wishes.tested_count < MAX_DESIGN_WISHES:
        outlook.tested_sets[wishes.tested_count], outlook.tested_wishes[wishes.tested_count] = designs, pp
        wishes.tested_count += 1
    elif not for_tested and wishes.upgrade_count < MAX_DESIGN_WISHES:
        outlook.upgrade_sets[wishes.upgrade_count], outlook.upgrade_wishes[wishes.upgrade_count] = designs, pp
        wishes.upgrade_count += 1


@kernel
def _wish_for_final_goal(mind: Mind, state: State, rules: Rules) -> None:
    outlook, player, tile = mind.outlooks[state.seat], state.players[state.seat], rules.final_goals[state.final_goal]
    w, future = outlook.w, outlook.calendar.future
    tokens_needed = 0
    for number in range(tile.achievement_count):
        achievement = tile.achievements[number]
        count, have = achievement.count, count_of(player, rules, achievement.count)
        pp = max(0, achievement.pp - rules.scoring.speech) * mind.effort[number]
        if achievement.at_least - 1 <= have <= achievement.at_most:
            outlook.prices[Stock.SPEECH, tokens_needed] += (
                pp * w.speech_for_goal * (1 if have >= achievement.at_least else future / 2)
            )
            tokens_needed += 1
        if is_stock(count):
            pp *= w.stock_achievement
        first, last = (
            (0, min(achievement.at_least, LEVELS)) if is_stock(count) else (have, min(achievement.at_least, have + 1))
        )
        for level in range(first, last):
            missing = achievement.at_least - level
            share = w.achievement_1 if missing == 1 else future * (w.achievement_2 if missing == 2 else w.achievement_3)
            _wish(outlook, player, rules, count, have, level, pp * share)
        if achievement.at_most == have or (is_stock(count) and achievement.at_most < LEVELS):
            _wish(outlook, player, rules, count, have, achievement.at_most, -pp * w.achievement_limit)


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
    if is_stock(goal.count):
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
def sandra_mark(state: State, rules: Rules, department: int) -> int:
    """The step of the least trained rival, or for Nice Sandra the most trained."""
    least, most = rules.expert_step, 0
    for seat in range(MAX_PLAYERS):
        if seat != state.seat and seat < state.worker_count:
            least = min(least, state.players[seat].training[department])
            most = max(most, state.players[seat].training[department])
    return most if rules.sandra.nice else least


@kernel
def exposure(outlook: Outlook, rules: Rules, mark: int, step: int) -> float:
    """The chance of being evaluated from this step."""
    clear_by = mark - step if rules.sandra.nice else step - mark
    return (clear_by <= 0) + (clear_by == 1) * outlook.w.sandra_near


@kernel
def _wish_for_sandra(outlook: Outlook, state: State, rules: Rules) -> None:
    player, w, calendar, sandra = state.players[state.seat], outlook.w, outlook.calendar, rules.sandra
    enough = sandra.nice_at_least if sandra.nice else sandra.at_most + 1
    stake = verdict_pp(rules, enough, player.banked_shifts) - verdict_pp(rules, enough - 1, player.banked_shifts)
    shift, fear = 0.0, w.sandra * (1 + w.survival * (state.player_count == 1) * 5 / max(5, player.pp))
    for later in range(min(DEPARTMENTS, int(calendar.days_left + 0.5) + 1 - calendar.sandra_wait)):
        department = (calendar.sandra_next + later) % DEPARTMENTS
        weight = fear / (1 + max(0.0, w.sandra_fade) * (later + calendar.sandra_wait))
        count = sandra.counts[department]
        have = count_of(player, rules, count)
        outlook.wishes.sandra_stakes[department] = (
            weight * w.sandra_training * verdict_pp(rules, have, player.banked_shifts)
        )
        weight *= exposure(outlook, rules, sandra_mark(state, rules, department), player.training[department])
        if weight != 0:
            if enough > 0:
                _wish(outlook, player, rules, count, have, enough - 1, weight * w.sandra_count * stake)
            if (have >= enough) == sandra.nice:
                shift += weight * w.sandra_shifts * sandra.shift_pp
    paid_levels = below(rules.bank_limit) & (~below(sandra.safe_shifts) if sandra.nice else below(sandra.safe_shifts))
    for held in range(LEVELS):
        outlook.prices[Stock.SHIFTS, held] += shift * has(paid_levels, held)
