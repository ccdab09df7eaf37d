"""What a designer should know first, in plain words, ranked by size."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from kanbansim.reports.sections.awards import award_values
from kanbansim.reports.sections.final_goals import achievements
from kanbansim.reports.sections.seats import bots, confounding, seats, styles
from kanbansim.reports.sections.solo import difficulty_cards, firings, solo_final_goals, solo_wins
from kanbansim.rules.phrases import listing
from kanbansim.stats.estimates import LEAST_DEALS, Estimate, Margins
from kanbansim.stats.evidence import RunEvidence
from kanbansim.stats.measures.games import ending
from kanbansim.stats.measures.seats import of_seat
from kanbansim.stats.table import Row, Table, estimate_in, phrase
from kanbansim.stats.tile_verdicts import are_tiles_balanced
from kanbansim.stats.tiles import GIFT, RARE

_FIRED = {
    "week": "at the end of a week",
    "meeting": "after a meeting",
    "final_scoring": "at final scoring",
    "at_once": "at once",
}
_ORDER = ("unbalanced", "inconclusive", "balanced")


@dataclass(frozen=True)
class Finding:
    topic: str
    text: str
    estimate: Estimate
    tests: int  # as in the table that it comes from
    verdict: str
    size: float = 0.0  # in margins, which puts PP and shares on one scale


def headlines(evidence: RunEvidence, margins: Margins) -> list[Finding]:
    days, cut_off = (ending(evidence)[name] for name in ("days.mean", "cut_off.rate"))
    if days.deals < LEAST_DEALS:
        text = f"{days.count:,} games are too few: kanbansim cannot tell whether anything is unbalanced."
        return [Finding("games", text, days, 1, "inconclusive")]
    if evidence.is_mostly_cut_off:
        text = (
            f"{phrase(cut_off)} of the games were cut off before their end: kanbansim cannot tell whether anything is "
            "unbalanced. Raise end.last_day, or look for what keeps these bots from ending a game under these rules."
        )
        return [Finding("games", text, cut_off, 1, "inconclusive")]
    judges = (_seats, _bots, _tiles, _achievements, _awards, _solo_tiles)
    judged = [finding for judge in judges for finding in judge(evidence, margins)]
    return [
        *_solo_wins(evidence, margins),
        *_hardest_card(evidence, margins),
        *sorted(judged, key=lambda finding: (_ORDER.index(finding.verdict), -finding.size)),
    ]


def _worst(table: Table, column: str, par: float, margins: Margins) -> list[tuple[Row, Finding]]:
    """Every unbalanced row, or failing that the one nearest to being so. Each finding is yet to be put into words."""
    found = []
    for row in table.rows if len(table.rows) > 1 else ():
        estimate = estimate_in(row, column)
        found.append(
            (row, Finding("", "", estimate, table.tests, str(row["verdict"]), margins.multiples(estimate, par)))
        )
    found.sort(key=lambda each: (_ORDER.index(each[1].verdict), -each[1].size))
    return [each for each in found if each[1].verdict == "unbalanced"] or found[:1]


def _win_shares(table: Table, key: str, who: str, evidence: RunEvidence, margins: Margins) -> Iterator[Finding]:
    par = 1 / evidence.players
    for row, finding in _worst(table, "win_share", par, margins):
        share, name = finding.estimate, who.format_map(row)
        figure = f"wins {phrase(share, table.tests)} of its games, against a par of {par:.1%}"
        text = {
            "unbalanced": f"{name} is {'ahead' if share.value > par else 'behind'}: it {figure}.",
            "inconclusive": f"{name} {figure}: this run cannot tell whether that is within the margin.",
            "balanced": f"No {key} is far from par. {name}, the furthest, {figure}.",
        }[finding.verdict]
        yield replace(finding, topic=f"{key}s", text=text + confounding(evidence))


def _seats(evidence: RunEvidence, margins: Margins) -> Iterator[Finding]:
    return _win_shares(seats(evidence, margins), "seat", "Seat {seat}", evidence, margins)


def _bots(evidence: RunEvidence, margins: Margins) -> Iterator[Finding]:
    section = bots if len(evidence.bots) > 1 else styles
    return _win_shares(section(evidence, margins), "bot", "The {bot} bot", evidence, margins)


def _tiles(evidence: RunEvidence, margins: Margins) -> Iterator[Finding]:
    answer = are_tiles_balanced(evidence, margins)
    size = margins.multiples(answer.estimate)
    yield Finding("final_goals", answer.text, answer.estimate, answer.tests, answer.verdict, size)


def _achievements(evidence: RunEvidence, margins: Margins) -> Iterator[Finding]:
    table = achievements(evidence, margins)
    for labels, limit, summary in (
        (("free", "gift"), GIFT, "are mostly met even with another tile in play"),
        (("impossible", "out of reach", "rare"), RARE, "are rarely or never met"),
    ):
        rows = [row for row in table.rows if row["label"] in labels]
        if rows:
            worst = max(rows, key=lambda row: abs(estimate_in(row, "met").value - 0.5))
            met = estimate_in(worst, "met")
            named = [f"{row['asks']} (tile {row['final_goal']}, {row['label']})" for row in rows]
            text = (
                f"{len(rows)} of {len(table.rows)} achievements {summary}: {listing(named)}. With its tile in play, "
                f"{phrase(met, table.tests)} of players meet “{worst['asks']}”."
            )
            yield Finding("achievements", text, met, table.tests, "unbalanced", margins.multiples(met, limit))


def _awards(evidence: RunEvidence, margins: Margins) -> Iterator[Finding]:
    table = award_values(evidence, margins)
    for row, finding in _worst(table, "above_others", 0, margins):
        lead_in = "No Award is far from the mean of the others. The" if finding.verdict == "balanced" else "The"
        worth = phrase(estimate_in(row, "value_pp"), table.tests)
        doubt = " This run cannot tell whether that is within the margin." * (finding.verdict == "inconclusive")
        text = (
            f"{lead_in} {row['award']} Award ({row['gain']}) is worth {worth}, which is "
            f"{phrase(finding.estimate, table.tests, signed=True)} against the other kinds.{doubt}"
        )
        yield replace(finding, topic="awards", text=text)


def _solo_wins(evidence: RunEvidence, margins: Margins) -> Iterator[Finding]:
    """These have no par to be judged against."""
    for row in solo_wins(evidence, margins).rows:
        wins = of_seat(evidence, 1)["win_share"] if len(evidence.bots) == 1 else estimate_in(row, "win_share")
        text = f"The {row['bot']} bot wins {phrase(wins)} of its games."
        fired = {
            _FIRED[str(each["fired_after"])]: estimate_in(each, "share")
            for each in firings(evidence, margins).rows
            if each["bot"] == row["bot"]
        }
        if fired:
            when, share = max(fired.items(), key=lambda each: each[1].value)
            text += f" In {phrase(share)} it is fired {when}."
        yield Finding("solo", text, wins, 1, "measured")


def _hardest_card(evidence: RunEvidence, margins: Margins) -> Iterator[Finding]:
    cards = difficulty_cards(evidence, margins)
    changes = [(estimate_in(row, "win_change"), row) for row in cards.rows]
    if measured := [(change, row) for change, row in changes if change.deals >= LEAST_DEALS]:
        change, row = min(measured, key=lambda each: each[0].value)
        text = (
            f"Difficulty card {row['cards']} ({row['effect']}) measured the hardest: it moves the win rate by "
            f"{phrase(change, cards.tests, signed=True)}."
        )
        yield Finding("difficulty", text, change, cards.tests, str(row["verdict"]), margins.multiples(change))


def _solo_tiles(evidence: RunEvidence, margins: Margins) -> Iterator[Finding]:
    table = solo_final_goals(evidence, margins)
    for row, finding in _worst(table, "against_others", 0, margins)[:2]:
        text = (
            f"With Final Goal {row['final_goal']} ({row['asks']}) the win rate is "
            f"{phrase(finding.estimate, table.tests, signed=True)} against the other tiles."
        )
        yield replace(finding, topic="final_goals", text=text)
