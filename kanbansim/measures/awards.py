"""Awards and garage tiles: what each is worth by experiment, and how Awards get taken."""

from kanbansim.experiments.awards_and_garages import AWARDS, GARAGE_TILES, garage_gains
from kanbansim.measures.evidence import Evidence
from kanbansim.measures.family import Figures, each, measures, pairs, results
from kanbansim.measures.tallies import WIN_PARTS
from kanbansim.rules.ruleset import in_box
from kanbansim.rules.terms import DEPARTMENT_NAMES
from kanbansim.stats.estimates import mean_of, unmeasured
from kanbansim.stats.panel import sharing_disagreement
from kanbansim.stats.sums import Keys, Sums


def awards(evidence: Evidence) -> list[str]:
    return list(in_box(evidence.rule_set.awards))


def awards_tried(evidence: Evidence) -> list[str]:
    arms = evidence.sums(AWARDS).names("arm")
    return [kind for kind in awards(evidence) if kind in arms]


def garage_tiles(evidence: Evidence) -> list[str]:
    return list(garage_gains(evidence.rule_set))


def _worth_over_time(branches: Sums, arm: str) -> Figures:
    return results(branches, arm=arm) | {
        "early_pp": branches.mean("pp", "pp", arm=arm, early=True),
        "late_pp": branches.mean("pp", "pp", arm=arm, early=False),
    }


@measures("awards.{award}.{figure}", each(awards), AWARDS)
def award_worth(evidence: Evidence, award: str) -> Figures:
    return _worth_over_time(evidence.sums(AWARDS), award)


@measures("awards.{award}.{figure}", each(awards), AWARDS)
def above_others(evidence: Evidence, award: str) -> Figures:
    worths = {kind: award_worth(evidence, kind)["value_pp"] for kind in awards_tried(evidence)}
    if award not in worths or len(worths) < 2:
        return {"above_others": unmeasured("pp")}
    gaps = [own - mean_of(worths[other] for other in worths if other != kind) for kind, own in worths.items()]
    return {"above_others": sharing_disagreement(gaps)[list(worths).index(award)]}


@measures("awards.{award}.{figure}_above_{other}", pairs(awards), AWARDS)
def above_award(evidence: Evidence, award: str, other: str) -> Figures:
    ours, theirs = award_worth(evidence, award), award_worth(evidence, other)
    return {figure: ours[figure] - theirs[figure] for figure in ("value_pp", "early_pp", "late_pp")}


@measures("garage_tiles.{gain}.{figure}", each(garage_tiles), GARAGE_TILES)
def garage_worth(evidence: Evidence, gain: str) -> Figures:
    return _worth_over_time(evidence.sums(GARAGE_TILES), gain)


def _taking(sums: Sums, award: str, **where: Keys) -> Figures:
    wins, takers = (sums.totals(f"{column}.{award}", **where) for column in ("wins", "taken"))
    return {
        "chosen": sums.mean("rate", f"chosen.{award}", f"choices.{award}", **where),
        "offered": sums.mean("rate", f"offers.{award}", **where),
        "taken": sums.mean("rate", f"taken.{award}", **where),
        "takers_win_share": sums.ratio("win_share", wins / WIN_PARTS, takers),
    }


@measures("awards.{award}.{figure}", each(awards), "awards")
def taking(evidence: Evidence, award: str) -> Figures:
    return _taking(evidence.tallies.awards, award)


@measures("awards.{award}.{department}.{figure}", each(awards, lambda _: DEPARTMENT_NAMES), "awards")
def taking_in_department(evidence: Evidence, award: str, department: str) -> Figures:
    return _taking(evidence.tallies.awards, award, department=department)
