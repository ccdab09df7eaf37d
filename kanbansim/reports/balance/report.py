"""The balance report of one run."""

from kanbansim.experiments.difficulty import Difficulty
from kanbansim.experiments.experiment import declared_experiments
from kanbansim.measures.evidence import BONUS_TRIALS, SECOND_OPINION, RunEvidence
from kanbansim.measures.family import solo
from kanbansim.reports.balance.findings import supported_findings
from kanbansim.reports.report import Report, topics_in
from kanbansim.reports.wording import house_rules_listing, made_with
from kanbansim.rules.confidence import confidences
from kanbansim.rules.phrases import amount, listing


def balance_report(evidence: RunEvidence) -> Report[RunEvidence]:
    run, left_out = evidence.run, _left_out(evidence)
    method = {
        "Games": f"{run.summary}; {amount(run.manifest.games_a_deal, 'game')} a deal",
        "Bots": listing(run.bot_names),
        "Reruns": "; ".join(run.manifest.reruns.values()) or "none",
    }
    return Report(
        "report",
        f"Balance report: {run.rule_set.name}",
        run.summary,
        topics_in(__package__),
        evidence,
        evidence.cautions,
        about={"left_out": left_out},
        method=method | made_with(evidence),
        listings=house_rules_listing(run.rule_set) | {"Printed values in doubt": doubts(solo(evidence))},
        caveat=f"{_whose_findings(evidence)} {left_out} For advice to players, run `kanbansim strategy`.",
        find=supported_findings,
        gives_verdicts=not evidence.is_mostly_cut_off,
    )


def _whose_findings(evidence: RunEvidence) -> str:
    if not evidence.is_panel:
        return f"These are findings about {listing(evidence.bots)} bots, which are not people."
    seated = "They share tables." if evidence.is_mixed_panel else "Each played against copies of itself."
    return (
        f"The panel is {len(evidence.members)} bots, its members, that each learned the game apart. {seated} "
        f"Intervals cover the luck of the deals and the members' disagreement. The {SECOND_OPINION} bot is "
        "hand-written, and so a check of another kind. None of them is a person."
    )


def _left_out(evidence: RunEvidence) -> str:
    kinds = (kind for kind in declared_experiments() if kind.share and (solo(evidence) or kind is not Difficulty))
    missing = [kind.subject for kind in kinds if not evidence.stored_as(kind)]
    if all(name == SECOND_OPINION or name.startswith(BONUS_TRIALS) for name in evidence.run.manifest.reruns):
        missing.append("reruns with other bots, readings and player counts")
    return f"Left out: {listing(missing)}. `balance --thorough` adds them." if missing else ""


def doubts(is_solo: bool) -> str:
    doubtful = (entry for entry in confidences() if entry.level in ("disputed", "one source", "ruling") or entry.note)
    return "\n".join(
        f"{entry.key}: {entry.level}. {entry.note}".rstrip() for entry in doubtful if is_solo or not entry.is_solo
    )
