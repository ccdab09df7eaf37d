"""Openings and garage tiles, each measured by experiment."""

from kanbansim.reports.section import Shown, Topic
from kanbansim.reports.sections.awards import WORTHS, worth_chart
from kanbansim.rules.phrases import gain_phrase
from kanbansim.stats.estimates import Margins
from kanbansim.stats.evidence import RunEvidence
from kanbansim.stats.experiments import GARAGE_TILES
from kanbansim.stats.measures.gains import garage_worth
from kanbansim.stats.measures.openings import FIRST_WORKSTATIONS, STARTING_SPACES
from kanbansim.stats.table import Row, Table

TOPIC = Topic("openings", "Openings and garages", place=50)
_NOTE = (
    "Each choice open to a seat is forced in a copy of the game, and measured against the bot's own choice "
    "there. Choices are open in different games, so two rows need not compare like with like."
)


def space_gain(evidence: RunEvidence, space: str) -> str:
    return gain_phrase(evidence.rule_set.certification_track["0"][int(space) - 1])


@TOPIC.section()
def starting_spaces(evidence: RunEvidence, margins: Margins) -> Table:
    rows: list[Row] = [
        {
            "seat": seat,
            "space": int(space),
            "gain": space_gain(evidence, space),
            **STARTING_SPACES.worth(evidence, seat, space),
        }
        for seat, space in STARTING_SPACES.tried(evidence)
    ]
    return Table("Starting certification spaces", _NOTE, rows, tests=max(1, len(rows)), signed=WORTHS)


@TOPIC.section(shown=Shown.FOLDED)
def first_workstations(evidence: RunEvidence, margins: Margins) -> Table:
    rows: list[Row] = [
        {"seat": seat, "workstation": workstation, **FIRST_WORKSTATIONS.worth(evidence, seat, workstation)}
        for seat, workstation in FIRST_WORKSTATIONS.tried(evidence)
    ]
    return Table("Day-1 workstations", _NOTE, rows, tests=max(1, len(rows)), signed=WORTHS)


@TOPIC.section(worth_chart("{tile}"))
def garage_values(evidence: RunEvidence, margins: Margins) -> Table:
    sums = evidence.sums(GARAGE_TILES)
    gains = [arm for arm in sums.names("arm") if not sums.totals("reference", arm=arm).any()]
    rows: list[Row] = [{"tile": gain, **garage_worth(evidence, gain)} for gain in gains]
    note = "As for Awards: whenever a garage tile pays, each copy of the game grants one tile's gain or nothing."
    return Table("What each garage tile is worth", note, rows, tests=len(rows), signed=WORTHS)
