"""What each experiment plays, and its rows. docs/strategy.md describes every column."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kanbansim.bots.loading import Bot, load_bot
from kanbansim.bots.roster import Roster
from kanbansim.compiler.records import blanks, duplicate, sequence
from kanbansim.engine import layout
from kanbansim.engine.actions import Verb
from kanbansim.engine.chance import mix
from kanbansim.engine.packing import pack_gains
from kanbansim.engine.state import State
from kanbansim.rules.forms import Gain
from kanbansim.rules.limits import MAX_ACHIEVEMENTS
from kanbansim.rules.ruleset import in_box
from kanbansim.rules.terms import DEPARTMENT_NAMES, WORKSTATION_NAMES
from kanbansim.simulation.match import Match
from kanbansim.simulation.outcomes import Records
from kanbansim.simulation.tables import Column, frame, leads, named, named_sets
from kanbansim.stats.strategy.terms import BANS, EFFORTS, GIFTS, NOTHING, OPENING_DAYS
from kanbansim.storage.writing import Experiment
from kanbansim.studies.strategy.gifts import COPIES, MOST_DAYS, CopiedGame, play_with_gifts
from kanbansim.studies.strategy.orders import Ban, OrderedGame, play_under_orders

_CASUAL_NOISE = 2.0
_USUAL_DAYS = 13  # for the cost of a game's copies, each of which plays half of it on average

# Every gift is measured against nothing, so that has the copies that are left over.
_GIFTS = [*GIFTS, *[NOTHING] * (COPIES - len(GIFTS))]

_ORDERS: dict[str, dict[str, Any]] = {
    NOTHING: {},
    "claim": {"ban": Ban.VERB, "banned": Verb.CLAIM},
    "upgrade": {"ban": Ban.VERB, "banned": Verb.UPGRADE},
    "recycle": {"ban": Ban.VERB, "banned": Verb.RECYCLE},
    "kanban_order": {"ban": Ban.VERB, "banned": Verb.KANBAN_ORDER},
    "double_upgrade": {"ban": Ban.DOUBLE_UPGRADE},
    "expert": {"ban": Ban.EXPERTISE},
    "speak": {"ban": Ban.SPEECH},
    "empty_speech": {"ban": Ban.EMPTY_SPEECH},
    "sandra": {"ignores_sandra": True},
    "final_goal": {"zeal": -1},
    **{f"work_{name}": {"ban": Ban.WORK, "banned": number} for number, name in enumerate(DEPARTMENT_NAMES)},
    **{f"certify_{name}": {"ban": Ban.CERTIFICATION, "banned": number} for number, name in enumerate(DEPARTMENT_NAMES)},
}
_ARMS = [NOTHING, *BANS]


def _lots(match: Match, game: int, count: int, kinds: int) -> list[int]:
    """So many draws for a game, each from 0 to below `kinds`."""
    key = mix(mix(2, match.seed), game)
    return [mix(key, number) % kinds for number in range(count)]


@dataclass(frozen=True)
class Prices:
    match: Match

    @property
    def details(self) -> dict[str, Any]:
        return {"gifts": _GIFTS}

    @property
    def cost(self) -> float:
        return self.match.cost * (1 + COPIES * _USUAL_DAYS / 2)

    def play(self, first: int, count: int) -> Records:
        match, gifts = self.match, blanks(layout.Gain, COPIES)
        pack_gains(gifts, [GIFTS[name].gain if name in GIFTS else Gain() for name in _GIFTS], match.rule_set)
        rules, games = duplicate(match.rules), match.dealt(blanks(CopiedGame, count), first)
        rules.gains_need_choices = True
        roster, mornings = Roster(match.bots, match.players), blanks(State, rules.last_day + 1)
        with roster.blaming_guests(lambda: f"a copy of game {first + games['finished'].sum()}"):
            play_with_gifts(rules, gifts, roster.seats, match.seed, mornings, sequence(games))
        return games

    def rows(self, first: int, games: Records) -> pl.DataFrame:
        players = self.match.players
        game, place = np.nonzero(np.arange(MOST_DAYS) < games["day_count"][:, None])
        days = games["days"][game, place]
        gifts, pp, win = (days["copies"][name][..., :players] for name in ("gifts", "pp", "win"))
        row, copy, seat = (axis.ravel() for axis in np.indices(pp.shape, np.int32))
        return frame(
            {
                **_seat_keys(self.match, first, len(games), game[row], seat),
                "day": days["day"][row],
                "is_last_day": days["day"][row] == games["last_day"][game[row]],
                "copy": copy + 1,
                "item": named(_GIFTS, gifts),
                "pp": pp,
                "lead": leads(pp),
                "win": win,
            }
        )


def _seat_keys(match: Match, first: int, count: int, game: NDArray[Any], seat: NDArray[Any]) -> dict[str, Column]:
    dealt = match.dealt(blanks(OrderedGame, count), first)
    return {
        "game": first + game.astype(np.int64),
        "deal": dealt["deal"][game],
        "seat": seat.astype(np.int32) + 1,
        "bot": named(match.bot_names, dealt["bots"][game, seat]),
    }


@dataclass(frozen=True)
class _UnderOrders(ABC):
    """Each game is played once for each of its arms, which is the second axis of its records."""

    match: Match
    arms = 1

    @property
    def details(self) -> dict[str, Any]:
        return {}

    @property
    def cost(self) -> float:
        return self.match.cost * self.arms

    @property
    def _bots(self) -> list[Bot]:
        return list(self.match.bots)

    @abstractmethod
    def _give_orders(self, games: Records, numbers: NDArray[np.int_]) -> None: ...

    def play(self, first: int, count: int) -> Records:
        match, bots, flat = self.match, self._bots, blanks(OrderedGame, count * self.arms)
        games, beliefs = flat.reshape(count, self.arms), blanks(layout.Rules, match.players)
        for arm in range(self.arms):
            match.dealt(games[:, arm], first)
        self._give_orders(games, np.arange(first, first + count))
        games["bots"][..., : match.players] += len(bots) * np.arange(match.players, dtype=np.int32)
        roster, beliefs[:] = Roster(bots * match.players, match.players), match.rules  # a mind for each seat
        with roster.blaming_guests(lambda: f"an experiment's game {first + flat['finished'].sum() // self.arms}"):
            play_under_orders(match.rules, beliefs, roster.seats, match.seed, flat)
        return games

    def _rows(self, first: int, games: Records, where: tuple[NDArray[Any], ...], **columns: Column) -> pl.DataFrame:
        """`where` is each row's game, arm and seat."""
        seats, (game, _, seat) = games["seats"][..., : self.match.players], where
        results = {"pp": seats["pp"][where], "lead": leads(seats["pp"])[where], "win": seats["win"][where]}
        return frame(_seat_keys(self.match, first, len(games), game, seat) | columns | results)

    def _every_seat(self, games: Records) -> tuple[NDArray[Any], ...]:
        return np.nonzero(np.ones((*games.shape, self.match.players), bool))


