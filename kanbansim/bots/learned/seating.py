"""From a learned bot's settings to its entry and its mind. The search is compiled only if it is asked for."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from kanbansim.bots.learned.policy import LearnedMind, choose_learned
from kanbansim.bots.learned.search import SearchingMind, choose_searching
from kanbansim.compiler.records import blanks
from kanbansim.errors import BadInput

if TYPE_CHECKING:
    from kanbansim.bots.settings import BotSettings


def learned_minds(name: str, parameters: "BotSettings", players: int) -> tuple[Callable[..., int], Any]:
    if parameters.network is None:
        key = "solo_network" if players == 1 else "network"
        raise BadInput(f"the bot {name!r} has no {key}: name one in its file, or let the file extend `learned`")
    if parameters.noise and parameters.budget:
        raise BadInput(f"the bot {name!r} has both noise and budget, and a search would only undo the noise")
    networks = parameters.network.networks
    minds = blanks(SearchingMind if parameters.budget else LearnedMind, 1)
    mind = minds[0].mind if parameters.budget else minds[0]
    mind.network, mind.noise = networks.ctypes.data, parameters.noise
    if not parameters.budget:
        return choose_learned, minds
    minds[0].budget = parameters.budget
    return choose_searching, minds
