"""Starting or resuming a person's game, which is saved as a run after every move."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from kanbansim.bots.loading import BotSpec, BotSpecs, split_specs
from kanbansim.errors import BadInput
from kanbansim.interactive.live_game import LiveGame
from kanbansim.notation.history import moves_of
from kanbansim.notation.steps import Step
from kanbansim.rules.loading import Settings, Variants
from kanbansim.rules.numbers import whole_number
from kanbansim.rules.phrases import amount
from kanbansim.simulation.match import Match
from kanbansim.simulation.workers import Workers
from kanbansim.storage import store
from kanbansim.storage.manifest import PERSON
from kanbansim.storage.person import Person, save_moves, save_rows, save_start, saved_steps
from kanbansim.storage.start import Start
from kanbansim.storage.stored import StoredRun
from kanbansim.storage.writing import RunWriter, open_run

DEFAULT_RIVAL = "learned"
SEEDS = 10**9  # for a new deal: few enough to type again


class SavedGame(LiveGame):
    def __init__(self, writer: RunWriter, seat: int) -> None:
        self.folder, self._manifest = writer.folder, writer.manifest
        moves = moves_of(saved_steps(self.folder, self._manifest, writer.match))
        super().__init__(writer.match, seat, moves, Start.of(self.folder, self._manifest))
        self._save()

    def move(self, action: int) -> None:
        super().move(action)
        self._save()

    def undo(self, count: int = 1) -> Step | None:
        undone = super().undo(count)
        self._save()
        return undone

    def _save(self) -> None:
        save_moves(self.folder, self._manifest, self.moves, self.state)
        if self.over:
            save_rows(self.folder, self._manifest, self.match, self.moves, self.state)


@contextmanager
def open_game(
    match: Match, seat: int, folder: Path | None, resume: bool, workers: Workers, start: Start | None = None
) -> Iterator[SavedGame]:
    """No other process can move in it until the block ends."""
    with open_run(match, 1, folder, resume, workers) as writer:
        if start:
            save_start(writer.folder, writer.manifest, start)
        yield SavedGame(writer, seat)


def table_for(
    players: int | None,
    bots: BotSpecs | None,
    seat: int | None,
    seed: int | None,
    rules: Variants,
    settings: Settings,
    resumed: Path | None,
) -> tuple[Match, int]:
    """The match and the person's seat. What is None is as in the game that is `resumed`, or else the default."""
    if resumed and store.holds_run(resumed):
        saved = StoredRun(resumed, verify=False)
        seat = _as_it_was(resumed, "--seat", seat, saved.manifest.persons_seat)
        players = _as_it_was(resumed, "--players", players, saved.player_count)
        seed = saved.manifest.seed if seed is None else seed
        rules = saved.rule_set if rules is None and settings is None else rules
        if bots is None and players > 1:
            table = saved.match([Person()])
            bots = [table.bots[bot] for at, bot in enumerate(table.seatings[0], 1) if at != seat]
    seed = secrets.randbelow(SEEDS) if seed is None else seed
    match = Match.of(4 if players is None else players, "random", seed, rules, settings)
    seat = whole_number("--seat", 1 if seat is None else seat, 1, match.players)
    return seated(match, split_specs(DEFAULT_RIVAL if bots is None else bots), seat), seat


def _as_it_was(folder: Path, option: str, given: int | None, stored: int | None) -> int:
    if stored is None:
        raise BadInput(f"{folder}: holds games between bots, and not one of `kanbansim play`")
    if given is not None and whole_number(option, given, 1, 10**6) != stored:
        raise BadInput(f"{folder}: cannot be resumed: {option} was {stored} and is now {given}")
    return stored


def seated(match: Match, rivals: Sequence[BotSpec], seat: int) -> Match:
    """The rivals take the other seats in order. Of a panel, the seed picks the members."""
    others = match.players - 1
    if len(rivals) > max(1, others):
        raise BadInput(f"--bots names {len(rivals)} bots, and you have {amount(others, 'rival')}")
    specs = [rivals[number % len(rivals)] for number in range(others)]
    tables = match.with_bots([*specs[: seat - 1], Person(), *specs[seat - 1 :]], fixed_seats=True)
    by_seat = [tables.bots[number] for number in tables.seatings[match.seed % len(tables.seatings)]]
    if any(bot.name.partition(" (")[0] == PERSON for at, bot in enumerate(by_seat, 1) if at != seat):
        raise BadInput(f"--bots names a bot that is called {PERSON!r}, which is the name of your own seat")
    return match.with_bots(by_seat, fixed_seats=True)
