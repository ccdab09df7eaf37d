"""A position as the numbers that the expert's value network reads, from one seat's side.

Values come from the rule set wherever there is one to read, so that the network follows a variant.
"""

from typing import Annotated

from kanbansim.bots.heuristic.calendar import Calendar
from kanbansim.bots.heuristic.prospects import least_needed, net_pp, second_shortfall
from kanbansim.bots.restating import final_goal_for, shortfall
from kanbansim.compiler.bits import below, bit, has, members, size
from kanbansim.compiler.jit import kernel
from kanbansim.compiler.memory import clear, local
from kanbansim.compiler.records import Record, Single, Singles, dtype_of
from kanbansim.engine.counts import (
    count_of,
    counts_cars,
    counts_past,
    counts_stock,
    counts_tested,
    counts_training,
    counts_upgrades,
    tested,
)
from kanbansim.engine.factory_goals import open_to
from kanbansim.engine.garages import usable_garages
from kanbansim.engine.layout import DESK, FINAL_GOAL, FIRST_EXIT, UNBOUNDED, Count, Rules
from kanbansim.engine.meeting import speaker_count
from kanbansim.engine.phases import OTHERS_WORK, in_meeting
from kanbansim.engine.sandra import department_after, is_evaluated, verdict_pp
from kanbansim.engine.scoring import cars_pp, leftovers_pp, tested_pp, track_pp, week_pp, week_pp_per_car
from kanbansim.engine.solo.scoring import colleagues_final_pp
from kanbansim.engine.state import LACERDA, Phase, Player, State
from kanbansim.rules.terms import DEPARTMENTS, MODELS, NONE, PARTS, Counted, Department

_ByDepartment = Annotated[Singles, DEPARTMENTS]
_ByModel = Annotated[Singles, MODELS]
_KINDS = 5  # of achievement: cars, upgrades, tested designs, training, and things held


class Features(Record):
    """Most lie between 0 and 1. `x[n]` with a small n is 1 when there are more than n of x."""

    players: Annotated[Singles, 2]
    weeks_to_go: Annotated[Singles, 3]
    meetings_to_go: Annotated[Singles, 3]
    stripe_distance: Annotated[Singles, 4]
    meeting_due: Single
    days_left: Single
    future: Single
    weeks_left: Single
    meeting_chance: Single
    meeting_soon: Single
    sandra_next: _ByDepartment
    sandra_today: Single
    workstation: Annotated[Singles, DESK]
    yet_to_work: Single
    rivals_above: Single

    banked_shifts: Annotated[Singles, 6]
    many_shifts: Single
    books: Annotated[Singles, 4]
    vouchers: Annotated[Singles, 3]
    slotted: Annotated[Singles, 4]
    generic: Annotated[Singles, 3]
    stored: Annotated[Singles, 5]
    part_types: Single
    desk: Annotated[Singles, 5]
    desk_without_part: Single
    cars: Annotated[Singles, 5]
    upgrades: Annotated[Singles, 3]
    many_upgrades: Single
    double_left: Single
    double_best: Single
    no_garage: Single
    garage_gains: Annotated[Singles, 3]
    unflipped: Single
    certifications: Annotated[Singles, 5]
    track_space: Single

    steps: Annotated[Singles, DEPARTMENTS, 5]
    track_pp: _ByDepartment
    track_margin: _ByDepartment
    tokens_in_reach: Single
    awards_in_reach: Single

    model_cars: _ByModel
    model_designs: _ByModel
    model_upgraded: _ByModel
    week_pp: Single
    weeks_pp: Single
    tested: Single
    tested_growth: Single
    untested: Single
    untested_with_design: Single
    untested_queued: Single
    claim_worths: Annotated[Singles, 2]
    claim_cheap: Single
    claim_contested: Single
    near_worth: Single
    designs_car_worth: Single
    upgradable: Annotated[Singles, 3]
    upgradable_by_swap: Single
    upgradable_from_warehouse: Single
    testable_designs: Annotated[Singles, 3]
    testable_ready: Single
    paired_designs: Single
    spaces_pp: Single

    queue: Annotated[Singles, 3]
    cars_near: Single
    demand_near: Single
    warehouse_parts: Single
    display_testable: Single
    display_queued: Single

    table_pp: Annotated[Singles, 4]
    hand_pp: Annotated[Singles, 2]
    speaking_pp: Single
    speaking_soon: Single
    second_speaker_pp: Single
    lasting_pp: Single
    room_to_grow: Single
    goal_designs: Single
    goal_steps: Single

    achievements: Annotated[Singles, _KINDS, 4]  # by kind, and by how many are missing
    limit_margins: Annotated[Singles, 2]
    achievement_designs: Single
    achievement_steps: Annotated[Singles, 3]
    achieved_pp: Single
    tokens_short: Single
    factory_goals: Annotated[Singles, 2]

    sandra_verdicts: Annotated[Singles, 4]
    sandra_exposed: Annotated[Singles, 4]
    sandra_one_short: Annotated[Singles, 2]

    lead: Single
    rival_weeks_pp: Single
    rival_slotted: Single
    rival_generic: Single
    rival_desk: Single
    rival_stored: Single
    rival_cars: Single
    rival_upgrades: Single
    rival_steps: Single
    rival_claims: Single
    rivals_to_work: Single

    solo_pp: Annotated[Singles, 6]
    solo_pile: Annotated[Singles, 2]
    solo_upgraded: Single
    solo_final_pp: Single
    solo_plans: _ByDepartment
    solo_workstations: Annotated[Singles, DESK]
    solo_extras: _ByDepartment
    solo_meeting_pp: Single
    solo_tested_pp: Single


