"""What a designer should know first, and whether it holds with other bots and other readings of the rules."""

from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

from kanbansim.measures.evidence import BONUS_TRIALS, PLAYERS, SECOND_OPINION, STRONGER, RunEvidence
from kanbansim.measures.family import solo
from kanbansim.measures.games import ending
from kanbansim.reports.finding import Figure, Finding
from kanbansim.reports.report import Shown, Topic, findings_of, topics_in
from kanbansim.rules.phrases import listing
from kanbansim.stats.estimates import LEAST_DEALS, WORST_FIRST, Estimate, Side, unmeasured
from kanbansim.stats.table import Row, Table, phrase

TOPIC = Topic[RunEvidence]("robustness", "Does it hold?", place=80)
_HOLDS = {"inside": "holds", "outside": "depends", "across": "not measured precisely enough"}
_WORDING = {
    "outside": "The figure differs with {}.",
    "inside": "The figure holds with {}.",
    "across": "Not measured precisely enough with {}.",
}
_KEPT: WeakKeyDictionary[RunEvidence, list[Finding]] = WeakKeyDictionary()


class _Check(NamedTuple):
    """A finding's figure in a rerun."""

    finding: Finding
    rerun: str
    value: Estimate
    difference: Estimate
    side: Side


def _found(evidence: RunEvidence) -> list[Finding]:
    days, cut_off = (ending(evidence)[name] for name in ("days.mean", "cut_off.rate"))
    if days.deals < LEAST_DEALS:
        text = f"{days.count:,} games are too few: kanbansim cannot tell whether anything is unbalanced."
        return [Finding("games", text, "inconclusive", Figure(days))]
    if evidence.is_mostly_cut_off:
        text = (
            f"{phrase(cut_off)} of the games were cut off before their end: kanbansim cannot tell whether anything is "
            "unbalanced. Raise end.last_day, or look for what keeps these bots from ending a game under these rules."
        )
        return [Finding("games", text, "inconclusive", Figure(cut_off))]
    if evidence not in _KEPT:
        _KEPT[evidence] = findings_of(topics_in(__package__), evidence)
    if solo(evidence):  # a solo player's own questions come first, in one list
        return [replace(each, question="") for each in _KEPT[evidence]]
    answers = [each for each in _KEPT[evidence] if each.question]
    others = (each for each in _KEPT[evidence] if not each.question)
    return answers + sorted(others, key=lambda each: (WORST_FIRST.index(each.verdict), -_size(each, evidence)))


def _size(finding: Finding, evidence: RunEvidence) -> float:
    return finding.figure.size(evidence.margins) if finding.figure else 0.0


def _checks(evidence: RunEvidence, findings: list[Finding]) -> list[_Check]:
    reruns = {name: each for name, each in evidence.reruns.items() if not name.startswith((*BONUS_TRIALS, PLAYERS))}
    pairs = [
        (finding, name, value, value - finding.figure.estimate)
        for finding in findings
        for name, rerun in reruns.items()
        if finding.figure and (value := finding.figure.in_other(rerun)).count
    ]
    return [
        _Check(*pair, "across" if reruns[pair[1]].is_mostly_cut_off else evidence.margins.side(pair[3], 0, len(pairs)))
        for pair in pairs
    ]


def supported_findings(evidence: RunEvidence) -> list[Finding]:
    """Each with who agrees, and with what the reruns say of it."""
    found, other, described = _found(evidence), evidence.second_opinion, evidence.run.manifest.reruns
    checks = [check for check in _checks(evidence, found) if not (other and check.rerun in (SECOND_OPINION, STRONGER))]
    supported = []
    for finding in found:
        said = [finding.figure.who_agrees(finding.figure.in_other(other))] if finding.figure else []
        for side, wording in _WORDING.items():
            if names := [described[each.rerun] for each in checks if each.finding is finding and each.side == side]:
                said.append(wording.format(_reruns(names)))
        supported.append(replace(finding, support=" ".join(filter(None, said))))
    return supported


def _reruns(names: list[str]) -> str:
    """Readings are named by their settings, and several of those are easier counted."""
    readings = [name for name in names if "=" in name]
    if len(readings) < 3:
        return listing(names)
    return listing([*(name for name in names if name not in readings), f"{len(readings)} other readings of the rules"])


@TOPIC.section(shown=Shown.NOT)  # the page opens with them
def findings(evidence: RunEvidence) -> Table:
    rows: list[Row] = []
    for finding in supported_findings(evidence):
        figure = finding.figure or Figure(unmeasured("pp"))
        # Plain numbers, since each finding's interval is that of its own table.
        figures = {"value": figure.estimate, SECOND_OPINION: figure.in_other(evidence.second_opinion)}
        rows.append(
            {
                "topic": finding.topic,
                "metric": figure.estimate.name,
                "text": finding.text,
                **Table("", "", [figures], figure.tests).records[0],
                "verdict": finding.verdict,
                "size": figure.size(evidence.margins),
                "holds": finding.support,
                "question": finding.question,
                "next": finding.next,
                "members": len(evidence.members),
                "members_agree": figure.members_agree,
            }
        )
    return Table("Findings", "", rows)


@TOPIC.section(applies=lambda evidence: bool(evidence.reruns), shown=Shown.FOLDED)
def robustness(evidence: RunEvidence) -> Table:
    rows: list[Row] = [
        {
            "metric": check.value.name,
            "rerun": evidence.run.manifest.reruns[check.rerun],
            "difference": check.difference,
            "value": check.value,
            "verdict": _HOLDS[check.side],
        }
        for check in _checks(evidence, _found(evidence))
    ]
    note = (
        "The same deals were played again with other bots, or other readings of the rules. The difference is how far "
        "that moved a figure. A finding holds if the move is surely too small to matter."
    )
    return Table("Does it hold?", note, rows, tests=len(rows), signed=("difference",))
