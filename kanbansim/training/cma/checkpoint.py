"""An unfinished tuning, as each generation's fitnesses. The search is seeded, so they are enough to rebuild it."""

import json
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from kanbansim.bots.loading import Bot
from kanbansim.errors import BadInput
from kanbansim.rules.loading import identity_of
from kanbansim.simulation.fingerprint import engine_fingerprint
from kanbansim.simulation.workers import Workers
from kanbansim.storage.envelope import Envelope, check_resume, digest
from kanbansim.storage.manifest import whole_fingerprint
from kanbansim.training.cma.tuning import Tuner

_FORMAT = 2


class Checkpoint:
    def __init__(self, path: Path, tuner: Tuner) -> None:
        self.path, self.tuner = path, tuner
        match = tuner.match
        self.versions = {library: version(library) for library in ("cmaes", "numpy")}  # they draw the random numbers
        identity = {
            "engine": engine_fingerprint(),
            "players": match.players,
            "seed": match.seed,
            "rules": digest(identity_of(match.rule_set)),
            "start": digest(_described(tuner.start)),
            "bots": digest([bot and _described(bot) for bot in tuner.pool]),
        } | {name: value for name, value in asdict(tuner.budget).items() if name != "generations"}
        self._envelope = Envelope(path, "tuning", _FORMAT, identity)

    def save(self) -> None:
        saved = {"versions": self.versions, "history": self.tuner.history}
        self._envelope.write(lambda label: json.dumps({"envelope": json.loads(label), **saved}).encode())

    def restore(self, resume: bool, workers: Workers) -> None:
        """The last generation is played again, which shows any change in the candidates, the deals or the rivals."""
        check_resume(self.path, "tuning", self.path.exists(), resume)
        if not resume:
            return
        (*earlier, last), versions = self._read()
        for fitness in earlier:
            self.tuner.learn(fitness)
        if not np.allclose(self.tuner.try_generation(workers), last, rtol=0, atol=1e-9):
            changed = [f"{name} {versions[name]!s:.20}" for name, now in self.versions.items() if versions[name] != now]
            cause = (
                f"it was started with {' and '.join(changed)}"
                if changed
                else "a bot or the rules have changed, or the version of cmaes or NumPy"
            )
            raise BadInput(f"{self.path}: cannot be resumed: its last generation now plays differently; {cause}")
        self.tuner.learn(last)

    def _read(self) -> tuple[list[list[float]], dict[str, str]]:
        budget = self.tuner.budget
        # Format 1 digested the rules with their name, whose spelling may change. Other rules show in the replay.
        same_rules = {"rules": self._envelope.identity["rules"]}
        _, content = self._envelope.read(lambda content: _identity_in_format_1(content) | same_rules)
        try:
            saved = json.loads(content)
            history = np.array(saved["history"][: budget.generations], float)
            versions = self.versions | saved.get("versions", {})  # the first release recorded none
        except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
            raise self._envelope.damaged from None
        if history.shape[1:] != (budget.population,) or not np.isfinite(history).all():
            raise self._envelope.damaged
        return history.tolist(), versions


def _identity_in_format_1(content: bytes) -> dict[str, Any]:
    identity = dict(json.loads(content)["identity"])
    del identity["format_version"]
    return identity | {"engine": whole_fingerprint(identity["engine"])}


def _described(bot: Bot) -> dict[str, Any]:
    """As the first release did. What a function reads is checked by playing."""
    stored = bot.stored()
    if bot.function:
        stored["function"] = {key: stored["function"][key] for key in ("name", "digest", "file")}
    return stored
