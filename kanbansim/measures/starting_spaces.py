"""Starting spaces dealt out at random, which shows what each is worth to its holder."""

from kanbansim.experiments.starting_spaces import SPACES
from kanbansim.measures.evidence import Evidence
from kanbansim.measures.family import Figures, each, measures, pairs, results
from kanbansim.measures.seats import for_each_seat, seats, win_shares
from kanbansim.rules.phrases import gain_phrase


def spaces(evidence: Evidence) -> range:
    return range(1, len(evidence.rule_set.certification_track["0"]) + 1)


def space_gain(evidence: Evidence, space: int) -> str:
    return gain_phrase(evidence.rule_set.certification_track["0"][space - 1])


def were_dealt(evidence: Evidence) -> bool:
    return bool(evidence.sums(SPACES).numbers("starting_space"))


@measures("assigned_spaces.space_{space}.{figure}", each(spaces), SPACES)
def space_worth(evidence: Evidence, space: int) -> Figures:
    sums = evidence.sums(SPACES)
    return {
        "win_share": win_shares(sums, "starting_space", spaces(evidence))[space - 1],
        "lead": sums.mean("pp", "lead", starting_space=space) - sums.mean("pp", "lead"),
    }


@measures("starting_spaces.seat_{seat}.{space}.{figure}", each(seats, spaces), SPACES)
def worth_to_seat(evidence: Evidence, seat: int, space: int) -> Figures:
    """Above what the seat gets from the average space."""
    sums, picks = evidence.sums(SPACES), evidence.tallies.picks
    with_it, with_any = results(sums, seat=seat, starting_space=space), results(sums, seat=seat)
    picked = picks.ratio("rate", picks.totals("rows", seat=seat, starting_space=space), picks.totals("rows", seat=seat))
    return {name: with_it[name] - with_any[name] for name in with_it} | {"bot_chose": picked}


@measures("starting_spaces.seat_{seat}.{space}.above_{other}", for_each_seat(pairs(spaces)), SPACES)
def above_space(evidence: Evidence, seat: int, space: int, other: int) -> Figures:
    return {"lead": worth_to_seat(evidence, seat, space)["lead"] - worth_to_seat(evidence, seat, other)["lead"]}