class Bans(_UnderOrders):
    """One seat of a game plays it freely, and then again under each ban."""

    arms = len(_ARMS)

    @property
    def details(self) -> dict[str, Any]:
        return {"bans": _ARMS}

    def _seat(self, numbers: NDArray[np.int_]) -> NDArray[np.int_]:
        return numbers // self.match.games_a_round % self.match.players

    def _give_orders(self, games: Records, numbers: NDArray[np.int_]) -> None:
        for arm, name in enumerate(_ARMS):
            for field, value in _ORDERS[name].items():
                games["seats"]["orders"][field][np.arange(len(games)), arm, self._seat(numbers)] = value

    def rows(self, first: int, games: Records) -> pl.DataFrame:
        game, arm = np.nonzero(np.ones(games.shape, bool))
        where = game, arm, self._seat(first + game)
        changed = games["moves_hash"][game, arm] != games["moves_hash"][game, 0]
        penalties = games["seats"]["penalties"][where]
        return self._rows(first, games, where, ban=named(_ARMS, arm), changed=changed, penalties=penalties)


class Spaces(_UnderOrders):
    """The starting spaces are drawn by lot, and then the bots play freely.

    `Openings` cannot value the spaces: a forced workstation changes what each space's gain is worth.
    """

    def _give_orders(self, games: Records, numbers: NDArray[np.int_]) -> None:
        games["seats"]["orders"]["space_by_lot"] = True

    def rows(self, first: int, games: Records) -> pl.DataFrame:
        where = self._every_seat(games)
        return self._rows(first, games, where, starting_space=games["seats"]["space"][where] + 1)


