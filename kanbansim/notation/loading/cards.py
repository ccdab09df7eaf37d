"""Goals, Kanban cards and Demand tiles."""

from collections import Counter

from kanbansim.compiler.bits import bit, has, members, size
from kanbansim.engine.counts import count_of
from kanbansim.engine.state import SANDRA, Firing, Phase
from kanbansim.notation.loading.entries import Box, Entry, as_set, stack
from kanbansim.notation.loading.table import Table
from kanbansim.rules.limits import MAX_FACTORY_DEALT
from kanbansim.rules.phrases import amount, count_phrase, listing
from kanbansim.rules.ruleset import in_box
from kanbansim.rules.terms import MODEL_NAMES, NONE


def read_cards(table: Table) -> None:
    table.state.final_goal = table.position["final_goal"].one_of("Final Goal", table.notation.final_goals)
    _read_performance_goals(table)
    _read_kanban_cards(table)
    _read_demand(table)


def _hand(table: Table, seat: int, entry: Entry, box: Box, count: int) -> list[int]:
    """A view shows a rival's hand as empty."""
    cards = box.take_each(entry) or [NONE] * count
    entry.require(len(cards) == count, f"should have {amount(count, 'card')} now, with null for one that is not known")
    if NONE in cards and seat == table.state.seat and not table.is_over:
        table.assume(entry, "the hand of the seat to act is dealt at random")
    return cards


def _read_kanban_cards(table: Table) -> None:
    box = Box.of_names("Kanban card", table.notation.kanban_cards, table.chance)
    deck, count = table["logistics"]["kanban_deck"], table.rules.setup.kanban_hand
    hands = [_hand(table, seat, entry["kanban_cards"], box, count) for seat, entry, _ in table.each_player()]
    known = box.take_each(deck)
    for (_, entry, player), hand in zip(table.each_player(), hands, strict=True):
        player.kanban_hand = as_set(box.deal(entry["kanban_cards"], hand))
    stack(table.state.kanban_deck, box.deal_the_rest(deck, known))


def _read_performance_goals(table: Table) -> None:
    state, meeting = table.state, table["meeting"]
    box, picking = Box.of_names("Performance Goal", table.notation.goals, table.chance), table.phase == Phase.NEXT_GOAL
    _read_room(table, box)
    hands = []
    for seat, entry, player in table.each_player():
        has_picked = picking and seat < state.seat
        entry["next_goal"].require(has_picked or not entry["next_goal"].given, f"{table.name(seat)} has picked no goal")
        gone = int(player.played_goal or picking or player.fired == Firing.MEETING) + int(has_picked)
        gone += state.table.count * (picking and table.is_solo)  # the solo player's picks go straight into the room
        hand = _hand(table, seat, entry["performance_goals"], box, int(table.rules.setup.goal_hand - gone))
        hands.append((hand, [box.take(entry["next_goal"])] * int(has_picked)))
        state.ledger.goal_plays[seat] = state.meetings + int(player.played_goal or picking)
    known, discards = box.take_each(meeting["deck"]), box.take_each(meeting["discards"])
    for (_, entry, player), (hand, pick) in zip(table.each_player(), hands, strict=True):
        player.goal_hand = as_set(box.deal(entry["performance_goals"], hand))
        player.next_goal = box.deal(entry["next_goal"], pick)[0] if pick else NONE
    if state.meetings and not meeting["discards"].given and not meeting["deck"].given:
        table.assume(meeting["discards"], "left out, so the goals of past meetings can be drawn again")
    deck, discards = deck_and_discards(box, meeting["deck"], known, meeting["discards"], discards)
    stack(state.goal_deck, deck)
    state.goal_discards = as_set(discards)


def deck_and_discards(
    box: Box, deck: Entry, known: list[int], discards: Entry, discarded: list[int]
) -> tuple[list[int], list[int]]:
    """The cards that are nowhere else are in the deck, unless only the deck is given."""
    if deck.given and not discards.given:
        return box.deal(deck, known), box.deal_the_rest(discards, discarded)
    discarded = box.deal(discards, discarded)
    return box.deal_the_rest(deck, known), discarded


