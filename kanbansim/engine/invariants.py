"""What must be true between any two actions, under any rule set.

The checker calls none of the engine's rules. It is compiled, since reading a record from Python is slow.
"""

from kanbansim.compiler.bits import below, bit, has, members, size
from kanbansim.compiler.jit import entry, kernel
from kanbansim.engine.actions import MAX_ACTIONS, Choices
from kanbansim.engine.layout import DESK, FIRST_EXIT, MAX_DECK, Capacity, Rules
from kanbansim.engine.phases import at_task, in_gain, in_meeting, in_orientation, in_pause
from kanbansim.engine.state import (
    CENTRAL,
    LACERDA,
    MAX_OWED_CHOICES,
    MAX_TABLE,
    SANDRA,
    TURCZI,
    Deck,
    Firing,
    Phase,
    Player,
    State,
)
from kanbansim.rules.limits import MAX_EFFECTS, MAX_FACTORY_DEALT, MAX_GARAGES, MAX_GOALS
from kanbansim.rules.terms import DEPARTMENTS, MODELS, NONE, PARTS, SOURCES, Department, Source


@entry
def check_invariants(state: State, rules: Rules, choices: Choices) -> None:
    """Raise AssertionError unless all is well. `choices` holds the legal actions of `state`."""
    _check_choices(state, choices)
    _check_clock(state, rules, choices)
    _check_figures(state, rules)
    _check_owed(state, rules)
    _check_effects(state, rules)
    for seat in range(rules.player_count):
        player = state.players[seat]
        _check_holdings(player, rules)
        _check_garages(player, rules, seat)
    for seat in range(state.worker_count):
        _check_training(state, rules, seat)
    if rules.player_count == 1:
        _check_colleagues(state, rules)
        _check_solo_cards(state, rules)
        _check_firing(state, rules)
    _check_parts(state, rules)
    _check_cars(state, rules)
    _check_designs(state, rules)
    _check_upgrades(state, rules)
    _check_cards(state, rules)
    _check_awards(state, rules)
    _check_books_and_vouchers(state, rules)
    _check_tokens(state, rules)
    _check_ledger(state, rules)


@kernel
def _joined(seen: int, more: int) -> int:
    assert not seen & more, "a tile or card is in two places"
    return int(seen | more)


@kernel
def _with(seen: int, card: int) -> int:
    assert 0 <= card < MAX_DECK, "a tile or card has no such number"
    return _joined(seen, bit(card))


@kernel
def _with_deck(seen: int, deck: Deck) -> int:
    assert 0 <= deck.height <= MAX_DECK, "a deck's height is out of range"
    for place in range(deck.height):
        seen = _with(seen, deck.cards[place])
    return seen


@kernel
def _limit(player: Player, capacity: Capacity, department: int) -> int:
    return capacity.certified if has(player.certified, department) else capacity.uncertified


@kernel
def _in_turn(state: State) -> bool:
    """With difficulty card 9, a gain of negative PP can end the game in the middle of one."""
    return at_task(state) or state.players[0].fired == Firing.AT_ONCE


@kernel
def _check_choices(state: State, choices: Choices) -> None:
    assert (choices.count == 0) == (state.phase == Phase.OVER), "there is a legal action until the game is over"
    assert choices.count <= MAX_ACTIONS, "more legal actions than fit"
    actions = choices.actions
    for one in range(choices.count):
        for other in range(one):
            assert actions[one] != actions[other], "an action is offered twice"


