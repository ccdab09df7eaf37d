"""The games that are being played. Each is locked only while it moves, so `play` can take it over between moves."""

import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from kanbansim.errors import BadInput
from kanbansim.interactive.saved_game import SavedGame, open_game, table_for
from kanbansim.interactive.web.folder import Folder
from kanbansim.interactive.web.home import player_name
from kanbansim.interactive.web.moves import offered, prompt, ways
from kanbansim.interactive.web.views import GameView
from kanbansim.notation.position import Data
from kanbansim.simulation.match import Match
from kanbansim.simulation.workers import Workers
from kanbansim.storage import store
from kanbansim.storage.start import Start

_MOST_OPEN = 8


class Stale(Exception):
    """The game is no longer as the page last saw it."""


def stamp_of(folder: Path) -> tuple[int, ...]:
    """It changes with every move."""
    status = (folder / store.MANIFEST).stat()
    return status.st_ino, status.st_size, status.st_mtime_ns


class OpenGame:
    def __init__(self, game: SavedGame) -> None:
        self.game = game
        self.view = GameView(game.notation, [player_name(name) for name in game.names], game.seat, is_secret=True)
        self._notes = [*game.match.notes, *game.match.cautions, *(f"Assumed: {each}" for each in game.start.assumed)]
        self._note_change()

    def _note_change(self) -> None:
        self.version, self.stamp = secrets.token_hex(8), stamp_of(self.game.folder)
        self.ways = ways(self.game.state, self.game.legal, self.game.notation)

    def check(self, version: str) -> None:
        if version != self.version or stamp_of(self.game.folder) != self.stamp:
            raise Stale

    @contextmanager
    def changing(self, version: str, is_possible: Callable[[SavedGame], bool]) -> Iterator[SavedGame]:
        with store.locked(self.game.folder):
            self.check(version)
            if self.game.over or not is_possible(self.game):
                raise BadInput("The game is over." if self.game.over else "That cannot be done now.")
            self.stamp = ()  # if the change cannot be saved, the game is read from its folder again
            yield self.game
            self._note_change()

    def board_after(self, count: int) -> list[Data]:
        """After so many steps, with what the last of them changed."""
        if not 0 < count <= len(self.game.steps):
            raise Stale
        return self.view.board(self.game.steps[count - 1].after, self.game.steps[count - 1].before)

    def shown(self) -> Data:
        game, view, news = self.game, self.view, self.game.news
        return {
            "version": self.version,
            "seat": game.seat,
            "rules": game.match.rule_set.name,
            "source": game.start.source,
            "notes": self._notes,
            "figures": view.figures,
            "board": view.board(game.state, news[0].before if news else None),
            "story": view.story(game.steps),
            "decisions": [at + 1 for at in game.decisions],
            "prompt": None if game.over else prompt(game.state, view.position(game.state), game.notation),
            "moves": offered(self.ways, game.notation),
            "result": view.result(game.state),
        }


class Tables:
    def __init__(self, folder: Folder) -> None:
        self._folder, self._lock = folder, threading.Lock()
        self._open: dict[Path, OpenGame] = {}

    def begin(self, match: Match, seat: int, start: Start | None = None) -> str:
        """Returns the new game's name."""
        with self._lock:
            path = store.fresh_folder(self._folder.path)
            self._sit_down(path, match, seat, False, start)
            return self._folder.name_of(path)

    @contextmanager
    def at(self, name: str) -> Iterator[OpenGame]:
        """One request at a time. A game that has changed on disk is read again."""
        with self._lock:
            path = self._folder.run(name)
            if not store.holds_run(path):
                raise BadInput(f"{name} holds no game.")
            if path not in self._open or self._open[path].stamp != stamp_of(path):
                self._sit_down(path, *table_for(None, None, None, None, None, None, path), True, None)
            yield self._open[path]

    def _sit_down(self, path: Path, match: Match, seat: int, resume: bool, start: Start | None) -> None:
        self._open.pop(path, None)
        with Workers(1) as workers, open_game(match, seat, path, resume, workers, start) as game:
            self._open[path] = OpenGame(game)
        if len(self._open) > _MOST_OPEN:
            del self._open[next(iter(self._open))]
