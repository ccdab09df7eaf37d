"""The hands of solo difficulty cards that are measured: none, each card, and each pair."""

import itertools

from kanbansim.rules.limits import DIFFICULTY_CARDS

NO_CARDS = "none"
_CARDS = range(1, DIFFICULTY_CARDS + 1)
HANDS = [(), *((card,) for card in _CARDS), *itertools.combinations(_CARDS, 2)]
HAND_NAMES = ["+".join(map(str, hand)) or NO_CARDS for hand in HANDS]
