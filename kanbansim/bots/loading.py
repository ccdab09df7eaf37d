"""From a preset's name, a TOML file or a function to a bot."""

import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import numpy as np
from pydantic import BeforeValidator, Field

from kanbansim.bots.heuristic.weights import WEIGHT_NAMES
from kanbansim.bots.kinds import KINDS, Kind
from kanbansim.bots.user.functions import UserFunction
from kanbansim.errors import BadInput, unknown
from kanbansim.paths import settled
from kanbansim.rules.files import canonical, parse_value, read_toml
from kanbansim.rules.limits import MAX_ACHIEVEMENTS
from kanbansim.rules.overlay import Overlay
from kanbansim.rules.ruleset import ByPlayers, TomlTable, between, length
from kanbansim.rules.terms import SOURCE_NAMES

if TYPE_CHECKING:
    WeightName = str
    SourceName = str
    KindName = str
else:
    WeightName, SourceName, KindName = Literal[WEIGHT_NAMES], Literal[SOURCE_NAMES], Literal[tuple(KINDS)]

PRESETS = Path(__file__).parent / "presets"
_OPTIONS = re.compile(r"(:[\w.]+=[^:]+)+$")
_FUNCTION = re.compile(r"(.+\.py)(?::(.*))?", re.IGNORECASE)
MOST_WEIGHT = 100
STYLES = ("cars", "upgrades", "training", "meetings")

_Number = Annotated[float, Field(ge=-MOST_WEIGHT, le=MOST_WEIGHT, allow_inf_nan=False)]
_EarlyAndLate = Annotated[list[_Number], length(2, 2), BeforeValidator(lambda v: v if isinstance(v, list) else [v, v])]
_Weights = dict[WeightName, _EarlyAndLate]


class Parameters(TomlTable):
    """A bot as run.json stores it: resolved for one player count."""

    name: Annotated[str, length(1, 200)] = "bot"
    kind: KindName = "heuristic"
    noise: Annotated[_Number, Field(ge=0)] = 0.0
    effort: Annotated[list[Annotated[_Number, Field(ge=0)]], length(0, MAX_ACHIEVEMENTS)] = Field(default_factory=list)
    budget: Annotated[int, between(0, 10_000_000)] = 0
    favours: dict[SourceName, _Number] = Field(default_factory=dict)
    weights: _Weights = Field(default_factory=dict)


_FOR_EVERY_KIND = ("name", "kind", "favours")


class _BotFile(Parameters):
    extends: Any = None
    players: ByPlayers[_Weights] = Field(default_factory=dict)


@dataclass(frozen=True)
class Bot:
    parameters: Parameters
    function: UserFunction | None = field(default=None, repr=False)
    spec: Any = field(default=None, repr=False, compare=False)  # what it was loaded from

    @property
    def name(self) -> str:
        return self.parameters.name

    @property
    def kind(self) -> Kind:
        return KINDS[self.parameters.kind]

    @property
    def cost(self) -> float:
        return self.kind.cost(self)

    @cached_property
    def weight_array(self) -> Any:
        """A row for each weight: early, then late."""
        return np.array([self.parameters.weights.get(name, (0.0, 0.0)) for name in WEIGHT_NAMES])

    def at(self, players: int) -> "Bot":
        """With the weights that its file has for another player count."""
        return self if self.spec is None else load_bot(self.spec, players).changed(name=self.name)

    def changed(self, **changes: Any) -> "Bot":
        return Bot(
            self.parameters.model_copy(update=changes), self.function, self.spec if set(changes) == {"name"} else None
        )

    def stored(self) -> dict[str, Any]:
        data = self.parameters.model_dump(exclude_defaults=True) | {"name": self.name, "kind": self.parameters.kind}
        return data | ({"function": self.function.stored()} if self.function else {})


BotSpec = str | os.PathLike[str] | Callable[..., int] | dict[str, Any] | Bot
BotSpecs = BotSpec | Iterable[BotSpec]


def presets() -> dict[str, Path]:
    return {path.stem: path for path in sorted(PRESETS.glob("*.toml"))}


def split_specs(specs: BotSpecs) -> list[BotSpec]:
    if isinstance(specs, str):
        # os.path.isfile never raises, however long the text. Commas inside [...] belong to an option's list.
        is_one_file = os.path.isfile(os.path.expanduser(specs))  # noqa: PTH111, PTH113
        return [specs] if is_one_file else list(re.split(r",(?![^\[]*\])", specs))
    listed: list[Any] = [specs] if isinstance(specs, dict) or not isinstance(specs, Iterable) else list(specs)
    if not listed:
        raise BadInput("--bots names no bot")
    return listed


