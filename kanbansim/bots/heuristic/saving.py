"""A tuned bot as a TOML file."""

from kanbansim.bots.heuristic.weights import WEIGHT_NAMES
from kanbansim.bots.loading import Bot
from kanbansim.rules.limits import MAX_PLAYERS
from kanbansim.rules.showing import toml_text


def bot_file(tuned: Bot, start: Bot, players: int, remark: str) -> str:
    """Other player counts keep the weights that `start` has for them, since nothing has tested the new ones there."""
    weights = {count: start.at(count).parameters.weights for count in range(1, MAX_PLAYERS + 1)}
    weights[players] = tuned.parameters.weights
    tables = {
        count: {name: weights[count].get(name, [0.0, 0.0]) for name in WEIGHT_NAMES}
        for count in sorted(weights, reverse=True)
        if count == MAX_PLAYERS or weights[count] != weights[MAX_PLAYERS]
    }
    data = tuned.stored() | {"weights": tables.pop(MAX_PLAYERS)}
    if tables:
        data["players"] = {str(count): table for count, table in tables.items()}
    comments = {(): [remark], ("weights",): ["Each is [early, late]."]}
    return toml_text(data, lambda path, value: path[0] in ("weights", "players") and isinstance(value, dict), comments)