@kernel
def _check_clock(state: State, rules: Rules, choices: Choices) -> None:
    turn = state.turn
    assert state.player_count == rules.player_count and 0 <= state.seat < state.worker_count, "no such seat"
    assert state.worker_count == (3 if rules.player_count == 1 else rules.player_count), "wrong number of workers"
    assert choices.count <= 1 or state.seat < rules.player_count, "a colleague is asked to choose"
    assert 0 <= state.weeks <= state.day <= rules.last_day, "the day or the week is out of range"
    assert 0 <= state.meetings <= state.day, "more meetings than days"
    assert 0 <= state.pace_car < rules.lap, "the Pace Car is off the track"
    assert 0 <= turn.shifts_spent <= rules.most_shifts and turn.workstation_shifts >= 0, "too many shifts spent"
    assert 0 <= turn.swaps <= rules.recycling_swaps, "too many swaps"
    assert size(turn.departments) <= 1 + has(turn.departments, Department.ADMINISTRATION), "too many departments"
    assert min(turn.waiting_shifts, turn.waiting_books, turn.waiting_vouchers) >= 0, "a waiting gain is negative"
    if not _in_turn(state):
        assert turn.waiting_shifts + turn.waiting_books + turn.waiting_vouchers == 0, "gains wait outside a turn"
    if state.phase == Phase.OVER and not state.players[0].fired:
        ended = max(state.weeks, state.meetings) >= rules.end_leading
        ended = ended and min(state.weeks, state.meetings) >= rules.end_trailing
        assert ended != state.cut_off and (ended or state.day == rules.last_day), "the game ended at the wrong time"
        best = rules.player_count
        for seat in range(rules.player_count):
            player = state.players[seat]
            best = min(best, player.rank)
            for rival in range(rules.player_count):
                assert player.pp <= state.players[rival].pp or player.rank < state.players[rival].rank, "wrong rank"
        assert best == 1, "nobody is ranked first"


@kernel
def _check_figures(state: State, rules: Rules) -> None:
    occupied = 0
    for figure in members(below(state.worker_count) | bit(SANDRA)):
        workstation = state.workstations[figure]
        if workstation == NONE:
            assert figure != SANDRA and state.day <= 1, "a figure is off the board"
        elif figure == SANDRA and state.sandra_beside:
            assert not rules.sandra.skips_full and workstation < DESK, "Sandra has no workstation"
        else:
            assert not has(occupied, workstation), "two figures share a workstation"
            assert 0 <= workstation < DESK or (workstation == DESK and figure == SANDRA), "no such workstation"
            occupied |= bit(workstation)
    assert occupied == state.occupied, "the occupied workstations disagree with the figures"


@kernel
def _check_owed(state: State, rules: Rules) -> None:
    owed = state.turn.owed
    assert min(owed.training, owed.parts, owed.designs) >= 0, "less than nothing is owed"
    assert 0 <= owed.choice_count <= MAX_OWED_CHOICES, "more choices are owed than fit"
    total = owed.training + owed.parts + owed.designs + owed.choice_count
    assert owed.anything or total == 0, "a gain would be forgotten"
    assert total > 0 or not in_gain(state), "a gain is chosen without cause"
    assert not owed.anything or rules.gains_need_choices, "a gain is owed without cause"
    assert not owed.anything or (_in_turn(state) and state.phase != Phase.TURN), "a gain is owed between tasks"


@kernel
def _check_effects(state: State, rules: Rules) -> None:
    fired = state.players[0].fired != Firing.NOT_FIRED
    if in_pause(state) and not fired:
        assert at_task(state) and state.phase != Phase.TURN and state.day > 0, "the day pauses without cause"
        assert state.turn.departments == 0, "someone works in a pause"
    powers = 0
    for number in range(MAX_EFFECTS):
        effect, in_all, most_at_once = rules.effects[number], 0, 0
        powers |= effect.powers
        for seat in range(rules.player_count):
            uses, owed = state.effects.uses[seat, number], state.effects.owed[seat, number]
            assert 0 <= uses <= effect.most_times, "an effect was used too often"
            assert not uses or not effect.powers & ~state.players[seat].powers, "a power was used but is not held"
            assert owed == 0 or (owed > 0 and effect.gain.needs_choices), "an effect owes a choice without cause"
            may_wait = at_task(state) or in_meeting(state) or fired
            assert owed == 0 or may_wait, "an effect's choices were never asked for"
            assert owed == 0 or seat != state.seat or state.phase != Phase.TURN, "a choice is owed between tasks"
            in_all, most_at_once = in_all + uses, most_at_once + int(uses > 0)
        assert in_all < effect.most_times_in_all + max(1, most_at_once), "an effect was used too often in all"
    for seat in range(rules.player_count):
        player = state.players[seat]
        assert not player.powers & ~powers, "a player holds what is no power"
        assert not rules.seat_powers[seat] & ~player.powers, "a seat has lost its power"
        assert rules.effect_count or not player.pp_from[Source.EFFECTS.value], "PP come from no effect"


