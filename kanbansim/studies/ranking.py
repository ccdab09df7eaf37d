"""The actions of one position, ranked by how often each wins when bots play on."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from kanbansim.simulation.outcomes import Records
from kanbansim.stats.estimates import Estimate, Kind, block_of, ratio
from kanbansim.stats.table import Table


def ranked_by_wins(actions: Sequence[str], samples: Records) -> Table:
    """`samples` has a row for each reshuffle, and a column for each action."""
    blocks = block_of(np.arange(len(samples)))
    counts = np.bincount(blocks).astype(float)

    def mean(kind: Kind, values: Any) -> Estimate:
        return ratio(kind, np.bincount(blocks, values).astype(float), counts)

    rows: list[dict[str, Any]] = [
        {
            "action": action,
            "win_share": mean("win_share", samples["win"][:, place]),
            "pp": mean("pp", samples["pp"][:, place]),
        }
        for place, action in enumerate(actions)
    ]
    rows.sort(key=lambda row: (-row["win_share"].value, -row["pp"].value))
    rows = [row | {"against_best": row["win_share"] - rows[0]["win_share"]} for row in rows]
    return Table("", "", rows, tests=len(rows) * (len(rows) - 1) // 2, judged="against_best")
