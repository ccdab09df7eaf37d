"""One verdict for all the seats, and the starting PP that would level them."""

from dataclasses import dataclass

from kanbansim.stats.estimates import BALANCE, Estimate, Margins, side_of
from kanbansim.stats.evidence import Evidence
from kanbansim.stats.experiments import LEVELLED_PICKS
from kanbansim.stats.levelling import least_bonus, levelled_members
from kanbansim.stats.measures import assignments
from kanbansim.stats.measures.seats import of_seat, seats


@dataclass(frozen=True)
class SeatVerdict:
    shares: list[Estimate]
    margins: Margins

    @property
    def par(self) -> float:
        return 1 / len(self.shares)

    @property
    def verdicts(self) -> list[str]:
        return [BALANCE[self.margins.side(share, self.par, len(self.shares))] for share in self.shares]

    @property
    def verdict(self) -> str:
        return next(word for word in ("unbalanced", "inconclusive", "balanced") if word in self.verdicts)

    @property
    def worst(self) -> int:
        """Of the seats with the verdict of the whole, the furthest from par. One that is surely off comes first."""
        verdicts, whole, off = self.verdicts, self.verdict, self._surely_off
        places = [place for place, verdict in enumerate(verdicts) if verdict == whole]
        return 1 + max(places, key=lambda place: (off[place], abs(self.shares[place].value - self.par)))

    @property
    def most_edge(self) -> float:
        """A larger gap between any seat and par is ruled out."""
        return max(abs(end - self.par) for share in self.shares for end in share.interval(len(self.shares)))

    @property
    def calls_for_bonus(self) -> bool:
        """Whether some seat is measurably off par, and may be off by more than the margin."""
        return any(off and own != "balanced" for off, own in zip(self._surely_off, self.verdicts, strict=True))

    @property
    def _surely_off(self) -> list[bool]:
        return [side_of(share, self.par, self.par, len(self.shares)) == "outside" for share in self.shares]

    @property
    def members_level(self) -> int:
        return levelled_members(self.shares, self.margins.win_share)


def has_picks(evidence: Evidence) -> bool:
    return all(assignments.with_best_picks(evidence, seat)["win_share"].count for seat in seats(evidence))


def judge_seats(evidence: Evidence, margins: Margins) -> SeatVerdict:
    """With the best picks where those have been worked out, and else as the bots picked."""
    measure = assignments.with_best_picks if has_picks(evidence) else of_seat
    return SeatVerdict([measure(evidence, seat)["win_share"] for seat in seats(evidence)], margins)


def judge_bonus(evidence: Evidence, margins: Margins) -> SeatVerdict | None:
    """The verdict on the seats with the bonus, on fresh deals. None if those have not been played."""
    shares = [assignments.with_bonus(evidence, seat)["win_share"] for seat in seats(evidence)]
    return SeatVerdict(shares, margins) if all(share.count for share in shares) else None


def present_bonus(evidence: Evidence) -> list[int]:
    return evidence.rule_set.setup.seat_pp[: evidence.players]


def seat_bonus(evidence: Evidence, margins: Margins) -> list[int]:
    """For a panel: the bonus that was tried, or else the one to try. It is the present one if none is called for."""
    tried, present = evidence.details(LEVELLED_PICKS).get("seat_bonus"), present_bonus(evidence)
    if isinstance(tried, list) and [type(pp) for pp in tried] == [int] * evidence.players:  # a run may be anyone's
        return tried
    judged = judge_seats(evidence, margins)
    if not judged.calls_for_bonus:
        return present
    return least_bonus(judged.shares, evidence.tallies.seats.mean("win_share", "nudged"), present, margins.win_share)
