"""What a designer should do next, in words that several findings share."""

import shlex

from kanbansim.measures.evidence import Evidence
from kanbansim.reports.finding import to_narrow
from kanbansim.reports.wording import house_rules
from kanbansim.stats.estimates import Estimate
from kanbansim.stats.panel import is_mostly_disagreement

MAY_BE_SMALL = "though the gap may be too small to matter."
NOTHING_TO_DO = "Nothing needs changing."
COMPARED = "less than", "about as much as", "more than"
_TOO_WIDE = 3  # margins: a run that cannot rule out a gap of this size is no reason to leave anything alone


def to_rebalance(evidence: Evidence, vary: str = "") -> str:
    command = "kanbansim rebalance --out fix.toml" + (f" --vary {shlex.quote(vary)}" if vary else "")
    same_rules = ", with the same rules," if house_rules(evidence.rule_set) else ""
    return f"Run `{command}`{same_rules} to find the smallest fix."


def while_unsettled(estimate: Estimate, margins_ruled_out: float) -> str:
    if margins_ruled_out > _TOO_WIDE and not is_mostly_disagreement(estimate):
        return "These are too few games to tell. Run it again with a larger `--games`."
    return f"Leave them. {to_narrow(estimate)}"
