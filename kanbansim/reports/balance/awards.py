"""Awards: what each is worth, and how they get taken."""

from collections.abc import Callable, Iterator

from kanbansim.measures import awards as measured
from kanbansim.measures.evidence import SECOND_OPINION, RunEvidence
from kanbansim.reports.answer_bars import Bar, Sketch
from kanbansim.reports.balance.next_steps import COMPARED, MAY_BE_SMALL, NOTHING_TO_DO, to_rebalance, while_unsettled
from kanbansim.reports.figures import Chart, dots, several
from kanbansim.reports.finding import Figure, Finding, in_words
from kanbansim.reports.report import Shown, Topic
from kanbansim.rules.phrases import gain_phrase
from kanbansim.rules.terms import DEPARTMENT_NAMES
from kanbansim.stats.estimates import mean_of
from kanbansim.stats.evenness import Evenness
from kanbansim.stats.panel import agreement
from kanbansim.stats.table import Row, Table, phrase, rounded_up

TOPIC = Topic[RunEvidence]("awards", "Awards", place=40)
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


def _judged(evidence: RunEvidence) -> Evenness[str]:
    """Each kind's gap from the mean of the others."""
    gaps = {kind: measured.above_others(evidence, kind)["above_others"] for kind in measured.awards_tried(evidence)}
    return Evenness(gaps, 0, evidence.margins, len(gaps))


@TOPIC.section(worth_chart(_LABEL))
def award_values(evidence: RunEvidence) -> Table:
    judged, other = _judged(evidence), evidence.second_opinion
    rows: list[Row] = []
    for kind, gap in judged.figures.items():
        row = {
            **_award(evidence, kind),
            **measured.award_worth(evidence, kind),
            "above_others": gap,
            "verdict": judged.verdicts[kind],
            **agreement(gap, 0, evidence.margins),
        }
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
def awards(evidence: RunEvidence) -> Table:
    rows = [{**_award(evidence, kind), **measured.taking(evidence, kind)} for kind in measured.awards(evidence)]
    return Table("Awards offered and taken", _TAKING_NOTE, rows)


@TOPIC.section(shown=Shown.FOLDED)
def awards_by_department(evidence: RunEvidence) -> Table:
    rows = [
        {"department": name, **_award(evidence, kind), **measured.taking_in_department(evidence, kind, name)}
        for name in DEPARTMENT_NAMES
        for kind in measured.awards(evidence)
    ]
    return Table("Awards by department", _TAKING_NOTE, rows)


@TOPIC.findings
def _answer(evidence: RunEvidence) -> Iterator[Finding]:
    judged, margins = _judged(evidence), evidence.margins
    if len(judged.figures) < 2:
        return
    kind = judged.worst_first[0]
    gap = judged.figures[kind]
    worth = (
        f"The {kind} Award ({_award(evidence, kind)['gain']}) is worth "
        f"{phrase(gap if gap.value > 0 else gap * -1, judged.tests)} {'more' if gap.value > 0 else 'less'} than the "
        "others"
    )
    reach = rounded_up(judged.most_gap)
    unsettled = (
        f"No Award stands out: a gap of over {reach} PP is ruled out, but this run cannot tell about a smaller one."
    )
    if judged.is_surely_off(kind):
        unsettled = f"{worth}, {MAY_BE_SMALL}"
    text, advice = {
        "unbalanced": (f"{worth}.", to_rebalance(evidence)),
        "inconclusive": (unsettled, while_unsettled(gap, judged.most_gap / margins.pp)),
        "balanced": (f"The Awards are even: none is over {reach} PP from the mean of the others.", NOTHING_TO_DO),
    }[judged.verdict]
    worths = {each: measured.award_worth(evidence, each)["value_pp"] for each in judged.figures}
    bars = [Bar(each, value, f"{value.value:.1f} PP", judged.verdicts[each]) for each, value in worths.items()]
    even = margins.around(0, "pp")
    claim = f"the {kind} Award is worth {in_words(gap, even, *COMPARED)} the others"
    yield Finding(
        "awards",
        text,
        judged.verdict,
        Figure(gap, judged.tests, even, lambda other: measured.above_others(other, kind)["above_others"], claim, True),
        question="Are the Awards even?",
        next=advice,
        sketch=Sketch("The PP that each Award is worth", bars, judged.tests, (mean_of(worths.values()).value, "mean")),
    )
