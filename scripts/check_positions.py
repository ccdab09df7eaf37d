"""Check that positions load back, and that damaged ones are refused or play soundly. See docs/developing.md.

NUMBA_BOUNDSCHECK=1 python scripts/check_positions.py --games 210 --damaged 4200
"""

import copy
import itertools
import json
import random
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from kanbansim.bots.roster import Roster
from kanbansim.bots.seats import ask
from kanbansim.compiler.records import blank
from kanbansim.engine.actions import Choices
from kanbansim.engine.game import legal_actions, step
from kanbansim.engine.invariants import check_invariants
from kanbansim.engine.state import Phase, State
from kanbansim.errors import BadInput
from kanbansim.notation.actions import Notation
from kanbansim.notation.loading import load_position, position_in
from kanbansim.notation.position import Data, position, view_of
from kanbansim.notation.steps import steps_of
from kanbansim.rules.terms import EVENTS, names
from kanbansim.simulation.match import Match

EXAMPLES = Path(__file__).parents[1] / "data/examples"
CHOICE = {"one_of": [{"training": 1}, {"parts": 1}, {"designs": 1, "shifts": -1}, {"pp": 3, "speech": -1}]}
CHOICES = {
    "name": "Choices everywhere",
    "setup": {"seat_bonus": [{"training": 5, "shifts": 1, "books": 1}, CHOICE]},
    "certification_track": {section: [CHOICE] * 4 for section in "01"},
    "garages": {"sets": {"basic": {"tiles": [CHOICE, {"training": 2}]}}},
    "test_track": {"claim_gain": CHOICE | {"vouchers": -1}},
    "training": {"awards_face_up": True},
    "sandra": {"direction": "up", "start": "logistics", "skips_full": False, "skips": "assembly"},
}
EFFECTS = {
    "name": "Effects that pause the day wherever it can",
    "deal": {"powers": "random"},
    "effects": {
        **{name: {"when": name, "gain": CHOICE, "most_times": 2} for name in EVENTS},
        "envy": {"power": True, "when": "train", "who": "rivals", "gain": {"training": 1}, "most_times": 4},
        "habit": {"power": True, "when": "turn_start", "gain": {"training": 2, "books": 1}, "to_day": 4},
    },
}
RULES: tuple[list[Any], ...] = (
    [],
    [CHOICES],
    ["planner", "expert-tuning", {"solo": {"difficulty": [1, 3, 7, 9]}}],
    ["nice-sandra", "delayed-tuning"],
    [EXAMPLES / "house-rules.toml", {"end": {"last_day": 9}}],
    [EFFECTS],
)
PLAYERS = (1, 2, 3, 1, 2, 4, 1)
BOTS = ("heuristic", "learned", "random")
MOST_STEPS = 100_000
# What a person may leave out without anything being guessed. * is every entry.
WORKED_OUT = """
    supply turn.workstation_shifts_left turn.claims players.*.seat players.*.pp_by_source players.*.rank
    players.*.speech.aside players.*.certification.section players.*.awards_seen players.*.awards_taken
    players.*.spare_tiles rnd.part_values rnd.upgrades.*.parts assembly.demand_stack logistics.kanban_deck
    awards.*.tokens meeting.deck solo.plan_deck solo.selection_deck
"""
JUNK: list[Any] = json.loads(
    '[null, true, -1, 0, 1, 2, 7, 130, 40000, 2147483648, 1180591620717411303424, 1.5, NaN, "", "x", [], {}, [null], '
    '[[]], {"x": 1}]'
)


class Played:
    """A game's decisions, and its end."""

    def __init__(self, match: Match, deal: int) -> None:
        self.match, self.notation = match, Notation(match.rule_set, match.rules)
        steps = steps_of(match.rules, match.seed, deal, [match.bots[0]] * match.players, deal)
        self.states = [*(each.before for each in steps if each.is_decision), steps[-1].after]

    def load(self, data: Data, seed: int = 0) -> State:
        return load_position(position_in(data), self.notation, seed).state

    def actions(self, state: State) -> list[Data]:
        choices = blank(Choices)
        legal_actions(state, self.match.rules, choices)
        return [self.notation.action(state, code).as_dict() for code in choices.actions[: choices.count]]

    def view(self, state: State, seat: int) -> Data:
        return view_of(state, seat + 1, self.notation)


def games(count: int, bots: Sequence[str] = BOTS) -> Iterator[Played]:
    matches: dict[tuple[int, int, str], Match] = {}
    for number in range(count):
        key = players, rules, bot = PLAYERS[number % len(PLAYERS)], number % len(RULES), bots[number % len(bots)]
        matches[key] = matches.get(key) or Match.of(players, bot, 18, RULES[rules])
        yield Played(matches[key], number)


def check_round_trip(game: Played, state: State) -> None:
    written = position(state, game.notation)
    loaded = game.load(written)
    assert position(loaded, game.notation) == written
    assert game.actions(loaded) == game.actions(state)


