"""Seats and bots: who wins."""

from collections.abc import Callable
from dataclasses import replace

from kanbansim.reports.figures import Chart, dots, one
from kanbansim.reports.section import Shown, Topic
from kanbansim.rules.phrases import gain_phrase, listing
from kanbansim.stats.estimates import BALANCE, Margins, unmeasured
from kanbansim.stats.evidence import PLAYERS, SECOND_OPINION, STYLES, Evidence, RunEvidence
from kanbansim.stats.measures import assignments
from kanbansim.stats.measures import seats as measured
from kanbansim.stats.measures.family import Figures, with_rivals
from kanbansim.stats.panel import agreement
from kanbansim.stats.seat_verdict import advise_on_seats
from kanbansim.stats.table import NO_TABLE, Cell, Row, Table

TOPIC = Topic("seats", "Seats", place=20)


def confounding(evidence: RunEvidence) -> str:
    """A warning to append, if some bot never sat in some seat."""
    rotated = all(len(evidence.tallies.seats.numbers("seat", bot=bot)) == evidence.players for bot in evidence.bots)
    return "" if rotated else " The bots did not play every seat, so a seat's effect cannot be told from its bot's."


def for_whom(evidence: Evidence) -> str:
    """Whose seats they are, if they are not a mixed panel's."""
    if evidence.is_panel:
        return "among copies of one bot"
    return f"for the {listing(evidence.bots)} bot{'s' * (len(evidence.bots) > 1)}"


def _against_par(evidence: RunEvidence, figures: Figures, margins: Margins, tests: int) -> Row:
    share, par = figures["win_share"], 1 / evidence.players
    verdict = BALANCE[margins.side(share, par, tests)]
    return {"win_share": share, "verdict": verdict, **agreement(share, par, margins), "pp": figures["pp"]}


def _seat_rows(evidence: RunEvidence, margins: Margins, tests: int) -> list[Row]:
    return [
        {"seat": seat, **_against_par(evidence, measured.of_seat(evidence, seat), margins, tests)}
        for seat in measured.seats(evidence)
    ]


def _win_share_chart(label: str) -> Callable[[Table], Chart]:
    axis = "Win share (the band is near enough to fair)"
    return lambda table: dots(table, label.format_map, one(table, "win_share"), axis, table.band)


@TOPIC.section(_win_share_chart("Seat {seat}"), with_rivals)
def seats(evidence: RunEvidence, margins: Margins) -> Table:
    count, other = evidence.players, evidence.second_opinion
    rows = _seat_rows(evidence, margins, count)
    if other:
        rows = [{**row, SECOND_OPINION: measured.of_seat(other, seat)["win_share"]} for seat, row in enumerate(rows, 1)]
    heading = "Win share by seat" + f", {for_whom(evidence)}" * (not evidence.is_mixed_panel)
    note = f"A fair share is {1 / count:.1%}, and a shared win is split.{confounding(evidence)}"
    if other:
        note += f" The {SECOND_OPINION} bot plays copies of itself, so its figures may be down to its own habits."
    return Table(heading, note, rows, tests=count, band=(1 / count, margins.win_share))


def _by_player_count(evidence: RunEvidence) -> dict[int, RunEvidence]:
    runs = [evidence, *(rerun for name, rerun in evidence.reruns.items() if name.startswith(PLAYERS))]
    return {each.players: each for each in sorted(runs, key=lambda each: each.players)}


def _can_level(evidence: Evidence) -> bool:
    return with_rivals(evidence) and not evidence.is_mostly_cut_off


@TOPIC.section(applies=_can_level, shown=Shown.FOLDED)
def levelling(evidence: RunEvidence, margins: Margins) -> Table:
    counts = _by_player_count(evidence)
    advice = {players: advise_on_seats(evidence, each, margins) for players, each in counts.items()}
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
                    "verdict": BALANCE[margins.side(trial.fresh.shares[place], 1 / players, tests)],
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


@TOPIC.section(applies=assignments.were_dealt)
def assigned_spaces(evidence: RunEvidence, margins: Margins) -> Table:
    gains = evidence.rule_set.certification_track["0"]
    rows: list[Row] = [
        {"space": space, "gain": gain_phrase(gains[space - 1]), **assignments.space_worth(evidence, space)}
        for space in assignments.spaces(evidence)
    ]
    note = (
        "From games in which the spaces were dealt out, so it is a tip for players and no verdict on the seats. The "
        "lead is the holder's final PP above the rivals' mean."
    )
    return Table("What each starting space is worth", note, rows, len(rows), ("lead",))


@TOPIC.section(applies=with_rivals)
def seats_by_player_count(evidence: RunEvidence, margins: Margins) -> Table:
    counts = _by_player_count(evidence)
    if len(counts) == 1:
        return NO_TABLE
    tests = sum(counts)
    rows = [{"players": count, **row} for count, each in counts.items() for row in _seat_rows(each, margins, tests)]
    return Table("Seats at each player count", "", rows, tests=tests)


@TOPIC.section(_win_share_chart("{bot}"), with_rivals)
def bots(evidence: RunEvidence, margins: Margins) -> Table:
    count = len(evidence.bots)
    if count == 1:
        return NO_TABLE
    rows = [
        {"bot": bot, **_against_par(evidence, measured.of_bot(evidence, bot), margins, count)} for bot in evidence.bots
    ]
    note = f"How often a seat wins when this bot plays it.{confounding(evidence)}"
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
