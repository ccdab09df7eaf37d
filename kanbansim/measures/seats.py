"""Seats and bots: who wins, and with what."""

from collections.abc import Iterable

from kanbansim.measures.evidence import Evidence
from kanbansim.measures.family import Figures, Items, each, measures, pairs, with_rivals
from kanbansim.measures.tallies import PAIRS
from kanbansim.stats.estimates import Estimate
from kanbansim.stats.levelling import pp_to_par
from kanbansim.stats.panel import at_equal_strength, sharing_disagreement
from kanbansim.stats.sums import Key, Keys, Sums


def seats(evidence: Evidence) -> range:
    return range(1, evidence.players + 1)


def bots(evidence: Evidence) -> list[str]:
    return evidence.bots


def sources(evidence: Evidence) -> tuple[str, ...]:
    return tuple(evidence.rule_set.pp_sources())


def _results(sums: Sums, **where: Keys) -> Figures:
    return {"win_share": sums.mean("win_share", "win", **where), "pp": sums.mean("pp", "pp", **where)}


def win_shares(sums: Sums, key: str, places: Iterable[Key]) -> list[Estimate]:
    """Of the seats, the starting spaces or the powers, between which all the wins are shared."""
    overall = sums.mean("win_share", "win")
    shares = (sums.mean("win_share", "win", **{key: place}) for place in places)
    return sharing_disagreement([at_equal_strength(share, overall) for share in shares])


@measures("{figure}.seat_{seat}", each(seats))
def of_seat(evidence: Evidence, seat: int) -> Figures:
    sums = evidence.tallies.seats
    return {"win_share": win_shares(sums, "seat", seats(evidence))[seat - 1], "pp": sums.mean("pp", "pp", seat=seat)}


def levelling_pp(evidence: Evidence) -> list[Estimate]:
    sums = evidence.tallies.seats
    shares = [sums.mean("win_share", "win", seat=seat) for seat in seats(evidence)]
    return pp_to_par(shares, sums.mean("win_share", "nudged"))


@measures("{figure}.seat_{seat}", each(seats), applies=with_rivals)
def to_par(evidence: Evidence, seat: int) -> Figures:
    return {"pp_to_par": levelling_pp(evidence)[seat - 1]}


@measures("{figure}.bot_{bot}", each(bots))
def of_bot(evidence: Evidence, bot: str) -> Figures:
    return _results(evidence.tallies.players, bot=bot)


@measures("bots.{bot}.seat_{seat}.{figure}", each(bots, seats))
def of_bot_in_seat(evidence: Evidence, bot: str, seat: int) -> Figures:
    return _results(evidence.tallies.seats, seat=seat, bot=bot)


@measures("{figure}.bot_{bot}", each(bots), PAIRS, lambda evidence: with_rivals(evidence) and len(evidence.bots) > 1)
def rating(evidence: Evidence, bot: str) -> Figures:
    from kanbansim.stats.ratings import ratings  # SciPy's solvers are slow to import

    if PAIRS not in evidence.worked_out:  # they are fitted together, and only once
        evidence.worked_out[PAIRS] = ratings(evidence.tallies.pairs, evidence.bots)
    return {"rating": evidence.worked_out[PAIRS][bot]}


@measures("bots.{bot}.ahead_of.{rival}", pairs(bots), PAIRS, with_rivals)
def ahead_of(evidence: Evidence, bot: str, rival: str) -> Figures:
    return {"ahead": evidence.tallies.pairs.mean("rate", "ahead", bot=bot, rival=rival)}


@measures("pp.{source}", each(sources))
def from_source(evidence: Evidence, source: str) -> Figures:
    players = evidence.tallies.players  # a rule set without effects is asked for theirs in a comparison
    return {"pp": players.mean("pp", f"pp_{source}") if source in sources(evidence) else players.mean("pp", "pp") * 0}


@measures("bots.{bot}.pp.{source}", each(bots, sources))
def bot_from_source(evidence: Evidence, bot: str, source: str) -> Figures:
    return {"pp": evidence.tallies.players.mean("pp", f"pp_{source}", bot=bot)}


@measures("bots.{bot}.{figure}", each(bots))
def habits(evidence: Evidence, bot: str) -> Figures:
    players = evidence.tallies.players
    counted = ("cars", "upgrades", "tested", "certifications", "awards", "speeches", "penalties")
    return {name: players.mean("count", name, bot=bot) for name in counted} | {
        "sandra_pp": players.mean("pp", "pp_sandra", bot=bot)
    }


def for_each_seat(items: Items) -> Items:
    return lambda evidence: ((seat, *item) for seat in seats(evidence) for item in items(evidence))
