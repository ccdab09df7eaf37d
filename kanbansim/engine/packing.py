"""A rule set as the record that the engine reads."""

import hashlib
from collections.abc import Iterable, Sequence

from kanbansim.compiler.bits import below, bit, has, highest
from kanbansim.compiler.records import Ints, blank
from kanbansim.engine import layout
from kanbansim.engine.counts import OF_CARS, OF_TESTED, OF_UPGRADES
from kanbansim.engine.layout import UNBOUNDED
from kanbansim.rules import forms, limits, ruleset
from kanbansim.rules.consistency import plates_in_order
from kanbansim.rules.effects import Standing
from kanbansim.rules.ruleset import RuleSet, in_box
from kanbansim.rules.terms import (
    COUNT_NAMES,
    DEPARTMENT_NAMES,
    DEPARTMENTS,
    EVENT_NAMES,
    GAIN_NAMES,
    MODEL_NAMES,
    MODELS,
    NONE,
    PART_NAMES,
    Counted,
    Department,
)

# What only a car, an upgrade or a certification can change.
_STEADY_COUNTS = OF_CARS | OF_UPGRADES | OF_TESTED | bit(Counted.CERTIFICATIONS)


def pack(source: RuleSet, players: int) -> layout.Rules:
    source, rules = source.at(players), blank(layout.Rules)
    rules.player_count = players
    _fill(rules.numbered, range(layout.MAX_DECK))
    pack_gains(rules.gain_options, gain_options(source), source)
    for section in (_player, _turn, _training, _designs, _rnd, _assembly, _logistics, _sandra, _goals, _ending):
        section(rules, source)
    _effects(rules, source)
    rules.gains_need_choices = any(gain.needs_choices for gain in source.gains())
    if players == 1:
        _solo(rules, source)
    return rules


def designs(source: RuleSet) -> list[tuple[str, str]]:
    """Each design's model and part, in the engine's order."""
    return [(model, part) for model in MODEL_NAMES for part in source.models[model].designs]


def garage_tiles(source: RuleSet, seat: int) -> list[forms.Gain]:
    """A seat's free tiles, with blanks for any garage left over, and then its padlock tile."""
    tiles = source.garages.sets[source.garages.seats[seat]]
    return [*tiles.tiles, *[forms.Gain()] * (source.garages.open - len(tiles.tiles)), tiles.padlock]


def _player(rules: layout.Rules, source: RuleSet) -> None:
    setup = source.setup
    _fill(rules.setup.pp, (setup.pp + bonus for bonus in setup.starting_pp))
    gains = [bonus if isinstance(bonus, forms.Gain) else forms.Gain() for bonus in setup.seat_bonus]
    pack_gains(rules.setup.seat_gains, gains, source)
    _copy(rules.setup, setup, "shifts", "books", "vouchers", "speech_tokens", "slotted_speech")
    rules.setup.goal_hand = setup.performance_goals
    rules.setup.kanban_hand = setup.kanban_cards
    rules.setup.recycling_parts = source.recycling.parts
    _fill(rules.part_supply, (source.parts[part].supply for part in PART_NAMES))
    rules.book_supply = source.supply.books
    rules.voucher_supply = source.supply.vouchers
    rules.generic_supply = source.supply.generic_speech
    for name in ("desk", "storage", "speech_slots"):
        _copy(getattr(rules, name), getattr(source.player, name), "uncertified", "certified")
    rules.bank_limit = source.player.bank


def _turn(rules: layout.Rules, source: RuleSet) -> None:
    _fill(rules.workstation_shifts, (shifts for name in DEPARTMENT_NAMES for shifts in source.workstations[name]))
    _copy(rules, source.turn, "most_shifts", "gains_wait")
    rules.recycling_swaps = source.recycling.swaps


