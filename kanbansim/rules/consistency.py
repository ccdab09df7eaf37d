"""What must hold between the values of a rule set for a game to be playable."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from kanbansim.errors import unknown
from kanbansim.rules import limits
from kanbansim.rules.effects import Standing
from kanbansim.rules.forms import Count, Requirement
from kanbansim.rules.hints import leaves
from kanbansim.rules.ruleset import AT_RANDOM, NO_POWER, RuleSet, in_box

Problem = tuple[str, str]


def problems(rules: RuleSet) -> Iterator[Problem]:
    """Each as its key and its cause."""
    yield from _capacities(rules)
    yield from _orderings(rules)
    yield from _references(rules)
    yield from _conveyor(rules)
    yield from _powers(rules)
    yield from _effects(rules)
    if rules.players == 1:
        yield from _solo(rules)


def plates_in_order(rules: RuleSet) -> list[str]:
    """Every plate before those that it leads to."""
    plates = in_box(rules.conveyor.plates)
    feeders = {
        name: [other for other, plate in plates.items() if name in (plate.straight, plate.turning)] for name in plates
    }
    return list(TopologicalSorter(feeders).static_order())


def _capacities(rules: RuleSet) -> Iterator[Problem]:
    players = rules.players
    awards = in_box(rules.awards)
    goals_needed = players * rules.setup.performance_goals + max(rules.meeting.room, players)
    cards_needed = max(1, players * rules.setup.kanban_cards)
    for key, what, held, least, most in (
        ("awards", "kinds", len(awards), 0, limits.MAX_AWARD_KINDS),
        ("awards", "tiles", sum(award.tiles for award in awards.values()), 0, limits.MAX_AWARD_TILES),
        ("final_goals", "tiles", len(in_box(rules.final_goals)), 1, limits.MAX_FINAL_GOALS),
        ("performance_goals", "cards", len(in_box(rules.performance_goals)), goals_needed, limits.MAX_GOALS),
        ("kanban_cards", "cards", len(in_box(rules.kanban_cards)), cards_needed, limits.MAX_KANBAN_CARDS),
        ("factory_goals.groups", "groups", len(in_box(rules.factory_goals.groups)), 0, limits.MAX_FACTORY_GROUPS),
        ("conveyor.plates", "plates", len(in_box(rules.conveyor.plates)), 1, limits.MAX_PLATES),
        ("conveyor.exits", "exits", len(in_box(rules.conveyor.exits)), 1, limits.MAX_EXITS),
        ("effects", "effects", len(in_box(rules.effects)), 0, limits.MAX_EFFECTS),
        ("one_of", "options in all", sum(map(len, rules.choices())), 0, limits.MAX_GAIN_OPTIONS),
    ):
        if held > most:
            yield key, f"has {held} {what}, and the engine holds at most {most}"
        if held < least:
            yield key, f"has {held} {what}, and a game needs at least {least}"
    dealt = len(rules.factory_goals.tokens)
    for name, group in in_box(rules.factory_goals.groups).items():
        if len(group.tiles) < dealt:
            yield f"factory_goals.groups.{name}.tiles", f"needs {dealt} tiles, one for each of factory_goals.tokens"


def _orderings(rules: RuleSet) -> Iterator[Problem]:
    numbers = rules.model_dump(include={"setup", "player", "end"})
    for lesser, greater in (
        ("setup.slotted_speech", "setup.speech_tokens"),
        ("setup.slotted_speech", "player.speech_slots.uncertified"),
        ("setup.shifts", "player.bank"),
        ("player.desk.uncertified", "player.desk.certified"),
        ("player.storage.uncertified", "player.storage.certified"),
        ("player.speech_slots.uncertified", "player.speech_slots.certified"),
        ("end.trailing_marker", "end.leading_marker"),
    ):
        low, high = value_at(numbers, lesser), value_at(numbers, greater)
        if low > high:
            yield lesser, f"is {low}, which is more than {greater} ({high})"
    if rules.training.certified_step >= rules.training.expert_step:
        yield "training.certified_step", f"must come before training.expert_step ({rules.training.expert_step})"
    for name, shifts in rules.workstations.items():
        if max(shifts) > rules.turn.most_shifts:
            yield f"workstations.{name}", f"gives more shifts than turn.most_shifts ({rules.turn.most_shifts})"


def value_at(data: dict, key: str) -> int:
    section, _, rest = key.partition(".")
    return value_at(data[section], rest) if rest else data[section]


def _references(rules: RuleSet) -> Iterator[Problem]:
    tiles = in_box(rules.final_goals)
    if "any" in tiles:
        yield "final_goals.any", "needs another name: 'any' means a random tile in deal.final_goal"
    if rules.deal.final_goal not in (*tiles, "any"):
        yield "deal.final_goal", unknown("Final Goal", rules.deal.final_goal, [*tiles, "any"])
    for name in rules.deal.performance_goals:
        if name not in in_box(rules.performance_goals):
            yield "deal.performance_goals", unknown("Performance Goal", name, in_box(rules.performance_goals))
    if len(rules.deal.performance_goals) > rules.meeting.room:
        yield "deal.performance_goals", f"has more cards than meeting.room holds ({rules.meeting.room})"
    for name in rules.garages.seats:
        if name not in rules.garages.sets:
            yield "garages.seats", unknown("set of garage tiles", name, rules.garages.sets)
    if "administration" in rules.sandra.skips:
        yield "sandra.skips", "cannot hold administration, where she ends the week"
    for key, count in _counts(rules):
        if max(count.garage or [0]) > rules.garages.open + 1:
            yield f"{key}.garage", f"names a garage past the last, which is {rules.garages.open + 1}"


def _counts(rules: RuleSet) -> Iterator[tuple[str, Count]]:
    yield from ((f"performance_goals.{name}", goal) for name, goal in in_box(rules.performance_goals).items())
    yield from ((f"factory_goals.groups.{name}", group) for name, group in in_box(rules.factory_goals.groups).items())
    yield from ((f"sandra.counts.{name}", count) for name, count in rules.sandra.counts.items())
    for name, tile in in_box(rules.final_goals).items():
        for number, achievement in enumerate(tile.achievements, 1):
            yield from _conditions(f"final_goals.{name}.achievements.{number}", achievement)
    for name, effect in in_box(rules.effects).items():
        if isinstance(effect.who, Standing):
            yield f"effects.{name}.who.{effect.recipients.name.lower()}", effect.who.count
        if effect.condition:
            yield from _conditions(f"effects.{name}.if", effect.condition)
        if effect.for_each:
            yield f"effects.{name}.for_each", effect.for_each
    for name, rank in in_box(rules.solo.ranks).items():
        for number, need in enumerate(rank.needs, 1):
            yield f"solo.ranks.{name}.needs.{number}", need


def _conditions(key: str, requirement: Requirement) -> Iterator[tuple[str, Count]]:
    yield key, requirement
    for pair in ("all_of", "any_of"):
        for place, condition in enumerate(getattr(requirement, pair) or [], 1):
            yield f"{key}.{pair}.{place}", condition


def _powers(rules: RuleSet) -> Iterator[Problem]:
    powers, dealt, granted = rules.powers(), rules.deal.powers, rules.granted_powers()

    def not_a_power(name: str) -> str:
        if name in in_box(rules.effects):
            return f"the effect {name!r} is no power; give it power = true"
        return unknown("power", name, powers) if powers else f"names the power {name!r}, and no effect has power = true"

    for name in {AT_RANDOM, NO_POWER}.intersection(powers):
        yield f"effects.{name}", f"needs another name: {name!r} has a meaning of its own in deal.powers"
    if AT_RANDOM in dealt and len(dealt) > 1:
        yield "deal.powers", f'is either "{AT_RANDOM}", or a list with a power or "{NO_POWER}" for each seat'
    if dealt == [AT_RANDOM] and not rules.random_powers():
        yield "deal.powers", "has nothing to deal: that takes an effect with power = true, which no gain grants"
    for name in rules.seat_powers().values():
        if name not in powers:
            yield "deal.powers", not_a_power(name)
    for name in granted:
        if name not in powers:
            keys = (key for key, value in leaves(rules.model_dump()) if key.endswith(".power") and value == name)
            yield next(keys), not_a_power(name)
    for name, effect in in_box(rules.effects).items():
        if effect.part_of and effect.part_of not in powers:
            yield f"effects.{name}.part_of", not_a_power(effect.part_of)
        if effect.power and name not in (*rules.random_powers(), *rules.seat_powers().values(), *granted):
            ways = f'set deal.powers to "{AT_RANDOM}", name it for a seat there, or let a gain grant it'
            yield f"effects.{name}.power", f"nobody is dealt this power: {ways}"


def _effects(rules: RuleSet) -> Iterator[Problem]:
    for name, effect in in_box(rules.effects).items():
        if effect.when == "penalty" and rules.sandra.nice:
            yield f"effects.{name}.when", "is penalty, and Nice Sandra gives none"
        if effect.when == "penalty" and set(effect.department or ["any"]) <= set(rules.sandra.skips):
            yield f"effects.{name}.department", "is one that Sandra never visits"


def _solo(rules: RuleSet) -> Iterator[Problem]:
    solo = rules.solo
    if len(set(solo.difficulty)) < len(solo.difficulty):
        yield "solo.difficulty", "names a card twice"
    if 9 in solo.difficulty and solo.pp + rules.setup.starting_pp[0] <= 0:
        yield "solo.pp", "is 0 or less with setup.seat_bonus, so card 9 would fire the player before day 1"
    if solo.goals_picked >= solo.performance_goals:
        yield "solo.goals_picked", "must be fewer than solo.performance_goals, one of which is played"
    if len({space for spaces in solo.certification_spaces for space in spaces}) < 4:
        yield "solo.certification_spaces", "must be four different spaces"
    if sum(map(len, solo.plan_cards.values())) < solo.plan_column:
        yield "solo.plan_cards", f"needs at least {solo.plan_column} cards, to fill solo.plan_column"
    if sum(cards.top + cards.bottom for cards in solo.selection_cards.values()) <= limits.COLLEAGUES:
        yield "solo.selection_cards", f"needs more than {limits.COLLEAGUES} cards"
    if len({steering.model for steering in solo.steering.values()}) < len(solo.steering):
        yield "solo.steering", "must give each department a different model"
    if len(in_box(solo.ranks)) > limits.MAX_RANKS or {"fired", "unranked"} & set(solo.ranks):
        yield "solo.ranks", f"may have at most {limits.MAX_RANKS} ranks, none of them called 'fired' or 'unranked'"


def _conveyor(rules: RuleSet) -> Iterator[Problem]:
    plates, exits = in_box(rules.conveyor.plates), in_box(rules.conveyor.exits)
    places = [*plates, *exits]
    if len({*places, "none"}) <= len(places):
        yield "conveyor", "plates and exits need different names, and none may be called 'none'"
    for name, plate in plates.items():
        if plate.straight not in places:
            yield f"conveyor.plates.{name}.straight", unknown("plate or exit", plate.straight, places)
        if plate.turning not in (*places, "none"):
            yield f"conveyor.plates.{name}.turning", unknown("plate or exit", plate.turning, places)
    first_plates = [model.first_plate for model in rules.models.values()]
    for name, model in rules.models.items():
        if model.first_plate not in plates:
            yield f"models.{name}.first_plate", unknown("plate", model.first_plate, plates)
        if first_plates.count(model.first_plate) > 1:
            yield f"models.{name}.first_plate", f"{model.first_plate!r} is another model's first plate too"
    try:
        plates_in_order(rules)
    except CycleError as error:
        yield "conveyor.plates", f"the arrows form a loop: {' to '.join(error.args[1])}"
