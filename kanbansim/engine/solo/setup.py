"""What the solo game adds to the setup."""

from kanbansim.compiler.bits import below, bit, size
from kanbansim.compiler.jit import kernel
from kanbansim.engine.chance import draw, draw_set, next_key, put_under, shuffle_under
from kanbansim.engine.gains import store_parts
from kanbansim.engine.layout import Rules
from kanbansim.engine.solo.cards import deal_plan_column
from kanbansim.engine.state import CENTRAL, LACERDA, State, Stream
from kanbansim.engine.training import step_up
from kanbansim.rules.limits import COLLEAGUES
from kanbansim.rules.terms import DEPARTMENTS, NONE, PARTS


@kernel
def set_up_solo(state: State, rules: Rules, stocking_card: int) -> None:
    solo, player, central = state.solo, state.players[0], state.stacks[CENTRAL]
    state.worker_count = 1 + COLLEAGUES
    for number in range(COLLEAGUES):
        colleague = state.players[LACERDA + number]
        colleague.certification_space = state.workstations[LACERDA + number] = solo.selections[number] = NONE
        for department in range(DEPARTMENTS):
            for _ in range(rules.solo.starting_steps[number]):
                step_up(state, colleague, department)

    designs = draw_set(central, central.height)
    with_parts = designs & rules.designs_with_parts
    shuffle_under(central, with_parts, next_key(state, Stream.DESIGNS), rules.design_identities)
    for _ in range(min(rules.solo.pile, size(with_parts))):
        put_under(solo.pile, draw(central))
        designs &= ~bit(solo.pile.cards[0])
    central.height = 0
    shuffle_under(central, designs, next_key(state, Stream.DESIGNS), rules.design_identities)

    player.desk = draw_set(central, min(1, central.height))
    for part in range(PARTS):
        if rules.kanban_symbols[stocking_card, part] == 0 and state.part_supply[part] > 0:
            state.part_supply[part] -= 1
            store_parts(player, part, 1)
            break

    shuffle_under(solo.plan_deck, below(rules.solo.plan_card_count), next_key(state, Stream.PLAN), rules.numbered)
    deal_plan_column(state, rules)
    put_under(solo.plan_deck, rules.solo.plan_card_count)
    shuffle_under(
        solo.selection_deck, below(rules.solo.selection_card_count), next_key(state, Stream.SELECTION), rules.numbered
    )
    solo.rank = solo.evening_part = NONE
