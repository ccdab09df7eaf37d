"""The results of `advise` and `review`, which a `Game` gives too."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from kanbansim.api.results import Result
from kanbansim.notation.steps import Step
from kanbansim.paths import Location, settled
from kanbansim.reports.figures import Charts
from kanbansim.reports.pages import check_page_path, for_notebook
from kanbansim.reports.review.page import win_chance_chart, write_review_page
from kanbansim.reports.review.tables import ReviewTables, in_brief
from kanbansim.simulation.workers import Workers
from kanbansim.studies.coach.advice import Advice
from kanbansim.studies.coach.analyser import Analyser
from kanbansim.studies.coach.review import reviewed, seats_to_review


@dataclass(frozen=True, repr=False)
class ReviewResult(Result):
    losses: Sequence[str] = ()  # a sentence for each player

    def _repr_html_(self) -> str:
        return for_notebook(" ".join([*self.losses, *self.notes]), [in_brief(self.tables["mistakes"])])


def advice_result(advice: Advice) -> Result:
    return Result(advice.summary, advice.document, {"moves": advice.moves}, notes=advice.notes)


def review_result(
    analyser: Analyser,
    steps: Sequence[Step],
    seat: int | None,
    out: Location | None,
    workers: Workers,
    names: Sequence[str] = (),
    identity: Mapping[str, Any] = {},
) -> Result:
    """`names` are the players', and `identity` says which stored game this is."""
    path = None if out is None else settled(out)
    if path:
        check_page_path(path, "review")  # before the work, which takes a while
    seats = seats_to_review(steps, analyser.match.players, seat)
    shown = ReviewTables(reviewed(analyser, steps, seats, workers), names)
    title = f"Review of game {identity['game']}" if identity else "Review of a game"
    if path:
        write_review_page(path, title if seat is None else f"{title}, seat {seats[0]}", shown)
    document = {**identity, **shown.document, "report": path and str(path)}
    charts: Charts = {"win_chances": partial(win_chance_chart, shown.chances)}
    summary = f"{title}, by {analyser.method}"
    return ReviewResult(summary, document, shown.tables, path, shown.notes, charts, losses=shown.losses)
