"""The advice on a position, as tables and as lines for a terminal."""

from collections.abc import Sequence
from typing import Any

from kanbansim.engine.state import State
from kanbansim.notation.actions import Notation
from kanbansim.stats.table import Row, Table, phrase
from kanbansim.studies.coach.advice import Advice, RankedPlan, Worth
from kanbansim.studies.coach.analyser import Analyser

_BELOW_ZERO = (
    "The best plan was chosen first, and all were then measured afresh, so one that is about as good may seem a little "
    "ahead of it."
)


def _figures(worth: Worth) -> Row:
    return {
        "loss_pp": worth.loss.pp,
        "verdict": worth.verdict,
        "win_chance": worth.win_chance,
        "loss_win": worth.loss.win,
        "lead": worth.lead,
    }


def advice_tables(advice: Advice, analyser: Analyser, state: State) -> dict[str, Table]:
    notation, tests = analyser.notation, advice.plans[0].worth.loss.tests
    is_solo = analyser.match.players == 1
    headings = {"action": "Move", "loss_pp": "Cost, PP", "loss_win": "Cost in win chance"}
    headings |= {"lead": "Score, PP"} if is_solo else {}
    note = f"A cost is in PP of final {'score' if is_solo else 'lead'} against the best plan, by {analyser.method}."
    moves = [{"action": notation.action(state, code).name, **_figures(worth)} for code, worth in advice.moves.items()]
    plans = [{"plan": each.plan.words, **_figures(each.worth), "why": each.why} for each in advice.plans]
    return {
        "moves": Table("Each move, at the best plan that it begins", note, moves, tests, ("loss_win",), headings),
        "plans": Table("The plans", note, plans, tests, ("loss_win",), headings),
    }


def advice_document(advice: Advice, tables: dict[str, Table], notation: Notation, state: State) -> dict[str, Any]:
    """The tables, with what their cells cannot hold."""
    plans = [
        row
        | {
            "steps": [step.name for step in each.plan.steps],
            "moves": [step.as_dict() for step in each.plan.steps[: len(each.plan.actions)]],
            "then": [step.name for step in each.plan.then],
        }
        for row, each in zip(tables["plans"].records, advice.plans, strict=True)
    ]
    moves = zip(tables["moves"].records, advice.moves, strict=True)
    return {"plans": plans, "moves": [row | {"move": notation.action(state, code).as_dict()} for row, code in moves]}


def plan_lines(ranked: RankedPlan) -> list[str]:
    """What it is worth, and why."""
    worth, loss = ranked.worth, ranked.worth.loss
    cost = (
        "The best found"
        if worth.verdict == "best"
        else f"{worth.verdict.capitalize()}: it costs {phrase(loss.pp, loss.tests)}"
    )
    return [f"{cost}. Win chance {phrase(worth.win_chance)}.", ranked.why]


def remarks_on(plans: Sequence[RankedPlan]) -> list[str]:
    return [_BELOW_ZERO] * any(min(each.worth.loss.pp.value, each.worth.loss.win.value) < 0 for each in plans)
