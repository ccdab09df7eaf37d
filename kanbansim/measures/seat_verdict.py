"""One verdict for all the seats, and what came of trying the starting PP that should level them."""

from dataclasses import dataclass
from enum import Enum, auto

from kanbansim.measures.evidence import LEVELLED, OUTSIDERS, OUTSIDERS_LEVELLED, Evidence, RunEvidence
from kanbansim.measures.seats import of_seat, seats
from kanbansim.stats.estimates import Estimate, Margins
from kanbansim.stats.evenness import Evenness
from kanbansim.stats.levelling import helps, least_bonus, unevenness


class SeatVerdict(Evenness[int]):
    """Of the seats' shares of the wins, by seat."""

    @property
    def shares(self) -> list[Estimate]:
        return list(self.figures.values())

    @property
    def worst_seat(self) -> int:
        """One that is surely off par comes before one that only seems further from it."""
        return max(self.worst_first, key=self.is_surely_off)


def seat_shares(evidence: Evidence) -> list[Estimate]:
    return [of_seat(evidence, seat)["win_share"] for seat in seats(evidence)]


def judge_seats(evidence: Evidence, margins: Margins) -> SeatVerdict:
    return SeatVerdict(dict(enumerate(seat_shares(evidence), 1)), 1 / evidence.players, margins, evidence.players)


def present_bonus(evidence: Evidence) -> list[int]:
    return evidence.rule_set.setup.seat_pp[: evidence.players]


def _calls_for_bonus(evidence: Evidence, judged: SeatVerdict) -> bool:
    """Only seats that are unbalanced among different bots do."""
    return evidence.is_mixed_panel and not evidence.is_mostly_cut_off and judged.verdict == "unbalanced"


def bonus_to_try(evidence: Evidence, margins: Margins) -> list[int] | None:
    """None unless one is called for, and the games suggest one."""
    judged, present = judge_seats(evidence, margins), present_bonus(evidence)
    if not _calls_for_bonus(evidence, judged):
        return None
    bonus = least_bonus(judged.shares, evidence.tallies.seats.mean("win_share", "nudged"), present, margins.win_share)
    return None if bonus == present else bonus


class Outcome(Enum):
    """Of looking for starting PP."""

    NOT_CALLED_FOR = auto()
    NONE_FOUND = auto()
    NOT_TRIED = auto()
    FAILS_ON_FRESH_DEALS = auto()
    FAILS_FOR_OUTSIDERS = auto()
    ADVISED = auto()


@dataclass(frozen=True)
class BonusTrial:
    """A bonus, and the seats with it on deals that had no part in choosing it."""

    bonus: list[int]
    fresh: SeatVerdict
    outsiders_without: SeatVerdict
    outsiders_with: SeatVerdict


@dataclass(frozen=True)
class SeatAdvice:
    outcome: Outcome
    trial: BonusTrial | None = None

    @property
    def bonus(self) -> list[int] | None:
        return self.trial.bonus if self.trial and self.outcome == Outcome.ADVISED else None


def advise_on_seats(run: RunEvidence, evidence: Evidence, margins: Margins) -> SeatAdvice:
    """`evidence` is the run's own, or that of its rerun at another player count."""
    judged = judge_seats(evidence, margins)
    if not _calls_for_bonus(evidence, judged):
        return SeatAdvice(Outcome.NOT_CALLED_FOR)
    names = [f"{name}-{evidence.players}" for name in (LEVELLED, OUTSIDERS, OUTSIDERS_LEVELLED)]
    if not all(name in run.reruns and not run.reruns[name].run.partial for name in names):
        return SeatAdvice(Outcome.NOT_TRIED if bonus_to_try(evidence, margins) else Outcome.NONE_FOUND)
    tried = [run.reruns[name] for name in names]
    trial = BonusTrial(present_bonus(tried[0]), *(judge_seats(each, margins) for each in tried))
    if not unevenness(trial.fresh.shares).value < unevenness(judged.shares).value:
        return SeatAdvice(Outcome.FAILS_ON_FRESH_DEALS, trial)
    return SeatAdvice(Outcome.ADVISED if helps_outsiders(*tried[1:]) else Outcome.FAILS_FOR_OUTSIDERS, trial)


def helps_outsiders(without: Evidence, with_bonus: Evidence) -> bool:
    are_finished = not (without.is_mostly_cut_off or with_bonus.is_mostly_cut_off)
    return are_finished and helps(seat_shares(without), seat_shares(with_bonus))
