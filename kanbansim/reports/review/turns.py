"""A review turn by turn, and its mistakes on the board."""

from markupsafe import Markup

from kanbansim.notation.position import view_of
from kanbansim.reports.board import board_css, board_html
from kanbansim.reports.pages import render
from kanbansim.reports.report import Shown, Topic
from kanbansim.reports.review.evidence import ReviewedGame, ReviewEvidence
from kanbansim.rules.terms import title
from kanbansim.stats.table import Row, Table, number, phrase
from kanbansim.studies.coach.plans import in_words
from kanbansim.studies.coach.review import RIVALS, Cost, Turn

TOPIC = Topic[ReviewEvidence]("mistakes", "Turn by turn", place=30)
_MOST_BOARDS = 20  # each adds some 50 KB
_MOST_SOURCES = 3
_FIGURES = ("loss_pp", "low", "high", "loss_win", "loss_win_low", "loss_win_high")
_SOURCES = {
    "certification": "the Certification Track",
    "awards": "Awards",
    "assembly": "cars rolled out",
    "sandra": "Sandra's evaluations",
    "weeks": "ends of weeks",
    "final_goal": "the Final Goal",
    "banked_shifts": "Banked Shifts",
    "leftovers": "leftover Books, Vouchers and tokens",
    "training": "the training tracks",
    "tested": "Tested Designs",
    "colleagues": "what the colleagues score",
    RIVALS: "the change in the rivals' scores",
}


def cost_phrase(cost: Cost) -> str:
    win, low, high = (number(100 * share, digits=0) for share in (cost.loss.win.value, *cost.loss.win.interval()))
    return f"{phrase(cost.loss.pp, cost.loss.tests)} and {win} points of win chance ({low} to {high})"


def _figures(cost: Cost | None) -> Row:
    if cost is None:
        return {**dict.fromkeys(_FIGURES, 0.0), "n": 0}
    loss = cost.loss
    figures = loss.pp.value, *loss.interval, loss.win.value, *loss.win.interval()
    return {**dict(zip(_FIGURES, figures, strict=True)), "n": loss.pp.count}


def _turn(turn: Turn) -> Row:
    when: Row = {"seat": turn.seat, "day": turn.day, "stage": turn.stage.name.lower(), "decision": turn.decisions[0]}
    words: Row = {"played": turn.played, "better": turn.better, "why": turn.why}
    return {**when, **words, **_figures(turn.cost), "mark": turn.mark}


def _decision(turn: Turn, decision: int) -> Row:
    """A cost stands at the decision where the two plans part."""
    action = turn.steps[turn.decisions.index(decision)].name
    cost = next((cost for cost in turn.costs if cost.parting == decision), None)
    best = cost.instead.steps[0].name if cost else action
    row: Row = {"decision": decision, "day": turn.day, "seat": turn.seat, "action": action, "best": best}
    return {**row, **_figures(cost), "mark": turn.mark if cost is turn.cost else None}


def _gain_from(cost: Cost) -> str:
    """The largest sources that are surely part of a better plan's gain, or of what it gives up."""
    intervals = {name: gain.interval(len(cost.gains)) for name, gain in cost.gains.items()}
    sure = {name: cost.gains[name].value for name, (low, high) in intervals.items() if not low <= 0 <= high}
    largest = sorted(sorted(sure, key=lambda name: -abs(sure[name]))[:_MOST_SOURCES], key=lambda name: -sure[name])
    return "; ".join(
        f"{number(sure[name], signed=True)} PP from {_SOURCES.get(name, title(name).lower())}" for name in largest
    )


def _board(game: ReviewedGame, turn: Turn, cost: Cost) -> Markup:
    notation = game.review.analyser.notation
    view = view_of(game.review.decisions[cost.decision].before, turn.seat, notation)
    return board_html(view, notation.rule_set, names=game.names)


def _mistakes_drawn(evidence: ReviewEvidence) -> Markup:
    marked = [(game, turn, turn.cost) for game in evidence.games for turn in game.review.mistakes if turn.cost]
    marked.sort(key=lambda each: -each[1].weight)
    boards = [_board(*each) for each in marked[:_MOST_BOARDS]]
    words = {"cost_phrase": cost_phrase, "gain_from": _gain_from}
    return render(
        "review_mistakes.html", evidence=evidence, marked=marked, boards=boards, board_css=board_css(), **words
    )


@TOPIC.section(drawn=_mistakes_drawn)
def mistakes(evidence: ReviewEvidence) -> Table:
    def rows_of(game: ReviewedGame) -> list[Row]:
        return [
            {
                **_decision(turn, cost.parting),
                "then": in_words([*cost.instead.steps[1:], *cost.instead.then]),
                "why": turn.why,
                "gain_from": _gain_from(cost),
            }
            for turn in game.review.mistakes
            if (cost := turn.cost)
        ]

    return Table("Mistakes, the largest first", "", evidence.rows(rows_of))


@TOPIC.section(drawn=lambda evidence: render("review_turns.html", evidence=evidence, number=number))
def turns(evidence: ReviewEvidence) -> Table:
    return Table("Every turn", "", evidence.rows(lambda game: [_turn(turn) for turn in game.review.turns]))


@TOPIC.section(shown=Shown.NOT)
def decisions(evidence: ReviewEvidence) -> Table:
    def rows_of(game: ReviewedGame) -> list[Row]:
        turn_of = {decision: turn for turn in game.review.turns for decision in turn.decisions}
        return [_decision(turn_of[decision], decision) for decision in sorted(turn_of)]

    return Table("Every decision", "", evidence.rows(rows_of))
