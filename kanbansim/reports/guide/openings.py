"""The opening book: the starting spaces, and the workstations of the first days."""

import math
from collections.abc import Iterator

from kanbansim.experiments.openings import OPENING_DAYS, WORKSTATIONS, above_the_lot
from kanbansim.measures.starting_spaces import space_gain, space_worth, spaces, were_dealt
from kanbansim.reports.figures import Chart, dots, one
from kanbansim.reports.finding import Finding
from kanbansim.reports.guide.evidence import GuideEvidence, share, shown_by_experiment
from kanbansim.reports.report import Shown, Topic
from kanbansim.rules.phrases import listing
from kanbansim.rules.terms import WORKSTATION_NAMES, title
from kanbansim.stats.estimates import Estimate, is_above, is_below, unmeasured
from kanbansim.stats.sums import Keys
from kanbansim.stats.table import Row, Table, estimate_in, number, number_in

TOPIC = Topic[GuideEvidence]("openings", "The opening book", place=30)
STRONG, WEAK, TRAP, SITUATIONAL = "strong", "weak", "trap", "situational"
_DAYS = range(1, OPENING_DAYS + 1)
_TESTS = len(WORKSTATION_NAMES)  # the options of one choice
_OFTEN = 0.15  # of the times that a workstation is open: half as much again as a draw would give it
_SELDOM_OPEN = 0.1  # of the times that the commonest is: such a workstation is left out
_LINES_SHOWN = 3
_HEADINGS = {
    "starting_space": "Space",
    "value_pp": "Worth, PP",
    "chosen": "Chosen when open",
    "when_chosen_pp": "Worth where chosen, PP",
}
_NOTE = (
    f"On one of the first {OPENING_DAYS} days each player's workstation was drawn by lot, and the bot played on from "
    "there. Worth is against the average of those that were open. A strong one is measurably above that average, and a "
    "weak one below. A trap is often chosen, yet is no better than average and measurably worse than another. It is "
    "only situational if it does beat the average in the positions where the bots choose it. Those that are seldom "
    "open are left out."
)


def _space_chart(table: Table) -> Chart:
    return dots(table, "Space {starting_space} ({gain})".format_map, one(table, "value_pp"), "Worth, PP", (0, 0))


@TOPIC.section(_space_chart, were_dealt, basis="experiment")
def starting_spaces(evidence: GuideEvidence) -> Table:
    rows: list[Row] = [
        {
            "starting_space": space,
            "gain": space_gain(evidence, space),
            "value_pp": worth["lead"],
            "win_share": worth["win_share"],
        }
        for space in spaces(evidence)
        for worth in [space_worth(evidence, space)]
    ]
    note = (
        "The spaces were dealt by lot, and the bots then played freely. Worth is against the average space. "
        "Space 1 is the leftmost."
    )
    return Table("Starting spaces", note, rows, len(rows), ("value_pp",), _HEADINGS)


def _chart(table: Table) -> Chart:
    rows = sorted(table.rows, key=lambda row: WORKSTATION_NAMES.index(str(row["workstation"])))
    series = {f"Day {day}": ("value_pp", [row for row in rows if row["day"] == day]) for day in _DAYS}
    return dots(table, _name, series, "PP above the average open workstation", (0, 0))


@TOPIC.section(_chart, shown=Shown.FOLDED, basis="experiment")
def first_days(evidence: GuideEvidence) -> Table:
    return _table("The first days, from any space", _NOTE, _workstations(evidence))


def _from_space(evidence: GuideEvidence, book: Table, space: int) -> Table:
    rows = [row for row in book.rows if row["starting_space"] == space]
    return _table(f"From space {space} ({space_gain(evidence, space)})", "", rows)


def _by_space(evidence: GuideEvidence, book: Table) -> list[Table]:
    return [_from_space(evidence, book, space) for space in spaces(evidence)]


