"""What a colleague did in one step, read from the position before and after."""

from collections.abc import Iterator

from kanbansim.compiler.bits import members
from kanbansim.engine.state import LACERDA, Phase
from kanbansim.notation.actions import Notation, workstation_phrase
from kanbansim.notation.steps import Step
from kanbansim.rules.phrases import amount
from kanbansim.rules.terms import COLLEAGUE_NAMES, DEPARTMENT_NAMES, MODEL_NAMES, PART_NAMES, title


def colleague_lines(step: Step, notation: Notation) -> Iterator[str]:
    before, after, seat = step.before, step.after, step.before.seat
    name, change = title(COLLEAGUE_NAMES[seat - LACERDA]), after.players[0].pp - before.players[0].pp
    cost = f" (the player: {change:+} PP)" if change else ""
    if before.phase == Phase.COLLEAGUE_MOVES:
        yield f"  {name}: go to {workstation_phrase(after.workstations[seat])}"
    elif before.phase == Phase.COLLEAGUE_WORKS:
        yield f"  {name} works in {workstation_phrase(after.workstations[seat])}{cost}"
        yield from (f"    {deed}" for deed in _deeds(step, notation))
    else:
        was, now = before.table, after.table
        goals = [now.goals[place] for place in range(now.count) if now.speakers[place] != was.speakers[place]]
        yield f"  {name}: speak on {notation.goal_phrase(goals[0])}{cost}" if goals else f"  {name}: pass"


def _deeds(step: Step, notation: Notation) -> Iterator[str]:
    before, after = step.before, step.after
    was, now = before.players[before.seat], after.players[before.seat]
    for department, name in enumerate(DEPARTMENT_NAMES):
        if now.training[department] != was.training[department]:
            yield f"train to step {now.training[department]} in {title(name)}"
    if taken := before.players[0].banked_shifts - after.players[0].banked_shifts:
        yield f"take {amount(int(taken), 'Banked Shift')} from the player"
    for design in members(after.solo.upgraded & ~before.solo.upgraded):
        yield f"upgrade the {notation.design_phrase(design)}"
    for model, name in enumerate(MODEL_NAMES):
        if now.cars[model] != was.cars[model]:
            yield f"claim the {title(name)} car"
        for part in members(after.assembly[model] & ~before.assembly[model]):
            yield f"provide {title(PART_NAMES[part])} to {title(name)}"
    for part, name in enumerate(PART_NAMES):
        if after.solo.kept_parts[part] > before.solo.kept_parts[part]:
            yield f"empty the {title(name)} warehouse"
    if (designs := after.solo.pile.height - before.solo.pile.height) > 0:
        yield f"put {amount(int(designs), 'design')} under the pile"
