"""What is counted: PP, parts, Books, Vouchers and tokens. Whatever is nowhere else is in the supply."""

from kanbansim.compiler.bits import has, size
from kanbansim.engine.gains import capacity
from kanbansim.engine.scoring import standing
from kanbansim.engine.state import Player
from kanbansim.notation.loading.entries import Entry
from kanbansim.notation.loading.table import Table
from kanbansim.rules.phrases import amount
from kanbansim.rules.terms import MODEL_NAMES, PART_NAMES, Department, Source, title

MOST_PP = 10_000_000
_PLURALS = {"battery": "Batteries", "body": "Bodies", "electronics": "Electronics"}


def rest_in_supply(supply: Entry, elsewhere: int, total: int, plural: str) -> int:
    found = elsewhere + supply.number()
    if found > total or (supply.given and found < total):
        hint = f"; correct {supply.path}, or leave it out" if elsewhere <= total else ""
        Entry(None).refuse(f"the position has {found} {plural}, and the game has {total}{hint}")
    return int(total - elsewhere)


def read_holdings(table: Table) -> None:
    state, rules = table.state, table.rules
    for seat, entry, player in table.each_player():
        entry["seat"].agrees(Entry.number, seat + 1, f"this is player {seat + 1} of the list")
        _read_pp(table, entry, player)
        player.banked_shifts = entry["banked_shifts"].number(0, rules.bank_limit)
        player.books, player.vouchers = entry["books"].number(), entry["vouchers"].number()
        player.rolled_out[:] = entry["cars_rolled_out"].counts("model", MODEL_NAMES)
        player.penalties = state.ledger.seats[seat].penalties = entry["penalties"].number(0, rules.last_day)
        _read_speech(table, seat, entry, player)


def read_supplies(table: Table) -> None:
    state, rules = table.state, table.rules
    turn, supply, players = state.turn, table["supply"], [player for _, _, player in table.each_player()]
    books, vouchers = sum(player.books for player in players), sum(player.vouchers for player in players)
    if table.broke_off:  # the gains that were waiting are in no list
        turn.waiting_books = max(0, rules.book_supply - books - supply["books"].number(default=rules.book_supply))
        turn.waiting_vouchers = max(
            0, rules.voucher_supply - vouchers - supply["vouchers"].number(default=rules.voucher_supply)
        )
    state.book_supply = rest_in_supply(supply["books"], books + turn.waiting_books, rules.book_supply, "Books")
    state.voucher_supply = rest_in_supply(
        supply["vouchers"], vouchers + turn.waiting_vouchers, rules.voucher_supply, "Vouchers"
    )
    tokens = sum(player.generic_speech for player in players) + state.demand_tokens.sum()
    tokens += state.award_tokens.sum() + state.factory_tokens.sum()
    state.generic_supply = rest_in_supply(
        supply["generic_speech"], tokens, rules.generic_supply, "Generic Speech tokens"
    )


def _read_pp(table: Table, entry: Entry, player: Player) -> None:
    pp = entry["pp"].needed("the player's PP").number(0 if table.rules.scoring.floor_at_0 else -MOST_PP, MOST_PP)
    names = table.notation.pp_sources
    sources = entry["pp_by_source"].table(names)
    by_source = [sources[name].number(-MOST_PP, MOST_PP) for name in names]
    if sources.given:
        sources.require(
            sum(by_source) == pp, f"adds up to {sum(by_source)}, but pp is {pp}; correct it, or leave it out"
        )
    else:
        by_source[Source.START] = pp
    player.pp, player.highest_pp, player.pp_from[list(names.values())] = pp, max(0, pp), by_source
    table.state.ledger.goal_pp[0] += player.pp_from[Source.MEETINGS]


def _read_speech(table: Table, seat: int, entry: Entry, player: Player) -> None:
    state, speech = table.state, entry["speech"].table(("slotted", "aside", "generic"))
    own = table.rules.setup.speech_tokens
    slots = int(capacity(player, table.rules.speech_slots, Department.ADMINISTRATION))
    spoken = sum(bool(has(speakers, seat)) for speakers in state.table.speakers[: state.table.count])
    slotted = player.slotted_speech = speech["slotted"].number()
    speech["slotted"].require(slotted <= slots, f"is {slotted}, and {table.name(seat)} has {amount(slots, 'slot')}")
    in_use = f"{slotted} of the player's {own} tokens are slotted, and {spoken} are on goals"
    speech.require(slotted + spoken <= own, in_use)
    player.aside_speech, player.generic_speech = own - slotted - spoken, speech["generic"].number()
    speech["aside"].agrees(Entry.number, player.aside_speech, in_use)
    player.speeches = state.ledger.seats[seat].speeches = entry["speeches"].number(default=spoken)
    state.ledger.goal_speeches[seat] = player.speeches


def read_parts(table: Table) -> None:
    """The Upgraded Designs must have been read, since each of them holds a part for good."""
    state, rules, solo = table.state, table.rules, table["solo"]
    upgraded = state.solo.upgraded | state.solo.retired
    for _, entry, player in table.each_player():
        player.parts[:] = entry["parts"].counts("part", PART_NAMES)
        player.stored, upgraded = player.parts.sum(), upgraded | player.upgraded
    state.warehouses[:] = table["logistics"]["warehouses"].counts("part", PART_NAMES)
    state.solo.kept_parts[:] = solo["kept_parts"].counts("part", PART_NAMES)
    _read_recycling(table)
    spaces = table["assembly"]["spaces"].table(MODEL_NAMES)
    for model, name in enumerate(MODEL_NAMES):
        spaces[name].items(int(rules.models[model].assembly_spaces), "parts")
        state.assembly[model] = spaces[name].names("part", PART_NAMES)

    supply = table["supply"]["parts"].table(PART_NAMES)
    for part, name in enumerate(PART_NAMES):
        found = state.warehouses[part] + state.solo.kept_parts[part] + size(upgraded & rules.part_designs[part])
        found += sum(bool(has(parts, part)) for parts in (state.recycling, *state.assembly))
        found += sum(player.parts[part] for _, _, player in table.each_player())
        plural = _PLURALS.get(name, f"{title(name)}s")
        state.part_supply[part] = rest_in_supply(supply[name], found, rules.part_supply[part], plural)

    for _, entry, player in table.each_player():
        room = capacity(player, rules.storage, Department.LOGISTICS)
        entry["parts"].require(player.stored <= room, f"has {player.stored} parts, and the storage holds {room}")
    kept, most = state.solo.kept_parts.sum(), rules.solo.kept_parts
    solo["kept_parts"].require(kept <= most, f"has {kept} parts, and the colleagues keep at most {most}")


def _read_recycling(table: Table) -> None:
    state, entry, dealt = table.state, table.position["recycling"], table.rules.setup.recycling_parts
    if dealt:
        entry.needed("the parts in the pool")
    state.recycling = state.ledger.recycling = entry.names("part", PART_NAMES)
    fewest = dealt - list(table.rules.part_supply).count(0)
    entry.require(fewest <= size(state.recycling) <= dealt, f"should have {amount(dealt, 'different part')}")


def read_ranks(table: Table) -> None:
    standings = [standing(player, player.pp) for _, _, player in table.each_player()]
    for seat, entry, player in table.each_player():
        if table.is_over:
            player.rank = 1 + bool(player.fired) + sum(other > standings[seat] for other in standings)
        why = f"the result gives {player.rank}" if table.is_over else "the game is not over"
        entry["rank"].agrees(Entry.number, player.rank, why)
