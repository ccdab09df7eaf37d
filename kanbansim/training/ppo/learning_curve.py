"""The learning curve: how the network did in its practice games, stretch by stretch."""

from collections import Counter

from kanbansim.stats.table import Table

_POINTS = 50  # in a training
_LEAST_GAMES = 200  # for a point


class Curve:
    def __init__(self) -> None:
        self.points: list[dict[str, float]] = []  # each has the games played by its end, and totals over its stretch

    def add(self, totals: dict[str, float], games: int, asked: int) -> None:
        """Add a round's totals. After it, `games` of the `asked` games have been played."""
        ends = [0, 0, *(point["games"] for point in self.points)]
        if not self.points or ends[-1] - ends[-2] >= max(_LEAST_GAMES, asked / _POINTS):
            self.points.append({})
        sums = Counter(self.points[-1])
        sums.update({name: float(total) for name, total in totals.items()})
        self.points[-1] = {**sums, "games": games}

    @property
    def table(self) -> Table:
        note = (
            "From the practice games, in which the network explores and so plays below its best. The win share is for "
            "each seat that it played against opponents. The error is that of its forecasts, in PP."
        )
        return Table("Learning curve", note, [_row(point) for point in self.points])

    @property
    def latest(self) -> str:
        """In a few words, from the last stretch that is complete."""
        if not self.points:
            return ""
        row = _row(self.points[-min(2, len(self.points))])
        wins = "" if row["win_share"] is None else f", wins {row['win_share']:.0%}"
        return f"{row['pp']:.0f} PP{wins}"


def _row(point: dict[str, float]) -> dict[str, float | None]:
    decisions, tested = max(1, point["decisions"]), point["tested_seats"]
    return {
        "games": int(point["games"]),
        "pp": round(point["pp"] / point["seats"], 2),
        "win_share": round(point["wins"] / tested, 4) if tested else None,
        "par": round(point["par"] / tested, 4) if point["par"] < tested else None,  # the solo game has none
        "entropy": round(point["entropy"] / decisions, 4),
        "error": round((point["squared_error"] / decisions) ** 0.5, 3),
        "clipped": round(point["clipped"] / decisions, 4),
        "active_units": round(point["active_units"] / decisions, 1),
    }
