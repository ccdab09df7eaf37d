"""From outcomes to the rows that a run stores. docs/reference.md describes every column."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from kanbansim.rules.limits import MAX_FACTORY_DEALT
from kanbansim.rules.ruleset import NO_POWER, in_box
from kanbansim.rules.terms import (
    DEPARTMENT_NAMES,
    FIRING_NAMES,
    MODEL_NAMES,
    NONE,
    PART_NAMES,
    WORKSTATION_NAMES,
)
from kanbansim.simulation.columns import MOVES, TABLES
from kanbansim.simulation.match import Match
from kanbansim.simulation.outcomes import Outcomes, Recorded, Records
from kanbansim.simulation.polars_after_fork import check_polars_works
from kanbansim.simulation.workers import joined

Column = NDArray[Any] | pl.Series


def tables_of(match: Match, first: int, outcomes: Outcomes, tables: Sequence[str] = TABLES) -> dict[str, pl.DataFrame]:
    check_polars_works()
    rows = _Rows(match, first, outcomes)
    return {name: getattr(rows, name)() for name in tables}


def recorded_tables(match: Match, first: int, batches: list[Recorded]) -> dict[str, pl.DataFrame]:
    """All that a run stores of consecutive batches."""
    tables = tables_of(match, first, joined([batch.outcomes for batch in batches]))
    moves = [
        batch.moves[start:stop]
        for batch in batches
        for start, stop in pairwise([0, *batch.outcomes["decisions"].cumsum().tolist()])
    ]
    return tables | {MOVES: tables["games"].select("game", moves=pl.Series(moves, dtype=pl.Binary))}


def named(names: Sequence[str], numbers: ArrayLike) -> pl.Series:
    return pl.Series(list(names), dtype=pl.String).gather(np.ravel(numbers).astype(np.uint32))


def leads(pp: NDArray[np.int32]) -> NDArray[np.float64]:
    """Over the mean of the rivals, who are along the last axis. Solo, it is the score."""
    return pp - (pp.sum(axis=-1, keepdims=True) - pp) / max(1, pp.shape[-1] - 1)


def frame(columns: dict[str, Column]) -> pl.DataFrame:
    """Integers are widened to 32 bits, so that a user's arithmetic on them cannot overflow."""
    series = {}
    for name, column in columns.items():
        if isinstance(column, np.ndarray):
            narrow = column.dtype.kind in "iu" and column.itemsize < 4
            column = np.ascontiguousarray(column, np.int32 if narrow else None).ravel()
        series[name] = column
    return pl.DataFrame(series)


def named_sets(names: Sequence[str], sets: ArrayLike) -> pl.Series:
    return named(
        [",".join(name for place, name in enumerate(names) if bits >> place & 1) for bits in range(1 << len(names))],
        sets,
    )


