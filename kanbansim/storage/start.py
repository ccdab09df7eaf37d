"""Where a person's game begins, if not on a fresh deal: at a decision of a stored game, or at a position."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, ValidationError

from kanbansim.engine.moves import WrongMoves
from kanbansim.engine.state import State
from kanbansim.errors import BadInput
from kanbansim.notation.actions import Notation
from kanbansim.notation.history import steps_so_far
from kanbansim.notation.loading import load_position, naming, position_in
from kanbansim.notation.steps import Step, dealt
from kanbansim.simulation.columns import MOST_GAMES
from kanbansim.simulation.match import Match
from kanbansim.storage.chunks import Stored
from kanbansim.storage.manifest import Manifest
from kanbansim.storage.store import MANIFEST


class Start(Stored):
    deal: Annotated[int, Field(ge=0, le=MOST_GAMES)] = 0
    position: dict[str, Any] | None = None  # in place of a deal; whole, so that no later release has to guess at it
    assumed: list[str] = Field(default_factory=list)  # in reading that position
    original: list[Annotated[int, Field(ge=0, le=255)]] = Field(default_factory=list)  # the stored game's moves
    decision: Annotated[int, Field(ge=0)] = 0  # how many of those were made before the person sat down
    source: str = ""  # in words, such as `day 7 of game 3 of ten`

    @classmethod
    def of(cls, folder: Path, manifest: Manifest) -> Self:
        with suppress(ValidationError):
            return cls.model_validate(manifest.details.get("start", {}))
        raise BadInput(f"{folder / MANIFEST}: damaged: details.start does not say where a game begins")

    @property
    def inherited(self) -> bytes:
        return bytes(self.original[: self.decision])

    def first_state(self, match: Match) -> State:
        if self.position is None:
            return dealt(match.rules, match.seed, self.deal)
        with naming("the position that the game began from"):
            return load_position(position_in(self.position), Notation(match.rule_set, match.rules), match.seed).state

    def steps(self, match: Match, moves: Sequence[int]) -> list[Step] | None:
        """The game as far as these moves take it, or None if they are not its moves."""
        first = self.first_state(match)
        with suppress(WrongMoves, ValueError, TypeError):
            return steps_so_far(first, match.rules, bytes(list(moves)))
        return None
