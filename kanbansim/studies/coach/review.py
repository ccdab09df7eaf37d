"""What each decision of a game cost against the best move that can be found, and which were surely mistakes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from kanbansim.engine.phases import in_turn
from kanbansim.errors import BadInput
from kanbansim.notation.steps import Step
from kanbansim.rules.numbers import whole_number
from kanbansim.rules.terms import SOURCE_NAMES
from kanbansim.simulation.outcomes import Records
from kanbansim.simulation.progress import progress
from kanbansim.simulation.workers import Workers, joined
from kanbansim.stats.estimates import LEAST_DEALS, Estimate
from kanbansim.studies.coach.analyser import MARGIN_PP, Analyser, Decision, gap

# Each mark with the least that it costs: in PP, or failing that, surely in win chance.
MARKS = {"blunder": (5.0, 0.2), "mistake": (3.0, 0.1), "inaccuracy": (1.0, math.inf)}
RIVALS = "rivals"  # among the sources of a gain: PP that they would not have had

_SCREENED, _CONTENDERS = 5, 3  # actions, besides the one played
_SUSPECT_PP = 0.5  # by the screen's guess, another action must be so much better
_CLOSE_PP = 1.5  # to the screen's favourite, to contend with it
_TRIAL_SHARE = 20  # choosing among contenders takes this part of the most playouts
_LOOKS = (16, 8, 4, 2, 1)  # the playouts are looked at after each of these parts of the most
_MARKING_LOOKS = 3  # the last ones. The earlier can only clear a move.
_CLEARING_ERRORS = 2.0  # standard errors short of a blunder


@dataclass(frozen=True)
class Cost:
    """What the move that was played loses against `best`, measured on fresh playouts."""

    best: int
    pp: Estimate
    win: Estimate
    tests: int  # the intervals of `pp` that must hold at once
    may_mark: bool
    gains: dict[str, Estimate] = field(default_factory=dict)  # the parts of `pp`, by source

    @property
    def interval(self) -> tuple[float, float]:
        return self.pp.interval(self.tests)

    @property
    def mark(self) -> str | None:
        """None unless the move is surely worse. Giving up PP for a surely better chance of winning is no mistake."""
        least_win, most_win = self.win.interval()
        if not self.may_mark or self.interval[0] <= MARGIN_PP or most_win < 0:
            return None
        return next((name for name, (pp, win) in MARKS.items() if self.pp.value >= pp or least_win >= win), None)


@dataclass(frozen=True)
class Verdict:
    decision: int
    step: Step
    cost: Cost | None  # None if the screen found no better move

    @property
    def seat(self) -> int:
        return int(self.step.before.seat) + 1

    @property
    def mark(self) -> str | None:
        return self.cost.mark if self.cost else None

    @property
    def loss_pp(self) -> float:
        return self.cost.pp.value if self.cost else 0.0


@dataclass(frozen=True)
class Review:
    analyser: Analyser
    steps: Sequence[Step]
    seats: Sequence[int]
    verdicts: Sequence[Verdict]

    @cached_property
    def mistakes(self) -> list[Verdict]:
        """The largest first."""
        return sorted((each for each in self.verdicts if each.mark), key=lambda each: -each.loss_pp)

    def turns(self, seat: int) -> int:
        """The days on which a seat worked."""
        return len(
            {int(step.before.day) for step in self.steps if in_turn(step.before) and step.before.seat == seat - 1}
        )

    def loss_a_turn(self, seat: int) -> tuple[float, float, float]:
        """With its interval. Every measured cost counts, marked or not, so that the playouts' luck cancels out."""
        costs = [each.cost.pp for each in self.verdicts if each.seat == seat and each.cost]
        total, reach = sum(cost.value for cost in costs), 1.96 * math.sqrt(sum(cost.variance for cost in costs))
        turns = max(1, self.turns(seat))
        return total / turns, (total - reach) / turns, (total + reach) / turns


