"""From a preset's name, a TOML file or a function to a bot."""

import os
import re
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from pydantic import Field

from kanbansim.bots import panel
from kanbansim.bots.kinds import KINDS, Kind
from kanbansim.bots.settings import MOST_NAME, BotSettings, ConfiguredBot, Weights
from kanbansim.bots.user.functions import UserFunction
from kanbansim.errors import BadInput, unknown
from kanbansim.paths import settled
from kanbansim.rules.files import canonical, parse_value, read_toml
from kanbansim.rules.forms import ByPlayers
from kanbansim.rules.limits import MAX_PLAYERS
from kanbansim.rules.overlay import Overlay

if TYPE_CHECKING:
    KindName = str
else:
    KindName = Literal[tuple(KINDS)]

PRESETS = Path(__file__).parent / "presets"
_OPTIONS = re.compile(r"(:[\w.]+=[^:]+)+$")
_FUNCTION = re.compile(r"(.+\.py)(?::(.*))?", re.IGNORECASE)
MOST_EXTENDS = 100  # files in one chain
MOST_WRITTEN = 10_000  # characters of --bots
STYLES = ("cars", "upgrades", "training", "meetings")


class Parameters(BotSettings):
    """A bot as run.json stores it: resolved for one player count."""

    kind: KindName = "heuristic"


_NETWORKS = ("network", "solo_network")
_FOR_EVERY_KIND = ("name", "kind", "favours")


class _BotFile(Parameters):
    extends: Any = None
    solo_network: Any = None
    players: ByPlayers[Weights] = Field(default_factory=dict)


_ByCount = dict[int, Parameters]  # for each number of players


class _ChainTooLong(BadInput):
    """It is not blamed on each file of the chain in turn."""


class Practised(NamedTuple):
    network: Any  # a NetworkFile
    tiles: int  # the set of the Final Goals with which it is used


@dataclass(frozen=True)
class Bot(ConfiguredBot):
    parameters: Parameters
    by_count: _ByCount = field(default_factory=dict, repr=False, compare=False)  # as its file stood when it was read
    practised: Practised | None = None  # on the rules that it is to play

    def network_for(self, tile: int) -> Any:
        """With the Final Goal of this number in play."""
        return (
            self.practised.network if self.practised and self.practised.tiles >> tile & 1 else self.parameters.network
        )

    @property
    def kind(self) -> Kind:
        return KINDS[self.parameters.kind]

    @property
    def cost(self) -> float:
        return self.kind.cost(self)

    def at(self, players: int) -> "Bot":
        """With the weights that its file has for another player count."""
        return replace(self, parameters=self.by_count[players]).changed(name=self.name) if self.by_count else self

    def changed(self, **changes: Any) -> "Bot":
        by_count = self.by_count if set(changes) == {"name"} else {}
        return Bot(self.parameters.model_copy(update=changes), self.function, by_count, self.practised)

    def stored(self) -> dict[str, Any]:
        data = {"name": self.name, "kind": self.parameters.kind} | self.parameters.model_dump(exclude_defaults=True)
        if network := self.parameters.network:
            data["network"] = {"file": network.path.name, "sha256": network.sha256}
        if self.practised:
            data["practised"] = self.practised.network.weights_hash
        return data | ({"function": self.function.stored()} if self.function else {})


BotSpec = str | os.PathLike[str] | Callable[..., int] | dict[str, Any] | Bot
BotSpecs = BotSpec | Iterable[BotSpec]


def presets() -> dict[str, Path]:
    return {path.stem: path for path in sorted(PRESETS.glob("*.toml"))}


def preset(written: str) -> Path | None:
    return presets().get(canonical(written).replace("_", "-"))


def split_specs(specs: BotSpecs) -> list[BotSpec]:
    if isinstance(specs, str):
        _check_length(specs)
        # os.path.isfile never raises, however long the text. Commas inside [...] belong to an option's list.
        is_one_file = os.path.isfile(os.path.expanduser(specs))  # noqa: PTH111, PTH113
        return [specs] if is_one_file else list(re.split(r",(?![^\[]*\])", specs))
    listed: list[Any] = [specs] if isinstance(specs, dict) or not isinstance(specs, Iterable) else list(specs)
    if not listed:
        raise BadInput("--bots names no bot")
    return listed


