"""What each turn of a game cost against the best plan that can be found, and which were surely mistakes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from kanbansim.errors import BadInput
from kanbansim.notation.actions import Action
from kanbansim.notation.steps import Step
from kanbansim.rules.numbers import whole_number
from kanbansim.rules.terms import SOURCE_NAMES
from kanbansim.simulation.outcomes import Records
from kanbansim.simulation.scripts import LEFT_OPEN, Actions, Stage, goes_on, is_unseen_award, takes_unseen_design
from kanbansim.simulation.workers import Workers, joined
from kanbansim.stats.estimates import LEAST_DEALS, Estimate
from kanbansim.studies.coach.analyser import LEAST_GAMES, Analyser, Loss, Watcher, gap, total, watched
from kanbansim.studies.coach.facts import Habit
from kanbansim.studies.coach.plans import UNSEEN_AWARD, Plan, in_words, plan_of, turn_of
from kanbansim.studies.coach.reasons import MOST_STORIES, Reason, reasons_for, why
from kanbansim.studies.coach.search import Candidate, Decision, shared_steps

# Each mark with the least that it costs: in PP, or failing that, surely in win chance.
MARKS = {"blunder": (5.0, 0.2), "mistake": (3.0, 0.1), "inaccuracy": (1.0, 0.02)}
RIVALS = "rivals"  # among the sources of a gain: PP that they would not have had

_SCREENED, _CONTENDERS = 4, 3  # plans, besides the one played
_SUSPECT_PP = 1.0  # by the screen's guess, another plan must be so much better
_CLOSE_PP = 2.5  # to the screen's favourite, to contend with it
_TRIAL_SHARE = 25  # choosing among contenders takes this part of the most playouts
_LOOKS = (16, 8, 4, 2, 1)  # the playouts are looked at after each of these parts of the most
_CLEARING_ERRORS = 2.0  # standard errors short of a blunder


@dataclass(frozen=True)
class Choice:
    """The decisions that a seat makes in a row: its workstation, its work, or one go in a meeting."""

    decision: Decision  # the first of them
    script: Actions
    numbers: tuple[int, ...]  # of the decisions in the script


@dataclass(frozen=True)
class Cost:
    """What a choice loses against a better plan, measured on fresh playouts."""

    decision: int  # the number of the one at which `better` starts
    parting: int  # and of the first at which the two differ
    better: Plan
    instead: Plan  # the better plan from the parting on
    loss: Loss
    mark: str | None
    reasons: tuple[Reason, ...]  # only of a mark
    gains: dict[str, Estimate]  # the parts of the loss in PP, by source

    @property
    def severity(self) -> tuple[int, float]:
        return [None, *reversed(MARKS)].index(self.mark), self.loss.pp.value


@dataclass(frozen=True)
class Turn:
    """A seat's day of work with its choice of workstation, its part in a meeting, or its setup."""

    seat: int  # from 1
    day: int
    stage: Stage  # never WORKSTATION
    decisions: tuple[int, ...]  # their numbers in the game
    steps: tuple[Action, ...]  # the action taken at each
    costs: tuple[Cost, ...]  # of those of its choices that were played out

    @property
    def cost(self) -> Cost | None:
        """The worst, which alone gives the turn its mark. None if the screen found no better plan."""
        return max(self.costs, key=lambda cost: cost.severity, default=None)

    @property
    def mark(self) -> str | None:
        return self.cost.mark if self.cost else None

    @property
    def loss_pp(self) -> float:
        return self.cost.loss.pp.value if self.cost else 0.0

    @property
    def weight(self) -> float:
        """For ranking mistakes."""
        return max(self.loss_pp, _as_pp(self.cost.loss.win.value)) if self.cost else 0.0

    @property
    def played(self) -> str:
        return in_words(self.steps)

    @property
    def better(self) -> str:
        """The whole turn as it would better have gone, or empty if no plan did better."""
        if not self.cost or not (self.mark or self.loss_pp > 0):
            return ""
        earlier = self.steps[: self.decisions.index(self.cost.decision)]
        return replace(self.cost.better, steps=earlier + self.cost.better.steps).words

    @property
    def why(self) -> str:
        return why(self.cost.reasons, "the better plan", "your plan") if self.cost and self.mark else ""

    @property
    def habit(self) -> Habit:
        return self.cost.reasons[0].habit if self.cost and self.cost.reasons else Habit.UNCLEAR


@dataclass(frozen=True)
class BestTurn:
    """A turn that was as good as any plan found, and furthest ahead of the next most tempting one."""

    turn: Turn
    tempting: Plan
    gain: Loss  # what that one would have lost
    reasons: tuple[Reason, ...]

    @property
    def why(self) -> str:
        return why(self.reasons, "your plan", "the other") if self.reasons else ""


