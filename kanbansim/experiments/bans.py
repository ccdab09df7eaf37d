"""What can a player not do without? One seat plays a deal freely, and then again under each ban."""

from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kanbansim.engine.actions import Verb
from kanbansim.experiments.experiment import Totals, less_reference
from kanbansim.experiments.orders import Ban, UnderOrders
from kanbansim.rules.ruleset import RuleSet
from kanbansim.rules.terms import DEPARTMENT_NAMES, title
from kanbansim.simulation.outcomes import Records
from kanbansim.simulation.tables import named


class Banned(NamedTuple):
    words: str
    orders: dict[str, Any]


NO_BAN = "nothing"
BANS = {
    "claim": Banned("never claiming a car", {"ban": Ban.VERB, "banned": Verb.CLAIM}),
    "upgrade": Banned("never upgrading", {"ban": Ban.VERB, "banned": Verb.UPGRADE}),
    **{
        f"{verb}_{name}": Banned(f"never {verb}ing in {title(name)}", {"ban": ban, "banned": number})
        for verb, ban in (("work", Ban.WORK), ("certify", Ban.CERTIFICATION))
        for number, name in enumerate(DEPARTMENT_NAMES)
    },
    "sandra": Banned("ignoring Sandra", {"ignores_sandra": True}),
    "final_goal": Banned("ignoring the Final Goal", {"zeal": -1}),
    "speak": Banned("never speaking in a meeting", {"ban": Ban.SPEECH}),
    "expert": Banned("never becoming an Expert", {"ban": Ban.EXPERTISE}),
    "double_upgrade": Banned("never using the Double Upgrade", {"ban": Ban.DOUBLE_UPGRADE}),
    "kanban_order": Banned("never making a Kanban order", {"ban": Ban.VERB, "banned": Verb.KANBAN_ORDER}),
    "recycle": Banned("never using Recycling", {"ban": Ban.VERB, "banned": Verb.RECYCLE}),
    "empty_speech": Banned("never speaking for 0 PP", {"ban": Ban.EMPTY_SPEECH}),
}


class Bans(UnderOrders):
    name, subject, guide_share = "bans", "bans", 1 / 4
    arms = 1 + len(BANS)

    @property
    def details(self) -> dict[str, Any]:
        return {"bans": [NO_BAN, *BANS]}

    def _seat(self, numbers: NDArray[np.int_]) -> NDArray[np.int_]:
        return numbers // self.match.games_a_round % self.match.players

    def give_orders(self, games: Records, numbers: NDArray[np.int_]) -> None:
        for arm, banned in enumerate(BANS.values(), 1):
            for name, value in banned.orders.items():
                games["seats"]["orders"][name][np.arange(len(games)), arm, self._seat(numbers)] = value

    def rows(self, first: int, games: Records) -> pl.DataFrame:
        game, arm = np.nonzero(np.ones(games.shape, bool))
        where = game, arm, self._seat(first + game)
        changed = games["moves_hash"][game, arm] != games["moves_hash"][game, 0]
        ban, penalties = named([NO_BAN, *BANS], arm), games["seats"]["penalties"][where]
        return self.ordered_rows(first, games, where, ban=ban, changed=changed, penalties=penalties)


def _above_no_ban(rows: pl.DataFrame, _: RuleSet) -> pl.DataFrame:
    is_free = pl.col("ban") == NO_BAN
    return rows.with_columns(less_reference(("lead", "win", "penalties"), is_free, "game")).filter(~is_free)


BANNED = Totals(Bans, ("ban",), ("lead", "win", "penalties", "changed"), _above_no_ban)
