"""Goals by what they ask and pay: the PP that each would add to one more of each thing.

That is how the bot follows a tile that it has never met. A set of things is 64 bits: an upgrade of each model with each
part, then a car of each model, and so on.
"""

from enum import IntEnum
from typing import Annotated

import numpy as np

from kanbansim.bots.learned.action_features import KEEPS, WISHES
from kanbansim.compiler.bits import below, bit, has, members, size
from kanbansim.compiler.jit import kernel
from kanbansim.compiler.records import Bits, Record, Shorts
from kanbansim.compiler.vectors import WORD, row, shorts_in, store_row
from kanbansim.engine.counts import parts_shown, tested
from kanbansim.engine.layout import Count, Effect, Rules
from kanbansim.engine.state import Player
from kanbansim.rules.limits import MAX_GARAGES
from kanbansim.rules.terms import DEPARTMENTS, MODELS, PARTS, Counted, Event

UPGRADE = 0  # + model * PARTS + part
CAR = UPGRADE + MODELS * PARTS
CERTIFICATION = CAR + MODELS
EXPERTISE = CERTIFICATION + DEPARTMENTS
STEP = EXPERTISE + DEPARTMENTS
PART = STEP + DEPARTMENTS
DESIGN, SHIFT, BOOK, VOUCHER, SPEECH, ROLL_OUT, SPEAKING = range(PART + PARTS, PART + PARTS + 7)


class Wish(IntEnum):
    """Why one more of something is wanted."""

    TABLE_GOAL = 0
    HAND_GOAL = 1
    ONE_SHORT = 2  # of an achievement; less than 0 where one more would break it
    TWO_SHORT = 3
    FAR_SHORT = 4
    FACTORY_GOAL = 5
    SANDRA = 6
    SOLO_RANK = 7


class Keep(IntEnum):
    """Why something held should not be spent."""

    MEETING = 0
    FINAL_SCORING = 1
    SANDRA = 2


class Wishes(Record):
    more: Annotated[Shorts, WISHES, WORD]
    keep: Annotated[Shorts, KEEPS, WORD]
    garages: Annotated[Shorts, WISHES, MAX_GARAGES]
    wanted: Bits  # the things with any wish for more
    kept: Bits
    owned: Bits  # the models in the player's garages
    usable_garages: Bits
    sought: Bits  # the models of which an achievement asks for a car


# For each count: the kind that the network knows it by, and that kind when a filter narrows it.
_KINDS = {
    Counted.CARS: (0, 13),
    Counted.DIFFERENT_MODELS: (1, 1),
    Counted.CARS_OF_ONE_MODEL: (13, 13),
    Counted.UPGRADED_DESIGNS: (2, 14),
    Counted.UPGRADED_DIFFERENT_PARTS: (2, 14),
    Counted.UPGRADED_OF_ONE_PART: (14, 14),
    Counted.TESTED_DESIGNS: (3, 3),
    Counted.TESTED_DIFFERENT_PARTS: (3, 3),
    Counted.CERTIFICATIONS: (4, 15),
    Counted.EXPERT_DEPARTMENTS: (5, 5),
    Counted.TRAINING_STEPS: (5, 5),
    Counted.STORED_PARTS: (6, 6),
    Counted.DESK_DESIGNS: (7, 7),
    Counted.BANKED_SHIFTS: (8, 8),
    Counted.BOOKS: (9, 9),
    Counted.VOUCHERS: (10, 10),
    Counted.SPEECH_TOKENS: (11, 11),
    Counted.CARS_ROLLED_OUT: (12, 12),
    Counted.PENALTIES: (16, 16),
    Counted.SPEECHES: (17, 17),
    Counted.AWARDS_TAKEN: (5, 5),
    Counted.PP: (16, 16),
}
_KIND_TABLE = np.array([_KINDS[counted] for counted in Counted])
_SPENDABLE = below(SPEECH + 1) & ~below(PART)

# For each set of models, the upgrades of those models with the first part. Times a set of parts, it is all of them.
_WITH_FIRST_PART = np.array([sum(bit(model * PARTS) for model in members(models)) for models in range(bit(MODELS))])


@kernel
def kind_of(count: Count) -> int:
    narrow = (count.models != below(MODELS)) | (count.parts != below(PARTS))
    narrow |= (count.departments != below(DEPARTMENTS)) | (count.garages != below(MAX_GARAGES))
    return _KIND_TABLE[count.counted, int(narrow)]


@kernel
def wish_for(wishes: Wishes, reason: int, things: int, pp: int) -> None:
    store_row(wishes.more, reason, row(wishes.more, reason) + shorts_in(things, pp))
    wishes.wanted |= things * (pp != 0)