FEATURES = dtype_of(Features)
FEATURE_COUNT = FEATURES.itemsize // 4


@kernel
def banked_pp(state: State, rules: Rules, seat: int) -> int:
    """Their score if the game ended now, but for the Final Goal."""
    player = state.players[seat]
    pp = player.pp + player.banked_shifts * rules.scoring.shift + leftovers_pp(player, rules, 0)
    for department in range(DEPARTMENTS):
        pp += track_pp(state, rules, seat, department)
    return pp + cars_pp(player, rules) + tested_pp(state, rules, player)


@kernel
def describe(f: Features, state: State, rules: Rules, calendar: Calendar, seat: int) -> float:
    """Fill in the features, and return the seat's lead in banked PP, to which the network's output is added."""
    clear(f)
    _time(f, state, rules, calendar, seat)
    _holdings(f, state, rules, seat)
    _training(f, state, rules, calendar, seat)
    _designs(f, state, rules, calendar, seat)
    _meeting(f, state, rules, calendar, state.players[seat])
    _final_goal(f, state, rules, seat)
    if state.player_count == 1:
        return _colleagues(f, state, rules, calendar)
    return _rivals(f, state, rules, calendar, seat)


@kernel
def _more_than(row: Singles, number: int) -> None:
    for place in range(len(row)):
        row[place] = number > place


@kernel
def _keep_greatest(row: Singles, worth: float) -> None:
    for place in range(len(row)):
        row[place], worth = max(float(row[place]), worth), min(float(row[place]), worth)


@kernel
def _is_yet_to_work(state: State, seat: int) -> bool:
    if has(OTHERS_WORK, state.phase) or state.phase == Phase.TURN:
        return state.workstations[seat] >= state.workstations[state.order[state.order_index]]
    return False


