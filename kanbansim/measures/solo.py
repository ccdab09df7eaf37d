"""What a solo player asks: how often one wins, why one is fired, and what each tile and difficulty card costs."""

from kanbansim.experiments.difficulty import DIFFICULTY, HANDS, NO_CARDS
from kanbansim.measures.evidence import Evidence
from kanbansim.measures.family import Figures, each, measures, solo
from kanbansim.measures.final_goals import extra_win_share, tiles
from kanbansim.measures.games import days
from kanbansim.measures.seats import bots
from kanbansim.rules.ruleset import in_box
from kanbansim.rules.terms import FIRING_NAMES
from kanbansim.stats.estimates import Estimate
from kanbansim.stats.sums import Keys

WITH_CARDS = [hand for hand in HANDS if hand != NO_CARDS]


def ranks(evidence: Evidence) -> list[str]:
    return ["fired", "unranked", *in_box(evidence.rule_set.solo.ranks)]


def _share(evidence: Evidence, bot: str, **where: Keys) -> Estimate:
    sums = evidence.tallies.solo
    return sums.ratio("rate", sums.totals("rows", bot=bot, **where), sums.totals("rows", bot=bot))


@measures("bots.{bot}.{figure}", each(bots), applies=solo)
def winning(evidence: Evidence, bot: str) -> Figures:
    return {"winning_pp": evidence.tallies.solo.mean("pp", "won_pp", "win", bot=bot)}


@measures("solo_rank.{rank}", each(ranks), applies=solo)
def of_rank(evidence: Evidence, rank: str) -> Figures:
    return {"share": evidence.tallies.solo.share(solo_rank=rank)}


@measures("bots.{bot}.solo_rank.{rank}", each(bots, ranks), applies=solo)
def bot_of_rank(evidence: Evidence, bot: str, rank: str) -> Figures:
    return {"share": _share(evidence, bot, solo_rank=rank)}


@measures("bots.{bot}.fired_after.{when}.{figure}", each(bots, lambda _: FIRING_NAMES), applies=solo)
def firing(evidence: Evidence, bot: str, when: str) -> Figures:
    sums = evidence.tallies.solo
    return {
        "share": _share(evidence, bot, fired_after=when),
        "day": sums.mean("days", "fired_day", bot=bot, fired_after=when),
        "sandra_pp": sums.mean("pp", "pp_sandra", bot=bot, fired_after=when),
        "colleagues_pp": sums.mean("pp", "pp_colleagues", bot=bot, fired_after=when),
    }


@measures("firing_days.{day}.{figure}", each(days), applies=solo)
def fired_on(evidence: Evidence, day: int) -> Figures:
    return {"share": evidence.tallies.firing_days.share(fired_day=day)}


@measures("final_goals.{tile}.win_share", each(tiles), applies=solo)
def tile_against_others(evidence: Evidence, tile: str) -> Figures:
    return {"against_others": extra_win_share(evidence, tile)}


@measures("final_goals.{tile}.win_rate", each(tiles), applies=solo)
def with_tile(evidence: Evidence, tile: str) -> Figures:
    return {"win_share": evidence.tallies.seats.mean("win_share", "win", final_goal=tile)}


@measures("difficulty.{cards}", each(lambda _: WITH_CARDS), DIFFICULTY, solo)
def cost_of_cards(evidence: Evidence, cards: str) -> Figures:
    without = evidence.sums(DIFFICULTY).mean("win_share", "win", cards=NO_CARDS)
    return {"win_change": with_cards(evidence, cards)["win_share"] - without}


@measures("difficulty.{cards}.{figure}", each(lambda _: WITH_CARDS), DIFFICULTY, solo)
def with_cards(evidence: Evidence, cards: str) -> Figures:
    sums = evidence.sums(DIFFICULTY)
    return {
        "pp_change": sums.mean("pp", "pp", cards=cards) - sums.mean("pp", "pp", cards=NO_CARDS),
        "win_share": sums.mean("win_share", "win", cards=cards),
    }
