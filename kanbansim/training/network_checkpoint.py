"""A training's state on disk, so that a kill loses half a minute at most."""

import io
import json
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, Field, FiniteFloat

from kanbansim.bots.learned.action_features import ACTION_BLOCKS
from kanbansim.bots.learned.files import stored_arrays
from kanbansim.bots.learned.position_features import POSITION_BLOCKS
from kanbansim.bots.user.functions import not_fully_known
from kanbansim.errors import BadInput
from kanbansim.rules.files import read_at_most
from kanbansim.rules.loading import plain
from kanbansim.rules.showing import differences
from kanbansim.simulation.match import MOST_GAMES
from kanbansim.simulation.progress import say
from kanbansim.storage.store import write_file
from kanbansim.training.bot_files import digest
from kanbansim.training.curve import Curve
from kanbansim.training.selfplay import SelfPlay

FORMAT = 1
_MOST_BYTES = 200_000_000  # as a file, and unpacked


class _About(BaseModel):
    identity: dict[str, Any]
    asked: Annotated[int, Field(ge=1, le=MOST_GAMES)]
    games: Annotated[int, Field(ge=0, le=MOST_GAMES)]
    steps: Annotated[int, Field(ge=0, le=MOST_GAMES)]
    curve: list[dict[str, FiniteFloat]]


class Checkpoint:
    def __init__(self, path: Path, training: SelfPlay, curve: Curve, start: str) -> None:
        """`start` is the hash of the first network, or `none`."""
        self.path, self.training, self.curve = path, training, curve
        self.games = 0  # that the file holds
        course, match = training.course, training.course.matches[0]
        self._opponents = [bot.stored() for each in course.matches for bot in each.bots]
        self.identity = {
            "--players": [each.players for each in course.matches],
            "--seed": match.seed,
            "--start": start,
            "--variety": course.variety,
            "rules": digest(plain(match.rule_set) | {"name": ""}),
            "opponents": digest([course.is_hunt, *(bot | {"name": ""} for bot in self._opponents)]),
            "features": digest(repr((POSITION_BLOCKS, ACTION_BLOCKS))),
        }

    def save(self) -> None:
        training, buffer = self.training, io.BytesIO()
        about = {"format_version": FORMAT, "identity": self.identity, "asked": training.course.games}
        about |= {"games": training.games, "steps": training.steps, "curve": self.curve.points}
        text = np.frombuffer(json.dumps(about).encode(), np.uint8)
        np.savez(buffer, allow_pickle=False, about=text, learner=training.learners.view(np.float32))
        write_file(self.path, buffer.getbuffer())
        self.games = training.games

    def restore(self, games: int | None) -> None:
        """Without `games`, the training keeps the number that it was started with."""
        training, learner = self.training, self.training.learners.view(np.float32)
        content = read_at_most(self.path, _MOST_BYTES, f"{_MOST_BYTES // 10**6} MB")
        with stored_arrays(self.path, content, _MOST_BYTES, "damaged; delete it to start again") as stored:
            about = self._checked(json.loads(stored["about"].tobytes()), games)
            found = stored["learner"]
            if found.shape != learner.shape or not np.isfinite(found).all() or about.games > about.asked:
                raise ValueError("damaged")
            learner[:], self.curve.points = found, about.curve
            _ = self.curve.table  # it raises if a point lacks a total
        self.games = training.games = about.games
        training.steps, training.course.games = about.steps, games or about.asked
        for name in not_fully_known(self._opponents):
            say(f"The code of the bot {name!r} is as it was. A change in what it reads would not show.")

    def _checked(self, data: dict[str, Any], games: int | None) -> _About:
        if data["format_version"] > FORMAT:
            raise BadInput(f"{self.path}: its format is newer than this kanbansim reads; upgrade it")
        about = _About.model_validate(data)
        if changed := next(differences(about.identity, self.identity), None):
            raise BadInput(f"{self.path}: cannot be resumed: it was started with other {changed[0]}")
        if games is not None and games < about.games:
            raise BadInput(
                f"{self.path}: has played {about.games:,} games already, which is more than --games; "
                f"--games {about.games} finishes it there"
            )
        return about
