"""What a car or an upgrade would add to the acting player's score, by the rules alone."""

from kanbansim.bots.learned import wishes as thing
from kanbansim.bots.learned.survey import TENTHS, Survey
from kanbansim.bots.learned.wishes import Wish
from kanbansim.compiler.bits import members, size
from kanbansim.compiler.jit import kernel
from kanbansim.engine.layout import Rules
from kanbansim.engine.rnd import raised_step
from kanbansim.engine.scoring import week_pp_per_car
from kanbansim.engine.state import State
from kanbansim.rules.terms import PARTS


@kernel
def tests_pp(state: State, rules: Rules, model: int) -> int:
    """Of the designs that a car of this model would test."""
    player, pp = state.players[state.seat], 0
    for design in members(player.upgraded & ~player.testable & rules.model_designs[model]):
        pp += rules.part_values[state.part_steps[rules.design_part[design]]]
    return pp


@kernel
def weeks_pp(survey: Survey, state: State, rules: Rules, model: int) -> int:
    return week_pp_per_car(state, rules, state.players[state.seat], model) * survey.weeks_left // TENTHS


@kernel
def car_pp(survey: Survey, state: State, rules: Rules, model: int) -> int:
    return rules.models[model].value + tests_pp(state, rules, model) + weeks_pp(survey, state, rules, model)


@kernel
def sought_pp(survey: Survey, model: int) -> int:
    """What achievements would pay for a car of this model, as its share of all that they still lack."""
    more, car = survey.wishes.more, thing.CAR + model
    return more[Wish.ONE_SHORT.value, car] + more[Wish.TWO_SHORT.value, car] // 2 + more[Wish.FAR_SHORT.value, car] // 3


@kernel
def wished_pp(survey: Survey, thing: int) -> int:
    more = survey.wishes.more
    surely = more[Wish.TABLE_GOAL.value, thing] + more[Wish.ONE_SHORT.value, thing] + more[Wish.SOLO_RANK.value, thing]
    return surely + (more[Wish.HAND_GOAL.value, thing] + more[Wish.TWO_SHORT.value, thing]) // 2


@kernel
def rivals_car_pp(survey: Survey, state: State, rules: Rules, model: int) -> int:
    """Roughly, to the rival who would gain most from it. 0 if none could claim it."""
    upgrades, scoring = survey.rivals_upgrades[model], rules.scoring
    weekly = scoring.week_upgrade * size(state.covered_spaces[model]) + scoring.week_tested * upgrades
    tests = upgrades * rules.part_values[rules.top_step] // 2
    return (rules.models[model].value + tests + weekly * survey.weeks_left // TENTHS) * (survey.rivals[model] > 0)


@kernel
def upgrade_pp(survey: Survey, state: State, rules: Rules, design: int) -> int:
    """What it would add to the player's score, if Tested."""
    cars = max(1, state.players[state.seat].cars[rules.design_model[design]])
    weekly = (rules.scoring.week_upgrade + rules.scoring.week_tested) * cars
    return (
        rules.part_values[raised_step(state, rules, rules.design_part[design], 0)]
        + weekly * survey.weeks_left // TENTHS
    )


@kernel
def as_upgrade(rules: Rules, design: int) -> int:
    return thing.UPGRADE + rules.design_model[design] * PARTS + rules.design_part[design]


@kernel
def next_milestone(rules: Rules, department: int, step: int) -> tuple[int, int]:
    """The certification or the Expert step, as a thing to wish for, and the steps to it."""
    if step < rules.certified_step:
        return thing.CERTIFICATION + department, rules.certified_step - step
    return thing.EXPERTISE + department, rules.expert_step - step
