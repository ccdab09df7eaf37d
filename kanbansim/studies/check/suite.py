"""A suite file: rule sets, and what must hold for them."""

import os
import re
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from kanbansim.bots import panel
from kanbansim.bots.loading import preset, split_specs
from kanbansim.paths import settled
from kanbansim.rules.files import read_toml
from kanbansim.rules.forms import TomlTable, between, length
from kanbansim.rules.limits import MAX_PLAYERS
from kanbansim.rules.loading import is_built_in
from kanbansim.rules.numbers import count_if_text
from kanbansim.rules.overlay import Overlay
from kanbansim.simulation.columns import MOST_GAMES, MOST_SEED

_NETWORK = re.compile(r"(?<=:network=)[^:]+", re.IGNORECASE)


def _texts(value: Any) -> list[str]:
    texts = value if isinstance(value, list) else [value]
    if not all(isinstance(text, str) for text in texts):
        raise ValueError("should be text, or a list of texts")
    return texts


# Any, so that the overlay leaves the spelling of files and measures alone.
_Texts = Annotated[Any, BeforeValidator(_texts)]


_Count = Annotated[int, BeforeValidator(count_if_text)]


class Check(TomlTable):
    metric: _Texts
    at_least: Any = None
    at_most: Any = None
    drift: Any = None

    @model_validator(mode="after")
    def _asks_something(self) -> Self:
        if self.at_least is None and self.at_most is None and self.drift is None:
            raise ValueError("a check needs at_least, at_most or drift")
        return self


class _Play(TomlTable):
    games: Annotated[_Count, between(1, MOST_GAMES)] | None = None
    players: Annotated[_Count, between(1, MAX_PLAYERS)] | None = None
    bots: _Texts = None
    seed: Annotated[_Count, between(0, MOST_SEED)] | None = None
    checks: Annotated[list[Check], length(0, 200)] = Field(default_factory=list)


class Case(_Play):
    name: Annotated[str, length(1, 200)]
    rules: _Texts = None
    set: _Texts = None


class Suite(_Play):
    name: Annotated[str, length(1, 200)]
    baselines: _Texts = None
    cases: Annotated[list[Case], length(1, 100)]


def load_suite(path: Path, usual_bots: str = "heuristic") -> Suite:
    """With each case given the suite's defaults and checks, and its files found beside the suite."""
    overlay = Overlay(Suite, {"name": path.stem})
    overlay.merge(read_toml(path), str(path))
    suite = overlay.validated(Suite)
    cases: list[Case] = []
    for number, case in enumerate(suite.cases, 1):
        if any(case.name == other.name for other in cases):
            raise overlay.error(("cases", str(number), "name"), f"{case.name!r} is another case's name too")
        if not suite.checks + case.checks:
            raise overlay.error(("cases", str(number)), "has no checks, and nor has the suite")
        filled = {
            name: getattr(suite, name) for name in ("games", "players", "bots", "seed") if getattr(case, name) is None
        }
        case = case.model_copy(update=filled | {"checks": suite.checks + case.checks})
        rules = [name if is_built_in(name) else str(settled(name, path.parent)) for name in case.rules or []]
        specs = [str(spec).strip() for text in case.bots or [usual_bots] for spec in split_specs(text)]
        bots = [_bot_beside(spec, path.parent) for spec in specs]
        cases.append(case.model_copy(update={"rules": rules, "bots": bots}))
    if suite.baselines and len(suite.baselines) > 1:
        raise overlay.error(("baselines",), "should name one file")
    baselines = settled(suite.baselines[0], path.parent) if suite.baselines else path.with_suffix(".baselines.json")
    return suite.model_copy(update={"cases": cases, "baselines": baselines})


def _bot_beside(spec: str, folder: Path) -> str:
    """With each file that it names found from `folder`: its own, a network, or the members of a panel."""
    name, colon, rest = spec.partition(":")
    if name.strip().lower() == panel.NAME:
        members = [_bot_beside(each.strip(), folder) for each in rest.split("+")] if "+" in rest else []
        return f"{name}:{'+'.join(members)}" if members else spec
    if len(name) == 1 and rest.startswith(("/", "\\")):  # a Windows drive
        return spec
    is_file = name and not preset(name) and ("." in name or os.path.isfile(folder / name))  # noqa: PTH113 - never raises
    settings = _NETWORK.sub(lambda file: str(settled(file[0].strip(), folder)), colon + rest)
    return f"{settled(name, folder) if is_file else name}{settings}"