def _training(rules: layout.Rules, source: RuleSet) -> None:
    training = source.training
    rules.train_shifts, rules.train_books = training.shifts, training.books
    _copy(rules, training, "certified_step", "expert_step", "award_tokens", "awards_face_up")
    for section, spaces in source.certification_track.items():
        rules.certification_space_counts[int(section)] = len(spaces)
        pack_gains(rules.certification_spaces[int(section) * limits.MAX_CERTIFICATION_SPACES :], spaces, source)
    rules.award_stack = training.award_stack
    awards = in_box(source.awards)
    pack_gains(rules.award_gains, [award.gain for award in awards.values()], source)
    tiles = [name for name, award in awards.items() for _ in range(award.tiles)]
    rules.award_tile_count = _fill(rules.award_kinds, map(list(awards).index, tiles))
    _fill(rules.award_identities, _identities(tiles))


def _designs(rules: layout.Rules, source: RuleSet) -> None:
    tiles = designs(source)
    rules.design_count = _fill(rules.design_identities, _identities(tiles))
    for design, (model, part) in enumerate(tiles):
        rules.design_model[design] = MODEL_NAMES.index(model)
        rules.model_designs[MODEL_NAMES.index(model)] |= 1 << design
        rules.design_part[design] = NONE
        if part in PART_NAMES:
            rules.design_part[design] = PART_NAMES.index(part)
            rules.part_designs[PART_NAMES.index(part)] |= 1 << design
    rules.designs_with_parts = sum(rules.part_designs)
    rules.select_shifts = source.design.shifts
    rules.rows = source.design.rows
    rules.columns = pack_gains(rules.column_gains, source.design.columns, source)
    rules.office_stack = source.design.first_office_stack


def _rnd(rules: layout.Rules, source: RuleSet) -> None:
    for packed, name in zip(rules.models, MODEL_NAMES, strict=True):
        model = source.models[name]
        _copy(packed, model, "value", "cars", "demand_tokens", "assembly_spaces")
        packed.upgrade_space_count = pack_gains(packed.upgrade_spaces, model.upgrade_spaces, source)
        _fill(packed.upgrade_twins, _twins(model.upgrade_spaces))
    spaces = [source.models[name].upgrade_spaces for name in MODEL_NAMES]
    every = [gain for gains in spaces for gain in gains]
    different = [gain for gain, twins in zip(every, _twins(every), strict=True) if not twins]
    rules.upgrade_gain_count = pack_gains(rules.upgrade_gains, different, source)
    for number, gain in enumerate(different):
        _fill(rules.upgrade_gain_spaces[number], (_bits(gains, [gain]) for gains in spaces))
    upgrades = source.upgrades
    rules.upgrade_shifts, rules.upgrade_pp = upgrades.shifts, upgrades.pp
    rules.upgrade_steps, rules.double_steps = upgrades.steps, upgrades.double_steps
    rules.top_step = _fill(rules.part_values, upgrades.part_values) - 1
    rules.lap = source.test_track.lap
    rules.queue_limit = _fill(rules.claim_shifts, source.test_track.claim_shifts)
    rules.pace_per_claim = source.test_track.pace_per_claim
    pack_gains([rules.claim_gain], [source.test_track.claim_gain], source)
    rules.open_garages = source.garages.open
    _copy(rules, source.garages, "planner", "delayed", "padlock_delayed")
    for seat, garage_set in enumerate(rules.garage_sets):
        tiles = garage_tiles(source, seat)
        garage_set.tile_count = pack_gains(garage_set.tiles, tiles, source) - 1
        _fill(garage_set.twins, _twins(tiles))


def _assembly(rules: layout.Rules, source: RuleSet) -> None:
    rules.provide_shifts = source.assembly.shifts
    rules.demand_face_up = source.assembly.demand_tiles
    plates, exits = plates_in_order(source), in_box(source.conveyor.exits)
    places = {name: place for place, name in enumerate(plates, MODELS)}
    places |= {name: place for place, name in enumerate(exits, layout.FIRST_EXIT)} | {"none": NONE}
    arrows = [(source.models[model].first_plate, "none") for model in MODEL_NAMES]
    arrows += [(source.conveyor.plates[name].straight, source.conveyor.plates[name].turning) for name in plates]
    rules.place_count = _fill(rules.straight, (places[straight] for straight, _ in arrows))
    _fill(rules.turning, (places[turning] for _, turning in arrows))
    rules.last_plates = sum(1 << place for place, to in enumerate(rules.straight) if to >= layout.FIRST_EXIT)
    rules.route_count = _fill(rules.routes, _routes(rules))
    pack_gains(rules.exit_gains, [way_out.gain for way_out in exits.values()], source)