def load_bots(specs: BotSpecs, players: int) -> list[Bot]:
    """Bots that differ get names that differ. A panel stands for all its members."""
    distinct: list[tuple[Bot, Bot]] = []
    bots = []
    by_text = cache(lambda text: load_bot(text, players))  # a function's file is run once for all its seats
    each: list[BotSpec] = []
    for spec in split_specs(specs):
        members = panel.member_specs(spec, players)
        each += members if members else [spec]
    for loaded in (by_text(spec) if isinstance(spec, str) else load_bot(spec, players) for spec in each):
        named = next((named for original, named in distinct if original == loaded), None)
        if named is None:
            named, number = loaded, 1
            while any(other.name == named.name for _, other in distinct):
                number += 1
                named = loaded.changed(name=_shortened(f"{loaded.name} ({number})"))
            distinct.append((loaded, named))
        bots.append(named)
    return bots


def load_bot(spec: BotSpec, players: int) -> Bot:
    if isinstance(spec, Bot):
        return spec
    if callable(spec):
        return _from_function(UserFunction.from_callable(spec))
    if isinstance(spec, dict):
        by_count = _resolve(spec, "bot", Path(), players, ())
        return Bot(by_count[players], None, by_count)
    if not isinstance(spec, str | os.PathLike):
        raise BadInput(f"a bot should be a name, a file, a dictionary or a function, not {spec!r:.60}")
    written = os.fspath(spec).strip()
    _check_length(written)
    if panel.member_specs(written, players):
        raise BadInput(f"{_shortened(written)} names several bots, and one is needed here, such as learned-1")
    if function := _FUNCTION.fullmatch(written):
        return _from_function(UserFunction.from_file(settled(function[1]), function[2] or ""))
    options = _OPTIONS.search(written)
    by_count = _named(written[: options.start()] if options else written, Path(), players, ())
    if options:
        changed = {count: _with_options(parameters, options[0], written) for count, parameters in by_count.items()}
        _check_settings(*changed[players])
        by_count = {count: parameters for count, (_, parameters) in changed.items()}
    return Bot(by_count[players], None, by_count)


def restore_bot(stored: dict[str, Any]) -> Bot:
    """A bot from run.json, as it was before any practice. Never a user's function: a run is data, and runs no code."""
    parameters = Parameters.model_validate({key: value for key, value in stored.items() if key != "practised"})
    if parameters.network is None:
        return Bot(parameters)
    for path in PRESETS.glob("*.npz"):
        if not isinstance(parameters.network, dict) or path.name != parameters.network.get("file"):
            continue
        bot = Bot(parameters.model_copy(update={"network": _read_network(path)}))
        if bot.stored()["network"] == parameters.network:
            return bot
    raise BadInput(
        f"the bot {parameters.name!r} had a network that this kanbansim does not ship: pass it again as bots="
    )


def with_its_preset(bot: Bot, players: int) -> Bot:
    """A restored bot knows only one player count. If it is just what a preset gives, the preset knows the others."""
    if preset(bot.name) and (whole := load_bot(bot.name, players)).stored() == bot.stored():
        return whole
    return bot


def _read_network(path: Path) -> Any:
    from kanbansim.bots.learned.files import NetworkFile

    return NetworkFile.read(path)


def _network(overlay: Overlay, key: str, written: Any, folder: Path) -> Any:
    if not isinstance(written, str | os.PathLike):
        raise overlay.error((key,), f"should name a file that `kanbansim train` wrote, not {written!r:.60}")
    try:
        return _read_network(settled(written, folder))
    except BadInput as error:
        raise overlay.error((key,), str(error)) from None


def _check_length(written: str) -> None:
    if len(written) > MOST_WRITTEN:
        raise BadInput(
            f"--bots is longer than the limit of {MOST_WRITTEN:,} characters; put the settings in a bot file"
        )


def _shortened(name: str) -> str:
    """For a name that is made from a file's, a function's or settings. It keeps both ends."""
    return name if len(name) <= MOST_NAME else f"{name[: MOST_NAME - 53]}...{name[-50:]}"


