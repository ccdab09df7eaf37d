"""Seats and bots: who wins."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from kanbansim.measures import seats as measured
from kanbansim.measures.evidence import PLAYERS, SECOND_OPINION, STYLES, Evidence, RunEvidence
from kanbansim.measures.family import Figures, with_rivals
from kanbansim.measures.seat_verdict import advise_on_seats
from kanbansim.reports.balance.large_effects import largest_in
from kanbansim.reports.balance.seat_answer import confounding, for_whom, seat_answer
from kanbansim.reports.figures import Chart, dots, one
from kanbansim.reports.finding import Finding
from kanbansim.reports.report import Shown, Topic
from kanbansim.stats.estimates import BALANCE, unmeasured
from kanbansim.stats.panel import agreement
from kanbansim.stats.table import NO_TABLE, Cell, Row, Table, number_in

TOPIC = Topic[RunEvidence]("seats", "Seats", place=20)


def _against_par(evidence: RunEvidence, figures: Figures, tests: int) -> Row:
    share, par = figures["win_share"], 1 / evidence.players
    verdict = BALANCE[evidence.margins.side(share, par, tests)]
    return {"win_share": share, "verdict": verdict, **agreement(share, par, evidence.margins), "pp": figures["pp"]}


def _seat_rows(evidence: RunEvidence, tests: int) -> list[Row]:
    return [
        {"seat": seat, **_against_par(evidence, measured.of_seat(evidence, seat), tests)}
        for seat in measured.seats(evidence)
    ]


def _win_share_chart(label: str) -> Callable[[Table], Chart]:
    axis = "Win share (the band is near enough to fair)"
    return lambda table: dots(table, label.format_map, one(table, "win_share"), axis, table.band)


@TOPIC.section(_win_share_chart("Seat {seat}"), with_rivals)
def seats(evidence: RunEvidence) -> Table:
    count, other = evidence.players, evidence.second_opinion
    rows = _seat_rows(evidence, count)
    if other:
        rows = [{**row, SECOND_OPINION: measured.of_seat(other, seat)["win_share"]} for seat, row in enumerate(rows, 1)]
    heading = "Win share by seat" + f", {for_whom(evidence)}" * (not evidence.is_mixed_panel)
    note = f"A fair share is {1 / count:.1%}, and a shared win is split.{confounding(evidence)}"
    if other:
        note += f" The {SECOND_OPINION} bot plays copies of itself, so its figures may be down to its own habits."
    return Table(heading, note, rows, tests=count, band=(1 / count, evidence.margins.win_share))


def _by_player_count(evidence: RunEvidence) -> dict[int, RunEvidence]:
    runs = [evidence, *(rerun for name, rerun in evidence.reruns.items() if name.startswith(PLAYERS))]
    return {each.players: each for each in sorted(runs, key=lambda each: each.players)}


def _can_level(evidence: Evidence) -> bool:
    return with_rivals(evidence) and not evidence.is_mostly_cut_off


@TOPIC.section(applies=_can_level, shown=Shown.FOLDED)
def levelling(evidence: RunEvidence) -> Table:
    counts = _by_player_count(evidence)
    advice = {players: advise_on_seats(evidence, each, evidence.margins) for players, each in counts.items()}
    rows, tests = [], sum(counts)
    for players, each in counts.items():
        bonus, trial = advice[players].bonus, advice[players].trial
        for place, seat in enumerate(measured.seats(each)):
            row: dict[str, Cell] = {
                "players": players,
                "seat": seat,
                **measured.to_par(each, seat),
                "seat_bonus": bonus[place] if bonus else None,
            }
            if trial:
                row |= {
                    "levelled_win_share": trial.fresh.shares[place],
                    "verdict": BALANCE[evidence.margins.side(trial.fresh.shares[place], 1 / players, tests)],
                    "outsiders_win_share": trial.outsiders_without.shares[place],
                    "outsiders_levelled_win_share": trial.outsiders_with.shares[place],
                }
            elif any(other.trial for other in advice.values()):
                row |= {"levelled_win_share": unmeasured("win_share"), "verdict": None}
                row |= dict.fromkeys(("outsiders_win_share", "outsiders_levelled_win_share"), unmeasured("win_share"))
            rows.append(row)
    note = (
        "The PP that would level a seat are worked out from how often a few PP change the winner. They are rough, and "
        "no advice. A seat bonus is given only for unbalanced seats, once it has helped on fresh deals and for "
        "outsiders, which are bots that are not in the panel. It goes in setup.seat_bonus, in place of any there now."
    )
    headings = {
        "levelled_win_share": "With the bonus tried",
        "outsiders_win_share": "Outsiders without it",
        "outsiders_levelled_win_share": "Outsiders with it",
    }
    heading = "The seats' edges in PP" + f", {for_whom(evidence)}" * (not evidence.is_mixed_panel)
    return Table(heading, note, rows, tests, ("pp_to_par",), headings, "levelled_win_share")


@TOPIC.section(applies=with_rivals)
def seats_by_player_count(evidence: RunEvidence) -> Table:
    counts = _by_player_count(evidence)
    if len(counts) == 1:
        return NO_TABLE
    tests = sum(counts)
    rows = [{"players": count, **row} for count, each in counts.items() for row in _seat_rows(each, tests)]
    return Table("Seats at each player count", "", rows, tests=tests)


@TOPIC.section(_win_share_chart("{bot}"), with_rivals)
def bots(evidence: RunEvidence) -> Table:
    count = len(evidence.bots)
    if count == 1:
        return NO_TABLE
    rows = [{"bot": bot, **_against_par(evidence, measured.of_bot(evidence, bot), count)} for bot in evidence.bots]
    note = f"How often a seat wins when this bot plays it.{confounding(evidence)}"
    return Table("Win share by bot", note, rows, tests=count, band=(1 / evidence.players, evidence.margins.win_share))


@TOPIC.section(applies=with_rivals, shown=Shown.NOT)
def seats_by_bot(evidence: RunEvidence) -> Table:
    rows: list[Row] = [
        {"seat": seat, "bot": bot, **measured.of_bot_in_seat(evidence, bot, seat)}
        for bot in evidence.bots
        for seat in evidence.tallies.seats.numbers("seat", bot=bot)
    ]
    return Table("Win share by seat and bot", "", rows)


@TOPIC.section(_win_share_chart("{bot}"), with_rivals)
def styles(evidence: RunEvidence) -> Table:
    table = bots(evidence.reruns[STYLES]) if STYLES in evidence.reruns else NO_TABLE
    return replace(table, title="Does one style dominate?", note="The styles at one table, in every seating.")


@TOPIC.findings
def _findings(evidence: RunEvidence) -> Iterator[Finding]:
    if not with_rivals(evidence):
        return
    yield seat_answer(evidence)
    text = "The {bot} bot wins {figure} of its games, where {par:.1%} is an equal share."
    for table in (bots(evidence), styles(evidence)):
        yield from largest_in(table, evidence, "bots", "win_share", text, lambda _: 1 / evidence.players)
    table = seats_by_player_count(evidence)
    yield from largest_in(
        replace(table, rows=[row for row in table.rows if row["players"] != evidence.players]),
        evidence,
        "seats_by_player_count",
        "win_share",
        "With {players} players, seat {seat} wins {figure} of its games, where {par:.1%} is fair.",
        lambda row: 1 / number_in(row, "players"),
    )