def _routes(rules: layout.Rules) -> list[int]:
    """Arrows lead to higher places, so a route's highest is the one to go on from."""
    routes = [bit(model) for model in range(MODELS)]
    for number, route in enumerate(routes):  # which grows at each fork
        while (place := highest(route)) < layout.FIRST_EXIT:
            if rules.turning[place] != NONE and len(routes) < layout.MOST_ROUTES:
                routes.append(route | bit(rules.turning[place]))
            route |= bit(rules.straight[place])
        routes[number] = route & below(layout.FIRST_EXIT)
    return routes


def _logistics(rules: layout.Rules, source: RuleSet) -> None:
    logistics = source.logistics
    _copy(rules, logistics, "order_shifts", "collect_shifts", "voucher_shifts")
    pack_gains([rules.order_gain, rules.voucher_gain], [logistics.order_gain, logistics.voucher_gain], source)
    cards = in_box(source.kanban_cards)
    rules.kanban_card_count = _fill(rules.kanban_identities, _identities(cards))
    for number, card in enumerate(cards.values()):
        for row, symbols in enumerate(card.rows):
            for name in symbols:
                part = PART_NAMES.index(name)
                rules.kanban_symbols[number, part] += 1
                for way in range(layout.KANBAN_WAYS):
                    pair_up, rows_above = kanban_way(way)
                    above = (row if pair_up else len(card.rows) - 1 - row) < rows_above
                    rules.kanban_orders[number, way, part] += above == (source.parts[name].warehouse == "above")


def kanban_way(way: int) -> tuple[bool, int]:
    """Whether the pair is up, and the rows above the line."""
    return way < 2, way % 2 + 1


def _sandra(rules: layout.Rules, source: RuleSet) -> None:
    sandra = source.sandra
    _copy(rules.sandra, sandra, "nice", "at_most", "penalty", "safe_shifts", "shift_pp", "nice_at_least")
    _copy(rules.sandra, sandra, "nice_counts_step_0", "pace_car", "warehouse_limit", "most_penalty", "first_day")
    rules.sandra.design_columns = min(sandra.design_columns, rules.columns)
    rules.sandra.bars_department = sandra.bars_department
    for packed, name in zip(rules.sandra.counts, DEPARTMENT_NAMES, strict=True):
        pack_count(packed, sandra.counts[name], source, for_goal=False)
    _sandras_round(rules.sandra, sandra)


def _sandras_round(packed: layout.SandraRules, sandra: ruleset.Sandra) -> None:
    start = DEPARTMENT_NAMES.index(sandra.start)
    packed.start = layout.DESK if start == Department.ADMINISTRATION else start * layout.STATIONS_EACH
    packed.skips_full = sandra.skips_full
    stops = [department for department, name in enumerate(DEPARTMENT_NAMES) if name not in sandra.skips]
    packed.stops = len(stops)
    packed.distances[:] = UNBOUNDED
    way = 1 if sandra.direction == "down" else -1
    for here in range(DEPARTMENTS):
        onwards = [(here + way * moves) % DEPARTMENTS for moves in range(1, DEPARTMENTS + 1)]
        visited = [department for department in onwards if department in stops]
        packed.following[here] = visited[0]
        for moves, department in enumerate(visited, 1):
            packed.distances[here, department] = 0 if department == here else moves


