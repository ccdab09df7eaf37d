import secrets
import shlex
from collections.abc import Sequence
from pathlib import Path

from kanbansim.api.dialogue import Dialogue, show
from kanbansim.api.run import Run
from kanbansim.bots.loading import BotSpec, BotSpecs, split_specs
from kanbansim.errors import BadInput, printable
from kanbansim.notation.history import moves_of
from kanbansim.paths import Location, settled, shortened
from kanbansim.reports.screen.layout import wrapped
from kanbansim.rules.loading import Settings, Variants
from kanbansim.rules.numbers import whole_number
from kanbansim.rules.phrases import amount, listing
from kanbansim.simulation.match import Match
from kanbansim.simulation.workers import Workers
from kanbansim.storage import store
from kanbansim.storage.manifest import PERSON
from kanbansim.storage.person import Person, last_unfinished, save_moves, save_rows, saved_steps
from kanbansim.storage.stored import StoredRun
from kanbansim.storage.writing import open_run
from kanbansim.studies.sitting import Sitting

_SEEDS = 10**9  # for a new deal: few enough to type again


def play(
    players: int | None = None,
    bots: BotSpecs | None = None,
    seat: int | None = None,
    seed: int | None = None,
    rules: Variants = None,
    out: Location | None = None,
    *,
    set: Settings = None,
    resume: bool = False,
    workers: int | None = None,
) -> Run:
    """Play one game at the keyboard: by default in seat 1 of 4, against `learned`, on a new deal.

    It is saved after every move, in `out` or a fresh folder under runs/. `resume` goes on with the game there, or
    with the last unfinished one, and whatever is left out is then as it was.
    """
    folder = settled(out) if out is not None else last_unfinished(settled(store.RUNS)) if resume else None
    if resume and folder and store.holds_run(folder):
        saved = StoredRun(folder, verify=False)
        seat = _as_it_was(folder, "--seat", seat, saved.manifest.persons_seat)
        players = _as_it_was(folder, "--players", players, saved.player_count)
        seed = saved.manifest.seed if seed is None else seed
        rules = saved.rule_set if rules is None and set is None else rules
        if bots is None and players > 1:
            table = saved.match([Person()])
            bots = [table.bots[bot] for at, bot in enumerate(table.seatings[0], 1) if at != seat]
    seed = secrets.randbelow(_SEEDS) if seed is None else seed
    match = Match.of(4 if players is None else players, "random", seed, rules, set)
    seat = whole_number("--seat", 1 if seat is None else seat, 1, match.players)
    match = _seated(match, split_specs("learned" if bots is None else bots), seat)

    with Workers(workers) as pool, open_run(match, 1, folder, resume, pool) as writer:
        folder, manifest = writer.folder, writer.manifest
        sitting = Sitting(match, seat, moves_of(saved_steps(folder, manifest, match.rules)))

        def save() -> None:
            save_moves(folder, manifest, sitting.moves, sitting.state)
            if sitting.over:
                save_rows(folder, manifest, match, sitting.moves, sitting.state)

        _say(_introduction(sitting), *match.notes, *match.cautions)
        Dialogue(sitting, pool, save).run()
    where = printable(shlex.quote(shortened(folder)))
    following = f"review {where} 0 --seat {seat}" if sitting.over else f"play --resume --out {where}"
    show([f"The game is saved. To {'see what you could have done better' if sitting.over else 'go on'}:"])
    show([f"  kanbansim {following}"])
    return Run(folder)


def _as_it_was(folder: Path, option: str, given: int | None, stored: int | None) -> int:
    if stored is None:
        raise BadInput(f"{folder}: holds games between bots, and not one of `kanbansim play`")
    if given is not None and whole_number(option, given, 1, 10**6) != stored:
        raise BadInput(f"{folder}: cannot be resumed: {option} was {stored} and is now {given}")
    return stored


def _seated(match: Match, rivals: Sequence[BotSpec], seat: int) -> Match:
    """The rivals take the other seats in order. Of a panel, the seed picks one member."""
    others = match.players - 1
    if len(rivals) > max(1, others):
        raise BadInput(f"--bots names {len(rivals)} bots, and you have {amount(others, 'rival')}")
    specs = [rivals[number % len(rivals)] for number in range(others)]
    tables = match.with_bots([*specs[: seat - 1], Person(), *specs[seat - 1 :]], fixed_seats=True)
    by_seat = [tables.bots[number] for number in tables.seatings[match.seed % len(tables.seatings)]]
    if any(bot.name.partition(" (")[0] == PERSON for at, bot in enumerate(by_seat, 1) if at != seat):
        raise BadInput(f"--bots names a bot that is called {PERSON!r}, which is the name of your own seat")
    return match.with_bots(by_seat, fixed_seats=True)


def _introduction(sitting: Sitting) -> str:
    match = sitting.match
    rivals = [f"{name} in seat {at}" for at, name in enumerate(sitting.names, 1) if at != sitting.seat]
    table = f"You have seat {sitting.seat}, against {listing(rivals)}." if rivals else "You play solo."
    return f"{match.rule_set.name}, seed {match.seed}. {table}"


def _say(*paragraphs: str) -> None:
    show([*(line for paragraph in paragraphs for line in wrapped(paragraph)), ""])