@kernel
def _check_holdings(player: Player, rules: Rules) -> None:
    pp = stored = 0
    for source in range(SOURCES):
        pp += player.pp_from[source]
    for part in range(PARTS):
        assert player.parts[part] >= 0, "stored parts are negative"
        stored += player.parts[part]
    assert pp == player.pp, "the sources do not sum to the PP"
    assert player.pp >= 0 or not rules.scoring.floor_at_0, "PP are below the floor"
    assert abs(player.pp) < 1 << 27, "PP are close to overflowing"
    assert stored == player.stored, "the number stored disagrees with the parts"
    assert stored <= _limit(player, rules.storage, Department.LOGISTICS), "storage is over capacity"
    assert size(player.desk) <= _limit(player, rules.desk, Department.DESIGN), "a desk is over capacity"
    slots = _limit(player, rules.speech_slots, Department.ADMINISTRATION)
    assert 0 <= player.slotted_speech <= slots, "Speech slots are over capacity"
    assert 0 <= player.banked_shifts <= rules.bank_limit, "the bank is over capacity or overdrawn"
    assert min(player.books, player.vouchers, player.aside_speech, player.generic_speech) >= 0, "a holding is negative"


@kernel
def _check_garages(player: Player, rules: Rules, seat: int) -> None:
    unlocked = below(rules.open_garages + has(player.certified, Department.ASSEMBLY))
    assert not player.parked & ~unlocked, "a car is in a locked garage"
    assert not rules.planner or player.parked == below(size(player.parked)), "a Planner skipped a garage"
    assert not player.unflipped & ~(player.parked if rules.delayed else 0), "a tile is unflipped without cause"
    tiles = player.spare_tiles
    for garage in range(MAX_GARAGES):
        assert has(player.parked, garage) == (player.garages[garage] != NONE), "the parked cars disagree with garages"
        if player.garage_tiles[garage] == NONE:
            assert not has(player.parked, garage), "a car stands on no tile"
        else:
            tiles = _with(tiles, player.garage_tiles[garage])
    padlock = rules.garage_sets[seat].tile_count
    assert player.garage_tiles[rules.open_garages] == padlock, "the padlock tile has moved"
    assert size(tiles) > rules.open_garages and not tiles & ~below(padlock + 1), "garage tiles are not conserved"
    testable = 0
    for model in range(MODELS):
        cars = 0
        for garage in members(player.parked):
            cars += player.garages[garage] == model
        assert cars == player.cars[model], "the cars by model disagree with the garages"
        if cars:
            testable |= rules.model_designs[model]
    assert testable == player.testable, "the testable designs disagree with the cars"


@kernel
def _check_training(state: State, rules: Rules, seat: int) -> None:
    player = state.players[seat]
    for department in range(DEPARTMENTS):
        steps = player.training[department]
        assert 0 <= steps <= rules.expert_step, "training is off the track"
        assert has(player.certified, department) == (steps >= rules.certified_step), "certification disagrees"
        assert has(player.expert, department) == (steps == rules.expert_step), "expertise disagrees with training"
        assert (0 < player.arrival[department] <= state.arrivals) == (steps > 0), "arrival disagrees with training"
    if rules.awards_face_up and seat < rules.player_count:
        assert player.awards_seen == below(DEPARTMENTS), "a face-up Award is unseen"
    else:
        assert not player.awards_seen & ~player.expert, "only an Expert sees Awards"
    section, space = size(player.certified), player.certification_space
    if space == NONE:
        waiting = seat > state.seat or state.phase == Phase.STARTING_SPACE or state.phase == Phase.GARAGE_PLANNING
        yet_to_start = (in_orientation(state) and waiting) or (state.day == 0 and state.players[0].fired != 0)
        moving = (state.phase == Phase.CERTIFICATION or state.players[0].fired == Firing.AT_ONCE) and state.seat == seat
        assert moving or yet_to_start, "a marker is off the Certification Track"
    else:
        assert 0 <= space < rules.certification_space_counts[section], "no such certification space"
        for rival in range(seat):
            other = state.players[rival]
            assert size(other.certified) != section or other.certification_space != space, "two markers share a space"