def _goals(rules: layout.Rules, source: RuleSet) -> None:
    groups = in_box(source.factory_goals.groups)
    rules.factory_group_count = len(groups)
    rules.factory_counts_vary = any(
        not has(_STEADY_COUNTS, COUNT_NAMES.index(group.count)) for group in groups.values()
    )
    rules.factory_dealt = _fill(rules.factory_tokens, source.factory_goals.tokens)
    for packed_group, (name, group) in zip(rules.factory_groups, groups.items(), strict=False):
        pack_count(packed_group.count, group, source)
        packed_group.tile_count = _fill(packed_group.tiles, sorted(group.tiles))
        _fill(packed_group.identities, _identities((name, number) for number in sorted(group.tiles)))

    _copy(rules, source.meeting, "room", "spoken_token_counts")
    goals = in_box(source.performance_goals)
    rules.goal_count = _fill(rules.goal_identities, _identities(goals))
    rules.pinned_goals = _bits(list(goals), source.deal.performance_goals)
    for packed_goal, goal in zip(rules.goals, goals.values(), strict=False):
        pack_count(packed_goal.count, goal, source)
        packed_goal.pp = goal.pp
        packed_goal.multiplier_count = _fill(packed_goal.multipliers, sorted(goal.multipliers, reverse=True))

    tiles = in_box(source.final_goals)
    rules.final_goal_count = _fill(rules.final_goal_identities, _identities(tiles))
    rules.pinned_final_goal = list(tiles).index(source.deal.final_goal) if source.deal.final_goal in tiles else NONE
    rules.pinned_share = source.deal.final_goal_percent
    for packed_tile, tile in zip(rules.final_goals, tiles.values(), strict=False):
        packed_tile.achievement_count = len(tile.achievements)
        packed_tile.has_either_or_fewest = any(each.any_of or each.fewest for each in tile.achievements)
        for packed, achievement in zip(packed_tile.achievements, tile.achievements, strict=False):
            _achievement(packed, achievement, source)


def _achievement(packed: layout.Achievement, achievement: forms.Achievement, source: RuleSet) -> None:
    _requirement(packed, achievement, source, for_goal=True)
    if achievement.pp_each:
        packed.at_least = max(1, packed.at_least)
    packed.pp, packed.pp_each = achievement.pp or 0, achievement.pp_each or 0
    packed.up_to = achievement.up_to or UNBOUNDED


def _requirement(packed: layout.Achievement, asked: forms.Requirement, source: RuleSet, for_goal: bool) -> None:
    first, *others = asked.conditions
    pack_count(packed.count, first, source, for_goal)
    packed.at_least, packed.at_most = _bounds(first)
    if asked.most:
        packed.at_least = max(1, packed.at_least)
    packed.most, packed.fewest, packed.has_second, packed.either = (
        asked.most,
        asked.fewest,
        bool(others),
        bool(asked.any_of),
    )
    packed.is_plain = not (asked.most or asked.fewest or others)
    for second in others:
        pack_count(packed.second_count, second, source, for_goal)
        packed.second_at_least, packed.second_at_most = _bounds(second)


def _bounds(count: forms.BoundedCount) -> tuple[int, int]:
    least = -UNBOUNDED if count.count == "pp" else 0  # PP alone can fall below 0
    return least if count.at_least is None else count.at_least, UNBOUNDED if count.at_most is None else count.at_most


