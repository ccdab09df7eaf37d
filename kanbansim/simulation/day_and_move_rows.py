"""From stored moves to a row for each day, or for each decision. docs/reference.md describes every column."""

import json
import threading
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kanbansim.compiler.records import blank, blanks, dtype_of, sequence
from kanbansim.engine.moves import WrongMoves, moves_from
from kanbansim.engine.state import State
from kanbansim.notation.actions import Notation
from kanbansim.rules.terms import DEPARTMENT_NAMES, MODEL_NAMES, PART_NAMES, WORKSTATION_NAMES
from kanbansim.simulation.match import Match
from kanbansim.simulation.outcomes import Records
from kanbansim.simulation.tables import Column, frame, named
from kanbansim.simulation.tracing import Decision, Holdings, PlayedGame, SeatDay, trace_days, trace_decisions
from kanbansim.simulation.win_chance import new_judge

_HOLDINGS = dtype_of(Holdings).names or ()
_WORDS = ("verb", "action", "department", "model", "part", "goal", "award", "details")
_ACTION_BITS = 2**32 - 1

Columns = dict[str, Callable[[], Column]]  # each is made only if it is asked for


@dataclass(frozen=True)
class Tapes:
    """Some stored games, in order."""

    numbers: NDArray[np.int64]
    games: Records  # of `PlayedGame`
    moves: list[bytes]

    @classmethod
    def of(cls, games: pl.DataFrame, players: int) -> "Tapes":
        """From rows of `games`, with their `moves` and a list of their seats' `pp`."""
        played, moves = blanks(PlayedGame, len(games)), games["moves"].fill_null(b"")
        for name in ("deal", "moves_hash", "days"):
            played[name] = games[name].fill_null(0)
        played["decisions"] = moves.bin.size()
        played["pp"][:, :players] = games["pp"].to_numpy()
        return cls(games["game"].to_numpy(), played, moves.to_list())

    @classmethod
    def none(cls) -> "Tapes":
        return cls(np.zeros(0, np.int64), blanks(PlayedGame, 0), [])

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, some: slice) -> "Tapes":
        return Tapes(self.numbers[some], self.games[some], self.moves[some])


_WORDING_LOCK = threading.Lock()  # no part of a Timeline, which could then not be pickled