class _Rows:
    def __init__(self, match: Match, first: int, outcomes: Outcomes) -> None:
        self.match, self.rule_set, self.outcomes = match, match.rule_set, outcomes
        self.game = np.arange(first, first + len(outcomes))
        self.ledger = outcomes["ledger"]
        # Packed together first: reading a field straight from the outcomes misses the cache at every game.
        self.seats = _packed(outcomes["seats"][:, : match.players])
        self.seat_ledgers = _packed(self.ledger["seats"][:, : match.players])
        self.seat_keys: dict[str, Column] = {
            "game": np.repeat(self.game, match.players),
            "seat": np.tile(np.arange(1, match.players + 1, dtype=np.int32), len(outcomes)),
        }
        self.factory_tiles = [
            (f"factory_{name}_{place + 1}", group, place)
            for group, name in enumerate(in_box(self.rule_set.factory_goals.groups))
            for place in range(match.rules.factory_dealt)
        ]

    def games(self) -> pl.DataFrame:
        outcomes, ledger = self.outcomes, self.ledger
        return frame(
            {
                "game": self.game,
                "deal": outcomes["deal"],
                "final_goal": named(list(in_box(self.rule_set.final_goals)), outcomes["final_goal"]),
                **{name: outcomes[name] for name in ("days", "weeks", "meetings", "cut_off", "decisions")},
                "moves_hash": ledger["moves"],
                "recycling": named_sets(PART_NAMES, ledger["recycling"]),
                "demand": named_sets(MODEL_NAMES, ledger["demand"]),
                "kanban_card": named(list(in_box(self.rule_set.kanban_cards)), ledger["kanban_card"]),
                **{name: outcomes["factory_numbers"][:, group, place] for name, group, place in self.factory_tiles},
                **{f"value_{name}": outcomes["part_values"][:, part] for part, name in enumerate(PART_NAMES)},
            }
        )

    def players(self) -> pl.DataFrame:
        seats, ledgers = self.seats, self.seat_ledgers
        cars, upgrades = seats["cars"].astype(np.int32), seats["upgrades"].astype(np.int32)
        return frame(
            {
                **self.seat_keys,
                "bot": named([bot.name for bot in self.match.bots], self.outcomes["bots"][:, : self.match.players]),
                **{name: seats[name] for name in ("pp", "rank", "win")},
                **{f"pp_{name}": seats["pp_from"][:, source] for name, source in self.rule_set.pp_sources().items()},
                "cars": cars.sum(axis=1, dtype=np.int32),
                "upgrades": upgrades.sum(axis=1, dtype=np.int32),
                **{name: seats[name] for name in ("tested", "certifications", "expert_departments", "double_upgraded")},
                "awards": (ledgers["award_taken"] != NONE).sum(axis=1, dtype=np.int32),
                **{f"cars_{name}": cars[:, model] for model, name in enumerate(MODEL_NAMES)},
                **{f"upgrades_{name}": upgrades[:, part] for part, name in enumerate(PART_NAMES)},
                **{
                    f"earned_{name}": _has(seats["factory_goals"], group * MAX_FACTORY_DEALT + place)
                    for name, group, place in self.factory_tiles
                },
                "starting_space": ledgers["starting_space"] + 1,
                "first_workstation": named(WORKSTATION_NAMES, ledgers["first_workstation"]),
                "penalties": ledgers["penalties"],
                "speeches": ledgers["speeches"],
                "score_at_first_meeting": ledgers["pp_at_first_meeting"],
                "win_without_final_goal": seats["win_without_final_goal"],
                **self._effects(),
                **(self._solo() if self.match.players == 1 else {}),
            }
        )

    def _effects(self) -> dict[str, Column]:
        names, powers = list(in_box(self.rule_set.effects)), self.rule_set.powers()
        used = self.outcomes["effects_used"][:, : self.match.players]
        columns: dict[str, Column] = {f"used_{name}": used[:, :, number] for number, name in enumerate(names)}
        columns |= {f"holds_{name}": _has(self.seats["powers"], names.index(name)) for name in powers}
        if self.rule_set.deal.powers:
            dealt = self.seat_ledgers["dealt_power"]
            columns["power"] = named([NO_POWER, *names], np.frexp(dealt)[1])  # the place of its one bit, from 1
        return columns

    def _solo(self) -> dict[str, Column]:
        fired, ranks = self.outcomes["fired"], ["fired", "unranked", *in_box(self.rule_set.solo.ranks)]
        was_fired = pl.Series(fired > 0)
        return {
            "solo_rank": named(ranks, np.where(fired > 0, 0, self.outcomes["solo_rank"] + 2)),
            "fired_day": pl.Series(np.ascontiguousarray(self.outcomes["days"])).set(~was_fired, None),
            "fired_after": named(["", *FIRING_NAMES], fired).set(~was_fired, None),
        }

    def achievements(self) -> pl.DataFrame:
        tiles = in_box(self.rule_set.final_goals)
        met = np.ascontiguousarray(self.seats["met"][:, : len(tiles)].T)
        scored = self.seat_ledgers["achievements_scored"]
        most = max(len(tile.achievements) for tile in tiles.values())
        pay_varies = any(achievement.pp_each for tile in tiles.values() for achievement in tile.achievements)
        paid = self.seat_ledgers["achievement_pp"]
        return frame(
            {
                **self.seat_keys,
                **{f"scored_{number + 1}": _has(scored, number) for number in range(most)},
                **{f"pp_{number + 1}": paid[:, number] for number in range(most if pay_varies else 0)},
                **{
                    f"met_{name}_{number + 1}": _has(met[place], number)
                    for place, (name, tile) in enumerate(tiles.items())
                    for number in range(len(tile.achievements))
                },
            }
        )

    def awards(self) -> pl.DataFrame:
        kinds, ledgers = list(in_box(self.rule_set.awards)), self.seat_ledgers
        row, department = np.nonzero(ledgers["award_taken"] != NONE)
        offered = ledgers["awards_offered"][row, department]
        return frame(
            {
                **{name: column[row] for name, column in self.seat_keys.items()},
                "department": named(DEPARTMENT_NAMES, department),
                "day": ledgers["award_day"][row, department],
                "taken": named(kinds, ledgers["award_taken"][row, department]),
                **{f"offered_{name}": _has(offered, kind) for kind, name in enumerate(kinds)},
            }
        )

    def goals(self) -> pl.DataFrame:
        cards, ledger = list(in_box(self.rule_set.performance_goals)), self.ledger
        row, card = np.divmod(np.flatnonzero(ledger["goal_meetings"][:, : len(cards)] != 0), len(cards))
        return frame(
            {
                "game": self.game[row],
                "goal": named(cards, card),
                "dealt_to_room": _has(np.ascontiguousarray(ledger["room"])[row], card),
                **{name: ledger[f"goal_{name}"][row, card] for name in ("meetings", "plays", "speeches", "pp")},
            }
        )


def _packed(records: Records) -> Records:
    whole = np.ascontiguousarray(records.view(np.dtype((np.void, records.itemsize))))
    return whole.ravel().view(records.dtype)


def _has(sets: NDArray[np.integer], member: int | NDArray[np.integer]) -> NDArray[np.bool_]:
    return (sets >> member & 1).astype(bool)
