"""One pass over a run's rows, keeping only the totals that the tables need."""

import itertools
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kanbansim.bots.panel import NAME, Panel, as_one
from kanbansim.rules.ruleset import RuleSet, in_box
from kanbansim.simulation.columns import TABLES
from kanbansim.simulation.tables import leads
from kanbansim.stats.blocks import cells_of
from kanbansim.stats.estimates import MOST_IN_A_DEAL, SINGLE_DEALS
from kanbansim.stats.levelling import NUDGE
from kanbansim.stats.sums import Sums
from kanbansim.storage.chunks import Chunk
from kanbansim.storage.stored import StoredRun

MOST_MARGIN = 60  # wider winning margins are counted with this one
CLOSE_MARGIN = 3
WIN_PARTS = 12  # any share of a win is a whole number of these
_SOLO_EXTREMES = ("highest score", "longest game", "shortest game")
_LEAST = ("lowest winning score", "shortest game")
_CHUNKS_AT_ONCE = 2  # each takes about 100 MB
CORE_TABLES = ("games", "players", "achievements")
PAIRS = "pairs"  # no stored table, but asked for like one: who finishes ahead of whom
_NOT_TOTALLED = ("game", "seat", "bot", "block", "final_goal", "starting_space", "first_workstation", "power")


def _sign(extreme: str) -> int:
    return -1 if extreme in _LEAST else 1


