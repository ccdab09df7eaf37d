"""Sitting down in the middle of a game: at a decision of a stored one, or at a position."""

import secrets
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from kanbansim.bots.loading import BotSpec, BotSpecs, restore_bot, split_specs
from kanbansim.engine.phases import is_automatic
from kanbansim.engine.state import Phase
from kanbansim.errors import BadInput
from kanbansim.interactive.saved_game import DEFAULT_RIVAL, SEEDS, seated
from kanbansim.notation.actions import Notation
from kanbansim.notation.history import moves_of, steps_so_far
from kanbansim.notation.loading import load_position, naming, player_count, position_in, read_position, rules_in
from kanbansim.notation.position import position
from kanbansim.rules.loading import Settings, Variants, listed
from kanbansim.rules.numbers import whole_number
from kanbansim.simulation.match import Match
from kanbansim.storage.manifest import PERSON
from kanbansim.storage.start import Start
from kanbansim.storage.stored import StoredRun
from kanbansim.storage.stored_game import StoredGame


class Table(NamedTuple):
    match: Match
    seat: int
    start: Start


def at_decision(
    run: StoredRun, game: int | None, decision: int | None, day: int | None, seat: int | None, bots: BotSpecs | None
) -> Table:
    """By default the person takes the seat that is to choose, and the rivals are the game's own."""
    if game is None and run.manifest.games > 1:
        raise BadInput(f"{run.path}: holds {run.manifest.games:,} games, so give the number of one as --game, from 0")
    if (decision is None) == (day is None):
        raise BadInput("give either --decision or --day, to say where in the stored game to start")
    stored = StoredGame(run, game or 0)
    positions = [step.before for step in stored.steps if step.is_decision]
    seat = None if seat is None else whole_number("--seat", seat, 1, run.player_count)
    if day is not None:
        seat, day = (
            seat or run.manifest.persons_seat or 1,
            whole_number("--day", day, 0, int(stored.steps[-1].after.day)),
        )
        own = (at for at, state in enumerate(positions) if (state.day, state.seat) == (day, seat - 1))
        if (decision := next(own, None)) is None:
            raise BadInput(f"seat {seat} had no choice to make on day {day} of that game")
    decision = whole_number("--decision", decision, 0, len(positions) - 1)
    seat = seat or int(positions[decision].seat) + 1
    seating = run.manifest.seatings[stored.number % len(run.manifest.seatings)]
    rivals = [_rival(run.manifest.bots[bot]) for at, bot in enumerate(seating, 1) if at != seat]
    earlier = Start.of(run.path, run.manifest)
    which = f"game {stored.number} of " * (run.manifest.games > 1)
    start = Start(
        deal=stored.deal,
        position=earlier.position,
        assumed=earlier.assumed,
        original=list(moves_of(stored.steps)),
        decision=decision,
        source=f"day {positions[decision].day} of {which}{run.path.name}",
    )
    return Table(seated(stored.match, rivals if bots is None else split_specs(bots), seat), seat, start)


def _rival(stored: dict[str, Any]) -> BotSpec:
    """The default stands in for a person, and for a bot that a run does not hold: a function, or a user's network."""
    if stored.get("kind") not in (PERSON, "function") and "function" not in stored:
        with suppress(ValueError):
            return restore_bot(stored)
    return DEFAULT_RIVAL


def at_position(
    data: Mapping[str, Any] | Path,
    seat: int | None,
    bots: BotSpecs | None,
    seed: int | None,
    rules: Variants = None,
    settings: Settings = None,
) -> Table:
    """The seed deals whatever is hidden."""
    file = data if isinstance(data, Path) else None
    content = read_position(file) if file else data
    with naming(str(file or "")):
        written = position_in(content)
        players, own_rules = player_count(written), rules_in(content)
    seed = secrets.randbelow(SEEDS) if seed is None else seed
    match = Match.of(players, "random", seed, [*own_rules, *listed(rules)], settings)
    notation = Notation(match.rule_set, match.rules)
    with naming(str(file or "")):
        state, assumed = load_position(written, notation, match.seed)
        if is_automatic(state) and state.phase != Phase.OVER:  # Sandra moves first, and only a decision can be stored
            state = steps_so_far(state, match.rules, b"")[-1].after
        if state.phase == Phase.OVER:
            raise BadInput("the game is over")
    seat = whole_number("--seat", int(state.seat) + 1 if seat is None else seat, 1, players)
    source = f"day {state.day} of {file.name if file else 'a position'}"
    start = Start(position=position(state, notation), assumed=assumed, source=source)
    return Table(seated(match, split_specs(DEFAULT_RIVAL if bots is None else bots), seat), seat, start)