@dataclass(frozen=True)
class Review:
    analyser: Analyser
    steps: Sequence[Step]
    seats: Sequence[int]
    turns: Sequence[Turn]  # in the order of their first decisions
    best_turns: Sequence[BestTurn]  # at most one for each seat

    @cached_property
    def decisions(self) -> list[Step]:
        return [step for step in self.steps if step.is_decision]

    @cached_property
    def mistakes(self) -> list[Turn]:
        """The largest first."""
        return sorted((each for each in self.turns if each.mark), key=lambda each: -each.weight)

    def days_worked(self, seat: int) -> int:
        return sum(turn.seat == seat and turn.stage == Stage.WORK for turn in self.turns)

    def loss_a_turn(self, seat: int) -> Estimate:
        """Every measured cost counts, marked or not, so that the playouts' luck cancels out."""
        lost = total([cost.loss.pp for turn in self.turns if turn.seat == seat for cost in turn.costs])
        return lost * (1 / max(1, self.days_worked(seat)))


def seats_to_review(steps: Sequence[Step], players: int, seat: int | None) -> Sequence[int]:
    seats = range(1, players + 1) if seat is None else [whole_number("--seat", seat, 1, players)]
    if not any(step.is_decision and step.before.seat + 1 in seats for step in steps):
        raise BadInput(f"{'nobody has' if seat is None else f'seat {seat} has not'} made a move to review yet")
    return seats


def choices_in(analyser: Analyser, steps: Sequence[Step], seat: int) -> list[Choice]:
    choices: list[Choice] = []
    start = None
    for number, step in enumerate(step for step in steps if step.is_decision):
        if step.before.seat != seat - 1:
            start = None
        elif start is None or not goes_on(start, step.before):
            start = step.before
            choices.append(Choice(Decision.of(analyser, start, step.legal, number), (step.taken,), (number,)))
        elif not is_unseen_award(start, step.before):
            last, action = choices[-1], LEFT_OPEN if takes_unseen_design(start, step.before, step.taken) else step.taken
            choices[-1] = Choice(last.decision, (*last.script, action), (*last.numbers, number))
    return choices


def by_turn(choices: Sequence[Choice]) -> dict[tuple[int, int, Stage], list[Choice]]:
    turns: dict[tuple[int, int, Stage], list[Choice]] = {}
    for choice in choices:
        turns.setdefault(turn_of(choice.decision.state), []).append(choice)
    return turns


def reviewed(
    analyser: Analyser, steps: Sequence[Step], seats: Sequence[int], workers: Workers, watcher: Watcher | None = None
) -> Review:
    """A turn's verdict is the same whichever seats are asked for, and whatever the workers."""
    by_seat = [choices_in(analyser, steps, seat) for seat in seats]
    job = _Judging([(turn, len(own)) for own in by_seat for turn in by_turn(own).values()])
    with watched(watcher, "Reviewing", len(job.turns), "turns") as advance:
        played = workers.play_batches(job, [range(len(job.turns))], advance)
        judged = [each for _, batches in played for batch in batches for each in batch]
    keys = dict.fromkeys(turn_of(step.before) for step in steps if step.is_decision)
    turns = [turn_in(analyser, steps, key, judged) for key in keys if key[0] in seats]
    best = (_best_turn([turn for turn in turns if turn.seat == seat], judged, workers) for seat in seats)
    return Review(analyser, steps, seats, turns, list(filter(None, best)))


@dataclass(frozen=True)
class Judged:
    choice: Choice
    cost: Cost | None = None
    tempting: Actions = ()  # if the plan played was the best found: the likeliest one that really differs
    merit: float = -math.inf  # a guess at the gain over that, less for one that few would think of


def turn_in(analyser: Analyser, steps: Sequence[Step], key: tuple[int, int, Stage], judged: Sequence[Judged]) -> Turn:
    """The turn whose `turn_of` is `key`, with the costs of those of the judged choices that are its own."""
    decisions, notation = enumerate(step for step in steps if step.is_decision), analyser.notation
    own = {at: notation.action(step.before, step.taken) for at, step in decisions if turn_of(step.before) == key}
    costs = tuple(each.cost for each in judged if each.cost and each.cost.decision in own)
    return Turn(*key, tuple(own), tuple(own.values()), costs)


@dataclass(frozen=True)
class _Judging:
    """A job whose games are turns."""

    turns: list[tuple[list[Choice], int]]  # each with the number of choices that its seat made in the game
    cost: float = math.inf  # so that a batch is one turn

    def play(self, first: int, count: int) -> list[Judged]:
        if not count:  # to compile
            decision = self.turns[0][0][0].decision
            decision.guessed(decision.candidates()[:1] * 2)
            decision.fresh([()], range(0))
        return [judged for turn in self.turns[first : first + count] for judged in judge(*turn)]