@kernel
def _time(f: Features, state: State, rules: Rules, calendar: Calendar, seat: int) -> None:
    _more_than(f.players, state.player_count - 2)
    _more_than(f.weeks_to_go, rules.end_leading - state.weeks)
    _more_than(f.meetings_to_go, rules.end_leading - state.meetings)
    _more_than(f.stripe_distance, rules.lap - state.pace_car - 1)
    f.meeting_due = state.meeting_due or in_meeting(state)
    f.days_left, f.future, f.weeks_left = (
        min(calendar.days_left, 20) / 10,
        calendar.future,
        min(calendar.weeks_left, 4) / 3,
    )
    f.meeting_chance, f.meeting_soon = calendar.meeting_chance, calendar.meeting_soon
    f.sandra_next[calendar.sandra_next] = 1
    f.sandra_today = calendar.sandra_wait == 0
    if state.workstations[seat] != NONE:
        f.workstation[state.workstations[seat]] = 1
        f.rivals_above = size(state.occupied & below(state.workstations[seat])) / state.worker_count
    f.yet_to_work = _is_yet_to_work(state, seat)


@kernel
def _holdings(f: Features, state: State, rules: Rules, seat: int) -> None:
    player = state.players[seat]
    _more_than(f.banked_shifts, player.banked_shifts)
    f.many_shifts = max(0, player.banked_shifts - len(f.banked_shifts)) / 4
    _more_than(f.books, player.books)
    _more_than(f.vouchers, player.vouchers)
    _more_than(f.slotted, player.slotted_speech)
    _more_than(f.generic, player.generic_speech)
    _more_than(f.stored, player.stored)
    _more_than(f.desk, size(player.desk))
    _more_than(f.cars, size(player.parked))
    _more_than(f.upgrades, size(player.upgraded))
    f.many_upgrades = max(0, size(player.upgraded) - len(f.upgrades)) / 4
    _more_than(f.certifications, size(player.certified))
    f.track_space = player.certification_space / 3
    f.no_garage = usable_garages(player, rules) == 0
    f.unflipped = size(player.unflipped)
    tiles = player.spare_tiles
    for garage in members(below(rules.open_garages) & ~player.parked | player.unflipped):
        tiles |= 0 if player.garage_tiles[garage] == NONE else bit(player.garage_tiles[garage])
    for tile in members(tiles):
        gain = rules.garage_sets[seat].tiles[tile]
        chosen = gain.training + gain.parts + gain.designs + (gain.option_count > 0)
        f.garage_gains[0] += gain.speech
        f.garage_gains[1] += (gain.shifts + gain.pp) / 2
        f.garage_gains[2] += (gain.books + gain.vouchers + chosen) / 4


