"""What the coach says, as a page shows it: plans with their places on the board, marked turns, and the win chance."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from kanbansim.compiler.records import blank, duplicate
from kanbansim.engine import game as engine
from kanbansim.engine.actions import Choices
from kanbansim.engine.state import State
from kanbansim.errors import BadInput
from kanbansim.interactive.live_game import LiveGame
from kanbansim.interactive.web.jobs import Work
from kanbansim.interactive.web.moves import places_of
from kanbansim.notation.actions import Notation
from kanbansim.notation.position import Data
from kanbansim.notation.steps import Step
from kanbansim.reports.review.advice import plan_lines, remarks_on
from kanbansim.reports.review.turns import cost_phrase
from kanbansim.reports.wording import sentence
from kanbansim.rules.numbers import whole_number
from kanbansim.simulation.match import Match
from kanbansim.simulation.workers import Workers
from kanbansim.stats.table import number
from kanbansim.studies.coach.advice import RankedPlan, advice_on
from kanbansim.studies.coach.analyser import HINT_GAMES, LEAST_GAMES, MOST_GAMES, Analyser, Watcher
from kanbansim.studies.coach.plans import Plan, in_words, turn_of
from kanbansim.studies.coach.review import Turn, by_turn, choices_in, judge, reviewed, seats_to_review, turn_in
from kanbansim.studies.coach.turning_points import passages_of

_LESSONS = 3


@dataclass(frozen=True)
class Coach:
    games: int | None  # the most playouts of a plan

    def __post_init__(self) -> None:
        whole_number("--games", LEAST_GAMES if self.games is None else self.games, LEAST_GAMES, MOST_GAMES)

    def _analyser(self, match: Match) -> Analyser:
        return Analyser.of(match, None, self.games)

    def advice(self, match: Match, state: State, is_hint: bool) -> Work:
        def work(workers: Workers, watcher: Watcher) -> Data:
            analyser = Analyser.of(match, None, min(HINT_GAMES, self.games or HINT_GAMES) if is_hint else self.games)
            at, choices = duplicate(state), blank(Choices)
            engine.run_on(at, match.rules, choices)
            if not choices.count or at.seat != state.seat:
                raise BadInput("You have no choice to make here.")
            advice = advice_on(analyser, at, choices.actions[: choices.count].tolist(), workers, watcher=watcher)
            plans = [_ranked(each, at, analyser.notation) for each in advice.plans]
            return {"plans": plans, "notes": [*remarks_on(advice.plans), *analyser.notes]}

        return work

    def win_chances(self, match: Match, steps: Sequence[Step], seat: int | None) -> Work:
        """On what `seat` could see, if one is given."""

        def work(workers: Workers, watcher: Watcher) -> Data:
            passages = passages_of(self._analyser(match), steps, workers, seat, watcher)
            counts = accumulate((len(each.steps) for each in passages), initial=0)
            chances = [passages[0].before, *(each.after for each in passages)]
            return {"points": [{"step": count, "chances": each} for count, each in zip(counts, chances, strict=True)]}

        return work

    def review(self, match: Match, steps: Sequence[Step], seat: int) -> Work:
        def work(workers: Workers, watcher: Watcher) -> Data:
            analyser = self._analyser(match)
            review = reviewed(analyser, steps, seats_to_review(steps, match.players, seat), workers, watcher)
            places = [at for at, step in enumerate(steps) if step.is_decision]
            marks = [_turn(turn, places) | {"is_lesson": at < _LESSONS} for at, turn in enumerate(review.mistakes)]
            best = [_turn(each.turn, places) | {"mark": "best", "why": each.why} for each in review.best_turns]
            return {"marks": marks + best, "notes": analyser.notes}

        return work

    def second_try(self, game: LiveGame) -> Work:
        """The turn at which a game was taken up, as the person played it and as it went in the stored game.

        Both are judged on the playouts that a review of the stored game uses, so the two never disagree.
        """
        match, start, now = game.match, game.start, list(game.steps)
        key = turn_of(now[game.decisions[0]].before)

        def work(workers: Workers, watcher: Watcher) -> Data:
            analyser, stored = self._analyser(match), start.steps(match, start.original) or []
            is_stored = any(step.is_decision and turn_of(step.before) == key for step in stored)
            tries = [now, stored] if is_stored else [now]
            choices = [choices_in(analyser, steps, game.seat) for steps in tries]
            turns = []
            for place, steps in enumerate(tries):
                watcher(place, len(tries))
                judged = judge(by_turn(choices[place]).get(key, []), len(choices[-1]))
                turns.append(turn_in(analyser, steps, key, judged))
            return {"headline": _how_it_went(*turns), "tries": list(map(_judged, turns))}

        return work


def first_turn(game: LiveGame) -> list[int]:
    """The actions of the person's first turn in a game that they took up, once it is over."""
    steps = [game.steps[at] for at in game.decisions] if game.start.source else []
    if not steps or (not game.over and turn_of(game.state) == turn_of(steps[0].before)):
        return []
    return [step.taken for step in steps if turn_of(step.before) == turn_of(steps[0].before)]


def _how_it_went(now: Turn, then: Turn | None = None) -> str:
    if then and now.steps == then.steps:
        return "You played it as in the game"
    if now.mark:
        return f"{'Still' if then and then.mark else 'That was'} {'an' if now.mark[0] in 'aeiou' else 'a'} {now.mark}"
    return "Better than in the game" if then and then.mark else "No plan is surely better"


def _lost(pp: float) -> str:
    return f"{number(-pp, signed=True)} PP"


def _judged(turn: Turn) -> Data:
    cost = cost_phrase(turn.cost) if turn.cost and turn.mark else ""
    return {
        "mark": turn.mark,
        "played": turn.played,
        "better": turn.better if cost else "",
        "why": turn.why,
        "cost": cost,
    }


def _turn(turn: Turn, places: Sequence[int]) -> Data:
    """`places` are those of the game's decisions among its steps."""
    cost = turn.cost if turn.mark else None
    return _judged(turn) | {
        "pp": _lost(cost.loss.pp.value) if cost else "",
        "day": turn.day,
        "stage": turn.stage.name.lower(),
        "first": places[turn.decisions[0]],
        "last": places[turn.decisions[-1]] + 1,
        "parting": places[cost.decision] if cost else None,
        "actions": [int(action) for action in cost.better.actions] if cost else [],
    }


def _ranked(ranked: RankedPlan, state: State, notation: Notation) -> Data:
    plan, worth = ranked.plan, ranked.worth
    places = [*_places(plan, state, notation), *[[]] * len(plan.steps)]
    return {
        "steps": [{"words": sentence(step.name), "places": at} for step, at in zip(plan.steps, places, strict=False)],
        "then": in_words(plan.then) if plan.then else "",
        "verdict": worth.verdict,
        "win": f"{worth.win_chance.value:.0%}",
        "pp": "" if worth.verdict == "best" else _lost(worth.loss.pp.value),
        "worth": plan_lines(ranked)[0],
        "why": ranked.why,
    }


def _places(plan: Plan, start: State, notation: Notation) -> Iterator[list[str]]:
    state, choices = duplicate(start), blank(Choices)
    engine.legal_actions(state, notation.rules, choices)
    for action in plan.actions:
        if state.seat != start.seat or action not in choices.actions[: choices.count]:
            return
        yield places_of(notation.action(state, action), state)
        engine.apply(state, notation.rules, choices, action)
