"""Why one plan beats another: what differs most between their playouts, checked on playouts that did not choose it."""

from collections.abc import Sequence
from dataclasses import dataclass

from kanbansim.engine.state import State
from kanbansim.notation.actions import Notation
from kanbansim.simulation.outcomes import Records
from kanbansim.studies.coach.analyser import gap
from kanbansim.studies.coach.facts import BETTER, WORSE, Fact, Facts, Habit

MOST_STORIES = 400  # of a plan's playouts are kept in full
_MOST_CHECKED = 8
_LEAST_PP, _LEAST_BESIDE = 0.4, 0.2  # of a fact's size; the second as a share of the main reason's
_LEAST_SHARE, _LEAST_AMOUNT = 0.2, 0.4  # of a difference that is worth telling
_NO_REASON = "No one cause stands out in the playouts."


@dataclass(frozen=True)
class Reason:
    habit: Habit
    clause: str  # with {} for its amount, if it has a noun
    noun: str
    better: float  # how often it happens, or its mean amount, in the playouts that checked it
    worse: float
    is_of_worse: bool  # its clause is about the worse plan
    is_today: bool

    def sentence(self, better: str, worse: str) -> str:
        """The arguments name the two plans."""
        plans = [(better, self.better), (worse, self.worse)]
        (plan, own), (other_plan, other) = reversed(plans) if self.is_of_worse else plans
        if self.noun:
            amount = f"{_amount(own)} {self.noun}{'s' * (_amount(own) != '1' and self.noun != 'PP')}"
            return f"With {plan}, {self.clause.format(amount)}, against {_amount(other)} with {other_plan}."
        if (own, other) == (1, 0):
            return f"With {plan}, {self.clause.rstrip(',')}. That never happens with {other_plan}."
        often = "every time" if own == 1 else f"in {own:.0%} of games"
        return f"With {plan}, {self.clause} {often}, against {other:.0%} with {other_plan}."


def _amount(value: float) -> str:
    return f"{value:.{0 if abs(value) >= 20 else 1}f}".removesuffix(".0").replace("-", "−")


def why(reasons: Sequence[Reason], better: str, worse: str) -> str:
    in_order = sorted(reasons, key=lambda reason: not reason.is_today)
    return " ".join(reason.sentence(better, worse) for reason in in_order) or _NO_REASON


def reasons_for(stories: Records, start: State, notation: Notation) -> tuple[Reason, ...]:
    """`stories` has a column for the better plan and one for the worse. Half its rows choose, and half check."""
    half = len(stories) // 2
    largest = sorted(filter(_is_telling, Facts(stories[:half], start, notation)), key=lambda fact: -fact.size)
    of_each_habit = list({fact.habit: fact for fact in reversed(largest)}.values())
    chosen = sorted(of_each_habit, key=lambda fact: -fact.size)[:_MOST_CHECKED]
    fresh = {fact.key: fact for fact in Facts(stories[half:], start, notation)}
    held = [fact for fact in chosen if fact.key in fresh and _holds(fresh[fact.key], fact.worth, len(chosen))]
    if not held:
        return ()
    main, others = held[0], [fact for fact in held[1:] if fact.size >= _LEAST_BESIDE * held[0].size]
    # A later gain teaches little without what brings it about today.
    others.sort(key=lambda fact: not (main.is_today or fact.is_today))
    return tuple(_reason(fresh[fact.key]) for fact in (main, *others[:1]))


def _is_telling(fact: Fact) -> bool:
    return fact.size >= _LEAST_PP and _holds(fact, fact.worth, 1)


def _holds(fact: Fact, sign: float, tests: int) -> bool:
    """Whether the plans surely differ in it, in this direction, and by enough to tell."""
    better, worse = fact.values.T.astype(float)
    difference = gap("count" if fact.noun else "rate", better, worse) * (1 if sign > 0 else -1)
    return difference.value >= (_LEAST_AMOUNT if fact.noun else _LEAST_SHARE) and difference.interval(tests)[0] > 0


def _reason(fact: Fact) -> Reason:
    means = fact.values.mean(axis=0)
    better, worse = float(means[BETTER]), float(means[WORSE])
    return Reason(fact.habit, fact.clause, fact.noun, better, worse, bool(fact.is_of_worse), fact.is_today)
