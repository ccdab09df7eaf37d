"""Letting bots adapt to a rule set before it is judged: a tuning for a heuristic, a short training for a network."""

from dataclasses import replace

from kanbansim.bots.learned.files import NetworkFile, packed
from kanbansim.bots.loading import Bot
from kanbansim.errors import BadInput
from kanbansim.simulation.match import Match
from kanbansim.simulation.progress import Advance
from kanbansim.simulation.workers import Workers
from kanbansim.training.cma.tuning import Budget, Tuner
from kanbansim.training.ppo.curriculum import Curriculum, for_practice
from kanbansim.training.ppo.selfplay import FROM_A_NETWORK, SelfPlay, new_learner

TUNING = Budget(generations=12, population=32, games=1500, step=0.2)
TRAINING_GAMES = 6000


def check_retunable(match: Match) -> None:
    if stuck := [bot.name for bot in match.bots if not (bot.kind.can_be_tuned or bot.parameters.network)]:
        raise BadInput(f"--retune needs heuristic bots or learned ones, and {stuck[0]!r} is neither")


def retuning_games(match: Match) -> int:
    return sum(TRAINING_GAMES if bot.parameters.network else TUNING.generations * TUNING.games for bot in match.bots)


def retuned(match: Match, pool: Workers, advance: Advance) -> Match:
    """With each of its bots adapted to its rules, on deals that it will not play."""
    adapted = ((_trained if bot.parameters.network else _tuned)(match, bot, pool, advance) for bot in match.bots)
    return replace(match, bots=tuple(adapted))


def _tuned(match: Match, bot: Bot, pool: Workers, advance: Advance) -> Bot:
    tuner = Tuner(match, bot, [*[None] * 2 * len(match.bots), *match.bots], TUNING)
    for _ in tuner.generations(pool):
        advance(TUNING.games)
    return tuner.result()


def _trained(match: Match, bot: Bot, pool: Workers, advance: Advance) -> Bot:
    """Its only opponent is itself as it was, and its deals are its own, so a panel's members stay independent."""
    start, place = bot.parameters.network, match.bots.index(bot)
    opponent = replace(match, bots=(bot.changed(budget=0),), seed=match.seed * len(match.bots) + place)
    curriculum = Curriculum(for_practice([opponent]), TRAINING_GAMES, variety=0.0, is_hunt=False)
    play = SelfPlay(curriculum, FROM_A_NETWORK, new_learner(start.networks[0], 0))
    play.compile()
    while (before := play.games) < curriculum.games:
        play.play_round(pool)
        advance(play.games - before)
    content = packed(play.network(), start.about.games + play.games, start.about.reach.including(match.rule_set))
    return bot.changed(network=NetworkFile(start.path, content))
