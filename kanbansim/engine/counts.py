"""The one vocabulary of counts, for Performance Goals, Final Goals, Factory Goals, effects and Sandra."""

from kanbansim.compiler.bits import bit, has, members, set_of, size
from kanbansim.compiler.jit import entry, kernel
from kanbansim.engine.layout import UNBOUNDED, Achievement, Count, Rules
from kanbansim.engine.state import Player, State
from kanbansim.rules.limits import MAX_CERTIFICATION_SPACES
from kanbansim.rules.terms import MODELS, PARTS, Counted

# Each count is in exactly one of these. Ask the kernels below, and never compare counts by their numbers.
OF_CARS = set_of(Counted.CARS, Counted.DIFFERENT_MODELS, Counted.CARS_OF_ONE_MODEL)
OF_UPGRADES = set_of(Counted.UPGRADED_DESIGNS, Counted.UPGRADED_DIFFERENT_PARTS, Counted.UPGRADED_OF_ONE_PART)
OF_TESTED = set_of(Counted.TESTED_DESIGNS, Counted.TESTED_DIFFERENT_PARTS)
OF_TRAINING = set_of(Counted.CERTIFICATIONS, Counted.EXPERT_DEPARTMENTS, Counted.TRAINING_STEPS)
OF_STOCKS = set_of(
    Counted.STORED_PARTS,
    Counted.DESK_DESIGNS,
    Counted.BANKED_SHIFTS,
    Counted.BOOKS,
    Counted.VOUCHERS,
    Counted.SPEECH_TOKENS,
)
OF_THE_PAST = set_of(Counted.CARS_ROLLED_OUT, Counted.PENALTIES, Counted.SPEECHES, Counted.AWARDS_TAKEN, Counted.PP)


@kernel
def count_of(player: Player, rules: Rules, count: Count) -> int:
    counted = count.counted
    total = 0
    if counted == Counted.CARS:
        for garage in members(player.parked & count.garages):
            total += has(count.models, player.garages[garage])
    elif counted == Counted.DIFFERENT_MODELS:
        for model in range(MODELS):
            total += (player.cars[model] > 0) & has(count.models & ~count.wild, model)
        total = min(total + _wild_cars(player, count), size(count.models))
    elif counted == Counted.CARS_OF_ONE_MODEL:
        for model in members(count.models & ~count.wild):
            total = max(total, player.cars[model])
        total += _wild_cars(player, count)
    elif counted == Counted.UPGRADED_DESIGNS:
        total = size(player.upgraded & count.designs)
    elif counted == Counted.UPGRADED_DIFFERENT_PARTS:
        total = size(parts_shown(rules, player.upgraded & count.designs))
    elif counted == Counted.UPGRADED_OF_ONE_PART:
        for part in range(PARTS):
            total = max(total, size(player.upgraded & count.designs & rules.part_designs[part]))
    elif counted == Counted.TESTED_DESIGNS:
        total = size(tested(player) & count.designs)
    elif counted == Counted.TESTED_DIFFERENT_PARTS:
        total = size(parts_shown(rules, tested(player) & count.designs))
    elif counted == Counted.CERTIFICATIONS:
        total = size(player.certified & count.departments)
    elif counted == Counted.EXPERT_DEPARTMENTS:
        total = size(player.expert & count.departments)
    elif counted == Counted.TRAINING_STEPS:
        for department in members(count.departments):
            total += player.training[department]
    elif counted == Counted.STORED_PARTS:
        for part in range(PARTS):  # all of them: a loop whose length varies is often mispredicted
            total += player.parts[part] * has(count.parts, part)
    elif counted == Counted.DESK_DESIGNS:
        total = size(player.desk)
    elif counted == Counted.BANKED_SHIFTS:
        total = player.banked_shifts
    elif counted == Counted.BOOKS:
        total = player.books
    elif counted == Counted.VOUCHERS:
        total = player.vouchers
    elif counted == Counted.SPEECH_TOKENS:
        total = player.slotted_speech
    elif counted == Counted.CARS_ROLLED_OUT:
        for model in members(count.models):
            total += int(player.rolled_out[model])
    elif counted == Counted.PENALTIES:
        total = player.penalties
    elif counted == Counted.SPEECHES:
        total = player.speeches
    elif counted == Counted.AWARDS_TAKEN:
        total = player.awards_taken
    elif counted == Counted.PP:
        total = player.pp - player.final_pp
    else:
        raise NotImplementedError("a count that nobody handles")
    return total


