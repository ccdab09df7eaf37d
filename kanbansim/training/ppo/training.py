"""One training, from its start or its checkpoint to its files."""

import os
import time
import unicodedata
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from kanbansim.bots.learned.files import NetworkFile, packed
from kanbansim.bots.learned.reach import Reach
from kanbansim.bots.loading import Bot, Parameters, load_bot
from kanbansim.errors import BadInput
from kanbansim.rules.limits import MAX_PLAYERS
from kanbansim.rules.phrases import amount, listing
from kanbansim.rules.toml_values import toml_value
from kanbansim.simulation.progress import progress
from kanbansim.simulation.workers import Workers
from kanbansim.storage.envelope import check_resume
from kanbansim.storage.files import check_free, write_outputs
from kanbansim.storage.options import kept_with, of_train
from kanbansim.training.bot_files import check_new_bot_file
from kanbansim.training.ppo.checkpoint import Checkpoint
from kanbansim.training.ppo.curriculum import Curriculum
from kanbansim.training.ppo.learning_curve import Curve
from kanbansim.training.ppo.selfplay import FROM_A_NETWORK, FROM_NOTHING, SelfPlay, new_learner
from kanbansim.training.ppo.soap import one_blas_thread

SECONDS_BETWEEN_SAVES = 30


class Files(NamedTuple):
    bot: Path
    network: Path
    curve: Path
    checkpoint: Path

    @classmethod
    def beside(cls, bot: Path) -> "Files":
        check_new_bot_file(bot)
        return cls(bot, *map(bot.with_suffix, (".npz", ".curve.csv", f"{bot.suffix}.training.npz")))


class NetworkTraining:
    def __init__(self, out: Path, curriculum: Curriculum, first: Bot | None) -> None:
        """`first` is the bot to go on from."""
        self.files, self.curriculum, self.first, self.curve = Files.beside(out), curriculum, first, Curve()
        self.start = start = first.parameters.network if first else None
        learners = new_learner(start.networks[0] if start else None, curriculum.matches[0].seed)
        self._play = SelfPlay(curriculum, FROM_A_NETWORK if start else FROM_NOTHING, learners)
        self._checkpoint = Checkpoint(self.files.checkpoint, self._play, self.curve, start.sha256 if start else "none")

    def restore(self, resume: bool, games: int | None) -> None:
        """Without `games`, a training that is resumed keeps the number that it was started with."""
        files = self.files
        check_resume(files.checkpoint, "training", files.checkpoint.exists(), resume)
        if resume:
            self._checkpoint.restore(games)
        # The bot file is written last, so a training that was stopped while it wrote may have left the other two.
        has_played_all = self._play.games == self.curriculum.games
        for path in () if has_played_all else (files.network, files.curve):
            check_free(path)

    def run(self, workers: Workers) -> None:
        self._play.compile()
        with kept_with(self.files.checkpoint, of_train(self.files.bot)), one_blas_thread():
            self._checkpoint.save()
            try:
                self._practise(workers)
            except BadInput:
                # An opponent failed. A checkpoint with nothing in it would only stand in the way of the mended one.
                if not self._checkpoint.games:
                    self.files.checkpoint.unlink(missing_ok=True)
                raise

    def _practise(self, workers: Workers) -> None:
        play, asked = self._play, self.curriculum.games
        saved = time.monotonic()
        with progress("Training", asked, play.games, remark=lambda: self.curve.latest) as advance:
            while play.games < asked:
                before, totals = play.games, play.play_round(workers)
                self.curve.add(totals, play.games, asked)
                advance(play.games - before)
                if time.monotonic() - saved > SECONDS_BETWEEN_SAVES or play.games == asked:
                    self._checkpoint.save()
                    saved = time.monotonic()

    def bot(self) -> Bot:
        """Once it has run."""
        return Bot(Parameters(name=self.files.bot.stem, kind="learned", network=self._network, **self._settings))

    @property
    def _settings(self) -> dict[str, Any]:
        """The starting bot's, such as its `budget`."""
        own = {"name", "kind", "network"}
        return self.first.parameters.model_dump(exclude=own, exclude_defaults=True) if self.first else {}

    def write(self) -> None:
        files, counts = self.files, sorted({match.players for match in self.curriculum.matches})
        networks = {"solo_network" if counts == [1] else "network": files.network.name} | self._other_network(counts)
        players = "the solo game" if counts == [1] else f"{listing(map(str, counts))} players"
        lines = [
            f"# From `kanbansim train` for {players}, after {amount(self._network.about.games, 'game')} in all.",
            'extends = "learned"',
            *(f"{key} = {_spelled_out(name)}" for key, name in networks.items()),
            *(f"{key} = {toml_value(value)}" for key, value in self._settings.items()),
        ]
        curve, bot = self.curve.table.frame.write_csv(), "".join(f"{line}\n" for line in lines)
        write_outputs({files.network: self._network.content, files.curve: curve.encode(), files.bot: bot.encode()})
        files.checkpoint.unlink(missing_ok=True)
        of_train(files.bot).unlink(missing_ok=True)

    def _other_network(self, counts: list[int]) -> dict[str, str]:
        """The starting bot's own network for the games that were not practised, where `learned` has another."""
        key, players = ("network", MAX_PLAYERS) if counts == [1] else ("solo_network", 1)
        kept = self.first and self.first.at(players).parameters.network
        if not kept or kept == load_bot("learned", players).parameters.network:
            return {}
        return {key: Path(os.path.relpath(kept.path, self.files.bot.parent)).as_posix()}

    @cached_property
    def _network(self) -> NetworkFile:
        reach, games = (self.start.about.reach, self.start.about.games) if self.start else (Reach(), 0)
        for match in self.curriculum.all_matches():
            reach = reach.including(match.rule_set)
        return NetworkFile(self.files.network, packed(self._play.network(), games + self._play.games, reach))


def _spelled_out(name: str) -> str:
    """As a TOML string. Reading joins a letter and its accent into one character, which would name another file."""
    if unicodedata.is_normalized("NFC", name):
        return toml_value(name)
    return "".join(char if char.isascii() else f"\\U{ord(char):08x}" for char in toml_value(name))
