from pathlib import Path

from kanbansim.api.run import Run
from kanbansim.errors import BadInput
from kanbansim.paths import Location, settled
from kanbansim.reports.pages import check_page_path
from kanbansim.stats.margins import Sizes

REPORT = "report.html"


def report(run: Run | Location, out: Location | None = None, *, margin: Sizes = None) -> Path:
    """Write the balance report of a stored run, and return the page's path. It plays no games.

    The page goes to `out`, or into the run's folder. `margin` is the least difference that matters to you, such as
    "win_share=2" for two points of win share.
    """
    if type(run) is not Run or margin is not None:
        run = Run(run.path if isinstance(run, Run) else run, margin)
    if not run.game_count:
        raise BadInput(f"{run.path}: was stopped before any games were stored; --resume continues it")
    path = run.path / REPORT if out is None else settled(out)
    check_page_path(path, "report")
    run.report.write(path)
    return path
