"""Values that go by player count. Any number, switch or list of a rule file may be a table keyed 1 to 4 instead."""

from typing import Any

from kanbansim.rules.limits import MAX_PLAYERS

PLAYER_COUNTS = tuple(str(players) for players in range(1, MAX_PLAYERS + 1))

KeyPath = tuple[str, ...]
_SINGLE = (int, str, bool)


class ByPlayerCount(dict[str, Any]):
    """It has a type of its own because other tables have numbers for keys too, such as that of the Final Goals."""


class NoValue(LookupError):
    """A table by player count leaves out the count that was asked for."""

    def __init__(self, path: KeyPath, players: int) -> None:
        super().__init__(path, players)
        self.path = path
        self.cause = f"has no value for {players_phrase(players)}"


def players_phrase(players: int) -> str:
    return "1 player" if players == 1 else f"{players} players"


def for_every_count(value: Any) -> ByPlayerCount:
    """A table to change some counts of. None, which is no value, gives an empty one."""
    if isinstance(value, ByPlayerCount):
        return ByPlayerCount(value)
    return ByPlayerCount({} if value is None else dict.fromkeys(PLAYER_COUNTS, value))


def resolved(data: Any, players: int, path: KeyPath = ()) -> Any:
    """The data with each table by player count replaced by its value for this one."""
    if isinstance(data, ByPlayerCount):
        if str(players) not in data:
            raise NoValue(path, players)
        return resolved(data[str(players)], players, (*path, str(players)))
    if isinstance(data, dict):
        return {
            key: value if type(value) in _SINGLE else resolved(value, players, (*path, key))
            for key, value in data.items()
        }
    if isinstance(data, list):
        return [resolved(item, players, (*path, str(place))) for place, item in enumerate(data, 1)]
    return data


def has_values(data: Any, players: int) -> bool:
    try:
        resolved(data, players)
    except NoValue:
        return False
    return True


def as_written(path: KeyPath, data: Any, players: int) -> KeyPath:
    """A path into the resolved data, with the player count put back wherever the data goes by it."""
    if isinstance(data, ByPlayerCount):
        return (str(players), *as_written(path, data.get(str(players)), players))
    inner = {str(place): item for place, item in enumerate(data, 1)} if isinstance(data, list) else data
    if not path or not isinstance(inner, dict):
        return path
    return (path[0], *as_written(path[1:], inner.get(path[0]), players))