@TOPIC.section(_chart, shown=Shown.FOLDED, hidden=("starting_space",), split=_by_space, basis="experiment")
def openings(evidence: GuideEvidence) -> Table:
    rows = [row for space in spaces(evidence) for row in _workstations(evidence, starting_space=space)]
    return _table("The opening book", _NOTE, rows)


def crib(evidence: GuideEvidence) -> Iterator[Finding]:
    overall = first_days(evidence)
    for row in _ranked_spaces(evidence):
        space, worth = number_in(row, "starting_space"), number(estimate_in(row, "value_pp").value, True)
        advice = _strong(_from_space(evidence, openings(evidence), space), 2)
        yield shown_by_experiment(f"Space {space} ({row['gain']}), {worth} PP", advice)
    for day in _DAYS:
        if weak := _listed(overall, day, WEAK, 3):
            yield shown_by_experiment(f"Weak on day {day}", weak)
    if traps := [f"{_name(row)} on day {row['day']}" for row in overall.rows if row["verdict"] == TRAP]:
        yield shown_by_experiment("Traps", listing(traps))


def _table(heading: str, note: str, rows: list[Row]) -> Table:
    return Table(heading, note, rows, _TESTS, ("value_pp", "when_chosen_pp"), _HEADINGS)


def _workstations(evidence: GuideEvidence, **space: int) -> list[Row]:
    sums, rows = evidence.sums(WORKSTATIONS), []
    for day in _DAYS:
        where: dict[str, Keys] = {**space, "day": day}
        worths = {name: above_the_lot(sums, **where, workstation=name) for name in WORKSTATION_NAMES}
        least = max(1, _SELDOM_OPEN * max(worth.count for worth in worths.values()))
        worths = {name: worth for name, worth in worths.items() if worth.count >= least}
        for name, worth in sorted(worths.items(), key=lambda each: -each[1].value):
            chosen = sums.mean("rate", "chosen", **where, workstation=name)
            is_often = chosen.value >= _OFTEN
            when_chosen = above_the_lot(sums, **where, workstation=name, wanted=True) if is_often else unmeasured("pp")
            verdict = opening_verdict(worth, list(worths.values()), when_chosen, evidence.margins.pp)
            figures: Row = {"value_pp": worth, "verdict": verdict, "chosen": chosen, "when_chosen_pp": when_chosen}
            row: Row = {**space, "day": day, "workstation": name, **figures}
            rows.append(row)
    return rows


def opening_verdict(worth: Estimate, all_open: list[Estimate], when_chosen: Estimate, margin: float) -> str:
    if when_chosen.count and worth.value <= margin and any(is_above(each - worth, margin, _TESTS) for each in all_open):
        return SITUATIONAL if is_above(when_chosen, 0) else TRAP
    return STRONG if is_above(worth, 0, _TESTS) else WEAK if is_below(worth, 0, _TESTS) else ""


def _name(row: Row) -> str:
    department, _, place = str(row["workstation"]).partition("_")
    return f"{title(department)} {place}"


def _listed(table: Table, day: int, verdict: str, most: int | None = None) -> str:
    rows = [row for row in table.rows if row["day"] == day and row["verdict"] == verdict]
    rows.sort(key=lambda row: -abs(estimate_in(row, "value_pp").value))
    return ", ".join(f"{_name(row)} ({number(estimate_in(row, 'value_pp').value, True, 0)})" for row in rows[:most])


def _strong(table: Table, most: int) -> str:
    days = [f"day {day}, {strong}" for day in _DAYS if (strong := _listed(table, day, STRONG, most))]
    return "; ".join(days) or "no workstation is measurably above the average"


def _ranked_spaces(evidence: GuideEvidence) -> list[Row]:
    """Those that were measured, the best first."""
    rows = (row for row in starting_spaces(evidence).rows if estimate_in(row, "value_pp").count)
    return sorted(rows, key=lambda row: -estimate_in(row, "value_pp").value)


