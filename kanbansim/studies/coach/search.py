"""Finding the best plans of a position, from what the acting seat knows.

The network drafts plans and screens them, and playouts choose among those that it leaves. Any figure that is shown
comes from further playouts, which had no part in that choice.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from kanbansim.engine.actions import Verb, decode
from kanbansim.engine.chance import mix
from kanbansim.engine.design import design_at
from kanbansim.engine.state import Phase, State
from kanbansim.notation.history import bytes_of, state_from
from kanbansim.simulation.lookahead import Draft, Lookahead
from kanbansim.simulation.outcomes import Records
from kanbansim.simulation.playouts import Playouts
from kanbansim.simulation.scripts import LEFT_OPEN, Actions, Stage, stage_of
from kanbansim.studies.coach.analyser import Analyser, Loss

_TEMPERATURES, _DRAFTS_EACH = (1.0, 2.0, 3.0, 5.0), 32
# The screen's rounds: how many plans are followed, on how many reshuffles, for how many days.
_ROUNDS = ((48, 2, 3), (12, 8, 3))
_LAST_RESHUFFLES, _LAST_DAYS = 24, 4
_WIN_PP = 50.0  # what a sure win counts for beside the lead, until playouts can tell the win chances apart
# From a regression of playouts on the screen: the worth of a PP of its forecast and of a point of log odds, and its
# error. The second of each pair is for the last days, when the screen's lines reach the end of the game.
_FORECAST_WEIGHT, _ODDS_WEIGHT, _SCREEN_ERROR_PP = (0.7, 1.0), (0.15, 0.02), 3.0
_APART = 10**6  # each decision has so many reshuffles to itself: the first for figures, and the last for choosing
_DETAILS = (Verb.RECYCLE, Verb.FORK, Verb.PARK, Verb.UPGRADE_SPACE, Verb.FLIP_TILE, Verb.END_TURN)

Play = Callable[[Playouts, int, int], Records]  # as `Workers.play`


@dataclass(frozen=True)
class Candidate:
    """All the drafts that end in one position."""

    script: Actions
    log_odds: float  # of the likeliest of them
    gist: Hashable  # equal for plans that differ only in details
    first_moves: frozenset[int]
    is_played: bool = False
    guess: float = 0.0  # at its worth, in PP


@dataclass(frozen=True)
class Decision:
    """A position with a move to choose."""

    analyser: Analyser
    position: bytes  # since a pickled record would lose its type
    legal: Actions
    number: int  # in its game

    @classmethod
    def of(cls, analyser: Analyser, state: State, legal: Sequence[int], number: int = 0) -> "Decision":
        return cls(analyser, bytes_of(state), tuple(legal), number)

    @property
    def state(self) -> State:
        return state_from(self.position)

    @property
    def seed(self) -> int:
        return mix(self.analyser.match.seed, self.number)

    @property
    def _lookahead(self) -> Lookahead:
        return Lookahead(self.analyser.network, self.state, self.analyser.match.rules)

    def candidates(self, played: Actions = ()) -> list[Candidate]:
        """The plans that the network can think of, the likeliest first. Some begin with each legal move."""
        beginnings: list[tuple[Actions, float]] = [(played, 0.0), *(((move,), 0.0) for move in self.legal)]
        if stage_of(self.state) not in (Stage.WORKSTATION, Stage.MEETING):
            beginnings += [((), heat) for heat in _TEMPERATURES for _ in range(_DRAFTS_EACH)]
            beginnings += [(played[:kept], heat) for kept in range(1, len(played)) for heat in (0.0, *_TEMPERATURES)]
        drafts = self._lookahead.drafts(beginnings, self.seed)
        ends: dict[Actions, bytes] = {}  # one script can end in two ways, if it leaves a step open
        alike: dict[bytes, list[Draft]] = {}
        for draft in drafts:
            alike.setdefault(ends.setdefault(draft.script, draft.end), []).append(draft)
        merged = [self._merged(group, played, bool(played) and end == drafts[0].end) for end, group in alike.items()]
        # While a turn is unfinished, its other endings are still to be had.
        others = (each for each in merged if each.is_played or not played or each.script[: len(played)] != played)
        return sorted(others, key=lambda each: -each.log_odds)

    def _merged(self, drafts: list[Draft], played: Actions, is_played: bool) -> Candidate:
        """In the order of tasks that keeps longest to the plan that was played."""
        script = max(drafts, key=lambda draft: (shared_steps(draft.script, played), draft.log_odds)).script
        log_odds, first_moves = max(each.log_odds for each in drafts), frozenset(each.script[0] for each in drafts)
        return Candidate(script, log_odds, self._gist(script), first_moves, is_played)

    def _gist(self, script: Actions) -> Hashable:
        """Which tasks, and for which models. In the middle of a task, the choice at hand counts too."""
        state, models = self.state, self.analyser.match.rules.design_model
        tasks: list[tuple[int, int]] = [] if state.phase == Phase.TURN else [(script[0], 0)]
        for verb, first, second, _ in (decode(action) for action in script if action != LEFT_OPEN):
            if verb == Verb.CLAIM or verb == Verb.UPGRADE:
                tasks.append((verb, int(models[second if verb == Verb.CLAIM else first])))
            elif verb == Verb.SELECT_DESIGN or verb == Verb.STARTING_DESIGN:
                tasks.append((verb, int(models[design_at(state, first)])))
            elif verb in (Verb.KANBAN_ORDER, Verb.COLLECT, Verb.CERTIFICATION_SPACE):
                tasks.append((verb, 0))
            elif verb not in _DETAILS:
                tasks.append((verb, first))
        return tuple(sorted(tasks))

    def other_orders(self, candidate: Candidate) -> Candidate:
        """With every first move from which the same tasks lead to the same position."""
        script = candidate.script
        orders = [(move, *script[:at], *script[at + 1 :]) for at, move in enumerate(script) if move in self.legal]
        own, *others = self._lookahead.drafts([(order, 0.0) for order in orders], self.seed)
        found = {draft.script[0] for draft in others if draft.end == own.end}
        return replace(candidate, first_moves=candidate.first_moves | found)

    def screen(self, candidates: Sequence[Candidate], most: int) -> list[Candidate]:
        """So many of the most promising, and any that was played, best first and each with its guess."""
        left, rounds = list(candidates), (*_ROUNDS, (most, _LAST_RESHUFFLES, _LAST_DAYS))
        for number, (kept, reshuffles, days) in enumerate(rounds):
            left = [each for place, each in enumerate(varied(left, 2)) if place < kept or each.is_played]
            if number == len(rounds) - 1 or len(left) > rounds[number + 1][0]:
                left = self.guessed(left, reshuffles, days)
        return left

    def guessed(self, candidates: Sequence[Candidate], reshuffles: int = 4, days: int = 3) -> list[Candidate]:
        """Best first. Tonight's forecast is left out, since it adds nothing to those of the later evenings."""
        if len(candidates) == 1:
            return list(candidates)
        match, seat = self.analyser.match, int(self.state.seat)
        scripts = [each.script for each in candidates]
        forecasts = self._lookahead.forecasts(scripts, mix(self.seed, reshuffles), reshuffles, days)[..., 1:]
        rewards = forecasts["rewards"][..., : match.players]
        leads = rewards[..., seat] - rewards.mean(axis=-1) * (match.players > 1)  # the rivals' own forecasts count too
        worths = (leads + _WIN_PP * forecasts["chances"][..., seat]).mean(axis=(0, 2))
        ended = float((leads[..., 0] == leads[..., -1]).mean())
        forecast_weight, odds_weight = (np.interp(ended, (0, 1), each) for each in (_FORECAST_WEIGHT, _ODDS_WEIGHT))
        guesses = forecast_weight * worths + odds_weight * np.array([each.log_odds for each in candidates])
        judged = (replace(each, guess=float(guess)) for each, guess in zip(candidates, guesses, strict=True))
        return sorted(judged, key=lambda each: -each.guess)

    def best_of(self, candidates: Sequence[Candidate], games: int, play: Play = Playouts.play) -> Candidate:
        """By the guesses and some playouts together, each weighed by how sure it is, unless the playouts are sure."""
        if len(candidates) == 1:
            return candidates[0]
        results = play(self._playouts(each.script for each in candidates), (self.number + 1) * _APART - games, games)
        worths = results["lead"] + _WIN_PP * results["win"]
        gaps = worths - worths.mean(axis=1, keepdims=True)
        trust = _SCREEN_ERROR_PP**2 / (_SCREEN_ERROR_PP**2 + gaps.var(axis=0).mean() / games)
        blend = trust * gaps.mean(axis=0) + (1 - trust) * np.array([each.guess for each in candidates])
        order = np.argsort(-blend, kind="stable").tolist()
        return candidates[first_unbeaten(order, results.T, len(candidates))]

    def fresh(
        self, scripts: Iterable[Actions], numbers: range, play: Play = Playouts.play, stories: bool = False
    ) -> Records:
        """Playouts that `best_of` never saw, with a row for each reshuffle and a column for each script."""
        return play(self._playouts(scripts, stories), self.number * _APART + numbers.start, len(numbers))

    def _playouts(self, scripts: Iterable[Actions], stories: bool = False) -> Playouts:
        return Playouts(self.analyser.match, self.position, int(self.state.seat), tuple(scripts), stories)


def first_unbeaten(order: Sequence[int], results: Sequence[Records] | Records, tests: int) -> int:
    """Of these plans, each with its results, the first that none of the others surely beats."""

    def is_beaten(plan: int) -> bool:
        return any(Loss.of(results[plan], results[other], tests).is_sure for other in order if other != plan)

    return next((plan for plan in order if not is_beaten(plan)), order[0])


def varied(candidates: Sequence[Candidate], each_gist: int) -> list[Candidate]:
    """In their order, but any beyond so many with one gist come last."""
    seen: Counter[Hashable] = Counter()

    def is_one_more(candidate: Candidate) -> bool:
        seen[candidate.gist] += 1
        return seen[candidate.gist] > each_gist

    return sorted(candidates, key=is_one_more)


def shared_steps(one: Actions, other: Actions) -> int:
    """How many steps two scripts begin with alike."""
    differing = (at for at, (own, theirs) in enumerate(zip(one, other, strict=False)) if own != theirs)
    return next(differing, min(len(one), len(other)))
