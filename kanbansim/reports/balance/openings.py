"""Openings and garage tiles, each measured by experiment."""

import math
from collections.abc import Iterator

from kanbansim.experiments.awards_and_garages import GARAGE_TILES
from kanbansim.experiments.first_workstations import FIRST_WORKSTATIONS
from kanbansim.experiments.starting_spaces import SPACES
from kanbansim.measures.awards import garage_worth
from kanbansim.measures.evidence import RunEvidence
from kanbansim.measures.family import with_rivals
from kanbansim.measures.first_workstations import workstation_worth
from kanbansim.measures.seats import seats
from kanbansim.measures.starting_spaces import space_gain, space_worth, spaces, were_dealt, worth_to_seat
from kanbansim.reports.balance.awards import WORTHS, worth_chart
from kanbansim.reports.balance.next_steps import COMPARED
from kanbansim.reports.finding import Figure, Finding, in_words
from kanbansim.reports.report import Shown, Topic
from kanbansim.rules.terms import WORKSTATION_NAMES
from kanbansim.stats.estimates import LEAST_DEALS, is_above
from kanbansim.stats.table import Row, Table, phrase

TOPIC = Topic[RunEvidence]("openings", "Openings and garages", place=50)


@TOPIC.section(applies=were_dealt)
def assigned_spaces(evidence: RunEvidence) -> Table:
    rows: list[Row] = [
        {"space": space, "gain": space_gain(evidence, space), **space_worth(evidence, space)}
        for space in spaces(evidence)
    ]
    note = (
        "From games in which the spaces were dealt by lot, so it is a tip for players and no verdict on the seats. The "
        "lead is the holder's final PP above the rivals' mean."
    )
    return Table("What each starting space is worth", note, rows, len(rows), ("lead",))


@TOPIC.section(applies=were_dealt, shown=Shown.FOLDED)
def starting_spaces(evidence: RunEvidence) -> Table:
    rows: list[Row] = [
        {"seat": seat, "space": space, "gain": space_gain(evidence, space), **worth_to_seat(evidence, seat, space)}
        for seat in evidence.sums(SPACES).numbers("seat")
        for space in spaces(evidence)
    ]
    note = "From the same games, against that seat's average space. The bots chose in the games of the run itself."
    return Table("Starting spaces by seat", note, rows, len(rows), WORTHS)


@TOPIC.findings
def _tip(evidence: RunEvidence) -> Iterator[Finding]:
    """Who gets a space depends on how everyone picks, so this is no verdict on the seats."""
    ranked = sorted(spaces(evidence), key=lambda space: space_worth(evidence, space)["lead"].value)
    (worst, *_, best), tests = ranked[:1] + ranked, len(ranked)
    least, most = (space_worth(evidence, space) for space in (worst, best))
    if not with_rivals(evidence) or worst == best or min(least["lead"].deals, most["lead"].deals) < LEAST_DEALS:
        return
    text = (
        f"A tip for players: when the starting spaces are dealt by lot, space {best} ({space_gain(evidence, best)}) "
        f"wins {phrase(most['win_share'], tests)} of games, and space {worst} ({space_gain(evidence, worst)}) wins "
        f"{phrase(least['win_share'], tests)}."
    )
    if not is_above(most["lead"] - least["lead"], 0, math.comb(tests, 2)):  # any two might have been the ends
        text += " That gap may be luck."
    fair = (1 / evidence.players,) * 2
    claim = f"space {best} wins {in_words(most['win_share'], fair, *COMPARED)} a fair share"
    yield Finding("starting_spaces", text, "measured", Figure(most["win_share"], tests, fair, claim=claim))


@TOPIC.section(shown=Shown.FOLDED)
def first_workstations(evidence: RunEvidence) -> Table:
    rows: list[Row] = [
        {"seat": seat, "workstation": name, **workstation_worth(evidence, seat, name)}
        for seat in seats(evidence)
        for name in WORKSTATION_NAMES
        if name in evidence.sums(FIRST_WORKSTATIONS).names("arm", seat=seat)
    ]
    note = (
        "Each workstation open to a seat is forced in a copy of the game, and measured against the bot's own choice "
        "there. They are open in different games, so two rows need not compare like with like."
    )
    return Table("Day-1 workstations", note, rows, tests=len(rows), signed=WORTHS)


@TOPIC.section(worth_chart("{tile}"))
def garage_values(evidence: RunEvidence) -> Table:
    sums = evidence.sums(GARAGE_TILES)
    gains = [arm for arm in sums.names("arm") if not sums.totals("reference", arm=arm).any()]
    rows: list[Row] = [{"tile": gain, **garage_worth(evidence, gain)} for gain in gains]
    note = "As for Awards: whenever a garage tile pays, each copy of the game grants one tile's gain or nothing."
    return Table("What each garage tile is worth", note, rows, tests=len(rows), signed=WORTHS)
