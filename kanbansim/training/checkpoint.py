"""An unfinished tuning, as each generation's fitnesses. The search is seeded, so they are enough to rebuild it."""

import json
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from kanbansim.bots.loading import Bot
from kanbansim.errors import BadInput
from kanbansim.rules.loading import plain
from kanbansim.rules.showing import differences
from kanbansim.simulation.fingerprint import engine_fingerprint
from kanbansim.simulation.workers import Workers
from kanbansim.storage.manifest import whole_fingerprint
from kanbansim.storage.store import write_file
from kanbansim.training.bot_files import digest
from kanbansim.training.tuning import Tuner

_FORMAT = 1


class Checkpoint:
    def __init__(self, path: Path, tuner: Tuner) -> None:
        self.path, self.tuner = path, tuner
        match = tuner.match
        self.versions = {library: version(library) for library in ("cmaes", "numpy")}  # they draw the random numbers
        self.identity = {
            "format_version": _FORMAT,
            "engine": engine_fingerprint(),
            "players": match.players,
            "seed": match.seed,
            "rules": digest(plain(match.rule_set)),
            "start": digest(_described(tuner.start)),
            "bots": digest([bot and _described(bot) for bot in tuner.pool]),
        } | {name: value for name, value in asdict(tuner.budget).items() if name != "generations"}

    def save(self) -> None:
        saved = {"identity": self.identity, "versions": self.versions, "history": self.tuner.history}
        write_file(self.path, json.dumps(saved).encode())

    def restore(self, resume: bool, workers: Workers) -> None:
        """The last generation is played again, which shows any change in the candidates, the deals or the rivals."""
        if not self.path.exists():
            return
        if not resume:
            raise BadInput(f"{self.path}: holds an unfinished tuning; add --resume to continue it, or delete it")
        (*earlier, last), versions = self._read()
        for fitness in earlier:
            self.tuner.learn(fitness)
        if not np.allclose(self.tuner.try_generation(workers), last, rtol=0, atol=1e-9):
            changed = [f"{name} {versions[name]!s:.20}" for name, now in self.versions.items() if versions[name] != now]
            cause = (
                f"it was started with {' and '.join(changed)}"
                if changed
                else "a bot has changed, or the version of cmaes or NumPy"
            )
            raise BadInput(f"{self.path}: cannot be resumed: its last generation now plays differently; {cause}")
        self.tuner.learn(last)

    def _read(self) -> tuple[list[list[float]], dict[str, str]]:
        budget = self.tuner.budget
        damaged = BadInput(f"{self.path}: damaged; delete it to start again")
        try:
            saved = json.loads(self.path.read_bytes())
            saved["identity"]["engine"] = whole_fingerprint(saved["identity"]["engine"])
            changed = next(differences(saved["identity"], self.identity), None)
            history = np.array(saved["history"][: budget.generations], float)
            versions = self.versions | saved.get("versions", {})  # the first release recorded none
        except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
            raise damaged from None
        if changed:
            raise BadInput(f"{self.path}: cannot be resumed: it was started with other {changed[0]}")
        if history.shape[1:] != (budget.population,) or not np.isfinite(history).all():
            raise damaged
        return history.tolist(), versions


def _described(bot: Bot) -> dict[str, Any]:
    """As the first release did. What a function reads is checked by playing."""
    stored = bot.stored()
    if bot.function:
        stored["function"] = {key: stored["function"][key] for key in ("name", "digest", "file")}
    return stored