def _effects(rules: layout.Rules, source: RuleSet) -> None:
    effects = in_box(source.effects)
    names, rules.effect_count = list(effects), len(effects)
    for number, (name, effect) in enumerate(effects.items()):
        packed = rules.effects[number]
        packed.event, packed.who = EVENT_NAMES.index(effect.when), effect.recipients
        rules.effects_on[packed.event] |= bit(number)
        packed.models, packed.parts = _bits(MODEL_NAMES, effect.model), _bits(PART_NAMES, effect.part)
        packed.departments = _bits(DEPARTMENT_NAMES, effect.department)
        packed.from_day, packed.to_day = effect.from_day or 1, effect.to_day or UNBOUNDED
        packed.powers = _bits(names, [name if effect.power else effect.part_of])
        packed.most_times, packed.most_times_in_all = (
            effect.most_times or UNBOUNDED,
            effect.most_times_in_all or UNBOUNDED,
        )
        pack_gains([packed.gain], [effect.gain], source)
        if isinstance(effect.who, Standing):
            packed.margin = int(not effect.who.ties)
            pack_count(packed.standing, effect.who.count, source, for_goal=False)
        if effect.condition:
            packed.has_condition = True
            _requirement(packed.condition, effect.condition, source, for_goal=False)
        if effect.for_each:
            packed.has_multiplier, packed.per, packed.up_to = True, effect.for_each.per, effect.for_each.up_to
            pack_count(packed.multiplier, effect.for_each, source, for_goal=False)
    for seat, name in source.seat_powers().items():
        rules.seat_powers[seat] = _bits(names, [name])
    rules.random_powers = _bits(names, source.random_powers())
    _fill(rules.power_identities, _identities(names))
    _fill(rules.power_identities[limits.MAX_EFFECTS :], _identities(range(limits.MAX_PLAYERS)))  # the blanks


def _ending(rules: layout.Rules, source: RuleSet) -> None:
    scoring = source.scoring
    _copy(rules.scoring, scoring, "floor_at_0", "week_upgrade", "week_tested", "shift", "book", "voucher", "speech")
    _fill(rules.scoring.training, scoring.training)
    rules.end_leading, rules.end_trailing = source.end.leading_marker, source.end.trailing_marker
    rules.last_day = source.end.last_day


def plan_cards(source: RuleSet) -> list[tuple[str, list[str]]]:
    """Each card's department and parts, in the engine's order."""
    return [(name, parts) for name in DEPARTMENT_NAMES for parts in source.solo.plan_cards[name]]


def selection_cards(source: RuleSet) -> list[tuple[str, str]]:
    """Each card's part, and whether it says top or bottom."""
    cards = source.solo.selection_cards
    return [(part, end) for part in PART_NAMES for end in ("top", "bottom") for _ in range(getattr(cards[part], end))]


def _solo(rules: layout.Rules, source: RuleSet) -> None:
    packed, solo, cards = rules.solo, source.solo, source.solo.difficulty
    rules.setup.pp[0] = solo.pp + source.setup.starting_pp[0]  # S10
    rules.setup.goal_hand = solo.performance_goals
    plain = solo.model_dump(exclude={"pp", "performance_goals"})
    _copy(packed, solo, *(name for name, value in plain.items() if isinstance(value, int)))
    packed.starting_steps[:] = [min(step, rules.certified_step - 1) for step in solo.starting_steps]
    packed.certification_spaces[:] = [[space - 1 for space in spaces] for spaces in solo.certification_spaces]
    for department, name in enumerate(DEPARTMENT_NAMES):
        steering = solo.steering[name]
        packed.models[department], packed.columns[department] = MODEL_NAMES.index(steering.model), steering.column
        for number, card in enumerate(in_box(source.kanban_cards).values()):
            pair_up = not card.rows[0] or source.parts[card.rows[0][0]].warehouse == "above"
            ways = [kanban_way(way) for way in range(layout.KANBAN_WAYS)]
            packed.kanban_ways[number, department] = ways.index((pair_up, steering.rows_above))
    packed.plan_card_count = _fill(
        packed.plan_departments, (DEPARTMENT_NAMES.index(name) for name, _ in plan_cards(source))
    )
    _fill(packed.plan_parts, (_bits(PART_NAMES, parts) for _, parts in plan_cards(source)))
    packed.selection_card_count = _fill(
        packed.selection_parts, (PART_NAMES.index(part) for part, _ in selection_cards(source))
    )
    packed.selection_tops = _bits([end for _, end in selection_cards(source)], ["top"])

    packed.always_extra = 1 in cards
    packed.token_pp = solo.cards.token_pp if 2 in cards else solo.token_pp
    packed.scores_certification_spaces = 3 in cards
    packed.scores_upgrade_spaces = 4 in cards
    packed.marked_space_pp = solo.cards.marked_space_pp * (5 in cards)
    packed.week_upgrade_pp = solo.cards.week_upgrade_pp if 6 in cards else solo.week_upgrade_pp
    packed.takes_shifts = 7 in cards
    if 8 in cards:
        packed.week_pp[:] = solo.cards.week_pp[-1]
        _fill(packed.week_pp, solo.cards.week_pp)
    packed.fires_at_once = 9 in cards

    ranks = in_box(solo.ranks).values()
    packed.rank_count = len(ranks)
    for packed_rank, rank in zip(packed.ranks, ranks, strict=False):
        _copy(packed_rank, rank, "pp", "tested_pp", "always_below", "collection")
        packed_rank.need_count = len(rank.needs)
        for packed_need, need in zip(packed_rank.needs, rank.needs, strict=False):
            pack_count(packed_need.count, need, source, for_goal=False)
            packed_need.at_least, packed_need.at_most = need.at_least, UNBOUNDED
            packed_need.is_plain = True


