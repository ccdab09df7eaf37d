"""Lacerda's and Turczi's turns, at work and in meetings."""

from kanbansim.compiler.bits import bit, has, lowest, members, size
from kanbansim.compiler.jit import kernel
from kanbansim.compiler.memory import local
from kanbansim.engine.assembly import is_full, parts_accepted, place_new_car, push, roll_out, start_car
from kanbansim.engine.chance import draw, next_key, put_under
from kanbansim.engine.counts import track_position
from kanbansim.engine.design import restock_office
from kanbansim.engine.layout import FIRST_EXIT, STATIONS_EACH, Rules
from kanbansim.engine.logistics import lay_kanban_card
from kanbansim.engine.meeting import may_speak
from kanbansim.engine.rnd import free_upgrade_spaces, raised_step
from kanbansim.engine.sandra import sandra_department
from kanbansim.engine.solo.cards import next_part
from kanbansim.engine.solo.scoring import colleagues_score
from kanbansim.engine.state import CENTRAL, DECK, LACERDA, State, Stream
from kanbansim.engine.training import first_there_pp, step_up
from kanbansim.rules.terms import DEPARTMENTS, NONE, PARTS, Department


@kernel
def colleague_works(state: State, rules: Rules) -> None:
    department, steering = state.workstations[state.seat] // STATIONS_EACH, sandra_department(state)
    state.solo.parts_asked = 0
    _train(state, rules, department)
    extra = state.seat == LACERDA and (rules.solo.always_extra or has(state.players[LACERDA].certified, department))
    if department == Department.DESIGN:
        _take_designs(state, rules, rules.solo.columns[steering], extra)
        return
    if department == Department.LOGISTICS and state.seat == LACERDA and state.kanban_deck.height > 0:
        card = draw(state.kanban_deck)
        lay_kanban_card(state, rules, card, rules.solo.kanban_ways[card, steering])
    for _ in range(1 + extra):
        if department == Department.RND:
            _upgrade(state, rules)
        elif department == Department.ASSEMBLY:
            _provide(state, rules, steering)
        elif department == Department.LOGISTICS:
            _empty_warehouse(state, rules)
        else:
            _train(state, rules, steering)
    if department == Department.RND:
        _claim(state, rules)


@kernel
def _train(state: State, rules: Rules, department: int) -> None:
    colleague, player = state.players[state.seat], state.players[0]
    if has(colleague.expert, department):
        player.banked_shifts -= rules.solo.takes_shifts and player.banked_shifts > 0
        return
    step_up(state, colleague, department)
    colleagues_score(state, rules, first_there_pp(state, rules, department))
    if colleague.training[department] == rules.certified_step:
        colleague.certified |= bit(department)
        take_colleagues_space(state, rules, state.seat)
        if rules.solo.scores_certification_spaces:
            gain = rules.certification_spaces[track_position(colleague)]
            colleagues_score(state, rules, gain.pp + max(0, gain.speech) * rules.solo.token_pp)  # V12
    elif colleague.training[department] == rules.expert_step:
        colleague.expert |= bit(department)
        if state.award_tokens[department] > 0:
            state.award_tokens[department] -= 1
            _score_token(state, rules)


@kernel
def _score_token(state: State, rules: Rules) -> None:
    state.generic_supply += 1  # S14
    colleagues_score(state, rules, rules.solo.token_pp)


@kernel
def take_colleagues_space(state: State, rules: Rules, seat: int) -> None:
    colleague, player = state.players[seat], state.players[0]
    last = rules.certification_space_counts[size(colleague.certified)] - 1
    for choice in range(2):
        space = rules.solo.certification_spaces[seat - LACERDA, choice]
        colleague.certification_space = last - space if rules.solo.spaces_from_right else space  # S1
        if track_position(colleague) != track_position(player):
            return


@kernel
def _upgrade(state: State, rules: Rules) -> None:
    pile = state.solo.pile
    if pile.height == 0:  # S6
        return
    design = pile.cards[pile.height - 1]
    model, part = rules.design_model[design], rules.design_part[design]
    free, spaces = free_upgrade_spaces(state, rules, model), rules.models[model].upgrade_spaces
    if state.part_supply[part] == 0 or free == 0:
        return
    best = lowest(free)
    for space in members(free):
        if (spaces[space].pp, spaces[space].shifts, spaces[space].books) > (
            spaces[best].pp,
            spaces[best].shifts,
            spaces[best].books,
        ):
            best = space
    state.solo.upgraded |= bit(draw(pile))
    state.part_supply[part] -= 1
    state.covered_spaces[model] |= bit(best)
    state.upgraded_parts[model] |= bit(part)
    state.part_steps[part] = raised_step(state, rules, part, 0)
    marked = spaces[best].shifts > 0 or spaces[best].books > 0
    pp = rules.solo.scores_upgrade_spaces * spaces[best].pp + marked * rules.solo.marked_space_pp
    colleagues_score(state, rules, rules.part_values[state.part_steps[part]] + pp)


