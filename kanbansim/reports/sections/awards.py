"""Awards: what each is worth, and how they get taken."""

from collections.abc import Callable

from kanbansim.reports.figures import Chart, dots, several
from kanbansim.reports.section import Shown, Topic
from kanbansim.rules.phrases import gain_phrase
from kanbansim.rules.terms import DEPARTMENT_NAMES
from kanbansim.stats.estimates import BALANCE, Margins
from kanbansim.stats.evidence import SECOND_OPINION, RunEvidence
from kanbansim.stats.measures import gains as measured
from kanbansim.stats.panel import agreement
from kanbansim.stats.table import Row, Table

TOPIC = Topic("awards", "Awards", place=40)
WORTHS = ("value_pp", "lead", "win_share", "early_pp", "late_pp", "above_others")  # all of them differences
_LABEL = "{award} ({gain})"
_TAKING_NOTE = (
    "How often each kind is there when a player looks at a stack, and how often it is taken. Chosen is how often it is "
    "taken when another kind lies beside it. The takers' win share is only a correlation: players choose when to go "
    "for an Award, so it does not show what one is worth."
)


def _award(evidence: RunEvidence, kind: str) -> Row:
    return {"award": kind, "gain": gain_phrase(evidence.rule_set.awards[kind].gain)}


def worth_chart(label: str) -> Callable[[Table], Chart]:
    def chart(table: Table) -> Chart:
        series = several(table, value_pp="Whole game", early_pp="Early", late_pp="Late")
        return dots(table, label.format_map, series, "Final PP gained", (0, 0), lines=2)

    return chart


@TOPIC.section(worth_chart(_LABEL))
def award_values(evidence: RunEvidence, margins: Margins) -> Table:
    kinds, other = measured.awards_tried(evidence), evidence.second_opinion
    rows: list[Row] = []
    for kind in kinds:
        gap = measured.above_others(evidence, kind)["above_others"]
        verdict = BALANCE[margins.side(gap, 0, len(kinds))]
        worth = measured.award_worth(evidence, kind)
        row = {**_award(evidence, kind), **worth, "above_others": gap, "verdict": verdict, **agreement(gap, 0, margins)}
        rows.append(row | ({SECOND_OPINION: measured.award_worth(other, kind)["value_pp"]} if other else {}))
    note = (
        "Whenever an Award is taken, the game is played out once with each kind's gain, and once with none. Its value "
        "is what it adds to the taker's final score, and its lead is what it adds against the rivals. Early and late "
        "are the two halves of the game. The verdict is on the gap between its value and the mean of the other kinds."
    )
    headings = {SECOND_OPINION: f"Value to {SECOND_OPINION}"}
    return Table("What each Award is worth", note, rows, len(rows), (*WORTHS, SECOND_OPINION), headings, "above_others")


def _taking_chart(table: Table) -> Chart:
    series = several(table, offered="Offered", taken="Taken")
    return dots(table, _LABEL.format_map, series, "Share of looks at a stack", lines=2)


@TOPIC.section(_taking_chart)
def awards(evidence: RunEvidence, margins: Margins) -> Table:
    rows = [{**_award(evidence, kind), **measured.taking(evidence, kind)} for kind in measured.awards(evidence)]
    return Table("Awards offered and taken", _TAKING_NOTE, rows)


@TOPIC.section(shown=Shown.FOLDED)
def awards_by_department(evidence: RunEvidence, margins: Margins) -> Table:
    rows = [
        {"department": name, **_award(evidence, kind), **measured.taking_in_department(evidence, kind, name)}
        for name in DEPARTMENT_NAMES
        for kind in measured.awards(evidence)
    ]
    return Table("Awards by department", _TAKING_NOTE, rows)