@TOPIC.findings
def _space_claims(evidence: GuideEvidence) -> Iterator[Finding]:
    ranked = _ranked_spaces(evidence)
    if len(ranked) > 1:
        worths = [estimate_in(row, "value_pp") for row in ranked]
        each = listing(
            f"space {row['starting_space']} ({row['gain']}) {number(worth.value, True)}"
            for row, worth in zip(ranked, worths, strict=True)
        )
        differ = is_above(worths[0] - worths[-1], 0, math.comb(len(ranked), 2))
        lead = "The starting spaces are not equal" if differ else "No starting space is measurably better than another"
        yield shown_by_experiment("Starting spaces", f"{lead}. In PP, they are worth: {each}.")


@TOPIC.findings
def _day_claims(evidence: GuideEvidence) -> Iterator[Finding]:
    overall = first_days(evidence)
    for day in _DAYS:
        lists = {"above it": _listed(overall, day, STRONG), "below it": _listed(overall, day, WEAK)}
        if advice := "; ".join(f"{side} are {names}" for side, names in lists.items() if names):
            yield shown_by_experiment(
                f"Day {day}", f"On day {day}, in PP against a workstation drawn by lot: {advice}."
            )


@TOPIC.findings
def _trap_claims(evidence: GuideEvidence) -> Iterator[Finding]:
    """A space's own row is named only if it is not so from every space."""
    overall, book = first_days(evidence), openings(evidence)
    leads = {
        TRAP: "These are traps, often chosen and worth little",
        SITUATIONAL: "These are often chosen, but pay only in positions that suit them",
    }
    for verdict, lead in leads.items():
        anywhere = {(row["day"], row["workstation"]): row for row in overall.rows if row["verdict"] == verdict}
        some = [
            row for row in book.rows if row["verdict"] == verdict and (row["day"], row["workstation"]) not in anywhere
        ]
        if rows := [*anywhere.values(), *some]:
            yield shown_by_experiment(verdict.capitalize(), f"{lead}: {'; '.join(map(_as_trap, rows))}.")
        elif verdict == TRAP and any(row["verdict"] for row in overall.rows):
            yield shown_by_experiment("Trap", "No workstation that the bots often choose could be shown to be a trap.")


@TOPIC.findings
def _book_claims(evidence: GuideEvidence) -> Iterator[Finding]:
    for space, table in enumerate(_by_space(evidence, openings(evidence)), 1):
        if table.rows:
            yield shown_by_experiment(f"Space {space}", f"{table.title}: {_strong(table, 3)}.")


def _as_trap(row: Row) -> str:
    space = f" from space {row['starting_space']}" if "starting_space" in row else ""
    figures = f"chosen {share(estimate_in(row, 'chosen'))}, worth {number(estimate_in(row, 'value_pp').value, True)} PP"
    return f"{_name(row)} on day {row['day']}{space} ({figures})"


@TOPIC.section(basis="correlation")
def opening_lines(evidence: GuideEvidence) -> Table:
    sums, rows = evidence.days.lines, []
    for space in sums.numbers("starting_space"):
        everyone = sums.totals("rows", starting_space=space)
        counts = {
            line: sums.totals("rows", starting_space=space, line=line)
            for line in sums.names("line", starting_space=space)
        }
        for line in sorted(counts, key=lambda line: -counts[line].sum())[:_LINES_SHOWN]:
            row: Row = {
                "starting_space": space,
                "line": line,
                "chosen": sums.ratio("rate", counts[line], everyone),
                "lead": sums.mean("pp", "lead", starting_space=space, line=line) - sums.mean("pp", "lead"),
            }
            rows.append(row)
    note = "Where the bots went when they chose freely, and how those players finished against the average."
    headings = {"starting_space": "Space", "line": f"Days 1 to {OPENING_DAYS}", "chosen": "Played"}
    return Table("The commonest openings", note, rows, signed=("lead",), headings=headings)
