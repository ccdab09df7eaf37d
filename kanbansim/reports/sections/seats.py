"""Seats and bots: who wins."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from kanbansim.reports.figures import Chart, dots, one
from kanbansim.reports.section import Shown, Topic
from kanbansim.rules.phrases import gain_phrase, listing
from kanbansim.stats.estimates import BALANCE, Margins, side_of, unmeasured
from kanbansim.stats.evidence import LEVELLED, PLAYERS, SECOND_OPINION, STYLES, Evidence, RunEvidence
from kanbansim.stats.levelling import levelling_bonus
from kanbansim.stats.measures import assignments
from kanbansim.stats.measures import seats as measured
from kanbansim.stats.measures.family import Figures, with_rivals
from kanbansim.stats.panel import agreement
from kanbansim.stats.seat_verdict import has_picks, judge_bonus, judge_seats, seat_bonus
from kanbansim.stats.table import NO_TABLE, Cell, Row, Table, estimate_in

TOPIC = Topic("seats", "Seats", place=20)


def confounding(evidence: RunEvidence) -> str:
    """A warning to append, if some bot never sat in some seat."""
    rotated = all(len(evidence.tallies.seats.numbers("seat", bot=bot)) == evidence.players for bot in evidence.bots)
    return "" if rotated else " The bots did not play every seat, so a seat's effect cannot be told from its bot's."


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


def _with_picks(evidence: Evidence) -> bool:
    return with_rivals(evidence) and has_picks(evidence)


@TOPIC.section(_win_share_chart("Seat {seat}"), _with_picks)
def seat_picks(evidence: RunEvidence, margins: Margins) -> Table:
    judged, worths = judge_seats(evidence, margins), assignments.space_worths(evidence)
    picks = [worths.picks(member) for member in range(len(evidence.members) or 1)]
    rows: list[Row] = []
    for seat, share, verdict in zip(measured.seats(evidence), judged.shares, judged.verdicts, strict=True):
        spaces = Counter(own[seat - 1] for own in picks if own).most_common()
        rows.append(
            {
                "seat": seat,
                "win_share": share,
                "verdict": verdict,
                **agreement(share, judged.par, margins),
                "best_space": ", ".join(f"space {space} ({count} of {len(picks)})" for space, count in spaces),
                "self_play_gap": assignments.with_best_picks(evidence, seat)["self_play_gap"],
            }
        )
    gaps = [estimate_in(row, "self_play_gap") for row in rows]
    differ = [f"seat {seat}" for seat, gap in enumerate(gaps, 1) if side_of(gap, 0, 0, len(gaps)) == "outside"]
    note = (
        "A seat decides who picks a starting space first. So the spaces were dealt out at random, to measure what each "
        "is worth. These are the wins if every seat then takes the best space left. “Change if bots pick” checks that "
        "against games in which the bots pick for themselves, and "
        + (f"the two differ for {listing(differ)}." if differ else "no seat differs measurably.")
    )
    headings = {"self_play_gap": "Change if bots pick", "best_space": "Best pick, by member"}
    band = judged.par, margins.win_share
    return Table(
        "Seats with the best picks", note, rows, len(rows), ("self_play_gap",), headings, "self_play_gap", band
    )


def _by_player_count(evidence: RunEvidence) -> dict[int, RunEvidence]:
    runs = [evidence, *(rerun for name, rerun in evidence.reruns.items() if name.startswith(PLAYERS))]
    return {each.players: each for each in sorted(runs, key=lambda each: each.players)}


def _can_level(evidence: Evidence) -> bool:
    return with_rivals(evidence) and not evidence.is_mostly_cut_off


@TOPIC.section(applies=_can_level, shown=Shown.FOLDED)
def levelling(evidence: RunEvidence, margins: Margins) -> Table:
    counts = _by_player_count(evidence)
    rows, tests = [], sum(counts)
    for players, each in counts.items():
        if evidence.is_panel:
            checked = judge_bonus(each, margins)
            bonus, shares = seat_bonus(each, margins), checked.shares if checked else []
        else:
            check = evidence.reruns.get(f"{LEVELLED}-{players}")
            bonus = check.rule_set.setup.seat_pp if check else levelling_bonus(each.tallies)
            shares = [measured.of_seat(check, seat)["win_share"] for seat in measured.seats(check)] if check else []
        for seat in measured.seats(each):
            to_par = (assignments.with_best_picks if has_picks(each) else measured.to_par)(each, seat)["pp_to_par"]
            row: dict[str, Cell] = {
                "players": players,
                "seat": seat,
                "pp_to_par": to_par,
                "seat_bonus": bonus[seat - 1],
            }
            if shares:
                share = shares[seat - 1]
                row |= {"levelled_win_share": share, "verdict": BALANCE[margins.side(share, 1 / players, tests)]}
            elif evidence.is_panel or any(name.startswith(LEVELLED) for name in evidence.reruns):
                row |= {"levelled_win_share": unmeasured("win_share"), "verdict": None}
            rows.append(row)
    note = (
        "The PP that would level a seat are worked out from how often a few PP change the winner, so they are rough "
        "for a seat far from its fair share. The seat bonus is the whole PP to put in setup.seat_bonus, in place of "
        "any there now. It changes only if some seat is measurably off. A levelled win share is how often the seat won "
        "with that bonus, on fresh deals."
    )
    heading = "Starting PP that would level the seats"
    if not evidence.is_panel:
        heading, note = f"{heading} for these bots", f"This is no recommendation: other bots need other PP. {note}"
    return Table(heading, note, rows, tests=tests, signed=("pp_to_par",), judged="levelled_win_share")


@TOPIC.section(applies=_with_picks, shown=Shown.FOLDED)
def assigned_spaces(evidence: RunEvidence, margins: Margins) -> Table:
    gains = evidence.rule_set.certification_track["0"]
    rows: list[Row] = [
        {"space": space, "gain": gain_phrase(gains[space - 1]), **assignments.space_worth(evidence, space)}
        for space in assignments.spaces(evidence)
    ]
    note = "From games in which the spaces were dealt out. The lead is the holder's final PP above the rivals' mean."
    return Table("What each starting space is worth", note, rows, signed=("lead",))


@TOPIC.section(_win_share_chart("Seat {seat}"), with_rivals)
def seats(evidence: RunEvidence, margins: Margins) -> Table:
    count, other = evidence.players, evidence.second_opinion
    rows = _seat_rows(evidence, margins, count)
    if other:
        rows = [{**row, SECOND_OPINION: measured.of_seat(other, seat)["win_share"]} for seat, row in enumerate(rows, 1)]
    whose = "as the members pick" if evidence.is_panel else f"for {listing(evidence.bots)} bots"
    note = f"A fair share is {1 / count:.1%}, and a shared win is split.{confounding(evidence)}"
    return Table(f"Win share by seat, {whose}", note, rows, tests=count, band=(1 / count, margins.win_share))


@TOPIC.section(applies=with_rivals)
def seats_by_player_count(evidence: RunEvidence, margins: Margins) -> Table:
    counts = _by_player_count(evidence)
    if len(counts) == 1:
        return NO_TABLE
    tests = sum(counts)
    rows: list[Row] = []
    for count, each in counts.items():
        for seat, share in enumerate(judge_seats(each, margins).shares, 1):
            figures = measured.of_seat(each, seat) | {"win_share": share}
            rows.append({"players": count, "seat": seat, **_against_par(each, figures, margins, tests)})
    note = "Win shares assume that each seat takes the best starting space left. For the PP, the bots chose their own."
    return Table("Seats at each player count", note * has_picks(evidence), rows, tests=tests)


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