@kernel
def _check_colleagues(state: State, rules: Rules) -> None:
    solo, table = state.solo, state.table
    for seat in range(LACERDA, TURCZI + 1):
        colleague = state.players[seat]
        held = colleague.stored + colleague.books + colleague.vouchers + colleague.banked_shifts
        held += colleague.slotted_speech + colleague.generic_speech + abs(colleague.pp)
        tiles = colleague.desk | colleague.upgraded | colleague.goal_hand | colleague.kanban_hand
        assert not held and not tiles | colleague.factory_goals | colleague.awards_seen, "a colleague holds something"
        workstation = state.workstations[seat]
        assert workstation == NONE or workstation % 2 == (seat == LACERDA), "a colleague is on the wrong workstation"
        spoken = 0
        for place in range(table.count):
            spoken += has(table.speakers[place], seat)
        tokens = state.meetings + 1 if seat == LACERDA else rules.solo.turczi_tokens
        assert spoken <= tokens, "a colleague has spoken too often"
    kept = 0
    for part in range(PARTS):
        assert solo.kept_parts[part] >= 0, "kept parts are negative"
        kept += solo.kept_parts[part]
    assert kept <= rules.solo.kept_parts, "the colleagues keep too many parts"
    for place in range(solo.pile.height):
        assert rules.design_part[solo.pile.cards[place]] != NONE, "a design with no part is in the pile"


@kernel
def _check_solo_cards(state: State, rules: Rules) -> None:
    solo, reshuffle_card = state.solo, rules.solo.plan_card_count
    plans = _with_deck(0, solo.plan_deck)
    assert has(plans, reshuffle_card), "the Reshuffle card is not in the Plan deck"
    plans = _joined(_joined(plans, solo.plan_discards), solo.plans_taken)
    assert 0 <= solo.column_length <= rules.solo.plan_column, "the Plan column is over capacity"
    for place in range(solo.column_length):
        plans = _with(plans, solo.column[place])
    assert plans == below(reshuffle_card + 1), "Plan cards are not conserved"
    selections, held = _with_deck(solo.selection_discards, solo.selection_deck), 0
    for number in range(2):
        if solo.selections[number] != NONE:
            selections = _with(selections, solo.selections[number])
            held += 1
    assert selections == below(rules.solo.selection_card_count), "Selection cards are not conserved"
    assert held == size(solo.plans_taken), "the cards of the day disagree"
    assert held == 2 or state.phase != Phase.COLLEAGUE_WORKS, "a colleague works without his cards"


@kernel
def _check_firing(state: State, rules: Rules) -> None:
    player, over = state.players[0], state.phase == Phase.OVER
    assert not player.fired or (over and player.pp <= 0), "the player is fired without cause, or plays on"
    assert player.fired or player.pp > 0 or not (over or rules.solo.fires_at_once), "the player should be fired"
    assert player.fired != Firing.AT_ONCE or rules.solo.fires_at_once, "the player is fired out of turn"
    assert not over or player.rank == 1 + (player.fired != 0), "winning disagrees with being fired"
    rank = state.solo.rank
    if rank != NONE:
        assert over and not player.fired and 0 <= rank < rules.solo.rank_count, "a rank without a win"
        assert player.pp >= rules.solo.ranks[rank].pp, "a rank without its PP"


@kernel
def _check_parts(state: State, rules: Rules) -> None:
    for part in range(PARTS):
        assert min(state.part_supply[part], state.warehouses[part]) >= 0, "a stock of parts is negative"
        total = state.part_supply[part] + state.warehouses[part] + has(state.recycling, part)
        total += state.solo.kept_parts[part] + size(
            (state.solo.upgraded | state.solo.retired) & rules.part_designs[part]
        )
        for model in range(MODELS):
            total += has(state.assembly[model], part)
        for seat in range(rules.player_count):
            total += state.players[seat].parts[part] + size(state.players[seat].upgraded & rules.part_designs[part])
        assert total == rules.part_supply[part], "parts are not conserved"
    assert size(state.recycling) == size(state.ledger.recycling), "the recycling pool has changed size"
    for model in range(MODELS):
        assert size(state.assembly[model]) <= rules.models[model].assembly_spaces, "assembly is over capacity"