def judge(turn: Sequence[Choice], choices: int) -> list[Judged]:
    """A mark is corrected for all of its seat's `choices`, and for the looks at its playouts."""
    screens = []
    for choice in turn:
        screened = choice.decision.screen(choice.decision.candidates(choice.script), _SCREENED)
        screens.append((choice, screened, next(each for each in screened if each.is_played)))
    judged, marked_pp = [], -math.inf
    for choice, screened, played in sorted(screens, key=lambda each: each[2].guess - each[1][0].guess):
        least = max(screened[0].guess - _CLOSE_PP, played.guess + _SUSPECT_PP)
        if contenders := [each for each in screened if each.guess >= least][:_CONTENDERS]:
            cost = _cost(choice, played, contenders, choices, marked_pp)
            marked_pp = max(marked_pp, cost.loss.pp.value) if cost.mark else marked_pp
            judged.append(Judged(choice, cost))
        elif others := [each for each in screened if each.gist != played.gist]:
            tempting = max(others, key=lambda each: each.log_odds)
            merit = played.guess - tempting.guess + min(0.0, tempting.log_odds - played.log_odds)
            judged.append(Judged(choice, None, tempting.script, merit))
    return judged


def _cost(choice: Choice, played: Candidate, contenders: Sequence[Candidate], choices: int, marked_pp: float) -> Cost:
    """A turn has one mark. So the playouts stop once this choice seems to cost less than one that has been marked."""
    decision, games = choice.decision, choice.decision.analyser.games
    scripts = decision.best_of(contenders, max(2, games // _TRIAL_SHARE)).script, played.script
    stories: list[Records] = []
    batches: list[Records] = []
    for look, part in enumerate(_LOOKS):
        numbers = range(sum(map(len, batches)), games // part)
        told = max(0, MOST_STORIES - numbers.start)
        stories.append(decision.fresh(scripts, numbers[:told], stories=True))
        batches += [np.ascontiguousarray(stories[-1]["result"]), decision.fresh(scripts, numbers[told:])]
        better, own = joined(batches).T
        loss = Loss.of(own, better, choices * (len(_LOOKS) - 1))
        # The first look can only clear a plan, and the second can mark only what is surely a blunder.
        mark = mark_of(loss) if look > 1 or (look and loss.interval[0] > MARKS["blunder"][0]) else None
        if mark or _is_cleared(loss, games) or max(loss.pp.value, _as_pp(loss.win.value)) < marked_pp:
            break
    reasons = reasons_for(joined(stories), decision.state, decision.analyser.notation) if mark else ()
    plan, at = plan_of(decision, scripts[0]), shared_steps(scripts[0], choice.script)
    at = at if at < min(len(choice.script), len(scripts[0])) and scripts[0][at] != LEFT_OPEN else 0
    instead = replace(plan, steps=tuple(step for step in plan.steps if step is not UNSEEN_AWARD)[at:])
    return Cost(decision.number, choice.numbers[at], plan, instead, loss, mark, reasons, _gains(own, better))


def _as_pp(win: float) -> float:
    """The loss in PP that gets the same mark as this loss of win chance."""
    return win * MARKS["blunder"][0] / MARKS["blunder"][1]


def mark_of(loss: Loss) -> str | None:
    """None unless the plan is surely worse."""
    least_win = loss.win.interval()[0]
    sizes = (name for name, (pp, win) in MARKS.items() if loss.pp.value >= pp or least_win >= win)
    return next(sizes, None) if loss.is_sure else None


def _gains(played: Records, better: Records) -> dict[str, Estimate]:
    gains = {
        name: gap("pp", better["pp_from"][:, source], played["pp_from"][:, source])
        for source, name in enumerate(SOURCE_NAMES)
    }
    return gains | {RIVALS: gap("pp", better["lead"] - better["pp"], played["lead"] - played["pp"])}


def _is_cleared(loss: Loss, games: int) -> bool:
    """It is hardly a blunder, and even all the playouts would not mark a loss of this size."""
    pp, win = loss.pp, loss.win
    if pp.count < LEAST_DEALS:
        return False
    final_pp, final_win = (
        replace(each, errors=each.errors * math.sqrt(pp.count / games), deals=games) for each in (pp, win)
    )
    is_small = pp.value + _CLEARING_ERRORS * pp.standard_error < MARKS["blunder"][0]
    return is_small and mark_of(Loss(final_pp, final_win, loss.tests)) is None


def _best_turn(turns: Sequence[Turn], judged: Sequence[Judged], workers: Workers) -> BestTurn | None:
    sound = {number: turn for turn in turns if not turn.mark for number in turn.decisions}
    own = [each for each in judged if each.tempting and each.choice.decision.number in sound]
    if not own:
        return None
    best = max(own, key=lambda each: each.merit)
    decision = best.choice.decision
    numbers = range(min(MOST_STORIES, max(LEAST_GAMES, decision.analyser.games // 2)))
    stories = decision.fresh([best.choice.script, best.tempting], numbers, workers.play, stories=True)
    played, tempting = stories["result"].T
    gain = Loss.of(tempting, played)
    reasons = reasons_for(stories, decision.state, decision.analyser.notation) if gain.is_sure else ()
    return BestTurn(sound[decision.number], plan_of(decision, best.tempting), gain, reasons)
