"""The solo game's Plan and Selection cards, and its result."""

from kanbansim.compiler.bits import has
from kanbansim.engine.packing import plan_cards, selection_cards
from kanbansim.engine.phases import SELECTION, after_work, in_pause
from kanbansim.engine.state import LACERDA, TURCZI, Phase, Stream
from kanbansim.notation.loading.cards import deck_and_discards
from kanbansim.notation.loading.entries import Box, Entry, as_set, stack
from kanbansim.notation.loading.stocks import MOST_PP
from kanbansim.notation.loading.table import Table
from kanbansim.rules.files import canonical
from kanbansim.rules.limits import COLLEAGUES
from kanbansim.rules.phrases import amount
from kanbansim.rules.ruleset import in_box
from kanbansim.rules.terms import DEPARTMENT_NAMES, NONE, PART_NAMES

_ENDS = ("top", "bottom")
_RESHUFFLE = "reshuffle"


def read_solo(table: Table) -> None:
    state, solo, player = table.state, table["solo"], table.state.players[0]
    holders = _holding_cards(table)
    _read_selection_cards(table, holders)
    _read_plan_cards(table, len(holders))
    part = solo["evening_part"]
    state.solo.evening_part = part.among("part", PART_NAMES)
    if table.phase == Phase.RESTOCKING:
        part.needed("the part on the Selection card that was just drawn")
        part.require(state.solo.column_length, "no Plan card is left over")
    else:
        part.require(not part.given, "belongs only in the phase restocking")

    player.highest_pp = solo["highest_pp"].number(0, MOST_PP, default=player.highest_pp)
    state.solo.rank = solo["rank"].among("rank", list(in_box(table.notation.rule_set.solo.ranks)))
    fired = player.pp <= 0 and (table.is_over or table.rules.solo.fires_at_once)
    verdict = "the player would have been fired" if fired else "the player cannot have been fired"
    solo["fired_after"].require(bool(player.fired) == bool(fired), f"on {player.pp} PP {verdict}")


def _is_past_the_swap(table: Table) -> bool:
    return table.phase in (Phase.MEETING, Phase.NEXT_GOAL) or (in_pause(table.state) and after_work(table.state))


def _holding_cards(table: Table) -> list[int]:
    """A colleague keeps his cards from his move until the evening's swap."""
    state, colleagues = table.state, [LACERDA, TURCZI]
    if table.is_over:
        return [seat for seat in colleagues if table.workers[seat]["selection_card"].given]
    if state.day == 0 or _is_past_the_swap(table):
        return []
    moved = state.order[: state.order_index] if has(SELECTION, state.phase) else colleagues
    return [seat for seat in colleagues if seat in moved]


def _selection_in(entry: Entry) -> tuple[str, str]:
    card = entry.table(("part", "end"))
    return PART_NAMES[card["part"].one_of("part", PART_NAMES)], _ENDS[card["end"].one_of("end", _ENDS)]


def _read_selection_cards(table: Table, holders: list[int]) -> None:
    state, solo = table.state, table["solo"]
    box = Box("Selection card", selection_cards(table.notation.rule_set), _selection_in, table.chance)
    entries = {seat: table.workers[seat]["selection_card"] for seat in (LACERDA, TURCZI)}
    held = {seat: box.take(entry) for seat, entry in entries.items()}
    known, discards = box.take_each(solo["selection_deck"]), box.take_each(solo["selection_discards"])
    for seat, entry in entries.items():
        entry.require(seat in holders or not entry.given, f"{table.name(seat)} holds no card at this point of the day")
        if seat in holders and not entry.given:
            table.assume(entry, "dealt at random")
        state.solo.selections[seat - LACERDA] = box.deal(entry, [held[seat]])[0] if seat in holders else NONE
    deck, discards = deck_and_discards(box, solo["selection_deck"], known, solo["selection_discards"], discards)
    stack(state.solo.selection_deck, deck)
    state.solo.selection_discards = as_set(discards)


def _plan_in(entry: Entry) -> tuple[str, int] | str:
    if isinstance(entry.value, str) and canonical(entry.word()) == _RESHUFFLE:
        return _RESHUFFLE
    card = entry.table(("department", "parts"))
    parts = {part.one_of("part", PART_NAMES) for part in card["parts"].items()}
    return DEPARTMENT_NAMES[card["department"].one_of("department", DEPARTMENT_NAMES)], as_set(parts)


def _read_plan_cards(table: Table, held: int) -> None:
    state, rules, solo = table.state, table.rules.solo, table["solo"]
    cards = plan_cards(table.notation.rule_set)
    faces = [(name, int(rules.plan_parts[card])) for card, (name, _) in enumerate(cards)]
    box, reshuffle = Box("Plan card", [*faces, _RESHUFFLE], _plan_in, table.chance), len(cards)

    column = box.take_seen(solo["plan_column"])
    in_the_evening = _is_past_the_swap(table) or (table.is_over and not held and len(column) < rules.plan_column)
    length = rules.plan_column - (COLLEAGUES if in_the_evening else held)
    example = 'such as {"department": "rnd", "parts": ["motor"]}'
    solo["plan_column"].require(len(column) == length, f"should have {amount(length, 'card')} now, {example}")
    taken = box.take_each(solo["plans_taken"]) or [NONE] * held
    solo["plans_taken"].require(len(taken) == held, f"should have {amount(held, 'card')} now")
    known, discards = box.take_each(solo["plan_deck"]), box.take_each(solo["plan_discards"])
    solo.require(reshuffle not in (*column, *taken, *discards), "the Reshuffle card is always in the Plan deck")

    # Until it first turns up, the Reshuffle card is at the bottom, and the days tell how many cards lie above it.
    above = len(cards) - rules.plan_column - COLLEAGUES * max(0, state.day - 1)
    others = as_set(range(reshuffle))
    taken = box.deal(solo["plans_taken"], taken, others)
    left = len(box.left) - (reshuffle in box.left) - known.count(NONE) - discards.count(NONE)
    if solo["plan_deck"].given and not solo["plan_discards"].given:
        discards = [NONE] * (left + (reshuffle in box.left))
    elif above >= 0 and not solo["plan_discards"].given:
        discards = [NONE] * (left - above)
    discards = box.deal(solo["plan_discards"], discards, others)
    if above >= 0 and reshuffle in box.left:
        known += [NONE] * (len(box.left) - known.count(NONE))
        if known[-1] == NONE:
            known[-1] = box.take(Entry(_RESHUFFLE))
    deck = box.deal_the_rest(solo["plan_deck"], known)

    state.shuffles[Stream.PLAN] = 1 if above >= 0 and deck[-1] == reshuffle else 2
    state.solo.column_length, state.solo.column[:length] = length, column
    state.solo.plans_taken, state.solo.plan_discards = as_set(taken), as_set(discards)
    stack(state.solo.plan_deck, deck)
