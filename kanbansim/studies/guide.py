"""What `strategy` plays."""

import math
from pathlib import Path

from kanbansim.experiments.experiment import declared_experiments, scaled
from kanbansim.rules.numbers import whole_number
from kanbansim.simulation.columns import MOST_GAMES
from kanbansim.simulation.match import Match
from kanbansim.simulation.workers import Workers
from kanbansim.storage.writing import games_asked_for, open_run

_DEFAULT_GAMES = 12_000  # of the panel; slower bots play fewer
_PANEL_COST = 3


def guide_run(match: Match, games: int | None, out: Path | None, resume: bool, pool: Workers) -> Path:
    """Returns the run's folder."""
    jobs = [kind(match) for kind in declared_experiments() if kind.guide_share and kind.can_be_played(match)]
    default = math.ceil(_DEFAULT_GAMES / max(1, match.cost / _PANEL_COST))
    most = int(MOST_GAMES / max(job.guide_share for job in jobs))
    games = whole_number("--games", games_asked_for(games, out, resume, default), 1, most)
    with open_run(match, games, out, resume, pool, jobs) as writer, writer.more_planned():
        writer.play(writer.manifest.games)
        for job in jobs:
            writer.experiment(job, scaled(writer.manifest.games, job.guide_share))
    return writer.folder