def seats_to_review(steps: Sequence[Step], players: int, seat: int | None) -> Sequence[int]:
    seats = range(1, players + 1) if seat is None else [whole_number("--seat", seat, 1, players)]
    if not any(step.is_decision and step.before.seat + 1 in seats for step in steps):
        raise BadInput(f"{'nobody has' if seat is None else f'seat {seat} has not'} made a move to review yet")
    return seats


def reviewed(analyser: Analyser, steps: Sequence[Step], seats: Sequence[int], workers: Workers) -> Review:
    """A decision's verdict is the same whichever seats are asked for, and whatever the workers."""
    decisions = [step for step in steps if step.is_decision]
    counts = np.bincount([step.before.seat for step in decisions], minlength=analyser.match.players)
    asked = {number: step for number, step in enumerate(decisions) if step.before.seat + 1 in seats}
    job = _Costing(
        [
            (analyser.decision(step.before, step.legal, number), step.taken, int(counts[step.before.seat]))
            for number, step in asked.items()
        ],
        analyser.games,
    )
    with progress("Reviewing", len(asked), unit="decisions") as advance:
        played = workers.play_batches(job, [range(len(asked))], advance)
        costs = [cost for _, batches in played for batch in batches for cost in batch]
    verdicts = [Verdict(number, step, cost) for (number, step), cost in zip(asked.items(), costs, strict=True)]
    return Review(analyser, steps, seats, verdicts)


@dataclass(frozen=True)
class _Costing:
    """A job whose games are decisions."""

    decisions: list[tuple[Decision, int, int]]  # each with the action taken, and the number of its seat's decisions
    games: int
    cost: float = math.inf  # so that a batch is one decision

    def play(self, first: int, count: int) -> list[Cost | None]:
        if not count:  # to compile
            for decision, taken, _ in self.decisions[:1]:
                decision.screen(1)
                decision.fresh([taken], range(0))
        return [cost_of(*each, self.games) for each in self.decisions[first : first + count]]


def cost_of(decision: Decision, taken: int, decisions: int, games: int) -> Cost | None:
    """A mark is corrected for all of its seat's `decisions`, and for the looks at its playouts."""
    guesses = decision.screen(_SCREENED, also=taken)
    top = max(guesses.values())
    if top - guesses[taken] < _SUSPECT_PP:
        return None
    least = max(top - _CLOSE_PP, guesses[taken] + _SUSPECT_PP)
    contenders = dict([(action, guess) for action, guess in guesses.items() if guess >= least][:_CONTENDERS])
    best = decision.best_of(contenders, max(2, games // _TRIAL_SHARE))
    batches: list[Records] = []
    for look, part in enumerate(_LOOKS):
        batches.append(decision.fresh([best, taken], range(sum(map(len, batches)), games // part)))
        cost = _cost(best, joined(batches), decisions * _MARKING_LOOKS, look >= len(_LOOKS) - _MARKING_LOOKS)
        if cost.mark or _is_cleared(cost, games):
            break
    return cost


def _cost(best: int, samples: Records, tests: int, may_mark: bool) -> Cost:
    better, played = samples.T
    gains = {
        name: gap("pp", better["pp_from"][:, source], played["pp_from"][:, source])
        for source, name in enumerate(SOURCE_NAMES)
    }
    gains[RIVALS] = gap("pp", better["lead"] - better["pp"], played["lead"] - played["pp"])
    pp, win = gap("pp", better["lead"], played["lead"]), gap("win_share", better["win"], played["win"])
    return Cost(best, pp, win, tests, may_mark, gains)


def _is_cleared(cost: Cost, games: int) -> bool:
    """It is hardly a blunder, and even all the playouts would not mark a cost of this size."""
    pp = cost.pp
    if pp.count < LEAST_DEALS:
        return False
    finished = replace(pp, errors=pp.errors * math.sqrt(pp.count / games), deals=games)
    is_small = pp.value + _CLEARING_ERRORS * pp.standard_error < MARKS["blunder"][0]
    return is_small and (pp.value < MARKS["inaccuracy"][0] or finished.interval(cost.tests)[0] <= MARGIN_PP)