class Tallies:
    def __init__(
        self,
        rule_set: RuleSet,
        players: int,
        bots: list[str],
        tables: Collection[str] = CORE_TABLES,
        singles: int = SINGLE_DEALS,
        most_in_a_deal: int = MOST_IN_A_DEAL,
        panel: Panel | None = None,
    ) -> None:
        self.rule_set, self.player_count = rule_set, players
        self.bots, self.panel = as_one(bots, panel.members if panel else ()), panel
        self.tables = [name for name in TABLES if name in tables]  # those that `add` is to be given
        self._with_pairs = PAIRS in tables
        self.game_count = 0
        self.digest = 0  # of every game's moves and scores
        sums = partial(Sums, singles=singles, most_in_a_deal=most_in_a_deal, panel=panel)
        self.games = sums("final_goal")
        self.lengths = sums("days")
        self.solo = sums("bot", "solo_rank", "fired_after")
        self.firing_days = sums("fired_day")
        self.margins = sums("margin")
        self.seats = sums("final_goal", "seat", "bot")
        self.players = sums("bot")
        self.picks = sums("seat", "starting_space")
        self.powers = sums("power")
        self.achievements = sums("final_goal")
        self.awards = sums("department")
        self.goals = sums("goal", "dealt_to_room")
        self.factory_goals = sums("group", "number")
        self.pairs = sums("bot", "rival")
        self.extremes: dict[str, tuple[int, int]] = {}  # each as its value and its game

    @classmethod
    def of(cls, run: StoredRun, tables: Collection[str] = TABLES, games: int | None = None) -> "Tallies":
        """Of the whole run, or of its first `games`."""
        empty = partial(cls, run.rule_set, run.player_count, run.bot_names, tables, panel=run.panel)
        tallies, last = empty(), run.manifest.games if games is None else games

        def of_chunk(chunk: Chunk) -> Tallies:
            rows = {table: run.read(chunk, table) for table in tallies.tables}
            if chunk.stop > last:
                rows = {table: each.filter(pl.col("game") < last) for table, each in rows.items()}
            own = empty()
            own.add(rows)
            return own

        threads = ThreadPoolExecutor(_CHUNKS_AT_ONCE)
        try:
            for each in threads.map(of_chunk, [chunk for chunk in run.manifest.chunks if chunk.first < last]):
                tallies._absorb(each)
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
        return tallies

    def _absorb(self, later: "Tallies") -> None:
        self.game_count += later.game_count
        self.digest = (self.digest + later.digest) % 2**64
        for name, sums in vars(later).items():
            if isinstance(sums, Sums):
                getattr(self, name).absorb(sums)
        for name, (value, game) in later.extremes.items():
            self._note_extreme(name, value, game)

    def _note_extreme(self, name: str, value: int, game: int) -> None:
        if name not in self.extremes or _sign(name) * value > _sign(name) * self.extremes[name][0]:
            self.extremes[name] = value, game

    def add(self, tables: dict[str, pl.DataFrame], block: int | None = None) -> None:
        """Consecutive games. `block` puts them all in one, for when they share something random besides their deals."""
        games = tables["games"]
        deals = games["deal"].to_numpy()
        blocks = cells_of(self.panel, deals) if block is None else np.full(len(games), block)
        games = games.with_columns(block=blocks)
        self.game_count += len(games)
        by_game = games.select("block", "final_goal")[np.repeat(np.arange(len(games)), self.player_count)]
        players = tables["players"]
        if self.panel:
            by_game = by_game.with_columns(block=cells_of(self.panel, deals.repeat(self.player_count), players["bot"]))
            players = players.with_columns(pl.col("bot").replace(self.panel.members, NAME))
        players = players.hstack(by_game)
        scores = self._by_seat(players["pp"]).astype(np.int64).T @ (1 << 14 * np.arange(self.player_count))
        self.digest = (self.digest + int((games["moves_hash"].to_numpy() * (2 * scores + 1)).sum())) % 2**64
        if self.player_count == 1:
            players = self._add_solo(players)
        self._add_outcomes(games, players)
        if self._with_pairs:
            self._add_pairs(players)
        if "achievements" in tables:
            self._add_achievements(tables["achievements"].hstack(by_game), players)
        if "awards" in tables:
            self._add_awards(tables["awards"], players)
            self._add_factory_goals(games, players)
        if "goals" in tables:
            goals = tables["goals"].with_columns(block=blocks[tables["goals"]["game"].to_numpy() - games["game"][0]])
            self.goals.add(goals, ["meetings", "plays", "speeches", "pp"])

    def _by_seat(self, column: pl.Series) -> NDArray[np.number]:
        """A row for each seat, and a column for each game."""
        return np.ascontiguousarray(column.to_numpy().reshape(-1, self.player_count).T)

    def _add_solo(self, players: pl.DataFrame) -> pl.DataFrame:
        """Returns the rows without the solo game's own columns."""
        rows = players.with_columns(
            pl.col("fired_after").fill_null(""), pl.col("fired_day").fill_null(0), won_pp=pl.col("pp") * pl.col("win")
        )
        self.solo.add(rows, ["win", "won_pp", "fired_day", "pp_sandra", "pp_colleagues"])
        self.firing_days.add(rows, ["win"])
        return players.drop("solo_rank", "fired_day", "fired_after")

    def _add_outcomes(self, games: pl.DataFrame, players: pl.DataFrame) -> None:
        pp, win, early = (self._by_seat(players[name]) for name in ("pp", "win", "score_at_first_meeting"))
        best, second = pp.max(axis=0), np.sort(pp, axis=0)[-min(2, self.player_count)]
        gap = (pp - np.where(pp == best, second, best)).T.ravel()
        nudged = (np.sign(gap + NUDGE) - np.sign(gap - NUDGE)) / 2
        self.seats.add(players.with_columns(nudged=nudged), ["win", "pp", "nudged"])
        self.picks.add(players, [])
        if "power" in players.columns:
            self.powers.add(players.with_columns(lead=leads(pp.T.astype(np.int32)).ravel()), ["win", "pp", "lead"])
        self.players.add(players, [name for name in players.columns if name not in _NOT_TOTALLED])

        leading, winners = self.rule_set.end.leading_marker, win > 0
        games = games.with_columns(
            margin=np.minimum(best - second, MOST_MARGIN),
            full_margin=best - second,
            close=best - second <= CLOSE_MARGIN,
            on_tie_break=(best == second) & (winners.sum(axis=0) == 1),
            shared=winners.sum(axis=0) > 1,
            winning_pp=best,
            apart=np.ptp(self._by_seat(players["pp_final_goal"]), axis=0),
            decided_by_tile=(win != self._by_seat(players["win_without_final_goal"])).any(axis=0),
            had_meeting=pl.col("meetings") > 0,
            comeback=~(winners & (early == early.max(axis=0))).any(axis=0),
            from_last=(winners & (early == early.min(axis=0)) & (early < early.max(axis=0))).any(axis=0),
            by_weeks=(pl.col("weeks") >= leading) & (pl.col("meetings") < leading) & ~pl.col("cut_off"),
            by_meetings=(pl.col("weeks") < leading) & (pl.col("meetings") >= leading) & ~pl.col("cut_off"),
            by_both=(pl.col("weeks") >= leading) & (pl.col("meetings") >= leading),
        )
        unsummed = ("game", "deal", "block", "moves_hash", "margin")
        self.games.add(
            games, [name for name, kind in games.schema.items() if kind != pl.String and name not in unsummed]
        )
        self.lengths.add(games, ["cut_off"])
        self.margins.add(games, ["close"])
        days = games["days"].to_numpy()
        for name, values in (
            ("highest score", best),
            ("lowest winning score", best),
            ("widest margin", best - second),
            ("longest game", days),
            ("shortest game", days),
            ("greatest comeback", np.where(winners, early.max(axis=0) - early, 0).max(axis=0)),
        ):
            if self.player_count == 1 and name not in _SOLO_EXTREMES:
                continue
            row = int(np.argmax(_sign(name) * values))
            self._note_extreme(name, int(values[row]), games["game"][row])

    def _add_pairs(self, players: pl.DataFrame) -> None:
        """For every two seats of a game, whether the first finished ahead of the second. A shared place is half."""
        seats = [players.gather_every(self.player_count, seat) for seat in range(self.player_count)]
        for one, other in itertools.permutations(seats, 2):
            ahead = ((other["rank"] - one["rank"]).sign() + 1) / 2
            pairs = one.select("block", "bot", rival=other["bot"], ahead=ahead)
            self.pairs.add(pairs.filter(pl.col("bot") != pl.col("rival")), ["ahead"])

    def _add_achievements(self, rows: pl.DataFrame, players: pl.DataFrame) -> None:
        tokens = pl.sum_horizontal(pl.col("^scored_.*$"))
        rows = rows.with_columns(net_pp=players["pp_final_goal"] - tokens * self.rule_set.scoring.speech)
        won_by_tile = players["win"] - players["win_without_final_goal"]
        rows = rows.with_columns((pl.col("^scored_.*$") * won_by_tile).name.prefix("won_"))
        self.achievements.add(rows, [name for name in rows.columns if name not in _NOT_TOTALLED])

    def _add_awards(self, awards: pl.DataFrame, players: pl.DataFrame) -> None:
        seats = (awards["game"] - players["game"][0]) * self.player_count + awards["seat"] - 1
        awards = awards.hstack(players.select("block", "win")[seats])
        kinds = list(in_box(self.rule_set.awards))
        if kinds:
            choice = pl.sum_horizontal(f"offered_{kind}" for kind in kinds) > 1
            twelfths = (pl.col("win") * WIN_PARTS).round().cast(pl.Int32)
            columns: dict[str, pl.Expr] = {}
            for kind in kinds:
                taken, offered = pl.col("taken") == kind, pl.col(f"offered_{kind}")
                columns |= {f"offers.{kind}": offered, f"taken.{kind}": taken, f"wins.{kind}": taken * twelfths}
                columns |= {f"choices.{kind}": offered & choice, f"chosen.{kind}": taken & choice}
            self.awards.add(awards.with_columns(**columns), list(columns))

    def _add_factory_goals(self, games: pl.DataFrame, players: pl.DataFrame) -> None:
        for column in (name for name in games.columns if name.startswith("factory_")):
            earners = self._by_seat(players[f"earned_{column}"]).sum(axis=0)
            group = pl.lit(column.removeprefix("factory_").rpartition("_")[0])
            tiles = games.select("block", group=group, number=pl.col(column), tokens=earners, earned=earners > 0)
            self.factory_goals.add(tiles, ["tokens", "earned"])
