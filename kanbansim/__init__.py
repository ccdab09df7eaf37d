"""Balance analysis for the board game Kanban EV. The names here are the public API, imported on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from kanbansim import rules
from kanbansim.compiler import sources as _sources  # noqa: F401 - it notes the source as it stands now
from kanbansim.errors import BadInput
from kanbansim.version import VERSION as __version__

if TYPE_CHECKING:
    from kanbansim import botkit
    from kanbansim.api.advise import advise
    from kanbansim.api.balance import balance
    from kanbansim.api.check import check
    from kanbansim.api.compare import compare
    from kanbansim.api.export import export
    from kanbansim.api.game import Game
    from kanbansim.api.guide import Guide
    from kanbansim.api.play import play
    from kanbansim.api.rebalance import rebalance
    from kanbansim.api.replay import replay
    from kanbansim.api.report import report
    from kanbansim.api.review import review
    from kanbansim.api.run import Run, load
    from kanbansim.api.serve import serve
    from kanbansim.api.simulate import simulate
    from kanbansim.api.strategy import strategy
    from kanbansim.api.sweep import sweep
    from kanbansim.api.tournament import tournament
    from kanbansim.api.train import train
    from kanbansim.api.tune import tune

__all__ = [
    "BadInput",
    "Game",
    "Guide",
    "Run",
    "__version__",
    "advise",
    "balance",
    "botkit",
    "check",
    "compare",
    "export",
    "load",
    "play",
    "rebalance",
    "replay",
    "report",
    "review",
    "rules",
    "serve",
    "simulate",
    "strategy",
    "sweep",
    "tournament",
    "train",
    "tune",
]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if name == "botkit":
        return import_module("kanbansim.botkit")
    return getattr(import_module(f"kanbansim.api.{'run' if name == 'load' else name.lower()}"), name)


def __dir__() -> list[str]:
    return __all__
