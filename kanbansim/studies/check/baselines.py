"""The figures that a suite's drift is measured from, as a JSON file beside it."""

import json
import math
from pathlib import Path
from typing import Annotated, Self

import numpy as np
from pydantic import Field, ValidationError

from kanbansim.errors import BadInput
from kanbansim.rules.files import read_at_most
from kanbansim.rules.forms import TomlTable
from kanbansim.rules.numbers import quoted
from kanbansim.simulation.match import Match
from kanbansim.stats.estimates import Estimate, Kind
from kanbansim.storage.envelope import digest
from kanbansim.storage.files import write_file

BASELINE_FORMAT = 2
BASELINE_DIGITS = 6
MOST_BASELINE_BYTES = 16 * 2**20
_LARGEST = 10**18  # beyond any figure or count of a run, and small enough to square


class _Figure(TomlTable):
    value: Annotated[float, Field(ge=-_LARGEST, le=_LARGEST)]
    standard_error: Annotated[float, Field(ge=0, le=_LARGEST)] | None
    count: Annotated[int, Field(ge=1, le=_LARGEST)]
    deals: Annotated[int | float, Field(ge=0, le=_LARGEST)]
    blocks: Annotated[int, Field(ge=1, le=_LARGEST)]


class WhoPlayed(TomlTable):
    """Who played a case. Only the rules may differ between it and its baseline."""

    players: int
    bots: str  # their names, for messages
    identity: str

    @classmethod
    def of(cls, match: Match) -> Self:
        bots = [bot.stored() | {"name": None} for bot in match.bots]
        return cls(players=match.players, bots=", ".join(match.bot_names), identity=digest([bots, match.seatings]))


class Baseline(TomlTable):
    digest: str  # of its games: the same digest means no drift at all
    played: WhoPlayed | None = None  # format 1 does not say
    metrics: dict[str, _Figure]

    @classmethod
    def of(cls, games: str, played: WhoPlayed, metrics: dict[str, Estimate]) -> Self:
        figures = {name: _figure(estimate) for name, estimate in metrics.items() if estimate.count}
        return cls(digest=games, played=played, metrics=figures)

    def estimate(self, metric: str, kind: Kind) -> Estimate:
        figure = self.metrics[metric]
        # The stored error has the correction for few blocks in it, which `Estimate.variance` will make again.
        error = (figure.standard_error or 0.0) * math.sqrt(1 - 1 / figure.blocks)
        return Estimate(kind, figure.value, np.array([error]), figure.count, figure.deals, figure.blocks)


class _Baselines(TomlTable):
    format_version: int
    cases: dict[str, Baseline]


def read_baselines(path: Path) -> dict[str, Baseline]:
    if not path.exists():
        raise BadInput(f"{path}: no such file; --update writes the baselines")
    raw = read_at_most(path, MOST_BASELINE_BYTES, f"{MOST_BASELINE_BYTES // 2**20} MB")
    try:
        data = json.loads(raw)
        if (version := data["format_version"]) > BASELINE_FORMAT:
            raise BadInput(f"{path}: format version {quoted(version)} is newer than this kanbansim reads; upgrade it")
        return _Baselines.model_validate(data).cases
    except BadInput:
        raise
    except ValidationError as errors:
        error = errors.errors()[0]
        where = ".".join(map(str, error["loc"]))
        raise BadInput(f"{path}: damaged, or not a file of kanbansim baselines: {where:.200}: {error['msg']}") from None
    except (ValueError, KeyError, TypeError, RecursionError):
        raise BadInput(f"{path}: damaged, or not a file of kanbansim baselines") from None


def write_baselines(path: Path, cases: dict[str, Baseline]) -> None:
    """A line for each figure, so that an update makes a readable diff."""
    blocks = []
    for name, baseline in cases.items():
        stored = baseline.model_dump()
        lines = [f"   {json.dumps(metric)}: {json.dumps(figure)}" for metric, figure in stored["metrics"].items()]
        about = f'"digest": {json.dumps(baseline.digest)}, "played": {json.dumps(stored["played"])}'
        blocks.append(f'  {json.dumps(name)}: {{{about}, "metrics": {{\n' + ",\n".join(lines) + "\n  }}")
    content = (f'{{"format_version": {BASELINE_FORMAT}, "cases": {{\n' + ",\n".join(blocks) + "\n}}\n").encode()
    if len(content) > MOST_BASELINE_BYTES:
        raise BadInput(f"{path}: would be over the limit of {MOST_BASELINE_BYTES // 2**20} MB; check fewer drifts")
    write_file(path, content)


def _figure(estimate: Estimate) -> _Figure:
    error = estimate.standard_error
    return _Figure(
        value=round(estimate.value, BASELINE_DIGITS),
        standard_error=round(error, BASELINE_DIGITS) if math.isfinite(error) else None,
        count=estimate.count,
        deals=round(estimate.deals),
        blocks=min(estimate.blocks, len(estimate.members) or estimate.blocks),  # for its degrees of freedom
    )