class Openings(_UnderOrders):
    """The starting spaces are drawn by lot, and so is each seat's workstation on one of the first days."""

    @property
    def details(self) -> dict[str, Any]:
        return {"days": OPENING_DAYS}

    def _give_orders(self, games: Records, numbers: NDArray[np.int_]) -> None:
        players, orders = self.match.players, games["seats"]["orders"]
        orders["space_by_lot"] = True
        for place, game in enumerate(numbers):
            orders["day_by_lot"][place, 0, :players] = 1 + np.array(_lots(self.match, game, players, OPENING_DAYS))

    def rows(self, first: int, games: Records) -> pl.DataFrame:
        where = self._every_seat(games)
        seats = games["seats"][where]
        had_no_choice = pl.Series(seats["open_workstations"] == 0)
        return self._rows(
            first,
            games,
            where,
            starting_space=seats["space"] + 1,
            day=seats["orders"]["day_by_lot"],
            open=named_sets(WORKSTATION_NAMES, seats["open_workstations"]).set(had_no_choice, None),
            **{name: named(WORKSTATION_NAMES, seats[name]).set(had_no_choice, None) for name in ("chosen", "drawn")},
        )


class Efforts(_UnderOrders):
    """Every seat draws an effort for each achievement of the Final Goal."""

    @property
    def details(self) -> dict[str, Any]:
        return {"efforts": EFFORTS}

    def _give_orders(self, games: Records, numbers: NDArray[np.int_]) -> None:
        players, multiples = self.match.players, np.array(list(EFFORTS.values()))
        for place, game in enumerate(numbers):
            drawn = multiples[_lots(self.match, game, players * MAX_ACHIEVEMENTS, len(EFFORTS))]
            games["seats"]["orders"]["zeal"][place, 0, :players] = drawn.reshape(players, -1) - 1

    def rows(self, first: int, games: Records) -> pl.DataFrame:
        tiles, every = in_box(self.match.rule_set.final_goals), self._every_seat(games)
        counts = np.array([len(tile.achievements) for tile in tiles.values()])
        row, number = np.nonzero(np.arange(MAX_ACHIEVEMENTS) < counts[games["final_goal"][every[:2]]][:, None])
        where = tuple(axis[row] for axis in every)
        multiples = 1 + games["seats"]["orders"]["zeal"][(*where, number)]
        return self._rows(
            first,
            games,
            where,
            final_goal=named(list(tiles), games["final_goal"][where[:2]]),
            achievement=number.astype(np.int32) + 1,
            effort=named(list(EFFORTS), np.searchsorted(list(EFFORTS.values()), multiples)),
            met=(games["seats"]["met"][where] >> number & 1).astype(bool),
        )


def casual(bot: Bot, players: int) -> Bot:
    """The same bot with a shaky hand, if it can have one."""
    if "noise" in bot.kind.settings and not bot.parameters.budget:
        return bot.changed(noise=bot.parameters.noise + _CASUAL_NOISE)
    return load_bot("greedy", players)


class Rematches(_UnderOrders):
    """A deal is played twice. Every other seat is a casual player's, and in the second game they change places."""

    arms = 2

    @property
    def _bots(self) -> list[Bot]:
        return [*self.match.bots, *(casual(bot, self.match.players) for bot in self.match.bots)]

    def _give_orders(self, games: Records, numbers: NDArray[np.int_]) -> None:
        _, arm, seat = where = self._every_seat(games)
        games["bots"][where] += len(self.match.bots) * ((arm + seat) % 2).astype(np.int32)

    def rows(self, first: int, games: Records) -> pl.DataFrame:
        _, arm, seat = where = self._every_seat(games)
        return self._rows(first, games, where, play=arm.astype(np.int32) + 1, casual=(arm + seat) % 2 == 1)


def plan(match: Match) -> dict[str, tuple[Experiment, float]]:
    """Each experiment, with its games as a multiple of the run's own."""
    return {
        "prices": (Prices(match), 1 / 6),
        "bans": (Bans(match), 1 / 4),
        "spaces": (Spaces(match), 2),
        "openings": (Openings(match), 6),
        "efforts": (Efforts(match), 5),
        "rematches": (Rematches(match), 1 / 2),
    }
