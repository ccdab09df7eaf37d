"""How winners play, beside last place."""

from collections.abc import Iterator

from kanbansim.measures.day_tallies import COUNTS, LAST, WINNER
from kanbansim.reports.figures import Chart, curves, dots, one
from kanbansim.reports.finding import Finding
from kanbansim.reports.guide.evidence import GuideEvidence, correlation, share
from kanbansim.reports.report import Shown, Topic
from kanbansim.reports.wording import sentence
from kanbansim.rules.phrases import listing
from kanbansim.rules.terms import DEPARTMENT_NAMES, title
from kanbansim.stats.estimates import Kind, is_above, is_below, unmeasured
from kanbansim.stats.table import Row, Table, estimate_in, number

TOPIC = Topic[GuideEvidence]("winners", "How winners play", place=40)
PLACES = {WINNER: "Winners", LAST: "Last place"}
_NOUNS = {
    "cars": "cars",
    "tested": "Tested Designs",
    "upgrades": "upgrades",
    "training": "training steps",
    "certifications": "certifications",
}
_HEADINGS = {name: sentence(noun) for name, noun in _NOUNS.items()} | PLACES
_SOURCES = {"tested": "Tested Designs", "weeks": "the ends of weeks", "final_goal": "the Final Goal"}
_MANY_GAMES = 0.5  # a day is shown while so many games go on after it; later ones would be of long games alone
_COMMON_ORDER = 0.03  # of the players


def usual_evenings(evidence: GuideEvidence) -> list[int]:
    sums = evidence.days.race
    games = {day: sums.totals("rows", day=day).sum() for day in sums.numbers("day")}
    return [day for day in games if games[day] >= _MANY_GAMES * max(games.values())]


def by_place(table: Table, column: str, axis: str) -> Chart:
    rows = {legend: [row for row in table.rows if row["place"] == place] for place, legend in PLACES.items()}
    lines = {legend: ([row["day"] for row in own], table, own) for legend, own in rows.items() if own}
    return curves(lines, column, ("End of day", axis))


def _places(evidence: GuideEvidence) -> list[str]:
    return [place for place in PLACES if place in evidence.days.at_end.names("place")]


def _day_charts(table: Table) -> dict[str, Chart]:
    columns = {"winners_by_day": "cars", "tested_by_day": "tested", "training_by_day": "training"}
    return {name: by_place(table, column, _HEADINGS[column]) for name, column in columns.items()}


@TOPIC.section(_day_charts, shown=Shown.FOLDED, hidden=("win_chance",), basis="correlation")
def winners_by_day(evidence: GuideEvidence) -> Table:
    sums = evidence.days.by_day
    rows: list[Row] = [
        {
            "day": day,
            "place": place,
            **{name: sums.mean("count", name, day=day, place=place) for name in COUNTS},
            "pp": sums.mean("pp", "pp", day=day, place=place),
            "win_chance": sums.mean("win_share", "win_chance", day=day, place=place)
            if evidence.has_win_chance
            else unmeasured("win_share"),
        }
        for day in usual_evenings(evidence)
        for place in PLACES
        if place in sums.names("place", day=day)
    ]
    last = "were fired" if evidence.players == 1 else "came last"
    note = f"What the players who went on to win had by each evening, beside those who {last}."
    return Table("Day by day", note, rows, headings=_HEADINGS)


def _compared(evidence: GuideEvidence, column: str) -> Row:
    kind: Kind = "pp" if column.startswith("pp") else "count"
    winner, last = (evidence.days.at_end.mean(kind, column, place=place) for place in PLACES)
    return {"winner": winner, "last": last, "gap": winner - last}


@TOPIC.section(hidden=("count",), basis="correlation")
def winners_at_the_end(evidence: GuideEvidence) -> Table:
    nouns = _HEADINGS | {"penalties": "Penalties from Sandra", "pp": "PP"}
    counts = (*COUNTS, "penalties", "pp") if len(_places(evidence)) == len(PLACES) else ()
    rows: list[Row] = [{"count": count, "name": nouns[count], **_compared(evidence, count)} for count in counts]
    return Table("At the end", "", rows, signed=("gap",), headings=_HEADINGS | {"name": "Count"})


def _source_chart(table: Table) -> Chart:
    return dots(
        table, lambda row: title(str(row["source"])), one(table, "gap"), "Winners' PP less last place's", (0, 0)
    )


@TOPIC.section(_source_chart, shown=Shown.FOLDED, basis="correlation")
def winners_pp(evidence: GuideEvidence) -> Table:
    names = evidence.rule_set.pp_sources() if len(_places(evidence)) == len(PLACES) else ()
    rows: list[Row] = [{"source": name, **_compared(evidence, f"pp_{name}")} for name in names]
    rows = [row for row in rows if estimate_in(row, "gap").value]
    rows.sort(key=lambda row: -estimate_in(row, "gap").value)
    note = "Tested, Cars and Training are parts of final scoring. Weeks pay for upgrades of the models that you own."
    return Table("Where the winners' extra PP come from", note, rows, signed=("gap",), headings=_HEADINGS)


