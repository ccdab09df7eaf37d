"""The results of `advise` and `review`, which a `Game` gives too."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from kanbansim.api.results import Result
from kanbansim.engine.state import State
from kanbansim.notation.position import position
from kanbansim.notation.steps import Step
from kanbansim.notation.summary import waiting_for
from kanbansim.paths import Location, settled
from kanbansim.reports.pages import check_page_path
from kanbansim.reports.review.advice import advice_document, advice_tables
from kanbansim.reports.review.evidence import ReviewedGame, ReviewEvidence
from kanbansim.reports.review.report import TEMPLATE, review_report
from kanbansim.simulation.workers import Workers
from kanbansim.stats.table import Plain
from kanbansim.studies.coach.advice import RankedPlan, advice_on
from kanbansim.studies.coach.analyser import Analyser
from kanbansim.studies.coach.review import reviewed, seats_to_review
from kanbansim.studies.coach.turning_points import passages_of


@dataclass(frozen=True, repr=False)
class AdviceResult(Result):
    plans: Sequence[RankedPlan] = ()


def advice_result(
    analyser: Analyser, state: State, legal: Sequence[int], assumed: Sequence[str], workers: Workers
) -> Result:
    """`assumed` is what had to be guessed about the position."""
    advice, notation = advice_on(analyser, state, legal, workers, every_move=True), analyser.notation
    tables, best = advice_tables(advice, analyser, state), advice.plans[0].plan
    notes = [*(f"Assumed: {guess}" for guess in assumed), *analyser.notes]
    document = {"seat": int(state.seat) + 1, "best": best.steps[0].name, "rules": analyser.match.rule_set.name}
    document |= {**analyser.settings, "notes": notes, **advice_document(advice, tables, notation, state)}
    summary = f"{waiting_for(position(state, notation))}. The best move found is to {best.steps[0].name}"
    return AdviceResult(summary, document, tables, notes=notes, printed=[(tables["plans"], ())], plans=advice.plans)


class ToReview(NamedTuple):
    analyser: Analyser
    steps: Sequence[Step]
    seat: int | None
    label: str = "a game"
    names: Sequence[str] = ()  # the players', by seat
    identity: Mapping[str, Plain] = {}  # which stored game it is


def review_result(games: Sequence[ToReview], out: Location | None, workers: Workers) -> Result:
    path = None if out is None else settled(out)
    if path:
        check_page_path(path, "review")  # before the work, which takes a while
    seats = [seats_to_review(game.steps, game.analyser.match.players, game.seat) for game in games]
    found = []
    for game, own in zip(games, seats, strict=True):
        review, viewer = reviewed(game.analyser, game.steps, own, workers), own[0] if len(own) == 1 else None
        passages = passages_of(game.analyser, game.steps, workers, viewer) if len(games) == 1 else ()
        found.append(ReviewedGame(review, game.names, game.identity, game.label, passages))
    report = review_report(ReviewEvidence(found))
    if path:
        report.write(path, TEMPLATE)
    return Result.of(report, path)
