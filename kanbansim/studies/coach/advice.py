"""The moves of one position, ranked."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from kanbansim.engine.state import State
from kanbansim.notation.actions import Notation
from kanbansim.notation.position import position
from kanbansim.notation.summary import waiting_for
from kanbansim.simulation.outcomes import Records
from kanbansim.simulation.progress import progress
from kanbansim.simulation.workers import Workers
from kanbansim.stats.estimates import Estimate, side_of
from kanbansim.stats.table import Row, Table, estimate_in
from kanbansim.studies.coach.analyser import LEAST_GAMES, MARGIN_PP, Analyser, gap, mean

_CONTENDERS = 6  # they get all the playouts
_SHARE = 4  # choosing among them takes this part of the playouts, and so does each other move
_ROUNDS = 3  # of measuring, if the best is surely beaten in one
_VERDICTS = {"inside": "as good", "across": "may be as good", "outside": "worse"}
BELOW_ZERO = (
    "The best move was chosen first, and all were then measured afresh, so one that is about as good may show a cost "
    "below 0."
)


class Advice(NamedTuple):
    summary: str
    moves: Table
    notes: list[str]
    document: dict[str, Any]


def advice_on(
    analyser: Analyser, state: State, legal: Sequence[int], assumed: Sequence[str], workers: Workers
) -> Advice:
    """`assumed` is what had to be guessed about the position."""
    moves = ranked_moves(analyser, state, legal, workers)
    notation, best = Notation(analyser.match.rule_set, analyser.match.rules), moves.rows[0]["action"]
    as_data = {action.name: action.as_dict() for action in (notation.action(state, code) for code in legal)}
    notes = [*(f"Assumed: {guess}" for guess in assumed), *analyser.notes]
    document = {
        "seat": int(state.seat) + 1,
        "best": best,
        "rules": analyser.match.rule_set.name,
        **analyser.settings,
        "notes": notes,
        "moves": [row | {"move": as_data[str(row["action"])]} for row in moves.records],
    }
    summary = f"{waiting_for(position(state, notation))}. The best move found is to {best}"
    return Advice(summary, moves, notes, document)


def ranked_moves(
    analyser: Analyser, state: State, legal: Sequence[int], workers: Workers, most: int | None = None
) -> Table:
    """The best move first, then the others by their cost. `most` keeps only so many of the likeliest."""
    decision, notation = analyser.decision(state, legal), Notation(analyser.match.rule_set, analyser.match.rules)
    guesses = decision.screen(len(legal))
    actions, few = list(guesses)[:most], max(LEAST_GAMES, analyser.games // _SHARE)
    contenders, others = actions[:_CONTENDERS], actions[_CONTENDERS:]
    with progress("Playing out", few + analyser.games + few * bool(others), unit="reshuffles") as advance:
        play = partial(workers.play, advance=advance)
        best = decision.best_of({action: guesses[action] for action in contenders}, few, play)
        for first in range(0, _ROUNDS * analyser.games, analyser.games):
            samples: dict[int, Records] = {}
            for group, games in ((contenders, analyser.games), (others, few)):
                if group:
                    samples |= zip(group, decision.fresh(group, range(first, first + games), play).T, strict=True)
            losses = {action: gap("pp", samples[best]["lead"], each["lead"]) for action, each in samples.items()}
            chosen, tests = best, max(1, len(actions) - 1)
            rival = min(losses, key=lambda action: losses[action].interval(tests)[1])
            if losses[rival].interval(tests)[1] >= 0:
                break
            best = rival
            contenders, others = list(dict.fromkeys([*contenders, best])), [each for each in others if each != best]
    rows: list[Row] = [
        {
            "action": notation.action(state, action).name,
            "loss_pp": replace(losses[action], is_exact=action == chosen),
            "verdict": "best" if action == chosen else _verdict(losses[action], tests),
            "win_chance": mean("win_share", samples[action]["win"]),
            "loss_win": replace(
                gap("win_share", samples[chosen]["win"], samples[action]["win"]), is_exact=action == chosen
            ),
            "lead": mean("pp", samples[action]["lead"]),
        }
        for action in actions
    ]
    rows.sort(key=lambda row: (row["verdict"] != "best", estimate_in(row, "loss_pp").value))
    headings = {"action": "Move", "loss_pp": "Cost, PP", "loss_win": "Cost in win chance"}
    headings |= {"lead": "Score, PP"} if analyser.match.players == 1 else {}
    measure = "final score" if analyser.match.players == 1 else "final lead"
    note = f"A cost is in PP of {measure} against the best move, by {analyser.method}. {BELOW_ZERO}"
    return Table("The moves", note, rows, tests, signed=("loss_win",), headings=headings)


def _verdict(loss: Estimate, tests: int) -> str:
    side = side_of(loss, -MARGIN_PP, MARGIN_PP, tests)
    return "better" if side == "outside" and loss.value < 0 else _VERDICTS[side]
