"""Starting spaces dealt out at random: what each is worth, and what the seats would win if all picked well."""

from kanbansim.stats.evidence import Evidence
from kanbansim.stats.experiments import ASSIGNED_SPACES, LEVELLED_PICKS
from kanbansim.stats.levelling import pp_to_par
from kanbansim.stats.measures.family import Figures, each, measures, with_rivals
from kanbansim.stats.measures.seats import of_seat, seats
from kanbansim.stats.picks import SpaceWorths


def spaces(evidence: Evidence) -> range:
    return range(1, len(evidence.rule_set.certification_track["0"]) + 1)


def space_worths(evidence: Evidence) -> SpaceWorths:
    return SpaceWorths(evidence.sums(ASSIGNED_SPACES), len(spaces(evidence)), evidence.players)


@measures("assigned_spaces.space_{space}.{figure}", each(spaces), ASSIGNED_SPACES, with_rivals)
def space_worth(evidence: Evidence, space: int) -> Figures:
    sums = evidence.sums(ASSIGNED_SPACES)
    return {"win_share": sums.mean("win_share", "win", space=space), "lead": sums.mean("pp", "lead", space=space)}


def _best_shares(evidence: Evidence) -> Figures:
    """Each seat's win share with the best picks. They are worked out together, and only once."""
    if ASSIGNED_SPACES not in evidence.worked_out:
        shares = space_worths(evidence).seat_shares()
        if _seats_differ(evidence):
            par, sums = 1 / evidence.players, evidence.sums(ASSIGNED_SPACES)
            own = (sums.mean("win_share", "win", seat=seat) - par for seat in seats(evidence))
            shares = [(share + edge).as_proportion() for share, edge in zip(shares, own, strict=True)]
        evidence.worked_out[ASSIGNED_SPACES] = dict(zip(map(str, seats(evidence)), shares, strict=True))
    return evidence.worked_out[ASSIGNED_SPACES]


def _seats_differ(evidence: Evidence) -> bool:
    """Whether the rules give a seat anything but its turn to pick."""
    rule_set, count = evidence.rule_set, evidence.players
    first, *others = list(zip(rule_set.setup.bonuses, rule_set.garages.seats, strict=False))[:count]
    return any(other != first for other in others)


@measures("assigned_spaces.seat_{seat}.{figure}", each(seats), ASSIGNED_SPACES, with_rivals)
def with_best_picks(evidence: Evidence, seat: int) -> Figures:
    shares = _best_shares(evidence)
    return {
        "win_share": shares[str(seat)],
        "self_play_gap": of_seat(evidence, seat)["win_share"].minus_unpaired(shares[str(seat)]),
        "pp_to_par": pp_to_par(list(shares.values()), evidence.tallies.seats.mean("win_share", "nudged"))[seat - 1],
    }


def _has_levelled(evidence: Evidence) -> bool:
    """Only `balance` chooses a bonus, so no other command can measure these."""
    return bool(evidence.details(LEVELLED_PICKS))


@measures("levelled_picks.seat_{seat}.{figure}", each(seats), LEVELLED_PICKS, _has_levelled)
def with_bonus(evidence: Evidence, seat: int) -> Figures:
    return {"win_share": evidence.sums(LEVELLED_PICKS).mean("win_share", "win", seat=seat)}
