"""A training's state on disk, so that a kill loses half a minute at most."""

import hashlib
import io
import json
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from kanbansim.bots.learned.action_features import ACTION_BLOCKS
from kanbansim.bots.learned.position_features import POSITION_BLOCKS
from kanbansim.errors import BadInput
from kanbansim.rules.loading import plain
from kanbansim.rules.showing import differences
from kanbansim.storage.store import write_file
from kanbansim.training.curve import Curve
from kanbansim.training.selfplay import SelfPlay

FORMAT = 1


class Checkpoint:
    def __init__(self, path: Path, training: SelfPlay, curve: Curve, start: str) -> None:
        """`start` is the hash of the first network, or `none`."""
        self.path, self.training, self.curve = path, training, curve
        course, match = training.course, training.course.matches[0]
        self.identity = {
            "--players": [each.players for each in course.matches],
            "--seed": match.seed,
            "--start": start,
            "--variety": course.variety,
            "rules": _digest(plain(match.rule_set) | {"name": ""}),
            "opponents": _digest([course.is_hunt, *(bot.stored() | {"name": ""} for bot in match.bots)]),
            "features": _digest(repr((POSITION_BLOCKS, ACTION_BLOCKS))),
        }

    def save(self) -> None:
        training, buffer = self.training, io.BytesIO()
        about = {"format_version": FORMAT, "identity": self.identity, "asked": training.course.games}
        about |= {"games": training.games, "steps": training.steps, "curve": self.curve.points}
        text = np.frombuffer(json.dumps(about).encode(), np.uint8)
        np.savez(buffer, allow_pickle=False, about=text, learner=training.learners.view(np.float32))
        write_file(self.path, buffer.getbuffer())

    def restore(self, games: int | None) -> None:
        """Without `games`, the training keeps the number that it was started with."""
        training = self.training
        try:
            with np.load(self.path, allow_pickle=False) as stored:
                about = json.loads(stored["about"].tobytes())
                self._check(about, games)
                training.learners.view(np.float32)[:] = stored["learner"]
            training.games, training.steps = int(about["games"]), int(about["steps"])
            training.course.games, self.curve.points = games or int(about["asked"]), list(about["curve"])
        except BadInput:
            raise
        except (zipfile.BadZipFile, ValueError, KeyError, TypeError, EOFError, MemoryError):
            raise BadInput(f"{self.path}: damaged; delete it to start again") from None

    def _check(self, about: dict[str, Any], games: int | None) -> None:
        if about["format_version"] > FORMAT:
            raise BadInput(f"{self.path}: its format is newer than this kanbansim reads; upgrade it")
        if changed := next(differences(about["identity"], self.identity), None):
            raise BadInput(f"{self.path}: cannot be resumed: it was started with other {changed[0]}")
        if games is not None and games < about["games"]:
            raise BadInput(f"{self.path}: has played {about['games']:,} games already, which is more than --games")


def _digest(data: Any) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:16]
