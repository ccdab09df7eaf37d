"""A bot of your own. Try: kanbansim simulate --bots data/examples/my_bot.py:builder,random"""

import numba

from kanbansim.botkit import Verb, decode

# From the most wanted verb to the least. Any other comes last.
ORDER = tuple(
    verb.value
    for verb in (
        Verb.CLAIM,
        Verb.UPGRADE,
        Verb.SPEAK,
        Verb.PROVIDE,
        Verb.SELECT_DESIGN,
        Verb.COLLECT,
        Verb.NAME_DEPARTMENT,
        Verb.TRAIN,
        Verb.END_TURN,
    )
)


@numba.njit  # without this line it plays the same games, slowly
def builder(view, rules, actions):
    for wanted in ORDER:
        for turn in range(len(actions)):
            action = actions[(view.luck % len(actions) + turn) % len(actions)]  # luck breaks the ties
            if decode(action)[0] == wanted:
                return action
    return actions[view.luck % len(actions)]
