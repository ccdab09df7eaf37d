"""Starting spaces dealt out at random, which shows what each is worth to its holder."""

from kanbansim.stats.evidence import Evidence
from kanbansim.stats.experiments import ASSIGNED_SPACES
from kanbansim.stats.measures.family import Figures, each, measures, with_rivals
from kanbansim.stats.measures.seats import win_shares


def spaces(evidence: Evidence) -> range:
    return range(1, len(evidence.rule_set.certification_track["0"]) + 1)


def were_dealt(evidence: Evidence) -> bool:
    return with_rivals(evidence) and bool(evidence.sums(ASSIGNED_SPACES).numbers("space"))


@measures("assigned_spaces.space_{space}.{figure}", each(spaces), ASSIGNED_SPACES, with_rivals)
def space_worth(evidence: Evidence, space: int) -> Figures:
    sums = evidence.sums(ASSIGNED_SPACES)
    share = win_shares(sums, "space", spaces(evidence))[space - 1]
    return {"win_share": share, "lead": sums.mean("pp", "lead", space=space)}
