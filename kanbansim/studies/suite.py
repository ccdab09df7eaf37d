"""A suite file: rule sets, and what must hold for them."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from pydantic import BeforeValidator, Field, ValidationError, model_validator

from kanbansim.bots.loading import presets, split_specs
from kanbansim.errors import BadInput
from kanbansim.rules.files import canonical, read_toml
from kanbansim.rules.loading import is_built_in
from kanbansim.rules.overlay import Overlay
from kanbansim.rules.ruleset import TomlTable, between, length
from kanbansim.simulation.match import MOST_GAMES, MOST_SEED
from kanbansim.stats.estimates import Estimate
from kanbansim.storage.store import write_file

BASELINE_FORMAT = 1
BASELINE_DIGITS = 6


def _texts(value: Any) -> list[str]:
    texts = value if isinstance(value, list) else [value]
    if not all(isinstance(text, str) for text in texts):
        raise ValueError("should be text, or a list of texts")
    return texts


# Any, so that the overlay leaves the spelling of files and measures alone.
_Texts = Annotated[Any, BeforeValidator(_texts)]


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
    games: Annotated[int, between(1, MOST_GAMES)] | None = None
    players: Annotated[int, between(1, 4)] | None = None
    bots: _Texts = None
    seed: Annotated[int, between(0, MOST_SEED)] | None = None
    checks: Annotated[list[Check], length(0, 200)] = Field(default_factory=list)


class Case(_Play):
    name: Annotated[str, length(1, 200)]
    rules: _Texts = None
    set: _Texts = None


class Suite(_Play):
    name: Annotated[str, length(1, 200)]
    baselines: _Texts = None
    cases: Annotated[list[Case], length(1, 100)]


def load_suite(path: Path) -> Suite:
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
        rules = [name if is_built_in(name) else str(path.parent / name) for name in case.rules or []]
        specs = [str(spec).strip() for text in case.bots or ["heuristic"] for spec in split_specs(text)]
        bots = [
            spec if canonical(spec.partition(":")[0]) in presets() or "." not in spec else str(path.parent / spec)
            for spec in specs
        ]
        cases.append(case.model_copy(update={"rules": rules, "bots": bots}))
    baselines = path.parent / suite.baselines[0] if suite.baselines else path.with_suffix(".baselines.json")
    return suite.model_copy(update={"cases": cases, "baselines": baselines})


class _Figure(TomlTable):
    value: float
    standard_error: float | None
    count: int
    deals: float
    blocks: int


class _CaseBaseline(TomlTable):
    digest: str  # of its games: the same digest means no drift at all
    metrics: dict[str, _Figure]


class _Baselines(TomlTable):
    format_version: int
    cases: dict[str, _CaseBaseline]


@dataclass(frozen=True)
class Baseline:
    digest: str
    metrics: dict[str, _Figure]

    def estimate(self, metric: str, kind: str) -> Estimate:
        figure = self.metrics[metric]
        error = np.array([figure.standard_error or 0.0])
        return Estimate(kind, figure.value, error, figure.count, figure.deals, figure.blocks)


def read_baselines(path: Path) -> dict[str, Baseline]:
    try:
        data = json.loads(path.read_bytes())
        if data["format_version"] > BASELINE_FORMAT:
            raise BadInput(
                f"{path}: format version {data['format_version']} is newer than this kanbansim reads; upgrade it"
            )
        cases = _Baselines.model_validate(data).cases
    except FileNotFoundError:
        raise BadInput(f"{path}: no such file; --update writes the baselines") from None
    except BadInput:
        raise
    except (OSError, ValidationError, ValueError, KeyError, TypeError):
        raise BadInput(f"{path}: damaged, or not a file of kanbansim baselines") from None
    return {name: Baseline(case.digest, case.metrics) for name, case in cases.items()}


def write_baselines(path: Path, cases: dict[str, tuple[str, dict[str, Estimate]]]) -> None:
    """A line for each figure, so that an update makes a readable diff."""
    blocks = []
    for name, (digest, metrics) in cases.items():
        lines = [
            f"   {json.dumps(metric)}: {json.dumps(_figure(estimate))}"
            for metric, estimate in metrics.items()
            if estimate.count
        ]
        blocks.append(f'  {json.dumps(name)}: {{"digest": "{digest}", "metrics": {{\n' + ",\n".join(lines) + "\n  }}")
    write_file(path, (f'{{"format_version": {BASELINE_FORMAT}, "cases": {{\n' + ",\n".join(blocks) + "\n}}\n").encode())


def _figure(estimate: Estimate) -> dict[str, Any]:
    error = round(estimate.variance**0.5, BASELINE_DIGITS) if estimate.blocks > 1 else None
    return {
        "value": round(estimate.value, BASELINE_DIGITS),
        "standard_error": error,
        "count": estimate.count,
        "deals": round(estimate.deals),
        "blocks": estimate.blocks,
    }