@kernel
def _claim(state: State, rules: Rules) -> None:
    if state.queue_length == 0:
        return
    best = 0
    for place in range(0 if state.seat == LACERDA else state.queue_length):
        if rules.models[state.queue[place]].value > rules.models[state.queue[best]].value:  # S7
            best = place
    state.players[state.seat].cars[state.queue[best]] += 1
    state.queue[best] = NONE
    state.turn.claims += 1


@kernel
def _provide(state: State, rules: Rules, steering: int) -> None:
    in_supply = 0
    for part in range(PARTS):
        in_supply |= int(state.part_supply[part] > 0) << part
    part = next_part(state, rules, in_supply)
    for later in range(0 if part == NONE else DEPARTMENTS):
        model = rules.solo.models[(steering + later) % DEPARTMENTS]
        if not is_full(state, rules, model) and has(parts_accepted(state, model, state.assembly[model]), part):
            state.part_supply[part] -= 1
            start_car(state, model, part)
            place = push(state, rules, rules.straight[model])
            while NONE < place < FIRST_EXIT:
                place = push(state, rules, rules.turning[place] if state.seat == LACERDA else rules.straight[place])
            if place != NONE:
                colleagues_score(state, rules, rules.exit_gains[place - FIRST_EXIT].pp)
                if roll_out(state, rules):
                    _score_token(state, rules)
            place_new_car(state, model, model)
            return


@kernel
def _empty_warehouse(state: State, rules: Rules) -> None:
    kept, stocked = state.solo.kept_parts, 0
    for part in range(PARTS):
        stocked |= int(state.warehouses[part] > 0) << part
    taken = next_part(state, rules, stocked)
    if taken == NONE:
        return
    state.part_supply[taken] += state.warehouses[taken] - 1
    state.warehouses[taken] = 0
    kept[taken] += 1
    total, cheapest, least = 0, 0, 1 << 30
    for part in range(PARTS):
        total += kept[part]
        value = rules.part_values[state.part_steps[part]]
        if kept[part] > 0 and value <= least:
            cheapest, least = cheapest * (value == least) | bit(part), value
    if total > rules.solo.kept_parts:
        for _ in range(next_key(state, Stream.KEPT_PARTS) % size(cheapest)):
            cheapest &= cheapest - 1
        kept[lowest(cheapest)] -= 1
        state.part_supply[lowest(cheapest)] += 1


@kernel
def _take_designs(state: State, rules: Rules, column: int, extra: bool) -> None:
    """Columns count from 1, and 0 stands for the First Office stacks."""
    taken, central = local(DECK), state.stacks[CENTRAL]
    taken.height = 0
    for row in range(rules.rows):
        if column == 0 and state.stacks[row].height > 0:  # S16
            put_under(taken, draw(state.stacks[row]))
            restock_office(state, row)  # S8
        elif 0 < column <= rules.columns and state.display[row, column - 1] != NONE:
            put_under(taken, state.display[row, column - 1])
            state.display[row, column - 1] = NONE
    if extra and central.height > 0:
        put_under(taken, draw(central))
    while taken.height:
        design = draw(taken)
        if rules.design_part[design] == NONE:
            put_under(central, design)
            colleagues_score(state, rules, rules.solo.blank_design_pp)
        else:
            put_under(state.solo.pile, design)


@kernel
def colleague_speaks(state: State, rules: Rules) -> bool:
    """Returns whether he could (S9)."""
    table, seat = state.table, state.seat
    tokens = state.meetings + 1 if seat == LACERDA else rules.solo.turczi_tokens
    for place in range(table.count):
        tokens -= has(table.speakers[place], seat)
    goals = table.count - (state.players[0].played_goal and not rules.solo.speak_on_played_goal)  # S3
    for number in range(goals if tokens > 0 else 0):
        place = number if seat == LACERDA else goals - 1 - number
        if may_speak(state, rules, seat, place):
            goal = rules.goals[table.goals[place]]
            colleagues_score(
                state, rules, goal.pp * (goal.multipliers[size(table.speakers[place])] if seat == LACERDA else 1)
            )
            table.speakers[place] |= bit(seat)
            return True
    return False