def check_view(game: Played, state: State, seat: int) -> None:
    """With all that can be worked out left out, a seat sees the same and has the same to choose from."""
    seen = game.view(state, seat)
    for data in (seen, without_the_worked_out(seen)):
        loaded = game.load(data, seed=seat)
        assert without(game.view(loaded, seat), "players.*.pp_by_source") == without(seen, "players.*.pp_by_source")
        assert seat != state.seat or game.actions(loaded) == game.actions(state)


def without_the_worked_out(data: Data) -> Data:
    return without(data, *WORKED_OUT.split())


def without(data: Data, *paths: str) -> Data:
    def drop(inner: Any, keys: list[str]) -> None:
        if keys[0] == "*":
            for each in inner.values() if isinstance(inner, dict) else inner or ():
                drop(each, keys[1:])
        elif isinstance(inner, dict) and keys[1:]:
            drop(inner.get(keys[0]), keys[1:])
        elif isinstance(inner, dict):
            inner.pop(keys[0], None)

    data = json.loads(json.dumps(data))
    for path in paths:
        drop(data, path.split("."))
    return data


def places_in(data: Any, path: tuple[Any, ...] = ()) -> Iterator[tuple[Any, Any, tuple[Any, ...]]]:
    """Each value's container, its key there, and the keys on the way to it less any numbers."""
    for key in data if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ():
        further = (*path, key) if isinstance(key, str) else (*path, "*")
        yield data, key, further
        yield from places_in(data[key], further)


def damaged(data: Data, other: Data, chance: random.Random) -> Data:
    """One to three slips. Most are plausible, such as a value from another moment, so that many get past the checks."""
    data = without_the_worked_out(data) if chance.random() < 0.7 else without(data)
    theirs = list(places_in(other))
    for _ in range(chance.choice((1, 1, 2, 3))):
        places = list(places_in(data))
        kind_of_place = chance.choice(sorted({path for _, _, path in places}))
        holder, key, path = chance.choice([place for place in places if place[2] == kind_of_place])
        alike = [each[at] for each, at, its_path in (*theirs, *places) if its_path == path and each[at] != holder[key]]
        value, slip = holder[key], chance.random()
        if slip < 0.08:
            data["phase"] = chance.choice(names(Phase))
        elif slip < 0.2:
            del holder[key]
        elif slip < 0.3:
            holder[key] = copy.deepcopy(chance.choice(JUNK))
        elif slip < 0.7 and alike:
            holder[key] = copy.deepcopy(chance.choice(alike))
        elif isinstance(value, bool):
            holder[key] = not value
        elif isinstance(value, int):
            holder[key] += chance.choice((-2, -1, 1, 1, 2, 5, 9000))
        elif isinstance(value, list) and value:
            holder[key] = chance.choice((value[1:], value[::-1], [*value, copy.deepcopy(value[0])]))
        else:
            holder[key] = None if value is not None else copy.deepcopy(chance.choice(alike or JUNK))
    return data


def play_soundly(match: Match, state: State) -> None:
    """The match's bot finishes the game, and the invariants are checked after every step."""
    roster, choices, rules = Roster(match.bots, match.players), blank(Choices), match.rules
    seating, actions = roster.seating([0] * match.players), choices.actions
    for _ in range(MOST_STEPS):
        legal_actions(state, rules, choices)
        check_invariants(state, rules, choices)
        if not (count := choices.count):
            return
        step(state, rules, ask(seating, state, rules, choices) if count > 1 else int(actions[0]))
    raise AssertionError("the game does not end")


def check_damage(game: Played, chance: random.Random) -> str:
    """Rare phases are drawn as often as common ones."""
    phase = chance.choice(sorted({int(state.phase) for state in game.states}))
    state = chance.choice([state for state in game.states if state.phase == phase])
    written = game.view(state, 0) if chance.random() < 0.5 else position(state, game.notation)
    data = damaged(written, position(chance.choice(game.states), game.notation), chance)
    try:
        play_soundly(game.match, game.load(data))
    except BadInput as refusal:
        return "refused by an invariant" if "is impossible" in str(refusal) else "refused with its place"
    except Exception as error:
        error.add_note(f"{game.match.rule_set.name}: {json.dumps(data)}")
        raise
    return "played soundly"


@click.command()
@click.option("--games", "count", default=210, help="Every position of these loads back; every 20th as a view too.")
@click.option("--damaged", "damage", default=4200, help="Positions to damage, from the first 105 games.")
def main(count: int, damage: int) -> None:
    tally: Counter[str] = Counter()
    start = time.process_time()
    for game in games(count):
        tally[f"games of {game.match.players}"] += 1
        for number, state in enumerate(game.states):
            check_round_trip(game, state)
            tally["positions"] += 1
            if number % 20 == 0:
                check_view(game, state, number // 20 % game.match.players)
                tally["views"] += 1
    chance, kinds = random.Random(18), min(damage, len(RULES) * len(PLAYERS) * len(BOTS))
    for game in itertools.islice(itertools.cycle(games(kinds)), damage):
        tally[check_damage(game, chance)] += 1
    click.echo(f"{dict(sorted(tally.items()))}, in {time.process_time() - start:.0f} s of CPU")


if __name__ == "__main__":
    main()