def _with_options(parameters: Parameters, options: str, written: str) -> tuple[Overlay, Parameters]:
    overlay = Overlay(Parameters, parameters.model_dump() | {"name": _shortened(parameters.name + options)})
    for option in options.split(":")[1:]:
        key, _, value = option.partition("=")
        overlay.assign(key, parse_value(value), _shortened(written))
    changed = overlay.validated(Parameters)
    if changed.network is not parameters.network:
        changed = changed.model_copy(update={"network": _network(overlay, "network", changed.network, Path())})
    return overlay, changed


def _from_function(function: UserFunction) -> Bot:
    return Bot(Parameters(name=_shortened(function.name), kind="function"), function)


def _named(written: str, folder: Path, players: int, chain: tuple[Path, ...]) -> _ByCount:
    path = preset(written) or (settled(written, folder) if written.strip() else folder)
    if not os.path.isfile(path):  # noqa: PTH113
        if written.partition(":")[0].isdecimal():
            raise BadInput(f"{written!r:.60} is no bot: commas separate bots, so write a number as 0.5 or 1000")
        is_path = Path(written).suffix or len(Path(written).parts) > 1
        raise BadInput(
            f"{_shortened(str(path))}: no such file"
            if is_path
            else unknown("bot", _shortened(written), [*presets(), panel.NAME])
        )
    if path.suffix.lower() == ".npz":
        raise BadInput(f"{path}: is a network; name the bot file (.toml) that `kanbansim train` wrote beside it")
    if path.resolve() in chain:
        raise BadInput(f"{path}: extends itself, directly or through other files")
    if len(chain) == MOST_EXTENDS:
        raise _ChainTooLong(f"{chain[0]}: extends: the chain is longer than the limit of {MOST_EXTENDS} files")
    if path.parent == PRESETS:
        return _preset_as_of(tuple(each.stat().st_mtime_ns for each in PRESETS.iterdir()), path, players)
    data = read_toml(path)
    if not data:
        warnings.warn(f"{path} is empty, so this bot plays as `heuristic` does", stacklevel=1)
    return _resolve(data, path, path.parent, players, (*chain, path.resolve()))


@lru_cache(maxsize=128)
def _preset_as_of(modified: tuple[int, ...], path: Path, players: int) -> _ByCount:
    """The scripts that remake the presets read them again after a change."""
    return _resolve(read_toml(path), path, PRESETS, players, (path.resolve(),))


def _resolve(data: dict[str, Any], origin: Path | str, folder: Path, players: int, chain: tuple[Path, ...]) -> _ByCount:
    overlay = Overlay(_BotFile, {"name": _shortened(Path(origin).stem)})
    overlay.merge(data, str(origin))
    own = overlay.validated(_BotFile)
    changes = own.model_dump(exclude_unset=True, exclude={"extends", "players", *_NETWORKS})
    networks = {key: _network(overlay, key, getattr(own, key), folder) for key in own.model_fields_set & {*_NETWORKS}}
    parents = dict.fromkeys(range(1, MAX_PLAYERS + 1), Parameters())
    if own.extends is not None or "kind" not in changes:
        if not isinstance(own.extends, str | None):
            raise overlay.error(("extends",), f"should name a bot or a file, not {own.extends!r:.60}")
        try:
            parents = _named(own.extends or "heuristic", folder, players, chain)
        except _ChainTooLong:
            raise
        except BadInput as error:
            raise overlay.error(("extends",), str(error)) from None
    for_count: dict[Any, Any] = own.players
    by_count = {
        count: parent.model_copy(
            update=changes
            | {"weights": parent.weights | own.weights | for_count.get(str(count), {})}
            | {"network": networks.get(_network_key(count), parent.network)}
        )
        for count, parent in parents.items()
    }
    _check_settings(overlay, by_count[players])
    return by_count


def _network_key(players: int) -> str:
    return _NETWORKS[players == 1]


def _check_settings(overlay: Overlay, parameters: Parameters) -> None:
    """A setting that a kind of bot would ignore is an error."""
    kind = parameters.kind
    if kind == "function":
        raise overlay.error(("kind",), "a function is given as FILE.py:NAME, not in a bot file")
    for key in parameters.model_dump(exclude_defaults=True):
        if key not in (*_FOR_EVERY_KIND, *KINDS[kind].settings):
            raise overlay.error((key,), f"does not apply to a bot of kind {kind!r}")
