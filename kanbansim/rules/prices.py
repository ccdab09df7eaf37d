"""The range of a price in the printed game, against which a designer's own can be flagged."""

import re

from kanbansim.rules.files import canonical
from kanbansim.rules.hints import leaves
from kanbansim.rules.loading import load_rules

_PRICES = (
    r"final_goals\.[^.]+\.achievements\.\d+\.pp",
    r"performance_goals\.[^.]+\.pp",
    r"models\.[^.]+\.value",
    r"conveyor\.exits\.[^.]+\.gain\.pp",
    *(
        rf"{tiles}\.{gain}"
        for gain in ("pp", "shifts", "books", "vouchers", "speech")
        for tiles in (
            r"awards\.[^.]+\.gain",
            r"models\.[^.]+\.upgrade_spaces\.\d+",
            r"certification_track\.\d\.\d+",
            r"garages\.sets\.[^.]+\.tiles\.\d+",
        )
    ),
)


def printed_range(key: str) -> tuple[int, int] | None:
    """The least and the greatest printed value of the same kind, if the key is a price."""
    key = ".".join(map(canonical, key.split(".")))
    pattern = next((pattern for pattern in _PRICES if re.fullmatch(pattern, key)), None)
    if pattern is None:
        return None
    values = [value for name, value in leaves(load_rules().model_dump()) if re.fullmatch(pattern, name)]
    return min(values), max(values)
