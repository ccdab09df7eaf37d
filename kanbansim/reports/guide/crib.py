"""The guide's advice as tables, and in a few words to print."""

from dataclasses import replace

from markupsafe import Markup

from kanbansim.experiments.prices import CHECK
from kanbansim.reports.finding import Finding
from kanbansim.reports.guide import bans, final_goals, openings, prices, tips, when_decided, winners
from kanbansim.reports.guide.evidence import Claim, GuideEvidence
from kanbansim.reports.pages import render
from kanbansim.reports.report import Shown, Topic, findings_of, topics_in
from kanbansim.stats.table import Row, Table

TOPIC = Topic[GuideEvidence]("crib", "A crib to print", place=90)
_NOTE = "From bots' games, which are not people's."
_KEYS = {  # to the figures in each topic's lines
    tips: "In brackets: the PP that it gained a casual player, and the greedy bot.",
    prices: "",
    bans: "",
    openings: "PP against the average space, and the average open workstation.",
    winners: "In brackets: the player who came last.",
    final_goals: "In brackets: how many meet it if they ignore it → if they chase it.",
    when_decided: "",
}


def _row(anchor: str, finding: Finding) -> Row:
    assert isinstance(finding, Claim)
    return {
        "topic": anchor,
        "case": finding.topic,
        "advice": finding.text,
        "kind": finding.verdict,
        "basis": finding.basis,
    }


@TOPIC.section(shown=Shown.NOT)
def advice(evidence: GuideEvidence) -> Table:
    return Table("Advice", _NOTE, [_row(each.anchor, each) for each in findings_of(topics_in(__package__), evidence)])


def _drawn(evidence: GuideEvidence) -> Markup:
    stages = prices.prices_by_stage(evidence)
    listed = replace(stages, rows=[row for row in stages.rows if row["item"] != CHECK]).without("item", "how")
    parts = [(file.TOPIC, key, list(file.crib(evidence))) for file, key in _KEYS.items()]
    return render("crib.html", parts=parts, prices=listed, result=evidence.result)


@TOPIC.section(drawn=_drawn)
def crib(evidence: GuideEvidence) -> Table:
    rows = [_row(file.TOPIC.anchor, line) for file in _KEYS for line in file.crib(evidence)]
    return Table(TOPIC.heading, "The file crib.html beside this one has it alone, on one page.", rows)
