"""Where every car is: in garages, on the test track, on the conveyor, or else in the supply."""

from kanbansim.compiler.bits import below, bit, has, size
from kanbansim.engine.state import Phase, Player
from kanbansim.notation.actions import place_phrase, place_spelling
from kanbansim.notation.loading.entries import Box, Entry, as_set
from kanbansim.notation.loading.spellings import gain_in
from kanbansim.notation.loading.stocks import rest_in_supply
from kanbansim.notation.loading.table import Table
from kanbansim.rules.phrases import amount, gain_phrase
from kanbansim.rules.terms import MODEL_NAMES, NONE, Department, title


def read_cars(table: Table) -> None:
    state, rules = table.state, table.rules
    for seat, entry, player in table.each_worker():
        if seat < len(table.players):
            _read_garages(table, seat, entry, player)
        else:
            player.cars[:] = entry["cars"].counts("model", MODEL_NAMES)
    _read_test_track(table)

    names = table.notation.plates
    conveyor = table["assembly"]["conveyor"].table(names, place_spelling)
    supply = table["supply"]["cars"].table(MODEL_NAMES)
    state.conveyor[:] = NONE
    state.conveyor[: len(names)] = [conveyor[name].among("model", MODEL_NAMES) for name in names]
    for model, name in enumerate(MODEL_NAMES):
        first_plate = names[rules.straight[model]]
        if not conveyor[first_plate].given and rules.models[model].cars > 1:
            conveyor[first_plate].require(first_plate not in conveyor, "a first plate is never empty")
            state.conveyor[rules.straight[model]] = model
            table.assume(conveyor[first_plate], f"taken to hold one {title(name)} car, as at setup")
        conveyor[names[model]].require(state.conveyor[model] in (model, NONE), f"only a {title(name)} car starts here")

    in_hand = [state.turn.car] if table.phase in (Phase.PARKING, Phase.FORK) else []
    for model, name in enumerate(MODEL_NAMES):
        found = [*in_hand, *state.conveyor, *state.queue[: state.queue_length]].count(model)
        found += sum(int(player.cars[model]) for _, _, player in table.each_worker())
        total, start = int(rules.models[model].cars), conveyor[names[model]]
        if table.phase == Phase.FORK and state.turn.model == model:
            start.require(not start.given, f"{place_phrase(names[model])} stays empty until the push has ended")
        elif names[model] not in conveyor and found + supply[name].number() < total:
            state.conveyor[model], found = model, found + 1
        state.car_supply[model] = rest_in_supply(supply[name], found, total, f"{title(name)} cars")


def _read_test_track(table: Table) -> None:
    state, rnd, claims = table.state, table["rnd"], table["turn"]["claims"]
    state.pace_car = rnd["pace_car"].number(0, table.rules.lap - 1)
    cars = [car.among("model", MODEL_NAMES) for car in rnd["test_track"].items(table.rules.queue_limit, "cars")]
    state.queue_length, state.queue[: len(cars)] = len(cars), cars
    state.turn.claims = gaps = cars.count(NONE)
    may_claim = has(state.turn.departments, Department.RND) or table.broke_off
    rnd["test_track"].require(may_claim or not gaps, "has a gap, which only a claim in the turn under way leaves")
    claims.agrees(Entry.number, gaps, f"the test track has {amount(gaps, 'gap')}")
    rnd["test_track"].require(gaps or table.phase != Phase.PARKING, "needs a null where the car was just claimed")


def _read_garages(table: Table, seat: int, entry: Entry, player: Player) -> None:
    rules, count = table.rules, table.rules.open_garages + 1
    written = entry["garages"].items(count, "garages")
    written += [Entry(None, f"{entry['garages'].path}.{number + 1}") for number in range(len(written), count)]
    garages = [garage.table_or_its("car", ("tile", "unflipped")) for garage in written]
    player.garages[:] = NONE
    for number, garage in enumerate(garages):
        model = player.garages[number] = garage["car"].among("model", MODEL_NAMES)
        if model != NONE:
            player.parked |= bit(number)
            player.cars[model] += 1
            player.testable |= rules.model_designs[model]
        if garage["unflipped"].switch():
            is_delayed = rules.delayed and (number < count - 1 or rules.padlock_delayed)
            garage["unflipped"].require(is_delayed and model != NONE, "needs Delayed Tuning, and a car on the tile")
            player.unflipped |= bit(number)
    is_open = has(player.certified, Department.ASSEMBLY) or not garages[-1]["car"].given
    garages[-1].require(is_open, f"is locked until {table.name(seat)} is certified in Assembly")
    from_the_left = not rules.planner or player.parked == below(size(player.parked))
    entry["garages"].require(from_the_left, "with The Planner, garages fill from the left")
    if seat == table.state.seat:
        stray = table.state.turn.just_parked & ~player.unflipped
        table["turn"]["just_parked"].require(not stray, "is only for garages whose tiles are unflipped")
    _read_garage_tiles(table, seat, entry, [garage["tile"] for garage in garages])


def _read_garage_tiles(table: Table, seat: int, entry: Entry, written: list[Entry]) -> None:
    rules, player = table.rules, table.state.players[seat]
    *tiles, padlock = table.notation.garage_tiles[seat]
    known = f"the padlock tile is {gain_phrase(padlock)}"
    written[-1].agrees(lambda tile: gain_in(tile, [*tiles, padlock]), padlock, known)
    faces = list(map(gain_phrase, tiles))
    box = Box("garage tile", faces, lambda tile: gain_phrase(gain_in(tile, tiles)), table.chance)
    placed, covered = [box.take(tile) for tile in written[:-1]], _garages_with_tiles(table, seat, written[:-1])
    for garage, tile in enumerate(written[:-1]):
        tile.require(garage in covered or not tile.given, "this garage has no tile yet")
    spare = box.take_seen(entry["spare_tiles"])
    keeps_spares = rules.planner or rules.delayed
    entry["spare_tiles"].require(keeps_spares or not spare, "only The Planner and Delayed Tuning have spare tiles")

    unknown = [garage for garage in covered if placed[garage] == NONE]
    yet_to_pay = any(not has(player.parked & ~player.unflipped, garage) for garage in unknown)
    if unknown and len({faces[tile] for tile in box.left}) > 1 and (yet_to_pay or rules.delayed):
        table.assume(entry["garages"], "the tiles that are left out are dealt at random")
    player.garage_tiles[:] = NONE
    player.garage_tiles[covered] = box.deal(entry["garages"], [placed[garage] for garage in covered])
    player.garage_tiles[rules.open_garages] = len(tiles)
    player.spare_tiles = as_set([*spare, *box.left]) if keeps_spares else 0


def _garages_with_tiles(table: Table, seat: int, written: list[Entry]) -> list[int]:
    state, garages = table.state, list(range(len(written)))
    if table.rules.delayed:
        return [garage for garage in garages if has(state.players[seat].parked, garage)]
    if table.phase != Phase.GARAGE_PLANNING or seat < state.seat:
        return garages
    table.players[seat]["garages"].require(not state.players[seat].parked, "holds a car before its tiles are laid out")
    laid = sum(tile.given for tile in written) if seat == state.seat else 0
    table.position["seat"].require(laid < len(written), f"{table.name(seat)} has laid out every tile")
    return garages[:laid]
