"""A position as the features that are active in it.

Each feature has a slot of its own, so that two positions of one turn differ in only a few slots.
"""

from typing import Annotated

from kanbansim.bots.effects import DEMANDS, as_achievement, pp_if_now, pp_to_come
from kanbansim.bots.learned import position_features as f
from kanbansim.bots.learned.features import Grid
from kanbansim.bots.learned.firing import colleagues_speeches_pp
from kanbansim.bots.learned.forecast import forecast_pp, rank_aimed_at, rank_progress
from kanbansim.bots.learned.meetings import best_on_table
from kanbansim.bots.learned.survey import TENTHS, Survey, standing
from kanbansim.bots.learned.wishes import (
    CAR,
    SHIFT,
    Keep,
    Wish,
    keep,
    kind_of,
    things_raising,
    things_setting_off,
    wish,
    wish_for,
)
from kanbansim.bots.learned.worth import as_upgrade, car_pp, next_milestone, upgrade_pp, wished_pp
from kanbansim.bots.restating import final_goal_for
from kanbansim.compiler.bits import below, bit, has, members, size
from kanbansim.compiler.jit import entry, kernel
from kanbansim.compiler.memory import clear, local
from kanbansim.compiler.records import Record, Shorts
from kanbansim.compiler.vectors import cell
from kanbansim.engine.counts import best_rival_count, count_of, pp_at, tested, track_position
from kanbansim.engine.factory_goals import open_to
from kanbansim.engine.layout import ACHIEVEMENT, FINAL_GOAL, Achievement, PerformanceGoal, Rules
from kanbansim.engine.phases import in_pause
from kanbansim.engine.sandra import department_after, verdict_pp
from kanbansim.engine.scoring import tested_pp, week_pp
from kanbansim.engine.solo.scoring import colleagues_final_pp
from kanbansim.engine.state import LACERDA, Phase, State
from kanbansim.rules.limits import MAX_ACHIEVEMENTS, MAX_FACTORY_GROUPS
from kanbansim.rules.terms import DEPARTMENTS, MODELS, NONE, PARTS, Department, Event

SLOTS = 128
_VISITS = 3  # of Sandra's that are foreseen
_TABLE_SLOTS, _HAND_SLOTS = 4, 3  # further goals count only through what they wish for
_BROKEN = 4  # as the number missing for an achievement: the count is past its limit


class Slots(Record):
    rows: Annotated[Shorts, SLOTS]
    count: int


@kernel
def _put(slots: Slots, row: int) -> None:
    slots.rows[slots.count] = row
    slots.count += 1


@kernel
def describe_position(slots: Slots, survey: Survey, state: State, rules: Rules) -> None:
    """This also fills in the survey's wishes and its forecast."""
    clear(slots)
    _calendar(slots, survey, state, rules)
    _holdings(slots, survey, state, rules)
    _training(slots, survey, state, rules)
    _models_and_parts(slots, survey, state, rules)
    _sandra(slots, survey, state, rules)
    _performance_goals(slots, survey, state, rules)
    _final_goal(slots, survey, state, rules)
    _factory_goals(slots, survey, state, rules)
    if rules.effect_count:
        _wish_for_effects(survey, state, rules)
    _within_reach(slots, survey, state, rules)
    if state.player_count == 1:
        _colleagues(slots, survey, state, rules)
    else:
        _rivals(slots, survey, state, rules)
    if rules.effect_count:
        _effects(slots, survey, state, rules)


@kernel
def _deciding(survey: Survey, state: State) -> int:
    if survey.in_turn or in_pause(state):
        return int(state.phase != Phase.TURN)
    if state.day == 0:
        return 2
    if state.phase == Phase.MEETING:
        return 3 + int(state.players[state.seat].played_goal)
    return 5 if state.phase == Phase.SELECTION else 6


