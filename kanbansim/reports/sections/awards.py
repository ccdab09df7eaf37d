"""Awards: what each is worth, and how they get taken."""

from collections.abc import Callable

from kanbansim.reports.figures import Chart, dots, several
from kanbansim.reports.section import Shown, Topic
from kanbansim.rules.phrases import gain_phrase
from kanbansim.rules.terms import DEPARTMENT_NAMES
from kanbansim.stats.estimates import BALANCE, Margins
from kanbansim.stats.evidence import RunEvidence
from kanbansim.stats.measures import gains as measured
from kanbansim.stats.table import Row, Table

TOPIC = Topic("awards", "Awards", place=40)
WORTHS = ("value_pp", "lead", "win_share", "early_pp", "late_pp", "above_others")  # all of them differences
_LABEL = "{award} ({gain})"
_TAKING_NOTE = (
    "A correlation: those who take Awards are already ahead. Offered and taken are shares of all looks at a stack. "
    "Chosen is the share taken when it was offered beside another kind."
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
    kinds = measured.awards_tried(evidence)
    rows: list[Row] = []
    for kind in kinds:
        gap = measured.above_others(evidence, kind)["above_others"]
        verdict = BALANCE[margins.side(gap, 0, len(kinds))]
        rows.append(
            {**_award(evidence, kind), **measured.award_worth(evidence, kind), "above_others": gap, "verdict": verdict}
        )
    note = (
        "At each Award taken the game is copied, and each copy grants one kind's gain or nothing. Value is the "
        "taker's final PP above the copy with nothing; lead is over the rivals' mean. Early is the first half of "
        "the Week and Production Cycle markers' way to the end. The verdict is on the gap to the mean of the "
        "other kinds."
    )
    return Table("What each Award is worth", note, rows, tests=len(rows), signed=WORTHS, judged="above_others")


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
