"""The one vocabulary of counts, for Performance Goals, Final Goals, Factory Goals and Sandra."""

from kanbansim.compiler.bits import has, members, size
from kanbansim.compiler.jit import kernel
from kanbansim.engine.layout import Achievement, Count, Rules
from kanbansim.engine.state import Player
from kanbansim.rules.terms import PARTS, Counted


@kernel
def count_of(player: Player, rules: Rules, count: Count) -> int:
    counted = count.counted
    total = 0
    if counted == Counted.CARS:
        for garage in members(player.parked & count.garages):
            total += has(count.models, player.garages[garage])
    elif counted == Counted.DIFFERENT_MODELS:
        for model in members(count.models):
            total += player.cars[model] > 0
    elif counted == Counted.CARS_OF_ONE_MODEL:
        for model in members(count.models):
            total = max(total, player.cars[model])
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
        for part in members(count.parts):
            total += player.parts[part]
    elif counted == Counted.DESK_DESIGNS:
        total = size(player.desk)
    elif counted == Counted.BANKED_SHIFTS:
        total = player.banked_shifts
    elif counted == Counted.BOOKS:
        total = player.books
    elif counted == Counted.VOUCHERS:
        total = player.vouchers
    else:
        total = player.slotted_speech
    return total


@kernel
def tested(player: Player) -> int:
    return player.upgraded & player.testable


@kernel
def parts_shown(rules: Rules, designs: int) -> int:
    parts = 0
    for part in range(PARTS):
        parts |= int(designs & rules.part_designs[part] != 0) << part
    return parts


@kernel
def meets(player: Player, rules: Rules, achievement: Achievement) -> bool:
    return achievement.at_least <= count_of(player, rules, achievement.count) <= achievement.at_most
