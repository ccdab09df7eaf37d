"""What you cannot do without: the cost of giving up one part of the game."""

from collections.abc import Iterator

from kanbansim.experiments.bans import BANNED, BANS
from kanbansim.reports.figures import Chart, dots, one
from kanbansim.reports.finding import Finding
from kanbansim.reports.guide.evidence import GuideEvidence, shown_by_experiment
from kanbansim.reports.report import Shown, Topic
from kanbansim.reports.wording import sentence
from kanbansim.rules.phrases import amount, listing
from kanbansim.stats.estimates import is_above, is_below
from kanbansim.stats.table import Row, Table, estimate_in, number, phrase

TOPIC = Topic[GuideEvidence]("bans", "What you cannot do without", place=20)
_BELIEFS = ("sandra", "final_goal")  # the bot is not stopped, but told that they pay and cost nothing
COSTLY, FREE, NEVER_DONE, INCONCLUSIVE = "costly", "free", "never done", "inconclusive"
_DEPARTMENTS = {"work_": "never working in ", "certify_": "never certifying in "}
_NOTE = (
    "One player was held to each of these, and the same deal was played without it. The bots were not trained for it, "
    "and go on preparing for what they may not do. So each cost is an upper bound: a player who planned round the ban "
    "would lose less. To ignore Sandra or the Final Goal, a bot was told that they cost and pay nothing; it may still "
    "heed them out of habit."
)


def _chart(table: Table) -> Chart:
    return dots(table, "{name}".format_map, one(table, "cost_pp"), "PP lost, at most", table.band)


@TOPIC.section(_chart, shown=Shown.FOLDED, hidden=("ban",), basis="experiment")
def bans(evidence: GuideEvidence) -> Table:
    sums, margin, rows = evidence.sums(BANNED), evidence.margins.pp, []
    for ban in BANS if sums.names("ban") else ():
        cost, changed = sums.mean("pp", "lead", ban=ban) * -1, sums.mean("rate", "changed", ban=ban)
        if not changed.value:
            verdict = NEVER_DONE
        elif is_above(cost, margin, len(BANS)):
            verdict = COSTLY
        else:
            verdict = FREE if is_below(cost, margin, len(BANS)) else INCONCLUSIVE
        row: Row = {
            "ban": ban,
            "name": sentence(BANS[ban].words),
            "cost_pp": cost,
            "verdict": verdict,
            "win_share": sums.mean("win_share", "win", ban=ban) + 0.0,
            "changed": changed,
        }
        rows.append(row)
    rows.sort(key=lambda row: -estimate_in(row, "cost_pp").value)
    headings = {
        "name": "The ban",
        "cost_pp": "PP lost, at most",
        "win_share": "Change in wins",
        "changed": "Games it changed",
    }
    return Table("What each ban costs", _NOTE, rows, len(BANS), ("win_share",), headings, band=(0, margin))


def _judged(table: Table, *verdicts: str, kind: str = "") -> list[Row]:
    return [row for row in table.rows if row["verdict"] in verdicts and str(row["ban"]).startswith(kind)]


def _costly_tasks(table: Table) -> list[Row]:
    return [row for row in _judged(table, COSTLY) if not str(row["ban"]).startswith(tuple(_DEPARTMENTS))]


def _with_costs(rows: list[Row], cut: str = "") -> str:
    words = (BANS[str(row["ban"])].words.removeprefix(cut) for row in rows)
    costs = (number(estimate_in(row, "cost_pp").value, digits=0) for row in rows)
    return listing(f"{each} ({cost})" for each, cost in zip(words, costs, strict=True))


def _with_limits(table: Table, rows: list[Row]) -> str:
    return listing(
        f"{BANS[str(row['ban'])].words} ({number(max(0, table.interval(row, 'cost_pp')[1]))})" for row in rows
    )


def _unproven(table: Table) -> list[Row]:
    """Cheapest first. None from a run that is too small to show any cost at all."""
    rows = _judged(table, FREE, INCONCLUSIVE) if _judged(table, COSTLY, FREE) else []
    return sorted(rows, key=lambda row: table.interval(row, "cost_pp")[1])


@TOPIC.findings
def _claims(evidence: GuideEvidence) -> Iterator[Finding]:
    table = bans(evidence)
    if tasks := _costly_tasks(table):
        yield shown_by_experiment("Tasks", f"Each of these costs up to this many PP: {_with_costs(tasks)}.")
    for kind, words in _DEPARTMENTS.items():
        if rows := _judged(table, COSTLY, kind=kind):
            text = f"{sentence(words)}a department costs up to this many PP: {_with_costs(rows, words)}."
            yield shown_by_experiment(sentence(words.strip()), text)
    for row in table.rows:
        if row["ban"] in _BELIEFS and _judged(table, COSTLY):
            text = f"{row['name']} costs {phrase(estimate_in(row, 'cost_pp'), table.tests)}."
            if row["ban"] == "sandra" and not evidence.rule_set.sandra.nice:
                more = evidence.sums(BANNED).mean("count", "penalties", ban="sandra")
                text += f" It changes the number of her penalties by {number(more.value, True)} in a game."
            yield shown_by_experiment(str(row["name"]), text)
    if unproven := _unproven(table):
        text = (
            "No cost could be shown for these, which may be parts of the game that can be skipped. The most PP that "
            f"each can cost is: {_with_limits(table, unproven)}. More --games would tighten those limits."
        )
        yield shown_by_experiment("No cost shown", text)
    if never := _judged(table, NEVER_DONE):
        names = listing(BANS[str(row["ban"])].words for row in never)
        games = amount(estimate_in(never[0], "changed").count, "game")
        text = f"The bots already kept to {names} in all {games}, so it changed no move and cost exactly 0."
        yield shown_by_experiment("Never done", text)


def crib(evidence: GuideEvidence) -> Iterator[Finding]:
    table = bans(evidence)
    if tasks := _costly_tasks(table):
        yield shown_by_experiment("PP lost, at most, by", _with_costs(tasks))
    for kind, words in _DEPARTMENTS.items():
        if rows := _judged(table, COSTLY, kind=kind):
            yield shown_by_experiment(f"By {words.strip()}", _with_costs(rows, words))
    if unproven := _unproven(table):
        yield shown_by_experiment("No cost shown (upper limit)", _with_limits(table, unproven))