class Timeline:
    """The rows of one match's games. `match` needs no bots, so that a run from someone else runs no code."""

    def __init__(self, match: Match, bots_by_seating: list[list[str]]) -> None:
        self._match, self._notation = match, Notation(match.rule_set, match.rules)
        self._bots = [name for seating in bots_by_seating for name in seating]
        self._words: dict[int, tuple[str | None, ...]] = {}  # by `Decision.wording`

    def days(self, tapes: Tapes, only: Collection[str] | None = None) -> pl.DataFrame:
        match, days = self._match, tapes.games["days"]
        if ((days < 0) | (days > match.rules.last_day)).any():
            raise WrongMoves
        rows, judging = blanks(SeatDay, int(days.sum()) * match.players), only is None or "win_chance" in only
        if len(tapes):
            moves, judge = moves_from(b"".join(tapes.moves)), new_judge(match.players)
            trace_days(match.rules, match.seed, sequence(tapes.games), moves, judge, judging, rows)
        game = np.repeat(tapes.numbers, days * match.players)
        seat = np.resize(np.arange(match.players, dtype=np.int32), len(rows))

        def field(name: str, place: int | None = None) -> Callable[[], Column]:
            return lambda: rows[name] if place is None else rows[name][:, place]

        def each(prefix: str, name: str, kinds: tuple[str, ...]) -> Columns:
            return {f"{prefix}_{kind}": field(name, place) for place, kind in enumerate(kinds)}

        counts = ("expert_departments", "double_upgraded", "awards", "penalties", "speeches")
        columns: Columns = {
            "game": lambda: game,
            "day": field("day"),
            "seat": lambda: seat + 1,
            "bot": partial(self._bot, game, seat),
            "is_last_day": lambda: rows["day"] == np.repeat(days, days * match.players),
            **{name: field(name) for name in ("weeks", "meetings")},
            "workstation": lambda: _workstations(rows["workstation"]),
            **{name: field(name) for name in ("shifts_used", "win_chance")},
            **{name: partial(rows["holdings"].__getitem__, name) for name in _HOLDINGS},
            **{name: field(name) for name in counts},
            **{f"pp_{name}": field("pp_from", source) for name, source in match.rule_set.pp_sources().items()},
            **each("cars", "cars", MODEL_NAMES),
            **each("upgrades", "upgrades", PART_NAMES),
            **each("training", "training", DEPARTMENT_NAMES),
        }
        return _made(columns, only)

    def moves(self, tapes: Tapes, only: Collection[str] | None = None) -> pl.DataFrame:
        counts = tapes.games["decisions"]
        rows = blanks(Decision, int(counts.sum()))
        if len(tapes):
            self._trace_decisions(tapes, rows)
        place = np.repeat(np.arange(len(tapes)), counts)
        decision = (np.arange(len(rows)) - (counts.cumsum() - counts)[place]).astype(np.int32)
        wordings = pl.Series(np.ascontiguousarray(rows["wording"]))
        firsts = wordings.arg_unique().to_numpy()
        distinct = wordings.gather(firsts)
        with _WORDING_LOCK:
            for wording, row in zip(distinct, firsts, strict=True):
                if wording not in self._words:
                    self._words[wording] = self._in_words(tapes[place[row] : place[row] + 1], decision[row], wording)
        words = pl.DataFrame([self._words[each] for each in distinct], dict.fromkeys(_WORDS, pl.String), orient="row")
        said = wordings.replace_strict(distinct, pl.int_range(len(distinct), eager=True), return_dtype=pl.UInt32)

        def change(name: str) -> Column:
            return rows["after"][name] - rows["before"][name]

        columns: Columns = {
            "game": lambda: tapes.numbers[place],
            "decision": lambda: decision,
            "day": lambda: rows["day"],
            "seat": lambda: rows["seat"] + 1,
            "bot": lambda: self._bot(tapes.numbers[place], rows["seat"]),
            "workstation": lambda: _workstations(rows["workstation"]),
            **{name: partial(words[name].gather, said) for name in _WORDS},
            "options": lambda: rows["options"],
            "shifts_used": lambda: rows["shifts_used"],
            **{f"{name}_change": partial(change, name) for name in _HOLDINGS},
        }
        return _made(columns, only)

    def _trace_decisions(self, tapes: Tapes, rows: Records) -> State:
        state, moves = blank(State), moves_from(b"".join(tapes.moves))
        trace_decisions(state, self._match.rules, self._match.seed, sequence(tapes.games), moves, sequence(rows))
        return state

    def _in_words(self, game: Tapes, decision: int, wording: int) -> tuple[str | None, ...]:
        """The words of one example stand for all decisions like it, since Python is too slow to word millions."""
        before = self._trace_decisions(game, blanks(Decision, int(decision)))
        action = self._notation.action(before, wording & _ACTION_BITS)
        details = action.details
        things = {"part": details.get("take"), **details, **details.get("design", {})}
        if "workstation" in details:
            things["department"] = details["workstation"].rpartition("_")[0]
        return action.verb, action.name, *map(things.get, _WORDS[2:-1]), json.dumps(details, separators=(",", ":"))

    def _bot(self, game: NDArray[np.int64], seat: NDArray[np.int32]) -> pl.Series:
        return named(self._bots, (game * self._match.players + seat) % len(self._bots))


def _workstations(numbers: NDArray[np.int32]) -> pl.Series:
    """Their names, with null for a seat that has none yet."""
    return pl.Series([None, *WORKSTATION_NAMES], dtype=pl.String).gather((numbers + 1).astype(np.uint32))


def _made(columns: Columns, only: Collection[str] | None) -> pl.DataFrame:
    return frame({name: columns[name]() for name in (columns if only is None else only)})