@kernel
def _calendar(slots: Slots, survey: Survey, state: State, rules: Rules) -> None:
    calendar, players, turn = survey.calendar, state.player_count - 1, state.turn
    _put(slots, cell(f.DECIDING, _deciding(survey, state), players))
    _put(slots, cell(f.DAYS_LEFT, int(2 * min(calendar.days_left, 20.0)), players))
    weeks, meetings = rules.end_leading - state.weeks, rules.end_leading - state.meetings
    due = state.meeting_due or state.phase == Phase.MEETING or state.phase == Phase.NEXT_GOAL
    _put(slots, cell(f.MARKERS, weeks, meetings, due, calendar.sandra_next))
    to_stripe = rules.lap - state.pace_car - turn.claims * rules.pace_per_claim
    _put(slots, cell(f.PACE_CAR, to_stripe, state.queue_length, players))
    _put(
        slots, cell(f.WORKSTATION, state.workstations[state.seat] + 1, calendar.sandra_next, calendar.sandra_wait == 0)
    )
    _put(slots, cell(f.OPENING, state.day, players, state.order_index) * (state.day < 3))
    away = has(turn.departments, Department.ADMINISTRATION)
    shifts = cell(f.SHIFTS, working_in(state), away, turn.workstation_shifts, survey.shifts)
    _put(slots, shifts * survey.in_turn)
    _put(slots, cell(f.TURN, turn.swaps, turn.claims, turn.ordered) * survey.in_turn)
    sandra = rules.sandra
    goes_up = department_after(rules, Department.LOGISTICS) < Department.LOGISTICS
    _put(slots, cell(f.VARIANTS, sandra.nice, rules.planner, rules.delayed, sandra.bars_department, goes_up))


@kernel
def working_in(state: State) -> int:
    """From Administration, the other department once it is named."""
    departments = state.turn.departments | bit(Department.ADMINISTRATION)
    return size((departments & -departments) - 1)


@kernel
def _holdings(slots: Slots, survey: Survey, state: State, rules: Rules) -> None:
    player, turn, stage = state.players[state.seat], state.turn, survey.stage
    _put(slots, cell(f.BANKED_SHIFTS, player.banked_shifts + turn.waiting_shifts, stage))
    _put(slots, cell(f.BOOKS, player.books + turn.waiting_books, stage))
    _put(slots, cell(f.VOUCHERS, player.vouchers + turn.waiting_vouchers, stage))
    _put(slots, cell(f.WAITING, turn.waiting_shifts, turn.waiting_books, turn.waiting_vouchers))
    _put(slots, cell(f.SPEECH, player.slotted_speech, player.generic_speech, survey.soon))
    _put(slots, cell(f.STORED, player.stored, stage))
    _put(slots, cell(f.DESK, size(player.desk), stage))
    _put(slots, cell(f.CARS, size(player.parked), survey.wishes.usable_garages != 0, stage))
    _put(slots, cell(f.UPGRADES, size(player.upgraded), stage))
    _put(slots, cell(f.CERTIFICATIONS, size(player.certified), stage))
    ahead = 0
    for seat in range(state.worker_count):
        ahead += track_position(state.players[seat]) > track_position(player)
    _put(slots, cell(f.MEETING_ORDER, ahead, survey.soon))
    double = 2 if player.double_upgraded else int(has(player.certified, Department.RND))
    _put(slots, cell(f.DOUBLE_UPGRADE, double, stage))
    tiles, speech, shifts, books, vouchers = player.spare_tiles, 0, 0, 0, 0
    for garage in members(below(rules.open_garages) & ~player.parked | player.unflipped):
        tiles |= bit(player.garage_tiles[garage] + 1) >> 1
    for tile in members(tiles):
        gain = rules.garage_sets[state.seat].tiles[tile]
        speech, shifts = speech + gain.speech, shifts + gain.shifts
        books, vouchers = books + gain.books, vouchers + gain.vouchers
    _put(slots, cell(f.GARAGE_TILES, speech, shifts, books, vouchers, size(player.unflipped)))