@TOPIC.section(shown=Shown.FOLDED, basis="correlation")
def certifications(evidence: GuideEvidence) -> Table:
    sums = evidence.days.certified
    rows: list[Row] = [
        {
            "department": department,
            "place": place,
            "certified": sums.mean("rate", "certified", department=department, place=place),
            "day": sums.mean("days", "day", "certified", department=department, place=place),
            "first": sums.mean("rate", "first", department=department, place=place),
        }
        for department in DEPARTMENT_NAMES
        for place in _places(evidence)
    ]
    headings = {"day": "On day, if so", "first": "It was their first"}
    return Table("When they certify", "Two certifications on one day both count as the first.", rows, headings=headings)


@TOPIC.section(basis="correlation")
def certification_orders(evidence: GuideEvidence) -> Table:
    sums, rows = evidence.days.orders, []
    for order in filter(None, sums.names("order")):
        if (played := sums.share(order=order)).value >= _COMMON_ORDER:
            row: Row = {"order": order, "win_share": sums.mean("win_share", "win", order=order), "share": played}
            rows.append(row)
    rows.sort(key=lambda row: -estimate_in(row, "share").value)
    headings = {"order": "First two certifications", "win_share": "Wins", "share": "Players who did so"}
    note = "The commonest orders. Two that are joined by “and” came on the same day."
    return Table("The order of certifications", note, rows, len(rows), headings=headings)


def _pace(evidence: GuideEvidence) -> dict[str, str]:
    """By when: what winners hold, with last place's in brackets."""
    by_day, at_end, held = winners_by_day(evidence), winners_at_the_end(evidence), {}
    for day in (evidence.third, 2 * evidence.third):
        rows = [row for row in by_day.rows if row["day"] == day]
        if len(rows) == len(PLACES):
            held[f"after day {day}"] = {name: [estimate_in(row, name) for row in rows] for name in COUNTS}
    if ends := [row for row in at_end.rows if row["count"] in COUNTS]:
        held["at the end"] = {str(row["count"]): [estimate_in(row, place) for place in PLACES] for row in ends}
    return {
        when: listing(
            f"{number(ours.value)} {_NOUNS[name]} ({number(theirs.value)})" for name, (ours, theirs) in each.items()
        )
        for when, each in held.items()
    }


def crib(evidence: GuideEvidence) -> Iterator[Finding]:
    return (correlation(f"Winners, {when}", held) for when, held in _pace(evidence).items())


@TOPIC.findings
def _pace_claims(evidence: GuideEvidence) -> Iterator[Finding]:
    for when, held in _pace(evidence).items():
        yield correlation(
            when.capitalize(), f"{when.capitalize()}, winners have {held}. The figures in brackets are for last place."
        )


@TOPIC.findings
def _gap_claims(evidence: GuideEvidence) -> Iterator[Finding]:
    at_end, sources = winners_at_the_end(evidence), winners_pp(evidence)
    ahead = [row for row in sources.rows if is_above(estimate_in(row, "gap"), 0, len(sources.rows))][:3]
    if not ahead:
        return
    gaps = {str(row["count"]): estimate_in(row, "gap") for row in at_end.rows}
    names = (_SOURCES.get(str(row["source"]), title(str(row["source"])).lower()) for row in ahead)
    parts = listing(f"{name} ({estimate_in(row, 'gap').value:.0f})" for name, row in zip(names, ahead, strict=True))
    text = f"Winners finish {gaps['pp'].value:.0f} PP ahead of last place, and gain most on them from {parts}."
    if no_more := [noun for name, noun in _NOUNS.items() if is_below(gaps[name], 0.1, len(_NOUNS))]:
        text += f" They have no more {listing(no_more, 'or')} than last place."
    yield correlation("The gap", text, True)


@TOPIC.findings
def _certification_claims(evidence: GuideEvidence) -> Iterator[Finding]:
    if not (orders := certification_orders(evidence)).rows:
        return
    par, usual = evidence.days.orders.mean("win_share", "win"), orders.rows[0]
    text = f"The commonest first two certifications are {usual['order']} ({share(estimate_in(usual, 'share'))})."
    remarks = []
    for words, stands_out in (("more", is_above), ("less", is_below)):
        if rows := [row for row in orders.rows if stands_out(estimate_in(row, "win_share") - par, 0, orders.tests)]:
            each = "; ".join(f"{row['order']} ({share(estimate_in(row, 'win_share'))})" for row in rows)
            remarks.append(f"Players win {words} than the usual {share(par)} after: {each}.")
    yield correlation("Certifications", " ".join([text, *(remarks or ["No order measurably goes with winning."])]))
