"""A position as data, back into a state: the inverse of position.py. docs/playing.md says what may be left out.

All of this runs as Python. Compiled code checks no bounds, so it is given only a state that has passed every check.
"""

import inspect
import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from kanbansim.compiler.records import blank
from kanbansim.engine.actions import Choices
from kanbansim.engine.chance import mix
from kanbansim.engine.game import legal_actions
from kanbansim.engine.invariants import check_invariants
from kanbansim.engine.state import State
from kanbansim.errors import BadInput, printable
from kanbansim.notation.actions import Notation
from kanbansim.notation.loading import cards, cars, designs, effects, moment, omissions, solo, stocks, tasks, tracks
from kanbansim.notation.loading.entries import Entry
from kanbansim.notation.loading.table import Table, with_keys_of
from kanbansim.notation.quick import quick
from kanbansim.paths import Location, settled
from kanbansim.rules.files import read_at_most
from kanbansim.rules.limits import MAX_PLAYERS
from kanbansim.rules.numbers import quoted
from kanbansim.rules.ruleset import RuleSet
from kanbansim.rules.showing import changes
from kanbansim.rules.sizes import MAX_DEPTH, MAX_FILE_BYTES, checked_value

# Each reader needs what those before it have read.
_READERS = (
    moment.read_phase,
    moment.read_figures,
    moment.read_calendar,
    tracks.read_training,
    moment.read_order,
    effects.read_effects,
    tasks.read_turn,
    tracks.read_awards,
    designs.read_designs,
    designs.read_upgrades,
    cars.read_cars,
    omissions.read_markers,
    stocks.read_parts,
    omissions.start_work,
    cards.read_cards,
    stocks.read_holdings,
    cards.read_factory_goals,
    stocks.read_supplies,
    stocks.read_ranks,
)
_SLIPS = {
    "[“”‘’]": "curly quotes",
    "'": "single quotes",
    "\u00a0": "no-break spaces",
    "^```": "a code fence",
    r"//|/\*|#": "a comment",
    r",\s*[]}]": "a comma before a closing bracket",
}


class Loaded(NamedTuple):
    state: State
    assumed: list[str]


def read_position(file: Location) -> Any:
    """The data in a JSON file."""
    raw = read_at_most(settled(file), MAX_FILE_BYTES, f"{MAX_FILE_BYTES // 1024} KB")
    try:
        return json.loads(raw, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        slips = [slip for pattern, slip in _SLIPS.items() if re.search(pattern, error.doc, re.MULTILINE)]
        hint = f"; it has {slips[0]}, which JSON does not allow" if slips else ""
        if error.msg == "Extra data":
            hint = "; of a JSON Lines replay, give one line"
        raise BadInput(f"{file}: not valid JSON: {error}{hint}") from None
    except UnicodeDecodeError:
        raise BadInput(f"{file}: is not UTF-8 or UTF-16 text; save the file as UTF-8") from None
    except RecursionError:
        raise BadInput(f"{file}: lists and objects are nested deeper than the limit of {MAX_DEPTH}") from None
    except ValueError as error:
        raise BadInput(printable(f"{file}: {error}")) from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if repeated := [key for key, times in Counter(key for key, _ in pairs).items() if times > 1]:
        raise ValueError(f"the key {quoted(repeated[0])} stands twice in one object")
    return dict(pairs)


def position_in(data: object) -> Entry:
    """A position, or a line of a JSON Lines replay, which holds one."""
    if not isinstance(data, Mapping):
        raise BadInput(f"a position should be an object with keys such as phase and players, not {quoted(data)}")
    written = data.get("position", {key: value for key, value in data.items() if key != "rules"})
    return with_keys_of("position", Entry(checked_value(written, "the position")))


def rules_entry(rule_set: RuleSet) -> dict[str, Any]:
    """To go with a position, which then keeps its rules. The printed ones go without saying."""
    return {"rules": changed} if (changed := changes(rule_set)) else {}


def rules_in(data: Any) -> list[Mapping[str, Any]]:
    """A position from a game holds its rules. Only data counts: a position never names a file."""
    rules = Entry(data.get("rules"), "rules")
    rules.require(isinstance(rules.value, Mapping | None), "can only be a variant's data; name a variant with --rules")
    return [rules.value] if rules.given else []


@contextmanager
def naming(origin: str) -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        raise BadInput(f"{origin}: {error}" if origin else str(error)) from None


def player_count(position: Entry) -> int:
    players = position["players"].needed("a list with an object for each seat")
    count = len(players.items(MAX_PLAYERS, "players"))
    players.require(count, "should have at least one player")
    return count


def load_position(position: Entry, notation: Notation, seed: int) -> Loaded:
    """`seed` deals what is hidden, and decides all later shuffles."""
    table = Table(position, notation, seed)
    for read in (*_READERS, *[solo.read_solo] * table.is_solo, omissions.note_the_rest):
        read(table)
    state, choices = table.state, quick(blank(Choices))
    state.chance_key, state.bot_key = mix(seed, 0), mix(seed, 1)
    inspect.unwrap(legal_actions)(state, table.rules, choices)
    stuck = f"{table.name(state.seat)} has no legal action in this phase"
    position["phase"].require(choices.count or table.is_over, stuck)
    if choices.count == 1:
        table.assume(position["phase"], "nobody has a choice here, so the game has gone on to its next decision")
    try:
        inspect.unwrap(check_invariants)(state, table.rules, choices)
    except AssertionError as broken:
        raise BadInput(f"the position is impossible: {broken}") from None
    return Loaded(table.record, table.assumed)
