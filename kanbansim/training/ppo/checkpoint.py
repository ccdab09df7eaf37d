"""A training's state on disk, so that a kill loses half a minute at most."""

import io
import json
import zipfile
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, Field, FiniteFloat

from kanbansim.bots.learned.files import arrays_of, stored_arrays
from kanbansim.bots.user.functions import not_fully_known
from kanbansim.errors import BadInput
from kanbansim.rules.loading import identity_of
from kanbansim.simulation.columns import MOST_GAMES
from kanbansim.simulation.progress import say
from kanbansim.storage.envelope import MOST_BYTES, Envelope, digest
from kanbansim.training.ppo import checkpoint_format_1
from kanbansim.training.ppo.curriculum import WITH_OPPONENTS
from kanbansim.training.ppo.learning_curve import Curve
from kanbansim.training.ppo.selfplay import SelfPlay

FORMAT = 2


class _About(BaseModel):
    asked: Annotated[int, Field(ge=1, le=MOST_GAMES)]
    games: Annotated[int, Field(ge=0, le=MOST_GAMES)]
    steps: Annotated[int, Field(ge=0, le=MOST_GAMES)]
    curve: list[dict[str, FiniteFloat]]
    with_opponents: Annotated[float, Field(ge=0, le=1)] = WITH_OPPONENTS  # as in every training of format 1


class Checkpoint:
    """It holds each grid by name, as a network's file does, so a training goes on after features have been added."""

    def __init__(self, path: Path, training: SelfPlay, curve: Curve, start: str) -> None:
        """`start` is the hash of the first network, or `none`."""
        self.path, self.training, self.curve = path, training, curve
        self.games = 0  # that the file holds
        curriculum, match = training.curriculum, training.curriculum.matches[0]
        self._opponents = [bot.stored() for each in curriculum.matches for bot in each.bots]
        identity = {
            "--players": [each.players for each in curriculum.matches],
            "--seed": match.seed,
            "--start": start,
            "--variety": curriculum.variety,
            "rules": digest(identity_of(match.rule_set)),
            "opponents": digest([curriculum.is_hunt, *(bot | {"name": ""} for bot in self._opponents)]),
        }
        self._envelope = Envelope(path, "training", FORMAT, identity)

    def save(self) -> None:
        self._envelope.write(self._packed)
        self.games = self.training.games

    def restore(self, games: int | None) -> None:
        """Without `games`, the training keeps the number that it was started with."""
        training, arrays = self.training, self._arrays()
        version, content = self._envelope.read(self._identity_in_format_1)
        with self._opened(content) as stored:
            about = _About.model_validate_json(stored["about"].tobytes())
            if version == 1:
                saved = checkpoint_format_1.arrays_in(stored["learner"], arrays)
            else:
                saved = {name: stored[name] for name in stored if name != "about"}
            if saved.keys() - arrays.keys():
                raise BadInput(f"{self.path}: has features that this kanbansim does not know; upgrade it")
            training.learners.view(np.float32).fill(0)  # as a grid that is newer than the file must be
            for name, found in saved.items():
                if found.shape != arrays[name].shape or not np.isfinite(found).all() or about.games > about.asked:
                    raise self._envelope.damaged
                arrays[name][...] = found
            self.curve.points = about.curve
            _ = self.curve.table  # it raises if a point lacks a total
        if games is not None and games < about.games:
            raise BadInput(
                f"{self.path}: has played {about.games:,} games already, which is more than --games; "
                f"--games {about.games} finishes it there"
            )
        self.games = training.games = about.games
        training.steps, training.curriculum.games = about.steps, games or about.asked
        training.curriculum.with_opponents = about.with_opponents
        for name in not_fully_known(self._opponents):
            say(f"The code of the bot {name!r} is as it was. A change in what it reads would not show.")

    def _arrays(self) -> dict[str, Any]:
        """Views of the weights and of the optimiser's memories."""
        learners = self.training.learners
        of_layers = {name: array for layer in self.training.layers for name, array in layer.arrays().items()}
        return of_layers | {
            f"{part}.{name}": array
            for part in learners.dtype.names
            for name, array in arrays_of(getattr(learners[0], part)).items()
        }

    def _packed(self, label: str) -> bytes:
        training, buffer = self.training, io.BytesIO()
        about = _About(
            asked=training.curriculum.games,
            games=training.games,
            steps=training.steps,
            curve=self.curve.points,
            with_opponents=training.curriculum.with_opponents,
        )
        text = np.frombuffer(about.model_dump_json().encode(), np.uint8)
        np.savez(buffer, allow_pickle=False, about=text, **self._arrays())
        with zipfile.ZipFile(buffer, "a") as archive:
            archive.comment = label.encode()
        return buffer.getvalue()

    def _opened(self, content: bytes) -> Any:
        return stored_arrays(self.path, content, MOST_BYTES, "damaged; delete it to start again")

    def _identity_in_format_1(self, content: bytes) -> dict[str, Any]:
        with self._opened(content) as stored:
            identity = json.loads(stored["about"].tobytes())["identity"]
            if identity.pop("features") != checkpoint_format_1.FEATURES:
                raise BadInput(f"{self.path}: cannot be resumed: it was started with other features")
        return identity