def pack_count(packed: layout.Count, count: forms.Count, source: RuleSet, for_goal: bool = True) -> None:
    """For a goal, a wild model passes any filter, or else stands in for the models that do (V19)."""
    packed.counted = COUNT_NAMES.index(count.count)
    models, wild = count.model or MODEL_NAMES, [name for name in MODEL_NAMES if for_goal and source.models[name].wild]
    if packed.counted in (Counted.DIFFERENT_MODELS, Counted.CARS_OF_ONE_MODEL):
        packed.wild = _bits(MODEL_NAMES, wild)
    else:
        models = [*models, *wild]
    packed.models = _bits(MODEL_NAMES, models)
    packed.parts = _bits(PART_NAMES, count.part)
    packed.departments = _bits(DEPARTMENT_NAMES, count.department)
    packed.garages = _bits(range(1, limits.MAX_GARAGES + 1), count.garage)
    packed.designs = sum(
        1 << design
        for design, (model, part) in enumerate(designs(source))
        if model in models and part in (count.part or PART_NAMES)
    )


def _bits(everything: Sequence[object], chosen: Sequence[object] | None) -> int:
    return sum(1 << number for number, thing in enumerate(everything) if chosen is None or thing in chosen)


def _identities(names: Iterable[object]) -> list[int]:
    """A number for each item that depends on no other item, so that adding a tile leaves the other deals alone."""
    labels = [str(name) for name in names]
    copies = [f"{label}#{labels[:place].count(label)}" for place, label in enumerate(labels)]
    return [int.from_bytes(hashlib.sha256(copy.encode()).digest()[:7]) for copy in copies]


def _twins(gains: Sequence[forms.Gain]) -> list[int]:
    return [_bits(gains[:place], [gain]) for place, gain in enumerate(gains)]


def gain_options(source: RuleSet) -> list[forms.Option]:
    """The options of every choice between gains, in the engine's order."""
    return [option for choice in source.choices() for option in choice]


def pack_gains(packed: Sequence[layout.Gain], gains: Sequence[forms.Option], source: RuleSet) -> int:
    """Any choice among them must be one that the rule set has. Returns their number."""
    for target, gain in zip(packed, gains, strict=False):
        _copy(target, gain, *GAIN_NAMES, "has_cost", "needs_choices")
        target.powers = _bits(list(in_box(source.effects)), [gain.power])
        if isinstance(gain, forms.Gain) and gain.one_of:
            choices = source.choices()
            target.first_option = sum(map(len, choices[: choices.index(gain.one_of)]))
            target.option_count = len(gain.one_of)
    return len(gains)


def _fill(array: Ints, values: Iterable[int]) -> int:
    numbers = list(values)
    array[: len(numbers)] = numbers
    return len(numbers)


def _copy(target: object, source: object, *names: str) -> None:
    for name in names:
        setattr(target, name, getattr(source, name))
