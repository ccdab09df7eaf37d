"""The plans of one position, ranked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np

from kanbansim.engine.state import State
from kanbansim.simulation.outcomes import Records
from kanbansim.simulation.workers import Workers, joined
from kanbansim.stats.estimates import Estimate, side_of
from kanbansim.studies.coach.analyser import LEAST_GAMES, MARGIN_PP, Analyser, Loss, Watcher, mean, watched
from kanbansim.studies.coach.plans import Plan, plan_of
from kanbansim.studies.coach.reasons import MOST_STORIES, Reason, reasons_for, why
from kanbansim.studies.coach.search import Candidate, Decision, Play, first_unbeaten, varied

_LEAST_PLANS, _MOST_PLANS, HINT_PLANS = 3, 5, 4
_SHARE = 4  # choosing among the plans takes this part of the playouts, and so does each move that begins none of them

Verdict = Literal["best", "as good", "may be as good", "worse"]


@dataclass(frozen=True)
class Worth:
    win_chance: Estimate
    lead: Estimate  # the final one, over the rivals' mean; solo, the score
    loss: Loss  # against the best plan
    verdict: Verdict


@dataclass(frozen=True)
class RankedPlan:
    plan: Plan
    worth: Worth
    reasons: tuple[Reason, ...]  # for the best plan against this one; for the best itself, against the last
    why: str  # those in words, which call the plans by their numbers from 1


@dataclass(frozen=True)
class Advice:
    plans: tuple[RankedPlan, ...]  # the best first
    moves: dict[int, Worth]  # if asked for: each legal move, at the worth of the best plan that it begins, best first


def advice_on(
    analyser: Analyser,
    state: State,
    legal: Sequence[int],
    workers: Workers,
    *,
    every_move: bool = False,
    watcher: Watcher | None = None,
) -> Advice:
    """For a hint, give an analyser of `HINT_GAMES` playouts."""
    decision, games = Decision.of(analyser, state, legal), analyser.games
    few, candidates = max(LEAST_GAMES, games // _SHARE), decision.candidates()
    with watched(watcher, "Playing out", few + games + few * every_move, "reshuffles") as advance:
        play = partial(workers.play, advance=advance)
        shown = choose_plans(decision, candidates, _MOST_PLANS if every_move else HINT_PLANS, play)
        others: list[Candidate] = []
        if every_move:
            shown = [decision.other_orders(each) for each in shown]
            others = _for_other_moves(decision, candidates, shown)
        for first in (0, games):  # if the fresh playouts overturn the choice, all are measured again
            stories, results = _measured(decision, shown, others, range(first, first + games), few, play)
            tests, plans = max(1, len(results) - 1), [*shown, *others]
            order = _ranked(results, tests)
            if order[0] == 0 or first:
                break
            shown = [plans[order[0]], *(each for each in shown if each is not plans[order[0]])]
            shown, others = shown[:_MOST_PLANS], [each for each in plans if each not in shown[:_MOST_PLANS]]
    best, *rest = listed = [number for number in order if number < len(shown)]
    worths = [_worth(each, results[best], tests, number == best) for number, each in enumerate(results)]
    ranked = []
    for place, number in enumerate(listed, 1):
        worse, worse_place = (listed[-1], len(listed)) if number == best else (number, place)
        reasons = reasons_for(stories[:, [best, worse]], state, analyser.notation) if rest else ()
        words = why(reasons, "plan 1", f"plan {worse_place}") if rest else "Every way leads to the same position."
        ranked.append(RankedPlan(plan_of(decision, plans[number].script), worths[number], reasons, words))
    moves = {plans[best].script[0]: worths[best]}
    for number in (best, *order):
        worth = replace(worths[best], verdict="as good") if number == best else worths[number]
        moves |= {move: worth for move in sorted(plans[number].first_moves) if move not in moves}
    return Advice(tuple(ranked), moves if every_move else {})


def choose_plans(decision: Decision, candidates: Sequence[Candidate], most: int, play: Play) -> list[Candidate]:
    """Plans that really differ, with the one that seems best first."""
    screened = varied(decision.screen(candidates, most + 3), 1)
    chosen = screened[: min(most, max(_LEAST_PLANS, len({each.gist for each in screened})))]
    best = decision.best_of(chosen, max(LEAST_GAMES, decision.analyser.games // _SHARE), play)
    return [best, *(each for each in chosen if each is not best)]


def _for_other_moves(
    decision: Decision, candidates: Sequence[Candidate], shown: Sequence[Candidate]
) -> list[Candidate]:
    """The most promising plan for each legal move that begins none of those shown."""
    begun, found = {move for each in shown for move in each.first_moves}, []
    left = [each for each in candidates if not each.first_moves <= begun]
    for candidate in decision.guessed(left) if left else ():
        if not candidate.first_moves <= begun:
            found.append(decision.other_orders(candidate))
            begun |= found[-1].first_moves
    return found


def _measured(
    decision: Decision, shown: Sequence[Candidate], others: Sequence[Candidate], numbers: range, few: int, play: Play
) -> tuple[Records, list[Records]]:
    """The stories of the plans shown, and the results of each plan."""
    scripts = [each.script for each in shown]
    stories = decision.fresh(scripts, numbers[:MOST_STORIES], play, stories=True)
    batches = [np.ascontiguousarray(stories["result"])]
    if len(numbers) > MOST_STORIES:
        batches.append(decision.fresh(scripts, numbers[MOST_STORIES:], play))
    results = list(joined(batches).T)
    if others:
        results += list(decision.fresh([each.script for each in others], numbers[:few], play).T)
    return stories, results


def _ranked(results: Sequence[Records], tests: int) -> list[int]:
    """The first stays first unless it is surely beaten. The others go by PP, but behind any that surely win more."""
    left = [0, *sorted(range(1, len(results)), key=lambda number: Loss.of(results[number], results[0]).pp.value)]
    order = []
    while left:
        order.append(first_unbeaten(left, results, tests))
        left.remove(order[-1])
    return order


def _worth(results: Records, best: Records, tests: int, is_best: bool) -> Worth:
    loss = Loss.of(results, best, tests)
    verdict: Verdict = "may be as good"
    if is_best:
        loss, verdict = Loss(replace(loss.pp, is_exact=True), replace(loss.win, is_exact=True), tests), "best"
    elif loss.is_sure:
        verdict = "worse"
    elif side_of(loss.pp, -MARGIN_PP, MARGIN_PP, tests) == "inside":
        verdict = "as good"
    return Worth(mean("win_share", results["win"]), mean("pp", results["lead"]), loss, verdict)
