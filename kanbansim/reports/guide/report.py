"""The strategy guide of one stored run."""

from kanbansim.reports.guide.evidence import GuideEvidence
from kanbansim.reports.report import Report, topics_in
from kanbansim.reports.wording import house_rules_listing, made_with


def guide_report(evidence: GuideEvidence) -> Report[GuideEvidence]:
    run = evidence.run
    caveat = (
        "A tip helped a weaker bot that was made to keep to it. All else is description, which may not survive being "
        "followed. An experiment forced the thing in some games and not in others, so it shows a cause. A correlation "
        f"only goes with winning, or is how games tend to go. A worth in PP is what it adds to {evidence.result}. All "
        "this is about bots, which are not people."
    )
    return Report(
        "strategy",
        f"Strategy guide: {run.rule_set.name}",
        run.summary,
        topics_in(__package__),
        evidence,
        evidence.cautions,
        method={"Games": run.summary} | made_with(evidence),
        listings=house_rules_listing(run.rule_set),
        caveat=caveat,
    )