@kernel
def _wild_cars(player: Player, count: Count) -> int:
    """Each stands for whichever model helps most (V19)."""
    cars = 0
    for model in members(count.wild):
        cars += player.cars[model]
    return cars


@kernel
def counts_cars(count: Count) -> bool:
    return has(OF_CARS, count.counted)


@kernel
def counts_upgrades(count: Count) -> bool:
    """Upgraded Designs, whether Tested or not."""
    return has(OF_UPGRADES, count.counted)


@kernel
def counts_tested(count: Count) -> bool:
    return has(OF_TESTED, count.counted)


@kernel
def counts_training(count: Count) -> bool:
    return has(OF_TRAINING, count.counted)


@kernel
def counts_stock(count: Count) -> bool:
    """Something that gets spent."""
    return has(OF_STOCKS, count.counted)


@kernel
def counts_past(count: Count) -> bool:
    return has(OF_THE_PAST, count.counted)


@kernel
def tested(player: Player) -> int:
    return player.upgraded & player.testable


@kernel
def track_position(player: Player) -> int:
    """The number of their space along the whole Certification Track."""
    return size(player.certified) * MAX_CERTIFICATION_SPACES + player.certification_space


@kernel
def model_set(car: int) -> int:
    """Empty for NONE."""
    return bit(car + 1) >> 1


@kernel
def parts_shown(rules: Rules, designs: int) -> int:
    parts = 0
    for part in range(PARTS):
        parts |= int(designs & rules.part_designs[part] != 0) << part
    return parts


@kernel
def best_rival_count(state: State, rules: Rules, seat: int, count: Count) -> int:
    """The solo game's colleagues are no rivals here (V12)."""
    best = -UNBOUNDED
    for rival in range(state.player_count):
        if rival != seat:
            best = max(best, count_of(state.players[rival], rules, count))
    return best


@kernel
def least_rival_count(state: State, rules: Rules, seat: int, count: Count) -> int:
    least = UNBOUNDED
    for rival in range(state.player_count):
        if rival != seat:
            least = min(least, count_of(state.players[rival], rules, count))
    return least


@kernel
def meets(state: State, rules: Rules, seat: int, achievement: Achievement) -> bool:
    if not achievement.is_plain:
        return _meets_any_form(state, rules, seat, achievement)
    return achievement.at_least <= count_of(state.players[seat], rules, achievement.count) <= achievement.at_most


@entry  # to keep it out of the printed game's code
def _meets_any_form(state: State, rules: Rules, seat: int, achievement: Achievement) -> bool:
    player = state.players[seat]
    have = count_of(player, rules, achievement.count)
    first_holds = achievement.at_least <= have <= achievement.at_most
    if achievement.has_second:
        second = count_of(player, rules, achievement.second_count)
        second_holds = achievement.second_at_least <= second <= achievement.second_at_most
        return (first_holds or second_holds) if achievement.either else (first_holds and second_holds)
    if first_holds and achievement.most:
        return have >= best_rival_count(state, rules, seat, achievement.count)
    if first_holds and achievement.fewest:
        return have <= least_rival_count(state, rules, seat, achievement.count)
    return first_holds


@kernel
def pp_at(achievement: Achievement, have: int) -> int:
    """What it pays when it is met with this count."""
    return achievement.pp + achievement.pp_each * min(have, achievement.up_to)


@kernel
def achievement_pp(state: State, rules: Rules, seat: int, achievement: Achievement) -> int:
    """What it would pay this seat now, for a token."""
    if not meets(state, rules, seat, achievement):
        return 0
    return pp_at(achievement, count_of(state.players[seat], rules, achievement.count))