def load_bots(specs: BotSpecs, players: int) -> list[Bot]:
    """Bots that differ get names that differ."""
    distinct: list[tuple[Bot, Bot]] = []
    bots = []
    for loaded in (load_bot(spec, players) for spec in split_specs(specs)):
        named = next((named for original, named in distinct if original == loaded), None)
        if named is None:
            named, number = loaded, 1
            while any(other.name == named.name for _, other in distinct):
                number += 1
                named = loaded.changed(name=f"{loaded.name} ({number})")
            distinct.append((loaded, named))
        bots.append(named)
    return bots


def load_bot(spec: BotSpec, players: int) -> Bot:
    if isinstance(spec, Bot):
        return spec
    if callable(spec):
        return _from_function(UserFunction.from_callable(spec))
    if isinstance(spec, dict):
        parent = {"extends": _lasting(spec["extends"])} if isinstance(spec.get("extends"), str) else {}
        return Bot(_resolve(spec, "bot", Path(), players, ()), spec=spec | parent)
    if not isinstance(spec, str | os.PathLike):
        raise BadInput(f"a bot should be a name, a file, a dictionary or a function, not {spec!r:.60}")
    written = os.fspath(spec).strip()
    if function := _FUNCTION.fullmatch(written):
        return _from_function(UserFunction.from_file(settled(function[1]), function[2] or ""))
    options = _OPTIONS.search(written)
    name = written[: options.start()] if options else written
    parameters = _named(name, Path(), players, ())
    if options:
        overlay = Overlay(Parameters, parameters.model_dump() | {"name": parameters.name + options[0]})
        for option in options[0].split(":")[1:]:
            key, _, value = option.partition("=")
            overlay.assign(key, parse_value(value), written)
        parameters = _checked(overlay, overlay.validated(Parameters))
    return Bot(parameters, spec=_lasting(name) + written.removeprefix(name))


def _lasting(name: str) -> str:
    """A preset's name or a file's, written so that it names the same bot from any working folder."""
    return name if not name or canonical(name) in presets() else str(settled(name))


def restore_bot(stored: dict[str, Any]) -> Bot:
    """A bot from run.json, unless it is a user's function: a run is data, and never runs code."""
    return Bot(Parameters.model_validate(stored))


def _from_function(function: UserFunction) -> Bot:
    return Bot(Parameters(name=function.name, kind="function"), function)


def _named(written: str, folder: Path, players: int, chain: tuple[Path, ...]) -> Parameters:
    path = presets().get(canonical(written)) or (settled(written, folder) if written.strip() else folder)
    if not path.is_file():
        is_path = Path(written).suffix or len(Path(written).parts) > 1
        raise BadInput(f"{path}: no such file" if is_path else unknown("bot", written, presets()))
    if path.resolve() in chain:
        raise BadInput(f"{path}: extends itself, directly or through other files")
    return _resolve(read_toml(path), path, path.parent, players, (*chain, path.resolve()))


def _resolve(
    data: dict[str, Any], origin: Path | str, folder: Path, players: int, chain: tuple[Path, ...]
) -> Parameters:
    overlay = Overlay(_BotFile, {"name": Path(origin).stem})
    overlay.merge(data, str(origin))
    own = overlay.validated(_BotFile)
    changes = own.model_dump(exclude_unset=True, exclude={"extends", "players"})
    parent = Parameters()
    if own.extends is not None or "kind" not in changes:
        if not isinstance(own.extends, str | None):
            raise overlay.error(("extends",), f"should name a bot or a file, not {own.extends!r:.60}")
        try:
            parent = _named(own.extends or "heuristic", folder, players, chain)
        except BadInput as error:
            raise overlay.error(("extends",), str(error)) from None
    for_count: dict[Any, Any] = own.players
    changes["weights"] = parent.weights | own.weights | for_count.get(str(players), {})
    return _checked(overlay, parent.model_copy(update=changes))


def _checked(overlay: Overlay, parameters: Parameters) -> Parameters:
    """A setting that a kind of bot would ignore is an error."""
    kind = parameters.kind
    if kind == "function":
        raise overlay.error(("kind",), "a function is given as FILE.py:NAME, not in a bot file")
    for key in parameters.model_dump(exclude_defaults=True):
        if key not in (*_FOR_EVERY_KIND, *KINDS[kind].settings):
            raise overlay.error((key,), f"does not apply to a bot of kind {kind!r}")
    return parameters
