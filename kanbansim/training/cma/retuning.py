"""Tuning heuristic bots to a rule set before it is judged, which only --retune asks for."""

from dataclasses import replace

from kanbansim.bots.loading import Bot
from kanbansim.errors import BadInput
from kanbansim.simulation.match import Match
from kanbansim.simulation.progress import progress
from kanbansim.simulation.workers import Workers
from kanbansim.training.cma.tuning import Budget, Tuner

TUNING = Budget(generations=12, population=32, games=1500, step=0.2)


def needs_tuning(match: Match, retune: bool | None) -> bool:
    """Learned bots practise instead."""
    stuck = [bot.name for bot in match.bots if not (bot.kind.can_be_tuned or bot.parameters.network)]
    if retune and stuck:
        raise BadInput(f"--retune needs heuristic bots or learned ones, and {stuck[0]!r} is neither")
    return bool(retune) and any(bot.kind.can_be_tuned for bot in match.bots)


def retuned(match: Match, pool: Workers) -> Match:
    """On deals that it will not play."""
    return replace(match, bots=tuple(_tuned(match, bot, pool) if bot.kind.can_be_tuned else bot for bot in match.bots))


def _tuned(match: Match, bot: Bot, pool: Workers) -> Bot:
    tuner = Tuner(match, bot, [*[None] * 2 * len(match.bots), *match.bots], TUNING)
    with progress("Retuning", TUNING.generations, unit="generations") as advance:
        for _ in tuner.generations(pool):
            advance(1)
    return tuner.result()