@kernel
def wish(wishes: Wishes, reason: int, things: int, count: Count, pp: int) -> None:
    wish_for(wishes, reason, things, pp)
    if count.garages != below(MAX_GARAGES):
        for garage in members(count.garages):
            wishes.garages[reason, garage] += pp


@kernel
def keep(wishes: Wishes, reason: int, things: int, pp: int) -> None:
    store_row(wishes.keep, reason, row(wishes.keep, reason) + shorts_in(things & _SPENDABLE, pp))
    wishes.kept |= things * (pp != 0)


@kernel
def things_raising(wishes: Wishes, player: Player, rules: Rules, count: Count, have: int) -> int:
    """Those of which one more would raise a count that stands at `have`."""
    counted = count.counted
    if counted == Counted.CARS:
        return count.models * (count.garages & ~player.parked != 0) << CAR
    if counted == Counted.DIFFERENT_MODELS:
        return (count.models & ~wishes.owned | count.wild) << CAR
    if counted == Counted.CARS_OF_ONE_MODEL:
        models = 0
        for model in range(MODELS):
            models |= int(player.cars[model] == have) << model
        return (count.models & models | count.wild) << CAR
    if counted == Counted.UPGRADED_DESIGNS:
        return _WITH_FIRST_PART[count.models] * count.parts
    if counted == Counted.UPGRADED_DIFFERENT_PARTS:
        return _WITH_FIRST_PART[count.models] * (count.parts & ~parts_shown(rules, player.upgraded & count.designs))
    if counted == Counted.UPGRADED_OF_ONE_PART:
        parts = 0
        for part in range(PARTS):
            parts |= int(size(player.upgraded & count.designs & rules.part_designs[part]) == have) << part
        return _WITH_FIRST_PART[count.models] * (count.parts & parts)
    if counted == Counted.TESTED_DESIGNS or counted == Counted.TESTED_DIFFERENT_PARTS:
        return _things_testing(wishes, player, rules, count)
    if counted == Counted.CERTIFICATIONS:
        return (count.departments & ~player.certified) << CERTIFICATION
    if counted == Counted.EXPERT_DEPARTMENTS:
        return (count.departments & ~player.expert) << EXPERTISE
    if counted == Counted.TRAINING_STEPS:
        return count.departments << STEP
    if counted == Counted.STORED_PARTS:
        return count.parts << PART
    if counted == Counted.DESK_DESIGNS:
        return bit(DESIGN)
    if counted == Counted.BANKED_SHIFTS:
        return bit(SHIFT)
    if counted == Counted.BOOKS:
        return bit(BOOK)
    if counted == Counted.VOUCHERS:
        return bit(VOUCHER)
    if counted == Counted.SPEECH_TOKENS:
        return bit(SPEECH)
    if counted == Counted.CARS_ROLLED_OUT:
        return bit(ROLL_OUT)
    if counted == Counted.SPEECHES:
        return bit(SPEAKING)
    if counted == Counted.AWARDS_TAKEN:
        return (below(DEPARTMENTS) & ~player.expert) << EXPERTISE
    if counted == Counted.PENALTIES or counted == Counted.PP:  # no action raises one, and it wants the other anyway
        return 0
    raise AssertionError("a count that the learned bot does not know")


@kernel
def things_setting_off(effect: Effect) -> int:
    """For an effect on one of the `WISHED_EVENTS`, and otherwise none."""
    if effect.event == Event.CLAIM:
        return effect.models << CAR
    if effect.event == Event.UPGRADE:
        return _WITH_FIRST_PART[effect.models] * effect.parts
    if effect.event == Event.TRAIN:
        return effect.departments << STEP
    if effect.event == Event.CERTIFY:
        return effect.departments << CERTIFICATION
    if effect.event == Event.EXPERT:
        return effect.departments << EXPERTISE
    return bit(SPEAKING) * (effect.event == Event.SPEECH)


@kernel
def _things_testing(wishes: Wishes, player: Player, rules: Rules, count: Count) -> int:
    """An upgrade of a model that they own, or a car of a model that they have upgraded."""
    parts, models = count.parts, 0
    if count.counted == Counted.TESTED_DIFFERENT_PARTS:
        parts &= ~parts_shown(rules, tested(player) & count.designs)
    for design in members(player.upgraded & ~player.testable & count.designs):
        models |= has(parts, rules.design_part[design]) * bit(rules.design_model[design])
    return _WITH_FIRST_PART[count.models & wishes.owned] * parts | models << CAR
