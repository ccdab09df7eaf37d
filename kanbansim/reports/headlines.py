"""What a designer should know first: the three answers, and then any other large effect."""

from collections.abc import Iterator
from dataclasses import replace
from weakref import WeakKeyDictionary

from kanbansim.reports import answers
from kanbansim.reports.finding import ORDER, Finding
from kanbansim.reports.large_effects import large_effects
from kanbansim.reports.sections.solo import difficulty_cards, firings, solo_final_goals, solo_wins
from kanbansim.stats.estimates import LEAST_DEALS, Margins
from kanbansim.stats.evidence import RunEvidence
from kanbansim.stats.measures.games import ending
from kanbansim.stats.measures.seats import of_seat
from kanbansim.stats.table import estimate_in, phrase

_FIRED = {
    "week": "at the end of a week",
    "meeting": "after a meeting",
    "final_scoring": "at final scoring",
    "at_once": "at once",
}
# The findings, the check of them against reruns and the page's pictures all ask for the same headlines.
_KEPT: WeakKeyDictionary[RunEvidence, dict[Margins, list[Finding]]] = WeakKeyDictionary()


def headlines(evidence: RunEvidence, margins: Margins) -> list[Finding]:
    kept = _KEPT.setdefault(evidence, {})
    if margins not in kept:
        kept[margins] = _headlines(evidence, margins)
    return kept[margins]


def _headlines(evidence: RunEvidence, margins: Margins) -> list[Finding]:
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
        *sorted(others, key=_worst_first),
        *answers.starting_spaces(evidence, margins),
    ]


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


def _solo_tiles(evidence: RunEvidence, margins: Margins) -> list[Finding]:
    """The two most unbalanced tiles, or failing any the one nearest to being so."""
    table, found = solo_final_goals(evidence, margins), []
    for row in table.rows if len(table.rows) > 1 else ():
        gap = estimate_in(row, "against_others")
        text = (
            f"With Final Goal {row['final_goal']} ({row['asks']}) the win rate is "
            f"{phrase(gap, table.tests, signed=True)} against the other tiles."
        )
        found.append(Finding("final_goals", text, gap, table.tests, str(row["verdict"]), margins.multiples(gap)))
    found.sort(key=_worst_first)
    return [each for each in found if each.verdict == "unbalanced"][:2] or found[:1]


def _worst_first(finding: Finding) -> tuple[int, float]:
    return ORDER.index(finding.verdict), -finding.size
