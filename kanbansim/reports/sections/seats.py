"""Seats and bots: who wins."""

from collections.abc import Callable
from dataclasses import replace

from kanbansim.reports.figures import Chart, dots, one
from kanbansim.reports.section import Shown, Topic
from kanbansim.stats.estimates import BALANCE, Margins, unmeasured
from kanbansim.stats.evidence import LEVELLED, PLAYERS, STYLES, RunEvidence
from kanbansim.stats.levelling import levelling_bonus
from kanbansim.stats.measures import seats as measured
from kanbansim.stats.measures.family import Figures, with_rivals
from kanbansim.stats.table import NO_TABLE, Cell, Row, Table

TOPIC = Topic("seats", "Seats", place=20)


def confounding(evidence: RunEvidence) -> str:
    """A warning to append, if some bot never sat in some seat."""
    rotated = all(len(evidence.tallies.seats.numbers("seat", bot=bot)) == evidence.players for bot in evidence.bots)
    return "" if rotated else " The bots did not play every seat, so a seat's effect cannot be told from its bot's."


def _against_par(evidence: RunEvidence, figures: Figures, margins: Margins, tests: int) -> Row:
    verdict = BALANCE[margins.side(figures["win_share"], 1 / evidence.players, tests)]
    return {"win_share": figures["win_share"], "verdict": verdict, "pp": figures["pp"]}


def _seat_rows(evidence: RunEvidence, margins: Margins, tests: int) -> list[Row]:
    return [
        {"seat": seat, **_against_par(evidence, measured.of_seat(evidence, seat), margins, tests)}
        for seat in measured.seats(evidence)
    ]


def _win_share_chart(label: str) -> Callable[[Table], Chart]:
    axis = "Win share (the band is par and its margin)"
    return lambda table: dots(table, label.format_map, one(table, "win_share"), axis, table.band)


@TOPIC.section(_win_share_chart("Seat {seat}"), with_rivals)
def seats(evidence: RunEvidence, margins: Margins) -> Table:
    count = evidence.players
    note = f"Par is {1 / count:.1%}. A shared win is split.{confounding(evidence)}"
    rows = _seat_rows(evidence, margins, count)
    return Table("Win share by seat", note, rows, tests=count, band=(1 / count, margins.win_share))


def _by_player_count(evidence: RunEvidence) -> dict[int, RunEvidence]:
    runs = [evidence, *(rerun for name, rerun in evidence.reruns.items() if name.startswith(PLAYERS))]
    return {each.players: each for each in sorted(runs, key=lambda each: each.players)}


@TOPIC.section(applies=with_rivals)
def seats_by_player_count(evidence: RunEvidence, margins: Margins) -> Table:
    counts = _by_player_count(evidence)
    if len(counts) == 1:
        return NO_TABLE
    tests = sum(counts)
    rows = [{"players": count, **row} for count, each in counts.items() for row in _seat_rows(each, margins, tests)]
    return Table("Seats at each player count", "", rows, tests=tests)


@TOPIC.section(applies=lambda evidence: with_rivals(evidence) and not evidence.is_mostly_cut_off)
def levelling(evidence: RunEvidence, margins: Margins) -> Table:
    counts = _by_player_count(evidence)
    rows, tests = [], sum(counts)
    for players, each in counts.items():
        check = evidence.reruns.get(f"{LEVELLED}-{players}")
        bonus = check.rule_set.setup.seat_pp if check else levelling_bonus(each.tallies)
        for seat in measured.seats(each):
            row: dict[str, Cell] = {"players": players, "seat": seat, **measured.to_par(each, seat)}
            row["seat_bonus"] = bonus[seat - 1]
            if check:
                share = measured.of_seat(check, seat)["win_share"]
                row |= {"levelled_win_share": share, "verdict": BALANCE[margins.side(share, 1 / players, tests)]}
            elif any(name.startswith(LEVELLED) for name in evidence.reruns):
                row |= {"levelled_win_share": unmeasured("win_share"), "verdict": None}
            rows.append(row)
    note = (
        "PP to par is worked out from how often a few PP change the winner, so it is rough for a seat far from par. "
        "The seat bonus is that in whole PP, for setup.seat_bonus beside any other gain, and is left as it was "
        "unless some seat is measurably off par. Where a levelled win share is given, a run with that bonus on fresh "
        "deals measured it."
    )
    heading = "Starting PP that would level the seats"
    return Table(heading, note, rows, tests=tests, signed=("pp_to_par",), judged="levelled_win_share")


@TOPIC.section(_win_share_chart("{bot}"), with_rivals)
def bots(evidence: RunEvidence, margins: Margins) -> Table:
    count = len(evidence.bots)
    if count == 1:
        return NO_TABLE
    rows = [
        {"bot": bot, **_against_par(evidence, measured.of_bot(evidence, bot), margins, count)} for bot in evidence.bots
    ]
    note = f"For each seat played.{confounding(evidence)}"
    return Table("Win share by bot", note, rows, tests=count, band=(1 / evidence.players, margins.win_share))


@TOPIC.section(applies=with_rivals, shown=Shown.NOT)
def seats_by_bot(evidence: RunEvidence, margins: Margins) -> Table:
    rows: list[Row] = [
        {"seat": seat, "bot": bot, **measured.of_bot_in_seat(evidence, bot, seat)}
        for bot in evidence.bots
        for seat in evidence.tallies.seats.numbers("seat", bot=bot)
    ]
    return Table("Win share by seat and bot", "", rows)


@TOPIC.section(_win_share_chart("{bot}"), with_rivals)
def styles(evidence: RunEvidence, margins: Margins) -> Table:
    table = bots(evidence.reruns[STYLES], margins) if STYLES in evidence.reruns else NO_TABLE
    return replace(table, title="Does one style dominate?", note="The styles at one table, in every seating.")