@kernel
def _training(f: Features, state: State, rules: Rules, calendar: Calendar, seat: int) -> None:
    player, sandra = state.players[seat], rules.sandra
    for department in range(DEPARTMENTS):
        step = player.training[department]
        for place in range(5):
            f.steps[department, place] = step * 5 > place * rules.expert_step
        f.track_pp[department] = track_pp(state, rules, seat, department) / 5
        best_rival = 0
        for rival in members(below(state.worker_count) & ~bit(seat)):
            best_rival = max(best_rival, state.players[rival].training[department])
        f.track_margin[department] = max(-3, min(3, step - best_rival)) / 3
        nearness = max(0, step - rules.expert_step + 3) * (step < rules.expert_step) / 2
        f.tokens_in_reach += nearness * (state.award_tokens[department] > 0)
        f.awards_in_reach += nearness * (state.award_stacks[department].height > 0)
    department = calendar.sandra_next
    for later in range(len(f.sandra_verdicts)):
        if is_evaluated(state, rules, seat, department, player.training[department]):
            have = count_of(player, rules, sandra.counts[department])
            f.sandra_exposed[later] = -1 if sandra.nice else 1
            f.sandra_verdicts[later] = verdict_pp(rules, have, player.banked_shifts) / 5
            f.sandra_one_short[later // 2] += have == (sandra.nice_at_least - 1 if sandra.nice else sandra.at_most)
        department = department_after(rules, department)


@kernel
def _designs(f: Features, state: State, rules: Rules, calendar: Calendar, seat: int) -> None:
    player = state.players[seat]
    top = rules.part_values[rules.top_step]
    weekly = week_pp(state, rules, player)
    f.week_pp, f.weeks_pp = weekly / 15, weekly * calendar.weeks_left / 20
    f.tested = size(tested(player)) / 4
    f.tested_growth = (top * size(tested(player)) - tested_pp(state, rules, player)) * calendar.future / 6
    rivals_desks = near = queued = 0
    for rival in members(below(state.player_count) & ~bit(seat)):
        rivals_desks |= state.players[rival].desk
    for place in range(MODELS, rules.place_count):
        car = state.conveyor[place]
        if rules.straight[place] >= FIRST_EXIT and car != NONE:
            near |= bit(car)
            f.cars_near += 1 / 3
            f.demand_near += state.demand_tokens[car] > 0
    _more_than(f.queue, state.queue_length)

    for model in range(MODELS):
        designs = rules.model_designs[model]
        held = size(player.desk & designs)
        f.model_cars[model], f.model_designs[model] = player.cars[model] / 2, held / 2
        f.model_upgraded[model] = size(player.upgraded & designs) / 3
        untested = 0
        for design in members(player.upgraded & designs & ~player.testable):
            untested += rules.part_values[state.part_steps[rules.design_part[design]]]
        f.untested += untested / 10
        worth = (
            rules.models[model].value + untested + week_pp_per_car(state, rules, player, model) * calendar.weeks_left
        ) / 12
        left = held * (1 - f.no_garage)
        for place in range(state.queue_length):
            if state.queue[place] == model:
                queued |= designs
                if left > 0:
                    left -= 1
                    _keep_greatest(f.claim_worths, worth)
                    f.claim_cheap += 1 / rules.claim_shifts[place]
                    f.claim_contested += worth * (rivals_desks & designs != 0)
        f.untested_queued += untested / 10 * (queued & designs != 0)
        if held > 0:
            f.untested_with_design += untested / 10
            f.paired_designs += (held > 1) / 2
            f.designs_car_worth += worth / 2 * (left > 0)
            f.near_worth += worth * has(near, model) * (left > 0)
            for space in members(below(rules.models[model].upgrade_space_count) & ~state.covered_spaces[model]):
                f.spaces_pp = max(f.spaces_pp, rules.models[model].upgrade_spaces[space].pp / 4)
    _upgrades_in_reach(f, state, rules, player)
    for row in range(rules.rows):
        for column in range(rules.columns):
            if state.display[row, column] != NONE:
                f.display_testable += has(player.testable, state.display[row, column]) / 4
                f.display_queued += has(queued, state.display[row, column]) / 4


@kernel
def _upgrades_in_reach(f: Features, state: State, rules: Rules, player: Player) -> None:
    with_part = ready = 0
    f.double_left = not player.double_upgraded
    for part in range(PARTS):
        designs = player.desk & rules.part_designs[part]
        with_part |= designs
        covered = min(size(designs), player.parts[part])
        ready += covered
        f.part_types += (player.parts[part] > 0) / 4
        f.warehouse_parts += state.warehouses[part] / 8
        f.testable_ready += min(covered, size(designs & player.testable)) / 2
        if size(designs) > covered:
            f.upgradable_by_swap += has(state.recycling, part) * (player.stored > 0) / 2
            f.upgradable_from_warehouse += (state.warehouses[part] > 0) / 2
        if (
            designs
            and has(player.certified, Department.RND)
            and not (player.double_upgraded or has(state.doubled_parts, part))
        ):
            step = min(state.part_steps[part] + rules.double_steps, rules.top_step)
            f.double_best = max(f.double_best, rules.part_values[step] / 6)
    _more_than(f.upgradable, ready)
    _more_than(f.testable_designs, size(with_part & player.testable))
    f.desk_without_part = size(player.desk & ~with_part) / 2


@kernel
def _helpful_designs(player: Player, rules: Rules, count: Count) -> int:
    """How many desk designs could raise a count."""
    if counts_upgrades(count) or counts_tested(count):
        return size(player.desk & count.designs)
    if not counts_cars(count):
        return 0
    designs = 0
    for model in members(count.models):
        owned = player.cars[model] > 0
        if count.counted == Counted.CARS or owned == (count.counted == Counted.CARS_OF_ONE_MODEL):
            designs |= rules.model_designs[model]
    return size(player.desk & designs)


@kernel
def _steps_short(player: Player, rules: Rules, count: Count, missing: int) -> int:
    """The fewest training steps that raise a count of certifications or Expert departments by `missing`."""
    target = rules.certified_step if count.counted == Counted.CERTIFICATIONS else rules.expert_step
    steps = 0
    for gap in range(1, target + 1):
        for department in members(count.departments):
            if missing > 0 and player.training[department] == target - gap:
                steps += gap
                missing -= 1
    return steps


@kernel
def _is_training(count: Count) -> bool:
    return count.counted == Counted.CERTIFICATIONS or count.counted == Counted.EXPERT_DEPARTMENTS


@kernel
def _meeting(f: Features, state: State, rules: Rules, calendar: Calendar, player: Player) -> None:
    cards = player.goal_hand
    for place in range(state.table.count):
        cards |= bit(state.table.goals[place])
    for card in members(cards):
        goal = rules.goals[card]
        have, top = speaker_count(player, rules, goal), goal.multipliers[0]
        pp, in_hand = goal.pp * min(have, top) / 8, has(player.goal_hand, card)
        share = 0.5 if in_hand else 1.0
        if in_hand:
            _keep_greatest(f.hand_pp, pp)
        else:
            _keep_greatest(f.table_pp, pp)
            f.second_speaker_pp += goal.pp * min(have, top - 1) / 12
        if not counts_stock(goal.count):
            f.lasting_pp += share * pp / 2
            if have < top:
                f.room_to_grow += share * goal.pp * (top - have) / 24
                f.goal_designs += share * goal.pp * min(top - have, _helpful_designs(player, rules, goal.count)) / 12
                if _is_training(goal.count):
                    f.goal_steps += share * goal.pp / max(1, _steps_short(player, rules, goal.count, 1)) / 4
    own, place = float(f.hand_pp[0]), 0
    for _ in range(min(player.slotted_speech, len(f.table_pp))):
        if own >= f.table_pp[place]:
            f.speaking_pp += own / 2
            own = -1.0
        else:
            f.speaking_pp += f.table_pp[place] / 2
            place += 1
    f.speaking_soon = f.speaking_pp * calendar.meeting_soon


@kernel
def _final_goal(f: Features, state: State, rules: Rules, seat: int) -> None:
    player, tile = state.players[seat], final_goal_for(local(FINAL_GOAL), state, rules, seat, 0.0)
    tokens = player.slotted_speech + player.generic_speech
    for number in range(tile.achievement_count):
        achievement = tile.achievements[number]
        count, have = achievement.count, count_of(player, rules, achievement.count)
        missing = shortfall(have, least_needed(state, rules, seat, achievement), achievement.at_most)
        second_missing = second_shortfall(state, rules, seat, achievement)
        if missing + second_missing >= UNBOUNDED:
            continue
        pp, margin = net_pp(rules, achievement, have) / 6, achievement.at_most - have
        if achievement.has_second:
            margin = min(margin, achievement.second_at_most - count_of(player, rules, achievement.second_count))
        if margin < len(f.limit_margins):
            f.limit_margins[margin] += pp
        further = achievement.second_count if second_missing > missing else count
        _achievement(f, player, rules, further, missing + second_missing, pp)
        if missing + second_missing == 0:
            f.achieved_pp += pp * (tokens > 0) / 2
            f.tokens_short += pp * (tokens <= 0)
            tokens -= 1
            if achievement.pp_each and margin > 0:  # the network knows no such form, so the next unit stands as one
                _achievement(f, player, rules, count, 1, net_pp(rules, achievement, have + 1) / 6 - pp)
    for group in range(rules.factory_group_count):
        have = count_of(player, rules, rules.factory_groups[group].count)
        for place in range(rules.factory_dealt):
            missing = state.factory_numbers[group, place] - have
            if 0 < missing <= len(f.factory_goals) and open_to(state, seat, group, place):
                f.factory_goals[missing - 1] += 0.5


@kernel
def _achievement(f: Features, player: Player, rules: Rules, count: Count, missing: int, pp: float) -> None:
    if missing < 4:
        f.achievements[_kind(count), missing] += pp
    if missing > 0 and _is_training(count):
        steps = _steps_short(player, rules, count, missing)
        for place in range(len(f.achievement_steps)):  # within 3, 6 and 12 steps
            f.achievement_steps[place] += pp * max(0.0, 1 - steps / (3 << place))
    elif missing > 0:
        f.achievement_designs += pp * min(missing, _helpful_designs(player, rules, count)) / missing / missing


@kernel
def _kind(count: Count) -> int:
    """A count of the past stands with training, which also never falls and needs no design."""
    if counts_cars(count):
        return 0
    if counts_upgrades(count):
        return 1
    if counts_tested(count):
        return 2
    if counts_training(count) or counts_past(count):
        return 3
    if counts_stock(count):
        return 4
    raise NotImplementedError("a count that nobody handles")


@kernel
def _rivals(f: Features, state: State, rules: Rules, calendar: Calendar, seat: int) -> float:
    each = 1 / (state.player_count - 1)
    lead = float(banked_pp(state, rules, seat))
    queued = 0
    for place in range(state.queue_length):
        if state.queue[place] != NONE:
            queued |= rules.model_designs[state.queue[place]]
    for number in members(below(state.player_count) & ~bit(seat)):
        rival = state.players[number]
        lead -= each * banked_pp(state, rules, number)
        f.rival_weeks_pp += each * week_pp(state, rules, rival) * calendar.weeks_left / 20
        f.rival_slotted += each * rival.slotted_speech / 4
        f.rival_generic += each * rival.generic_speech / 3
        f.rival_desk += each * size(rival.desk) / 4
        f.rival_stored += each * (rival.stored + rival.vouchers) / 5
        f.rival_cars += each * size(rival.parked) / 4
        f.rival_upgrades += each * size(rival.upgraded) / 5
        f.rival_steps += (
            each
            * (rival.training[0] + rival.training[1] + rival.training[2] + rival.training[3] + rival.training[4])
            / 15
        )
        f.rival_claims += each * size(rival.desk & queued) / 2
        f.rivals_to_work += each * _is_yet_to_work(state, number)
    f.lead = max(-2.0, min(2.0, lead / 30))
    return lead


@kernel
def _colleagues(f: Features, state: State, rules: Rules, calendar: Calendar) -> float:
    solo, player = state.solo, state.players[0]
    for place in range(len(f.solo_pp)):
        f.solo_pp[place] = max(0.0, min(1.0, (player.pp + 6 - 6 * place) / 6))
    _more_than(f.solo_pile, solo.pile.height)
    f.solo_upgraded = size(solo.upgraded) * rules.solo.week_upgrade_pp / 6
    for place in range(solo.column_length):
        f.solo_plans[rules.solo.plan_departments[solo.column[place]]] += 1
    for seat in range(LACERDA, state.worker_count):
        if state.workstations[seat] != NONE:
            f.solo_workstations[state.workstations[seat]] = 1 + _is_yet_to_work(state, seat)
    for department in range(DEPARTMENTS):
        f.solo_extras[department] = rules.solo.always_extra or has(state.players[LACERDA].certified, department)
    for place in range(min(state.meetings + 1, state.table.count)):
        goal = rules.goals[state.table.goals[place]]
        f.solo_meeting_pp += goal.pp * goal.multipliers[0] * calendar.meeting_soon / 15
    f.solo_tested_pp = min(tested_pp(state, rules, player), 12) / 12
    theirs = colleagues_final_pp(state, rules)
    lead = float(banked_pp(state, rules, 0) - theirs)
    f.solo_final_pp, f.lead = theirs / 40, max(-2.0, min(2.0, lead / 30))
    return lead
