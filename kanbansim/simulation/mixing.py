"""Mixed tables: which members of a panel sit where, deal by deal.

A table stays together for some deals, so that its networks stay in the processor's cache, and its members change seats
from one deal to the next. Over all the tables, every two members meet equally often.
"""

import itertools
import math
import random
from functools import cache

import numpy as np

GAMES_AT_A_TABLE = 12  # at the least, before the next table sits down
_SEARCH_STEPS = 20_000

Table = tuple[int, ...]  # of members, by their numbers


@cache
def mixed_deals(members: int, seats: int, games_a_deal: int = 1) -> tuple[Table, ...]:
    """The member in each seat, for each deal until they repeat. They share seats only if there are too few of them."""
    orders = _orders(seats)
    deals = seats * math.ceil(GAMES_AT_A_TABLE / games_a_deal / seats)
    turns = itertools.cycle(orders)
    return tuple(
        tuple(table[place] for place in order)
        for table in _tables(members, seats)
        for order in itertools.islice(turns, deals)
    )


def _orders(seats: int) -> list[Table]:
    """Ways to sit. They come in Latin squares, so that every so many deals each member has had each seat."""
    if seats == 4:  # the even permutations, in which every two members have every two seats once
        firsts = (0, 1, 2, 3), (0, 2, 3, 1), (0, 3, 1, 2)
        return [tuple(place ^ turn for place in first) for first in firsts for turn in range(seats)]
    return [tuple((turn + way * seat) % seats for seat in range(seats)) for way in (1, -1) for turn in range(seats)]


def _tables(members: int, seats: int) -> list[Table]:
    if members <= seats or seats == 1:
        firsts = range(members if seats % members else 1)
        return [tuple((first + seat) % members for seat in range(seats)) for first in firsts]
    for repeats in itertools.count(1):
        if tables := _block_design(members, seats, repeats):
            break
    return _spread_out(tables, members)


def _block_design(members: int, seats: int, repeats: int) -> list[Table]:
    """A 1-rotational design: all members but the last stand in a circle, round which a few first tables are turned.

    Every two members then meet equally often if those tables hold every distance round the circle equally often. A
    local search looks for such tables, and gives none if it fails.
    """
    circle, with_last = members - 1, repeats * seats // math.gcd(members, seats)
    meetings = with_last * (seats - 1)
    draw = random.Random(0).random  # the one method whose numbers Python promises never to change
    firsts = [list(range(seats - (number < with_last))) for number in range(with_last * members // seats)]
    excess = [-meetings] * circle  # by distance

    def count(point: int, others: list[int], sign: int) -> int:
        """Returns the change in the sum of the squared excesses."""
        change = 0
        for distance in (way * (point - other) % circle for other in others for way in (1, -1)):
            change += 2 * sign * excess[distance] + 1
            excess[distance] += sign
        return change

    def cost(point: int, others: list[int]) -> float:
        change = count(point, others, 1)
        count(point, others, -1)
        return change + 5 * draw()  # with enough luck in it to leave a dead end

    for first in firsts:
        for place, point in enumerate(first):
            count(point, first[:place], 1)
    for _ in range(_SEARCH_STEPS):
        if not any(excess[1:]):
            return [
                (*((point + turn) % circle for point in first), *[circle] * (seats - len(first)))
                for first in firsts
                for turn in range(circle)
            ]
        first = firsts[int(draw() * len(firsts))]
        count(first.pop(int(draw() * len(first))), first, -1)
        best = min((cost(point, first), point) for point in range(circle) if point not in first)[1]
        count(best, first, 1)
        first.append(best)
    return []


def _spread_out(tables: list[Table], members: int) -> list[Table]:
    """Next comes the table whose members have played least, and then met least, so a short run is nearly even too."""
    sits = np.zeros((members, len(tables)), np.int64)
    sits[np.array(tables).T, np.arange(len(tables))] = 1
    played, met = np.zeros((2, len(tables)), np.int64)
    left, ordered = np.arange(len(tables)), []
    while len(left):
        least = left[played[left] == played[left].min()]
        chosen = least[met[least].argmin()]
        shared = sits[list(tables[chosen])].sum(axis=0)
        played, met, left = played + shared, met + shared * (shared - 1), left[left != chosen]
        ordered.append(tables[chosen])
    return ordered
