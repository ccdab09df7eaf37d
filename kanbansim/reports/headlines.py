"""What a designer should know first: the three answers, and then any other large effect."""

from collections.abc import Iterator
from dataclasses import replace

from kanbansim.reports import answers
from kanbansim.reports.finding import ORDER, Finding
from kanbansim.reports.large_effects import large_effects
from kanbansim.reports.sections.solo import difficulty_cards, firings, solo_final_goals, solo_wins
from kanbansim.stats.estimates import LEAST_DEALS, Margins
from kanbansim.stats.evidence import RunEvidence
from kanbansim.stats.measures.games import ending
from kanbansim.stats.measures.seats import of_seat
from kanbansim.stats.table import Row, Table, estimate_in, phrase

_FIRED = {
    "week": "at the end of a week",
    "meeting": "after a meeting",
    "final_scoring": "at final scoring",
    "at_once": "at once",
}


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
    answered = [each for answer in (answers.seats, answers.tiles, answers.awards) for each in answer(evidence, margins)]
    others = [*large_effects(evidence, margins), *_solo_tiles(evidence, margins)]
    if evidence.players == 1:  # a solo player's own questions come first, in one list
        answered = [replace(each, question="") for each in answered]
    return [
        *_solo_wins(evidence, margins),
        *_hardest_card(evidence, margins),
        *answered,
        *sorted(others, key=lambda finding: (ORDER.index(finding.verdict), -finding.size)),
    ]


def _worst(table: Table, column: str, par: float, margins: Margins) -> list[tuple[Row, Finding]]:
    """Every unbalanced row, or failing that the one nearest to being so. Each finding is yet to be put into words."""
    found = []
    for row in table.rows if len(table.rows) > 1 else ():
        estimate = estimate_in(row, column)
        found.append(
            (row, Finding("", "", estimate, table.tests, str(row["verdict"]), margins.multiples(estimate, par)))
        )
    found.sort(key=lambda each: (ORDER.index(each[1].verdict), -each[1].size))
    return [each for each in found if each[1].verdict == "unbalanced"] or found[:1]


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
