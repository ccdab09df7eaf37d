"""How games go: their length, their scores and their ends."""

from kanbansim.measures.evidence import Evidence
from kanbansim.measures.family import Figures, each, measures, with_rivals
from kanbansim.measures.tallies import MOST_MARGIN
from kanbansim.stats.bounded import median

MEDIAN_DAYS = "days.median"


def days(evidence: Evidence) -> range:
    return range(1, evidence.rule_set.end.last_day + 1)


@measures("{figure}")
def score(evidence: Evidence) -> Figures:
    return {"pp.mean": evidence.tallies.players.mean("pp", "pp")}


@measures("{figure}")
def ending(evidence: Evidence) -> Figures:
    games, lengths = evidence.tallies.games, evidence.tallies.lengths
    by_length = {length: lengths.totals("rows", days=length) for length in lengths.numbers("days")}
    return {
        "days.mean": games.mean("days", "days"),
        MEDIAN_DAYS: median(by_length, lengths.ratio),
        "weeks.mean": games.mean("count", "weeks"),
        "meetings.mean": games.mean("count", "meetings"),
        "ending.weeks": games.mean("rate", "by_weeks"),
        "ending.meetings": games.mean("rate", "by_meetings"),
        "ending.both": games.mean("rate", "by_both"),
        "cut_off.rate": games.mean("rate", "cut_off"),
    }


@measures("{figure}", applies=with_rivals)
def finish(evidence: Evidence) -> Figures:
    games = evidence.tallies.games
    return {
        "pp.winner": games.mean("pp", "winning_pp"),
        "pp.margin": games.mean("pp", "full_margin"),
        "close.rate": games.mean("rate", "close"),
        "tie_break.rate": games.mean("rate", "on_tie_break"),
        "shared.rate": games.mean("rate", "shared"),
        "comeback.rate": games.mean("rate", "comeback", "had_meeting"),
        "from_last.rate": games.mean("rate", "from_last", "had_meeting"),
    }


@measures("game_length.{days}.{figure}", each(days))
def of_length(evidence: Evidence, days: int) -> Figures:
    return {"share": evidence.tallies.lengths.share(days=days)}


@measures("winning_margins.{pp}.{figure}", each(lambda _: range(MOST_MARGIN + 1)), applies=with_rivals)
def of_margin(evidence: Evidence, pp: int) -> Figures:
    return {"share": evidence.tallies.margins.share(margin=pp)}