@kernel
def _training(slots: Slots, survey: Survey, state: State, rules: Rules) -> None:
    player = state.players[state.seat]
    for department in range(DEPARTMENTS):
        step = player.training[department]
        to_expert, margin = rules.expert_step - step, step - survey.best_rival[department]
        _put(slots, cell(f.TRACK, department, standing(rules, step), survey.place[department]))
        _put(slots, cell(f.TRACK_RACE, margin + 3, to_expert, survey.stage))
        prizes = cell(f.EXPERT_PRIZES, to_expert, state.award_tokens[department], state.award_stacks[department].height)
        _put(slots, prizes)


@kernel
def _models_and_parts(slots: Slots, survey: Survey, state: State, rules: Rules) -> None:
    player = state.players[state.seat]
    weeks_left = (survey.weeks_left + TENTHS // 2) // TENTHS
    for model in range(MODELS):
        designs, cars, untested = rules.model_designs[model], player.cars[model], survey.untested[model]
        upgraded, with_parts = size(player.upgraded & designs), size(player.desk & designs & rules.designs_with_parts)
        _put(slots, cell(f.MODEL, model, cars, survey.designs[model], upgraded))
        _put(slots, cell(f.MODEL_WEEK, cars, size(state.covered_spaces[model]), upgraded, weeks_left))
        _put(slots, cell(f.MODEL_CLAIM, survey.designs[model], survey.cost[model], survey.rivals[model], untested))
        _put(slots, cell(f.MODEL_PLAN, cars, with_parts, untested, survey.stage))
    for part in range(PARTS):
        needed, in_recycling = survey.needed[part], has(state.recycling, part)
        _put(slots, cell(f.PART_STOCK, player.parts[part], needed, in_recycling, state.warehouses[part]))
        _put(slots, cell(f.PART_VALUE, state.part_steps[part], size(tested(player) & rules.part_designs[part]), needed))
    shown = display_of(state, rules)
    testable = shown & player.testable & rules.designs_with_parts
    _put(slots, cell(f.DISPLAY, size(testable), size(shown & survey.queued_designs)))


@kernel
def display_of(state: State, rules: Rules) -> int:
    shown = 0
    for row in range(rules.rows):
        for column in range(rules.columns):
            shown |= bit(state.display[row, column] + 1) >> 1
    return shown


@kernel
def _sandra(slots: Slots, survey: Survey, state: State, rules: Rules) -> None:
    player, sandra, wishes = state.players[state.seat], rules.sandra, survey.wishes
    enough = sandra.nice_at_least if sandra.nice else sandra.at_most + 1
    banked = player.banked_shifts + state.turn.waiting_shifts
    stake = verdict_pp(rules, enough, banked) - verdict_pp(rules, enough - 1, banked)
    for department in range(DEPARTMENTS):
        survey.visits_before[department] = DEPARTMENTS  # unless it is on her round
    department, start, exposed, pp_at_stake = survey.calendar.sandra_next, slots.count, 0, 0
    for visit in range(sandra.stops):
        count, clear_by = sandra.counts[department], survey.clear_by[department]
        have, in_days = count_of(player, rules, count), visit + survey.calendar.sandra_wait
        comes = in_days <= survey.calendar.days_left + 0.5 and max(1, state.day) + in_days >= sandra.first_day
        at_stake, nearness = stake * comes * ((have >= enough) == sandra.nice), DEPARTMENTS - visit
        survey.visits_before[department], survey.at_stake[department] = visit, at_stake
        if visit < _VISITS:
            _put(slots, cell(f.SANDRA, visit, clear_by + 1, enough - have, (at_stake + 1) // 2))
        if clear_by <= 0 and comes:
            things, pp = things_raising(wishes, player, rules, count, have), stake * nearness // DEPARTMENTS
            wish(wishes, Wish.SANDRA, things, count, pp // max(1, enough - have) * (have < enough))
            keep(wishes, Keep.SANDRA, things, pp * (have == enough))
            exposed, pp_at_stake = (
                exposed + nearness * ((have >= enough) == sandra.nice),
                pp_at_stake + at_stake * nearness,
            )
        department = department_after(rules, department)
    slots.count = start + _VISITS
    _put(slots, cell(f.SANDRA_STAKES, pp_at_stake // (DEPARTMENTS + 2), survey.stage))
    # Her verdicts also turn on Banked Shifts.
    each = (sandra.shift_pp * exposed + 2) // 3
    wishes.more[Wish.SANDRA.value, SHIFT] += each * ((banked >= sandra.safe_shifts) == sandra.nice)
    wishes.wanted |= bit(SHIFT)
    keep(wishes, Keep.SANDRA, bit(SHIFT), each * ((banked > sandra.safe_shifts) == sandra.nice))


@kernel
def _wish_for_goal(survey: Survey, state: State, rules: Rules, goal: PerformanceGoal, reason: int) -> int:
    """Returns the player's count."""
    player, top = state.players[state.seat], goal.multipliers[0]
    have = count_of(player, rules, goal.count)
    things = things_raising(survey.wishes, player, rules, goal.count, have)
    wish(survey.wishes, reason, things, goal.count, goal.pp * (have < top))
    keep(survey.wishes, Keep.MEETING, things, goal.pp * (0 < have <= top) >> (reason == Wish.HAND_GOAL))
    return have


@kernel
def _performance_goals(slots: Slots, survey: Survey, state: State, rules: Rules) -> None:
    player, table, start = state.players[state.seat], state.table, slots.count
    first = second = 0  # the most that two speeches could earn
    for place in range(table.count):
        goal, spoken = rules.goals[table.goals[place]], size(table.speakers[place])
        have = _wish_for_goal(survey, state, rules, goal, Wish.TABLE_GOAL)
        is_open = spoken < goal.multiplier_count and not has(table.speakers[place], state.seat)
        pp = goal.pp * min(have, goal.multipliers[spoken]) if is_open else 0
        first, second = max(first, pp), max(second, min(first, pp))
        if place < _TABLE_SLOTS:
            _put(slots, cell(f.TABLE_GOAL, kind_of(goal.count), have, goal.multipliers[0] - 1))
            _put(slots, cell(f.TABLE_PP, (pp + 1) // 2, survey.soon, spoken))
    start = slots.count = start + 2 * _TABLE_SLOTS
    own = 0
    for card in members(player.goal_hand):
        goal = rules.goals[card]
        have = _wish_for_goal(survey, state, rules, goal, Wish.HAND_GOAL)
        own = max(own, goal.pp * min(have, goal.multipliers[0]) * (not player.played_goal))
        if slots.count < start + _HAND_SLOTS:
            _put(slots, cell(f.HAND_GOAL, kind_of(goal.count), have, goal.multipliers[0] - 1))
    slots.count = start + _HAND_SLOTS
    tokens = player.slotted_speech
    speaking = max(own, first) * (tokens > 0) + max(min(own, first), second) * (tokens > 1)
    speaking += min(own, second) * (tokens > 2)
    _put(slots, cell(f.SPEAKING_PP, (speaking + 1) // 2, survey.soon))


@kernel
def _wish_for_achievement(survey: Survey, state: State, rules: Rules, achievement: Achievement) -> tuple[int, int]:
    """Returns how many are missing, and the PP at stake."""
    player, count = state.players[state.seat], achievement.count
    have, least = count_of(player, rules, count), achievement.at_least
    if achievement.most:
        least = max(least, best_rival_count(state, rules, state.seat, count))
    missing, pp = max(0, least - have), max(0, pp_at(achievement, max(have, least)) - rules.scoring.speech)
    broken, second = have > achievement.at_most, 0
    if achievement.has_second:
        second = count_of(player, rules, achievement.second_count)
        missing += max(0, achievement.second_at_least - second)
        broken |= second > achievement.second_at_most
    for condition in range(1 + achievement.has_second):
        if condition:
            count, have, least = achievement.second_count, second, achievement.second_at_least
        most = achievement.second_at_most if condition else achievement.at_most
        things, reason, for_more = things_raising(survey.wishes, player, rules, count, have), Wish.ONE_SHORT.value, 0
        for_keeping = pp // (1 + missing) * (0 < have <= least)
        if broken:
            for_keeping = -pp * (have > most)
        elif have < least:
            reason, for_more = reason + min(missing, _BROKEN - 1) - 1, pp
        elif have == most:
            for_more = -pp
        elif achievement.pp_each:
            for_more = achievement.pp_each * (have < achievement.up_to)
            for_keeping = max(for_keeping, achievement.pp_each * (have <= achievement.up_to))
        elif achievement.most:  # to stay ahead
            reason, for_more = Wish.TWO_SHORT.value, pp // (1 + have - least)
        wish(survey.wishes, reason, things, count, for_more)
        survey.wishes.sought |= (things >> CAR & below(MODELS)) * (for_more > 0)
        keep(survey.wishes, Keep.FINAL_SCORING, things, for_keeping)
    return _BROKEN if broken else min(missing, _BROKEN - 1), pp


@kernel
def _final_goal(slots: Slots, survey: Survey, state: State, rules: Rules) -> None:
    player, start, met = state.players[state.seat], slots.count, 0
    tile = final_goal_for(local(FINAL_GOAL), state, rules, state.seat, survey.calendar.days_left)
    for number in range(tile.achievement_count):
        achievement = tile.achievements[number]
        missing, pp = _wish_for_achievement(survey, state, rules, achievement)
        met += missing == 0
        _put(slots, cell(f.ACHIEVEMENT, kind_of(achievement.count), missing, int(pp > 3) + int(pp > 11)))
        worth = int(pp > 3) + int(pp > 8) + int(pp > 14) + int(pp > 22)
        _put(slots, cell(f.ACHIEVEMENT_TIME, missing, worth, survey.stage))
    slots.count = start + 2 * MAX_ACHIEVEMENTS
    survey.achievements_met = met
    _put(slots, cell(f.ACHIEVEMENT_TOKENS, player.slotted_speech + player.generic_speech, met, survey.stage))


@kernel
def _factory_goals(slots: Slots, survey: Survey, state: State, rules: Rules) -> None:
    player, start = state.players[state.seat], slots.count
    for group in range(rules.factory_group_count):
        count = rules.factory_groups[group].count
        have, missing = count_of(player, rules, count), 0
        for place in range(rules.factory_dealt - 1, -1, -1):
            if open_to(state, state.seat, group, place):
                missing = state.factory_numbers[group, place] - have
        if missing > 0:
            things = things_raising(survey.wishes, player, rules, count, have)
            wish(survey.wishes, Wish.FACTORY_GOAL, things, count, 4 if missing == 1 else int(missing == 2))
        _put(slots, cell(f.FACTORY_GOAL, kind_of(count), missing - 1) * (missing > 0))
    slots.count = start + MAX_FACTORY_GROUPS


@entry  # to keep it out of the printed game's code
def _wish_for_effects(survey: Survey, state: State, rules: Rules) -> None:
    wished, days_left = local(ACHIEVEMENT), survey.calendar.days_left
    for number in range(rules.effect_count):
        effect = rules.effects[number]
        things = things_setting_off(effect)
        if things:
            pp = pp_if_now(state, rules, number)
            wish_for(survey.wishes, Wish.ONE_SHORT.value, things, pp)
            survey.wishes.sought |= effect.models * (effect.event == Event.CLAIM and pp > 0)
        for demand in range(DEMANDS):
            if as_achievement(wished, state, rules, number, demand, days_left):
                _wish_for_achievement(survey, state, rules, wished)
        for seat in range(state.player_count):
            if not effect.powers & ~state.players[seat].powers:
                survey.effects_pp[seat] += pp_to_come(state, rules, number, seat, days_left)


@entry
def _effects(slots: Slots, survey: Survey, state: State, rules: Rules) -> None:
    lead = survey.effects_pp[state.seat]
    for seat in members(below(state.player_count) & ~bit(state.seat)):
        lead -= survey.effects_pp[seat] / (state.player_count - 1)
    _put_anywhere(slots, cell(f.EFFECTS_LEAD, int(lead / 3 + 4.5), survey.stage))
    _put_anywhere(slots, _strongest_power(f.OWN_POWER, survey, state, rules, bit(state.seat)))
    _put_anywhere(
        slots, _strongest_power(f.RIVAL_POWER, survey, state, rules, below(state.player_count) & ~bit(state.seat))
    )


@kernel
def _strongest_power(grid: Grid, survey: Survey, state: State, rules: Rules, seats: int) -> int:
    row, most = 0, 0.0
    for seat in members(seats):
        for number in members(state.players[seat].powers):
            pp = pp_to_come(state, rules, number, seat, survey.calendar.days_left)
            if pp > most:
                row, most = cell(grid, rules.effects[number].event, int(pp > 2) + int(pp > 5) + int(pp > 10)), pp
    return row


@kernel
def _put_anywhere(slots: Slots, row: int) -> None:
    """With four players every slot is spoken for, but a few are always left empty, such as a fourth Factory Goal's."""
    for slot in range(slots.count - 1, -1, -1):
        if slots.rows[slot] == 0:
            slots.rows[slot] = row
            return


@kernel
def _within_reach(slots: Slots, survey: Survey, state: State, rules: Rules) -> None:
    """With these the position's value rises as soon as a plan is begun, which tells training what began it."""
    player = state.players[state.seat]
    upgrades_pp = for_upgrades = for_cars = for_training = best_pp = best = 0
    for design in members(player.desk & rules.designs_with_parts):
        upgrades_pp += upgrade_pp(survey, state, rules, design) * has(player.testable, design)
        for_upgrades += wished_pp(survey, as_upgrade(rules, design))
    for model in range(MODELS if survey.wishes.usable_garages else 0):
        if survey.designs[model] and survey.cost[model]:
            pp = car_pp(survey, state, rules, model)
            best, best_pp = model if pp > best_pp else best, max(pp, best_pp)
            for_cars = max(for_cars, wished_pp(survey, CAR + model))
    for department in range(DEPARTMENTS):
        milestone, short = next_milestone(rules, department, player.training[department])
        for_training += wished_pp(survey, milestone) >> max(0, short - 1)
    _put(slots, cell(f.UPGRADES_IN_REACH, (upgrades_pp + 3) // 4, survey.stage))
    _put(slots, cell(f.CAR_IN_REACH, best_pp // 3, survey.cost[best], survey.rivals[best]) * (best_pp > 0))
    _put(slots, cell(f.WISHES_IN_REACH, 0, (for_upgrades + 2) // 3, survey.stage))
    _put(slots, cell(f.WISHES_IN_REACH, 1, (for_cars + 2) // 3, survey.stage))
    _put(slots, cell(f.WISHES_IN_REACH, 2, (for_training + 2) // 3, survey.stage))


@kernel
def _own_forecast(survey: Survey, state: State, rules: Rules) -> float:
    turn, scoring = state.turn, rules.scoring
    waiting = turn.waiting_shifts * scoring.shift + turn.waiting_books * scoring.book
    return _forecast(survey, state, rules, state.seat) + waiting + turn.waiting_vouchers * scoring.voucher


@kernel
def _forecast(survey: Survey, state: State, rules: Rules, seat: int) -> float:
    kept = 1 - 0.2 * survey.stage  # today's places on the training tracks count for less, the earlier it is
    return (
        forecast_pp(state, rules, seat, survey.weeks_left / TENTHS)
        + survey.tracks_pp[seat] * kept
        + survey.effects_pp[seat]
    )


@kernel
def _is_to_act(survey: Survey, state: State, seat: int) -> bool:
    """Whether a worker has yet to move, or to work, in the round under way."""
    if survey.in_turn:
        return state.workstations[seat] > state.workstations[state.seat]
    return not has(survey.moved, seat)


@kernel
def _rivals(slots: Slots, survey: Survey, state: State, rules: Rules) -> None:
    own, total, best = _own_forecast(survey, state, rules), 0.0, -1e9
    for seat in members(below(state.player_count) & ~bit(state.seat)):
        rival, theirs = state.players[seat], _forecast(survey, state, rules, seat)
        total, best = total + theirs, max(best, theirs)
        can_claim = size(rival.desk & survey.queued_designs & survey.rivals_desks)
        _put(slots, cell(f.RIVAL_LEAD, int((own - theirs) / 7 + 4.5), survey.stage))
        _put(slots, cell(f.RIVAL_CARS, size(rival.parked), size(rival.upgraded)))
        _put(slots, cell(f.RIVAL_SPEECH, rival.slotted_speech, survey.soon))
        _put(slots, cell(f.RIVAL_PLACE, state.workstations[seat] + 1, _is_to_act(survey, state, seat), can_claim))
        _put(slots, cell(f.RIVAL_MEANS, size(rival.desk), rival.stored + rival.vouchers, survey.stage - 1))
        _put(slots, cell(f.RIVAL_SHIFTS, rival.banked_shifts, rival.books))
        _put(slots, cell(f.RIVAL_TRAINING, size(rival.certified), survey.stage))
    slots.rows[SLOTS - 1] = cell(f.LEAD, int((own - best) / 4 + 7.5), survey.stage)
    survey.forecast = own - total / (state.player_count - 1)


@kernel
def _colleagues(slots: Slots, survey: Survey, state: State, rules: Rules) -> None:
    solo, player, aim = state.solo, state.players[0], rank_aimed_at(rules)
    lead = _own_forecast(survey, state, rules) - colleagues_final_pp(state, rules)
    survey.forecast = lead + rank_progress(state, rules)
    _put(slots, cell(f.LEAD, int(lead / 10 + 1.5), survey.stage))
    _put(slots, cell(f.SOLO_PP, (player.pp + 2) // 3, survey.stage))
    _put(slots, cell(f.SOLO_PILE, solo.pile.height, size(solo.upgraded)))
    for seat in range(LACERDA, state.worker_count):
        to_act = _is_to_act(survey, state, seat)
        _put(slots, cell(f.COLLEAGUE, seat - LACERDA, state.workstations[seat] + 1, to_act))
        _put(slots, cell(f.COLLEAGUE_TRAINING, seat - LACERDA, size(state.players[seat].certified)))
    if aim != NONE:
        rank, missing_pp = rules.solo.ranks[aim], rules.solo.ranks[aim].tested_pp - tested_pp(state, rules, player)
        _put(slots, cell(f.RANK_TESTED, (missing_pp + 4) // 5, survey.stage))
        for number in range(rank.need_count):
            count, least = rank.needs[number].count, rank.needs[number].at_least
            have = count_of(player, rules, count)
            things = things_raising(survey.wishes, player, rules, count, have)
            wish(survey.wishes, Wish.SOLO_RANK, things, count, 4 * (have < least))
            keep(survey.wishes, Keep.FINAL_SCORING, things, 4 * (have <= least))
            _put(slots, cell(f.RANK_NEED, kind_of(count), least - have))
    for place in range(solo.column_length):
        _put(slots, cell(f.SOLO_PLAN, rules.solo.plan_departments[solo.column[place]], place))
    _firing(slots, survey, state, rules)


@kernel
def _firing(slots: Slots, survey: Survey, state: State, rules: Rules) -> None:
    player, sandra_next = state.players[0], survey.calendar.sandra_next
    week = week_pp(state, rules, player) - size(state.solo.upgraded) * rules.solo.week_upgrade_pp
    speeches = best_on_table(state, rules) * (player.slotted_speech > 0) - colleagues_speeches_pp(state, rules, NONE)
    _put(slots, cell(f.AFTER_WEEK, (player.pp + week + 3) // 2, sandra_next))
    _put(slots, cell(f.AFTER_MEETING, (player.pp + speeches + 17) // 3, survey.soon, player.slotted_speech - 1))
    week_is_near = sandra_next >= Department.DESIGN
    _put(slots, cell(f.AFTER_BOTH, (player.pp + week + speeches + 17) // 3, survey.soon, week_is_near))