@kernel
def _check_cars(state: State, rules: Rules) -> None:
    assert 0 <= state.queue_length <= rules.queue_limit, "the queue is over capacity"
    gaps = 0
    for place in range(state.queue_length):
        gaps += state.queue[place] == NONE
    assert gaps == (state.turn.claims if _in_turn(state) else 0), "the queue has a stray gap"
    in_hand = state.turn.car if state.phase == Phase.PARKING or state.phase == Phase.FORK else NONE
    for model in range(MODELS):
        assert state.car_supply[model] >= 0, "a stock of cars is negative"
        assert state.conveyor[model] == model or state.conveyor[model] == NONE, "a start space holds another model"
        total = state.car_supply[model] + (in_hand == model)
        for place in range(rules.place_count):
            total += state.conveyor[place] == model
        for place in range(state.queue_length):
            total += state.queue[place] == model
        for seat in range(state.worker_count):
            total += state.players[seat].cars[model]
        assert total == rules.models[model].cars, "cars are not conserved"
    for place in range(rules.place_count, FIRST_EXIT):
        assert state.conveyor[place] == NONE, "a car is off the conveyor"


@kernel
def _check_designs(state: State, rules: Rules) -> None:
    seen = _with_deck(_joined(state.solo.upgraded, state.solo.retired), state.solo.pile)
    for row in range(rules.rows):
        for column in range(rules.columns):
            if state.display[row, column] != NONE:
                seen = _with(seen, state.display[row, column])
    for stack in range(CENTRAL + 1):
        seen = _with_deck(seen, state.stacks[stack])
    for seat in range(rules.player_count):
        seen = _joined(_joined(seen, state.players[seat].desk), state.players[seat].upgraded)
    assert seen == below(rules.design_count), "designs are not conserved"


@kernel
def _check_upgrades(state: State, rules: Rules) -> None:
    upgraded, doubles = state.solo.upgraded | state.solo.retired, 0
    for seat in range(rules.player_count):
        player = state.players[seat]
        assert has(player.certified, Department.RND) or not player.double_upgraded, "an uncertified Double Upgrade"
        upgraded |= player.upgraded
        doubles += player.double_upgraded
    assert doubles == size(state.doubled_parts), "the doubled parts disagree with the players"
    for model in range(MODELS):
        designs, covered, parts = upgraded & rules.model_designs[model], state.covered_spaces[model], 0
        for design in members(designs):
            assert rules.design_part[design] != NONE, "a design with no part is upgraded"
            parts |= bit(rules.design_part[design])
        choosing = state.phase == Phase.UPGRADE_SPACE and state.turn.model == model
        assert size(covered) + choosing == size(designs), "the covered spaces disagree with the upgrades"
        assert not covered & ~below(rules.models[model].upgrade_space_count), "no such upgrade space"
        assert parts == state.upgraded_parts[model], "a model's upgraded parts disagree with the upgrades"
    for part in range(PARTS):
        doubled = int(has(state.doubled_parts, part))
        steps = (size(upgraded & rules.part_designs[part]) - doubled) * rules.upgrade_steps
        steps += doubled * rules.double_steps
        assert state.part_steps[part] == min(steps, rules.top_step), "a part's value disagrees with its upgrades"


@kernel
def _check_cards(state: State, rules: Rules) -> None:
    table = state.table
    goals, kanban = _with_deck(state.goal_discards, state.goal_deck), _with_deck(0, state.kanban_deck)
    fired = state.players[0].fired
    meeting = state.phase == Phase.MEETING or state.phase == Phase.COLLEAGUE_SPEAKS or fired == Firing.AT_ONCE
    assert 0 <= table.count <= MAX_TABLE, "the meeting room is over capacity"
    for place in range(table.count):
        goals = _with(goals, table.goals[place])
        assert size(table.speakers[place]) <= rules.goals[table.goals[place]].multiplier_count, "too many speakers"
        assert meeting or not table.speakers[place], "a token is on a goal outside a meeting"
    picking = state.phase == Phase.NEXT_GOAL
    for seat in range(rules.player_count):
        player = state.players[seat]
        goals, kanban = _joined(goals, player.goal_hand), _joined(kanban, player.kanban_hand)
        picked = player.next_goal != NONE
        assert picked == (picking and seat < state.seat), "a goal is picked out of turn"
        if picked:
            goals = _with(goals, player.next_goal)
        gone = int(picking) + int(picked) + int(player.played_goal)
        if rules.player_count == 1:  # the picks go straight into the room, and nobody draws after being fired
            gone += table.count * picking + (fired == Firing.MEETING)
        assert size(player.goal_hand) + gone == rules.setup.goal_hand, "a hand of goals is the wrong size"
        assert size(player.kanban_hand) == rules.setup.kanban_hand, "a hand of Kanban cards is the wrong size"
    assert goals == below(rules.goal_count), "Performance Goals are not conserved"
    assert kanban == below(rules.kanban_card_count), "Kanban cards are not conserved"
    assert 0 <= state.final_goal < rules.final_goal_count, "no such Final Goal"
    face_up = 0
    for place in range(rules.demand_face_up):
        face_up = _with(face_up, state.demand[place])
    assert _with_deck(face_up, state.demand_stack) == below(MODELS), "Demand tiles are not conserved"
    for model in range(MODELS):
        most = rules.models[model].demand_tokens if has(face_up, model) else 0
        assert 0 <= state.demand_tokens[model] <= most, "a Demand tile has the wrong number of tokens"


