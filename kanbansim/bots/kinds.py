"""The kinds of bot. A new kind is one entry in `KINDS`, and nothing else names it."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any, NamedTuple

from kanbansim.bots.settings import ConfiguredBot
from kanbansim.compiler.records import blanks
from kanbansim.rules.ruleset import RuleSet


class Prepared(NamedTuple):
    """A bot that is ready for one thread to play."""

    choose: Callable[..., int]  # an entry, as `seats.py` describes
    minds: Any  # an array of one record
    # For a bot that can fail: given the error that stopped play, the bot's fault and its cause, if it was to blame.
    failure: Callable[[Exception], tuple[str, BaseException] | None] = lambda _: None
    surroundings: Callable[[], AbstractContextManager[None]] = nullcontext  # entered by the thread while it plays


@dataclass(frozen=True)
class Kind:
    settings: tuple[str, ...]  # the fields of `BotSettings` that it reads; setting any other is an error
    cost: Callable[[ConfiguredBot], float]  # a game's rough time, as a multiple of one between heuristic bots
    prepare: Callable[
        [ConfiguredBot, int], Prepared
    ]  # for a player count. It imports its code, so only what plays is loaded.
    caution: Callable[[ConfiguredBot, RuleSet], str] = lambda bot, rule_set: (
        ""
    )  # a reason to doubt its play of a rule set
    can_be_tuned: bool = False
    reads_prices: bool = True  # so it ignores or chases an achievement if it is shown another price


def _random(bot: ConfiguredBot, players: int) -> Prepared:
    from kanbansim.bots.uniform import NoMind, choose_random

    return Prepared(choose_random, blanks(NoMind, 1))


def _heuristic(bot: ConfiguredBot, players: int) -> Prepared:
    from kanbansim.bots.heuristic.choosing import choose_heuristic
    from kanbansim.bots.heuristic.outlook import Mind

    minds = blanks(Mind, 1)
    teach(minds[0], bot)
    return Prepared(choose_heuristic, minds)


def _expert(bot: ConfiguredBot, players: int) -> Prepared:
    from kanbansim.bots.expert.search import choose_expert, expert_minds

    minds = expert_minds(bot.parameters.budget, players)
    teach(minds[0].heuristic, bot)
    return Prepared(choose_expert, minds)


def _learned(bot: ConfiguredBot, players: int) -> Prepared:
    from kanbansim.bots.learned.seating import learned_minds

    return Prepared(*learned_minds(bot.name, bot.parameters, players))


def _untrained(bot: ConfiguredBot, rule_set: RuleSet) -> str:
    new = bot.parameters.network and bot.parameters.network.about.reach.outside(rule_set)
    advice = "so it may play these rules badly. `kanbansim train` with the same rules and players teaches it."
    return f"The bot {bot.name} was not trained on {new}, {advice}" if new else ""


def _function(bot: ConfiguredBot, players: int) -> Prepared:
    from kanbansim.bots.user.guest import Guest, choose_guest
    from kanbansim.bots.user.printing import printing_to_stderr

    assert bot.function
    guest = Guest(bot.function)
    return Prepared(choose_guest, guest.minds, guest.failure, printing_to_stderr)


def teach(mind: Any, bot: ConfiguredBot) -> None:
    """Give a heuristic's mind the bot's settings."""
    mind.early[:], mind.late[:] = bot.weight_array.T
    mind.noise = bot.parameters.noise
    mind.effort[:] = 1
    mind.effort[: len(bot.parameters.effort)] = bot.parameters.effort


KINDS = {
    "random": Kind(settings=(), cost=lambda _: 0.3, prepare=_random, reads_prices=False),
    "heuristic": Kind(settings=("weights", "noise", "effort"), cost=lambda _: 1, prepare=_heuristic, can_be_tuned=True),
    "expert": Kind(
        settings=("weights", "effort", "budget"), cost=lambda bot: 40 + 2 * bot.parameters.budget, prepare=_expert
    ),
    "learned": Kind(
        settings=("network", "noise", "budget"),
        cost=lambda bot: 3 + (150 + 2 * bot.parameters.budget) * (bot.parameters.budget > 0),
        prepare=_learned,
        caution=_untrained,
    ),
    "function": Kind(
        settings=(),
        cost=lambda bot: 1 if bot.function and bot.function.is_compiled else 500,
        prepare=_function,
        reads_prices=False,
    ),
}
