"""What a comparison found, and whether each variant is fit to ship."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from kanbansim.bots.practice import Practice
from kanbansim.measures.evidence import Evidence
from kanbansim.measures.family import with_rivals
from kanbansim.measures.seats import seats
from kanbansim.stats.estimates import Margins
from kanbansim.stats.table import Row, Table, estimate_in
from kanbansim.studies.compare.new_tiles import NewTile
from kanbansim.studies.compare.play_changes import NO_CHANGES, PlayChanges

Decision = Literal["ship", "change", "inconclusive"]


@dataclass(frozen=True)
class Arm:
    """One variant against its baseline, at one player count."""

    name: str
    baseline: Evidence
    variant: Evidence
    metrics: Table
    paired: bool = True
    tiles: Sequence[NewTile] = ()
    play: PlayChanges = NO_CHANGES
    practice: Practice | None = None
    is_same_game: bool = False  # the same moves score the same under both
    runs: tuple[Path, Path] | None = None  # the baseline's and its own, if they are kept

    @property
    def games(self) -> int:
        return self.variant.tallies.game_count

    @cached_property
    def rows(self) -> dict[str, Row]:
        return {str(row["metric"]): row for row in self.metrics.rows}

    @property
    def seat_rows(self) -> dict[int, Row]:
        names = {seat: f"win_share.seat_{seat}" for seat in seats(self.variant) if with_rivals(self.variant)}
        return {seat: self.rows[name] for seat, name in names.items() if name in self.rows}

    @property
    def seats_made_unfair(self) -> list[int]:
        """Those that it surely moves, and further from a fair share."""
        par = 1 / self.variant.players
        return [
            seat
            for seat, row in self.seat_rows.items()
            if row["verdict"] == "changed"
            and abs(estimate_in(row, "variant").value - par) > abs(estimate_in(row, "baseline").value - par)
        ]

    @property
    def stalls(self) -> bool:
        """Whether it keeps games from ending."""
        row = self.rows.get("cut_off.rate")
        return row is not None and row["verdict"] == "changed" and estimate_in(row, "difference").value > 0

    @property
    def decision(self) -> Decision:
        """A change in the score or the length is the designer's to want, and no fault."""
        if self.stalls or self.seats_made_unfair or any(tile.new_faults for tile in self.tiles):
            return "change"
        seat_verdicts = [row["verdict"] for row in self.seat_rows.values()]
        lacks_seats = with_rivals(self.variant) and len(seat_verdicts) < self.variant.players
        is_open = lacks_seats or "inconclusive" in seat_verdicts or any(tile.judgement.doubts for tile in self.tiles)
        return "inconclusive" if is_open and not self.is_same_game else "ship"


@dataclass(frozen=True, eq=False)
class Comparison:
    arms: list[Arm]
    summary: str
    notes: list[str]
    margins: Margins


def distinct(names: list[str]) -> list[str]:
    """The tables tell variants apart by name."""
    return [f"{name} ({place})" if names.count(name) > 1 else name for place, name in enumerate(names, 1)]


def one_bot_note(evidence: Evidence) -> list[str]:
    """A warning for a result that shows seats, if one bot played them all."""
    if evidence.members or len(evidence.bots) > 1 or evidence.players == 1:
        return []
    return [
        f"The seats' figures are the {evidence.bots[0]} bot's own, and turn on how it opens. The panel gives figures "
        "about the game."
    ]