@kernel
def _check_awards(state: State, rules: Rules) -> None:
    """Each tile that has left the game matches, in kind, one that the ledger says was taken."""
    present = state.award_box
    for department in range(DEPARTMENTS):
        assert state.award_stacks[department].height <= rules.award_stack, "an Award stack is over capacity"
        present = _with_deck(present, state.award_stacks[department])
    gone = below(rules.award_tile_count) ^ present
    for seat in range(rules.player_count):
        taken = 0
        for department in range(DEPARTMENTS):
            kind = state.ledger.seats[seat].award_taken[department]
            if kind != NONE:
                match = NONE
                for tile in members(gone):
                    if rules.award_kinds[tile] == kind:
                        match = tile
                assert match != NONE and has(state.players[seat].expert, department), "Award tiles are not conserved"
                gone &= ~bit(match)
                taken += 1
        assert taken == state.players[seat].awards_taken, "the Awards taken disagree with the ledger"
    assert gone == 0, "Award tiles are not conserved"


@kernel
def _check_books_and_vouchers(state: State, rules: Rules) -> None:
    assert min(state.book_supply, state.voucher_supply, state.generic_supply) >= 0, "a supply is negative"
    books = state.book_supply + state.turn.waiting_books
    vouchers = state.voucher_supply + state.turn.waiting_vouchers
    for seat in range(rules.player_count):
        books += state.players[seat].books
        vouchers += state.players[seat].vouchers
    assert books == rules.book_supply, "Books are not conserved"
    assert vouchers == rules.voucher_supply, "Vouchers are not conserved"


@kernel
def _check_tokens(state: State, rules: Rules) -> None:
    generic = state.generic_supply
    for model in range(MODELS):
        generic += state.demand_tokens[model]
    for department in range(DEPARTMENTS):
        assert 0 <= state.award_tokens[department] <= rules.award_tokens, "an Award stack's tokens are out of range"
        generic += state.award_tokens[department]
    for group in range(rules.factory_group_count):
        for place in range(rules.factory_dealt):
            left, earned = state.factory_tokens[group, place], 0
            for seat in range(rules.player_count):
                earned += has(state.players[seat].factory_goals, group * MAX_FACTORY_DEALT + place)
            assert 0 <= left <= rules.factory_tokens[place] - earned, "a Factory Goal has paid too often"
            generic += left
    for seat in range(rules.player_count):
        player = state.players[seat]
        generic += player.generic_speech
        own = player.slotted_speech + player.aside_speech
        for place in range(state.table.count):
            own += has(state.table.speakers[place], seat)
        assert own == rules.setup.speech_tokens, "a player's Speech tokens are not conserved"
    assert generic == rules.generic_supply, "Generic tokens are not conserved"


@kernel
def _check_ledger(state: State, rules: Rules) -> None:
    """Its narrow fields would disagree with the players' if they overflowed."""
    ledger = state.ledger
    goal_pp, goal_speeches, goal_plays = ledger.goal_pp, ledger.goal_speeches, ledger.goal_plays
    pp = speeches = plays = 0
    for goal in range(MAX_GOALS):
        pp += int(goal_pp[goal])
        speeches += int(goal_speeches[goal])
        plays += int(goal_plays[goal])
    for seat in range(rules.player_count):
        player = state.players[seat]
        pp -= player.pp_from[Source.MEETINGS.value]
        speeches -= player.speeches
        assert player.speeches == ledger.seats[seat].speeches, "the speeches disagree with the ledger"
        assert player.penalties == ledger.seats[seat].penalties, "the penalties disagree with the ledger"
        plays -= state.meetings + int(player.played_goal or state.phase == Phase.NEXT_GOAL)
    assert pp == 0 and speeches == 0 and plays == 0, "the ledger disagrees with the meetings"
