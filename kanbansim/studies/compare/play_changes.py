"""How play differs between two runs of the same deals: where the PP come from, and what the players do."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kanbansim.engine.actions import Verb
from kanbansim.rules.terms import DEPARTMENT_NAMES, MODEL_NAMES, title
from kanbansim.simulation.columns import STORED_MOVES
from kanbansim.simulation.match import Match
from kanbansim.simulation.replaying import replayed
from kanbansim.stats.blocks import cells_of
from kanbansim.stats.bounded import corrected
from kanbansim.stats.differences import splits_for_discoveries
from kanbansim.stats.estimates import Estimate, Kind, side_of
from kanbansim.stats.sums import Sums
from kanbansim.storage.stored import StoredRun

MOST_REPLAYED = 6000  # games of each run

Aspect = Literal["source", "department", "task", "plan"]
_TASKS = {
    Verb.SELECT_DESIGN: "designs selected",
    Verb.KANBAN_ORDER: "Kanban orders",
    Verb.COLLECT: "collections of parts",
    Verb.TAKE_VOUCHER: "Vouchers taken in Logistics",
    Verb.RECYCLE: "swaps in Recycling",
    Verb.PROVIDE: "parts provided",
    Verb.TRAIN: "training steps",
}
_COUNTED = {
    "cars": "cars claimed",
    "upgrades": "upgrades",
    "speeches": "speeches",
    "awards": "Awards",
    "penalties": "penalties from Sandra",
}


class Change(NamedTuple):
    aspect: Aspect
    what: str  # in words; for a source of PP, its name
    baseline: Estimate
    variant: Estimate
    difference: Estimate
    size: float  # the difference in standard deviations between players, or 0 unless it is measurable


class Example(NamedTuple):
    """A game in which the largest change shows well."""

    game: int
    what: str
    baseline: int  # for the whole table
    variant: int


class PlayChanges(NamedTuple):
    changes: Sequence[Change] = ()
    example: Example | None = None
    is_of_new_tiles: bool = False  # only the deals with a new or changed Final Goal can differ, and only those count


NO_CHANGES = PlayChanges()


def play_changes(baseline: StoredRun, variant: StoredRun, games: int, same_tiles: Sequence[str] = ()) -> PlayChanges:
    games = games if same_tiles else min(games, MOST_REPLAYED)
    old, new = (run.scan("games", range(games)).collect() for run in (baseline, variant))
    differ = ~((old["final_goal"] == new["final_goal"]) & new["final_goal"].is_in(same_tiles))
    numbers, players = differ.arg_true().to_numpy(), variant.player_count
    if not len(numbers):
        return NO_CHANGES
    sources = list(dict.fromkeys([*baseline.rule_set.pp_sources(), *variant.rule_set.pp_sources()]))
    (keys, before), (_, after) = (_by_seat(run, games, numbers, sources) for run in (baseline, variant))
    sums, columns = Sums(panel=variant.panel), [f"{side}{place}" for place in range(len(before)) for side in "ab"]
    values = [each[key].astype(np.int64) for key in before for each in (before, after)]
    blocks = cells_of(variant.panel, new["deal"].to_numpy()[numbers].repeat(players), keys["bot"])
    sums.add(pl.DataFrame(dict(zip(columns, values, strict=True))).with_columns(block=blocks), columns)
    kinds: dict[Aspect, Kind] = {"source": "pp", "department": "count", "task": "count", "plan": "rate"}
    means = {key: [sums.mean(kinds[key[0]], f"{side}{place}") for side in "ab"] for place, key in enumerate(before)}
    tests = splits_for_discoveries([(ours - theirs, (0, 0)) for theirs, ours in means.values()])
    changes = []
    for key, (theirs, ours) in means.items():
        gap, spread = corrected(ours - theirs, tests), np.std([before[key], after[key]])
        changes.append(
            Change(*key, theirs, ours, gap, abs(gap.value) / spread if side_of(gap, 0, 0, 1) == "outside" else 0)
        )
    largest = max((each for each in changes if each.aspect != "source"), key=lambda each: each.size)
    totals = [each[largest.aspect, largest.what].reshape(-1, players).sum(axis=1) for each in (before, after)]
    # Not the most extreme game, which would be a freak.
    place = np.argsort(np.sign(largest.difference.value) * (totals[1] - totals[0]), kind="stable")[
        len(numbers) * 4 // 5
    ]
    example = Example(int(numbers[place]), largest.what, int(totals[0][place]), int(totals[1][place]))
    return PlayChanges(changes, example if largest.size else None, bool(same_tiles))


def _by_seat(
    run: StoredRun, games: int, numbers: NDArray[Any], sources: list[str]
) -> tuple[pl.DataFrame, dict[tuple[Aspect, str], NDArray[np.int64]]]:
    """The players' rows of these games, and what each of those players did."""
    count, manifest = run.player_count, run.manifest
    rows = run.scan("players", range(games)).filter(pl.col("game").is_in(numbers)).collect()
    match = Match(run.rule_set, count, (), ((0,) * count,), manifest.games_a_deal, manifest.seed)
    moves = run.scan(STORED_MOVES, range(games)).collect()["moves"]
    deeds = np.concatenate([replayed(match, game, moves[game], 1)[1] for game in numbers.tolist()])
    actions, days_in = (deeds[name][:, :count].reshape(len(rows), -1) for name in ("actions", "days_in"))
    certified, departments = deeds["certified"][:, :count].ravel(), list(enumerate(map(title, DEPARTMENT_NAMES)))
    found: dict[tuple[Aspect, str], Any] = {}
    found |= {("source", name): rows.get_column(f"pp_{name}", default=rows["pp"] * 0) for name in sources}
    found |= {("department", f"days in {name}"): days_in[:, place] for place, name in departments}
    found |= {("task", words): actions[:, verb] for verb, words in _TASKS.items()}
    found |= {("task", words): rows[column] for column, words in _COUNTED.items()}
    found |= {("plan", f"players certified in {name}"): certified >> place & 1 for place, name in departments}
    found |= {("plan", f"players who claim a {title(name)}"): rows[f"cars_{name}"] > 0 for name in MODEL_NAMES}
    found["plan", "players who use the Double Upgrade"] = rows["double_upgraded"]
    return rows, {key: np.asarray(values, np.int64) for key, values in found.items()}
