"""Fit the heuristic's opening weights on whole games, and replace its file.

    python scripts/fit_openings.py

Run it after tune_presets.py. One choice in a game is too little for tuning to see, yet a poor opening in one seat shows
in every report as a fault of the game. Each round plays out every starting space and day-1 workstation from each seat.
The weights then move towards the choices that led by most over all rounds so far: the best replies to the last round
alone go round in circles. The styles are left to tuning, since they open against other bots than themselves.
"""

import itertools
from dataclasses import astuple, dataclass
from typing import Any

import click
import numpy as np
from tune_presets import HEADER

from kanbansim.bots.heuristic.choosing import Scores, score_actions
from kanbansim.bots.heuristic.outlook import Mind
from kanbansim.bots.heuristic.saving import bot_file
from kanbansim.bots.heuristic.weights import OPENING_WEIGHTS
from kanbansim.bots.kinds import teach
from kanbansim.bots.loading import Bot, load_bot, presets
from kanbansim.compiler.records import blank
from kanbansim.engine.actions import Choices
from kanbansim.engine.game import legal_actions
from kanbansim.engine.layout import DESK
from kanbansim.engine.state import Phase, State
from kanbansim.notation.steps import steps_of
from kanbansim.simulation.match import Match
from kanbansim.simulation.workers import Workers
from kanbansim.studies.branching import Branching, Subject

FIRST_SEED = 7000
STEPS = np.array([sign * size for size in (1, 2, 3, 4, 6, 8, 12, 16, 24) for sign in (1, -1)])
SURE = 3  # standard errors that a step must gain


@dataclass
class Moments:
    """By deal, by choice in the order made, and by action."""

    scores: Any  # the bot's own
    slopes: Any  # of the scores, by each opening weight
    leads: Any  # at the end of the game

    def led(self, scores: Any) -> Any:
        """In each deal, summed over the choices that these scores make."""
        return np.take_along_axis(self.leads, scores.argmax(axis=2)[..., None], axis=2).sum(axis=(1, 2))

    def joined(self, other: "Moments") -> "Moments":
        return Moments(*map(np.concatenate, zip(astuple(self), astuple(other), strict=True)))


def changed(bot: Bot, changes: Any) -> Bot:
    weights = dict(bot.parameters.weights)
    for name, change in zip(OPENING_WEIGHTS, changes, strict=True):
        weights[name] = [round(value + float(change), 3) for value in weights.get(name, [0.0, 0.0])]
    return bot.changed(weights=weights)


def measure(match: Match, deals: int, workers: Workers) -> Moments:
    (bot,), rules, players = match.bots, match.rules, match.players
    minds = [blank(Mind) for _ in range(len(OPENING_WEIGHTS) + 1)]
    for mind, changes in zip(minds, np.eye(len(minds))[:, 1:], strict=True):
        teach(mind, changed(bot, changes))
    subjects = {Phase.STARTING_SPACE: Subject.STARTING_SPACES, Phase.SELECTION: Subject.FIRST_WORKSTATIONS}
    played = {phase: workers.play(Branching(match, subject), 0, deals) for phase, subject in subjects.items()}
    choices, scored, playouts = blank(Choices), blank(Scores), itertools.count(1)

    def scores_of(mind: Mind, state: State) -> Any:
        score_actions(scored, state, rules, choices, mind, next(playouts))
        return np.where(np.arange(DESK) < choices.count, scored.worths[:DESK], -1e6)

    scores, slopes, leads, known_slopes = [], [], [], {}
    for deal in range(deals):
        moments = {phase: iter(games["moments"][deal]) for phase, games in played.items()}
        for step in steps_of(rules, match.seed, deal, [bot] * players, deal, last_day=1):
            if step.before.phase == Phase.TURN:
                break
            if step.is_decision and step.before.phase in moments:
                legal_actions(step.before, rules, choices)
                scores.append(scores_of(minds[0], step.before))
                legal = tuple(step.legal)
                if legal not in known_slopes:
                    known_slopes[legal] = np.transpose(
                        [scores_of(mind, step.before) - scores[-1] for mind in minds[1:]]
                    )
                slopes.append(known_slopes[legal])
                branches = next(moments[Phase(step.before.phase)])["branches"][:DESK]
                leads.append(branches["pp"] - branches["rivals_pp"] / (players - 1))
    return Moments(*(np.reshape(rows, (deals, -1, *rows[0].shape)) for rows in (scores, slopes, leads)))


def improve(moments: Moments) -> Any:
    """Changes to the weights, one sure step at a time. The moments' scores follow them."""
    changes = np.zeros(len(OPENING_WEIGHTS))
    while True:
        now = moments.led(moments.scores)
        tried = list(itertools.product(range(len(changes)), STEPS))
        gains = np.array([moments.led(moments.scores + step * moments.slopes[..., at]) - now for at, step in tried])
        sure = gains.sum(axis=1) - SURE * np.sqrt((gains**2).sum(axis=1))
        if not sure.max() > 0:
            return changes
        at, step = tried[sure.argmax()]
        changes[at] += step
        moments.scores += step * moments.slopes[..., at]


@click.command(help=__doc__)
@click.option("--players", "counts", multiple=True, default=(4, 3, 2), type=click.IntRange(2, 4))
@click.option("--deals", default=2000, show_default=True, help="In each round.")
@click.option("--rounds", default=10, show_default=True, help="At most.")
def main(counts: tuple[int, ...], deals: int, rounds: int) -> None:
    for players in counts:
        bot = start = load_bot("heuristic", players)
        moments = None
        for number in range(rounds):
            with Workers() as workers:
                latest = measure(Match.of(players, bot, FIRST_SEED + number), deals, workers)
            moments = moments.joined(latest) if moments else latest
            changes = improve(moments)
            bot = changed(bot, changes)
            moved = [f"{weight} {by:+g}" for weight, by in zip(OPENING_WEIGHTS, changes, strict=True) if by]
            click.echo(f"{players} players, round {number + 1}: {', '.join(moved) or 'no change'}")
            if not moved:
                break
        presets()["heuristic"].write_text(bot_file(bot, start, players, HEADER), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
