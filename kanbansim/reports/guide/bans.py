"""What you cannot do without: the cost of giving up one part of the game."""

from collections.abc import Iterator

from kanbansim.reports.figures import dots, one
from kanbansim.reports.guide.chapter import EXPERIMENT, Chapter, Claim, Exhibit, GuideEvidence, is_above, is_below
from kanbansim.reports.wording import number, sentence
from kanbansim.rules.phrases import amount, listing
from kanbansim.stats.strategy.terms import BANS, BELIEFS
from kanbansim.stats.strategy.totals import BANNED
from kanbansim.stats.table import Row, Table, estimate_in, phrase

COSTLY, FREE, NEVER_DONE, INCONCLUSIVE = "costly", "free", "never done", "inconclusive"
_DEPARTMENTS = {"work_": "never working in ", "certify_": "never certifying in "}
_NOTE = (
    "One player was held to each of these, and the same deal was played without it. The bots were not trained for it, "
    "and go on preparing for what they may not do. So each cost is an upper bound: a player who planned round the ban "
    "would lose less. To ignore Sandra or the Final Goal, a bot was told that they cost and pay nothing; it may still "
    "heed them out of habit."
)


def chapter(evidence: GuideEvidence) -> Chapter:
    table = _costs(evidence)
    chart = dots(table, "{name}".format_map, one(table, "cost_pp"), "PP lost, at most", (0, evidence.margins.pp))
    exhibit = Exhibit("bans", table, EXPERIMENT, [chart], folded=True, hidden=("ban",))
    return Chapter("bans", "What you cannot do without", list(_claims(evidence, table)), [exhibit], list(_crib(table)))


def _costs(evidence: GuideEvidence) -> Table:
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
            "name": sentence(BANS[ban]),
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
    return Table("What each ban costs", _NOTE, rows, len(BANS), ("win_share",), headings)


def _judged(table: Table, *verdicts: str, kind: str = "") -> list[Row]:
    return [row for row in table.rows if row["verdict"] in verdicts and str(row["ban"]).startswith(kind)]


def _with_costs(rows: list[Row], cut: str = "") -> str:
    words = (BANS[str(row["ban"])].removeprefix(cut) for row in rows)
    costs = (number(estimate_in(row, "cost_pp").value, digits=0) for row in rows)
    return listing(f"{each} ({cost})" for each, cost in zip(words, costs, strict=True))


def _with_limits(table: Table, rows: list[Row]) -> str:
    return listing(f"{BANS[str(row['ban'])]} ({number(max(0, table.interval(row, 'cost_pp')[1]))})" for row in rows)


def _unproven(table: Table) -> list[Row]:
    """Cheapest first. None from a run that is too small to show any cost at all."""
    rows = _judged(table, FREE, INCONCLUSIVE) if _judged(table, COSTLY, FREE) else []
    return sorted(rows, key=lambda row: table.interval(row, "cost_pp")[1])


def _claims(evidence: GuideEvidence, table: Table) -> Iterator[Claim]:
    costly = _judged(table, COSTLY)
    if tasks := [row for row in costly if not str(row["ban"]).startswith(tuple(_DEPARTMENTS))]:
        yield Claim("Tasks", f"Each of these costs up to this many PP: {_with_costs(tasks)}.", EXPERIMENT, True)
    for kind, words in _DEPARTMENTS.items():
        if rows := _judged(table, COSTLY, kind=kind):
            text = f"{sentence(words)}a department costs up to this many PP: {_with_costs(rows, words)}."
            yield Claim(sentence(words.strip()), text, EXPERIMENT, kind == "certify_")
    for row in table.rows:
        if row["ban"] in BELIEFS and costly:
            text = f"{row['name']} costs {phrase(estimate_in(row, 'cost_pp'), table.tests)}."
            if row["ban"] == "sandra" and not evidence.rule_set.sandra.nice:
                more = evidence.sums(BANNED).mean("count", "penalties", ban="sandra")
                text += f" It changes the number of her penalties by {number(more.value, True)} in a game."
            yield Claim(str(row["name"]), text, EXPERIMENT)
    if unproven := _unproven(table):
        text = (
            "No cost could be shown for these, which may be parts of the game that can be skipped. The most PP that "
            f"each can cost is: {_with_limits(table, unproven)}. More --games would tighten those limits."
        )
        yield Claim("No cost shown", text, EXPERIMENT)
    if never := _judged(table, NEVER_DONE):
        names = listing(BANS[str(row["ban"])] for row in never)
        games = amount(estimate_in(never[0], "changed").count, "game")
        text = f"The bots already kept to {names} in all {games}, so it changed no move and cost exactly 0."
        yield Claim("Never done", text, EXPERIMENT)


def _crib(table: Table) -> Iterator[Claim]:
    if tasks := [row for row in _judged(table, COSTLY) if not str(row["ban"]).startswith(tuple(_DEPARTMENTS))]:
        yield Claim("PP lost, at most, by", _with_costs(tasks), EXPERIMENT)
    for kind, words in _DEPARTMENTS.items():
        if rows := _judged(table, COSTLY, kind=kind):
            yield Claim(f"By {words.strip()}", _with_costs(rows, words), EXPERIMENT)
    if unproven := _unproven(table):
        yield Claim("No cost shown (upper limit)", _with_limits(table, unproven), EXPERIMENT)