def _read_room(table: Table, box: Box) -> None:
    state, rules, room, entry = table.state, table.rules, table.state.table, table["meeting"]["table"]
    speaking = table.phase == Phase.MEETING or table.broke_off
    for _, written, player in table.each_player():
        player.played_goal = written["played_goal"].switch()
        written["played_goal"].require(speaking or not player.played_goal, "is true only during a meeting")
    played = sum(bool(player.played_goal) for _, _, player in table.each_player())
    picks = rules.solo.goals_picked if table.is_solo else len(table.players)
    goals = entry.items()
    if table.phase == Phase.NEXT_GOAL or state.players[0].fired == Firing.MEETING:
        entry.require(len(goals) < (picks if table.is_solo else 1), "the last meeting's goals have been discarded")
    else:
        count = max(rules.room, picks * bool(state.meetings)) + played
        since = f", since played_goal is true of {amount(played, 'player')}" if speaking else ""
        entry.require(len(goals) == count, f"should have {amount(count, 'Performance Goal')}{since}")

    room.count = len(goals)
    for place, written in enumerate(goals):
        goal = written.table_or_its("goal", ("speakers",))
        card = room.goals[place] = box.take(goal["goal"].needed("its number"))
        speakers, most = goal["speakers"].set_of(table.figure), int(rules.goals[card].multiplier_count)
        goal["speakers"].require(not has(speakers, SANDRA), "Sandra does not speak")
        goal["speakers"].require(speaking or not speakers, "tokens lie on a goal only during a meeting")
        goal["speakers"].require(size(speakers) <= most, f"this goal has room for {amount(most, 'token')}")
        room.speakers[place] = speakers

    passes = table["meeting"]["passes"]
    room.passes = passes.number(0, len(table.workers) - 1 if table.phase == Phase.MEETING else 0)
    for earlier in range(1, room.passes + 1):
        seat = state.order[(state.order_index - earlier) % state.worker_count]
        may_pass = seat >= state.player_count or state.players[seat].played_goal
        passes.require(may_pass, f"{table.name(seat)} cannot have passed before playing a goal")


def _read_demand(table: Table) -> None:
    state, rules, assembly = table.state, table.rules, table["assembly"]
    box, tiles = Box.of_names("Demand tile", MODEL_NAMES, table.chance), assembly["demand"].items()
    example = 'such as {"model": "city", "tokens": 2}'
    assembly["demand"].require(
        len(tiles) == rules.demand_face_up, f"should have {amount(rules.demand_face_up, 'tile')}, {example}"
    )
    for place, written in enumerate(tiles):
        tile = written.table(("model", "tokens"))
        model = state.demand[place] = box.take(tile["model"].needed("the model"))
        state.demand_tokens[model] = (
            tile["tokens"].needed("the Speech tokens on it").number(0, int(rules.models[model].demand_tokens))
        )
    stack(state.demand_stack, box.deal_the_rest(assembly["demand_stack"], box.take_each(assembly["demand_stack"])))


def read_factory_goals(table: Table) -> None:
    entry, groups = table.position["factory_goals"], in_box(table.notation.rule_set.factory_goals.groups)
    tiles = [item.table(("group", "number", "tokens", "earned_by")) for item in entry.items()]
    of_group = [tile["group"].one_of("group of Factory Goals", list(groups)) for tile in tiles]
    dealt = table.rules.factory_dealt
    for number, (name, group) in enumerate(groups.items()):
        own = [tile for tile, its_group in zip(tiles, of_group, strict=True) if its_group == number]
        example = f'{{"group": "{name}", "number": {group.tiles[0]}}}'
        entry.require(len(own) == dealt, f"should have {amount(dealt, 'tile')} of the group {name}, such as {example}")
        own.sort(key=lambda tile: tile["number"].needed("the number on the tile").number())
        asked = [tile["number"].number() for tile in own]
        in_the_box = f"the group {name} has the tiles {listing(map(str, sorted(group.tiles)))}"
        entry.require(
            Counter(asked) <= Counter(group.tiles), f"lists {' and '.join(map(str, asked))}, and {in_the_box}"
        )
        for place, tile in enumerate(own):
            _read_factory_goal(table, number, place, tile, f"{asked[place]} {count_phrase(group)}")


def _read_factory_goal(table: Table, group: int, place: int, tile: Entry, asked: str) -> None:
    state, rules, dealt = table.state, table.rules, int(table.rules.factory_tokens[place])
    number = state.factory_numbers[group, place] = tile["number"].number()
    count = rules.factory_groups[group].count
    reached = [seat for seat, _, player in table.each_player() if count_of(player, rules, count) >= number]
    earned = as_set(reached[: dealt - tile["tokens"].number(0, dealt)])
    if tile["earned_by"].given:
        earned = tile["earned_by"].set_of(lambda seat: seat.number(1, len(table.players)) - 1)
    left = state.factory_tokens[group, place] = tile["tokens"].number(default=max(0, dealt - size(earned)))
    tile.require(
        size(earned) + left <= dealt,
        f"began with {amount(dealt, 'token')}, and has paid {size(earned)} with {left} left",
    )
    for seat in members(earned):
        state.players[seat].factory_goals |= bit(group * MAX_FACTORY_DEALT + place)
    if not rules.factory_counts_vary:  # no such count ever falls, and the tile pays the moment that it is reached
        for seat in range(len(table.players)):
            tile.require(seat in reached or not has(earned, seat), f"{table.name(seat)} has not reached {asked}")
            unpaid = seat in reached and left and not has(earned, seat)
            tile.require(not unpaid, f"{table.name(seat)} has {asked}, and would have taken one of its tokens")
