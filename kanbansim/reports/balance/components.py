"""How the game's other components get used."""

from collections.abc import Iterator

from kanbansim.measures import components as measured
from kanbansim.measures.evidence import RunEvidence
from kanbansim.measures.tile_verdict import RARE
from kanbansim.reports.figures import Chart, dots, one
from kanbansim.reports.finding import Figure, Finding, in_words
from kanbansim.reports.report import Shown, Topic
from kanbansim.rules.phrases import count_phrase, listing
from kanbansim.rules.ruleset import in_box
from kanbansim.rules.terms import MODEL_NAMES, PART_NAMES
from kanbansim.stats.estimates import is_below, side_of
from kanbansim.stats.table import Row, Table, estimate_in

TOPIC = Topic[RunEvidence]("components", "Goals, models and parts", place=60)
DEAD_PP = 2.0
_LIFE = {"inside": "dead", "outside": "live", "across": "inconclusive"}


def _goal_chart(table: Table) -> Chart:
    return dots(table, "{goal}: {counts}".format_map, one(table, "pp"), "PP paid in a meeting")


@TOPIC.section(_goal_chart, shown=Shown.FOLDED)
def performance_goals(evidence: RunEvidence) -> Table:
    cards = in_box(evidence.rule_set.performance_goals)
    rows: list[Row] = []
    for name, card in cards.items():
        figures = measured.performance_goal(evidence, name)
        label = _LIFE[side_of(figures["pp"], float("-inf"), DEAD_PP, len(cards))]
        rows.append({"goal": name, "counts": count_phrase(card), "pp": figures["pp"], "label": label, **figures})
    note = (
        "The PP that all players together score from a card in one meeting, and how often they speak on it. A card is "
        f"dead if it pays under {DEAD_PP:g} PP. “Plays” is how often it is played from a hand in one game. These are "
        "only correlations, since players choose which cards reach the table."
    )
    return Table("Performance Goals", note, rows, tests=len(cards))


@TOPIC.section()
def factory_goals(evidence: RunEvidence) -> Table:
    rows: list[Row] = [
        {"group": name, "asks": f"{number} {count_phrase(group)}", **measured.factory_goal(evidence, name, number)}
        for name, group in in_box(evidence.rule_set.factory_goals.groups).items()
        for number in evidence.tallies.factory_goals.numbers("number", group=name)
    ]
    note = "How often anyone earns a tile when it is in the game, and how many Speech tokens are taken from it."
    return Table("Factory Goals", note, rows)


@TOPIC.section()
def models(evidence: RunEvidence) -> Table:
    rows: list[Row] = [
        {"model": name, "value": evidence.rule_set.models[name].value, **measured.of_model(evidence, name)}
        for name in MODEL_NAMES
    ]
    return Table("Models", "Cars that a player claims in a game.", rows)


@TOPIC.section()
def parts(evidence: RunEvidence) -> Table:
    rows: list[Row] = [{"part": name, **measured.of_part(evidence, name)} for name in PART_NAMES]
    return Table("Parts", "Upgrades that a player makes in a game, and the part's value at the end.", rows)


@TOPIC.findings
def _on_performance_goals(evidence: RunEvidence) -> Iterator[Finding]:
    table = performance_goals(evidence)
    rows = sorted(
        (row for row in table.rows if estimate_in(row, "pp").count), key=lambda row: estimate_in(row, "pp").value
    )
    if len(rows) < 2:
        return
    least, most = (
        f"{estimate_in(row, 'pp').value:.1f} PP (card {row['goal']}, for {row['counts']})"
        for row in (rows[0], rows[-1])
    )
    text = f"In a meeting, the Performance Goals pay the table from {least} to {most}."
    if dead := [str(row["goal"]) for row in rows if row["label"] == "dead"]:
        text += f" Too little to matter is paid by {listing(f'card {name}' for name in dead)}."
    card = str(rows[0]["goal"])
    pay, limit = estimate_in(rows[0], "pp"), (DEAD_PP, DEAD_PP)
    claim = f"card {card} pays {in_words(pay, limit, 'under', 'just', 'over')} {DEAD_PP:g} PP"
    figure = Figure(pay, table.tests, limit, claim=claim)
    yield Finding("performance_goals", text, "unbalanced" if dead else "measured", figure)


@TOPIC.findings
def _on_factory_goals(evidence: RunEvidence) -> Iterator[Finding]:
    rows = sorted(factory_goals(evidence).rows, key=lambda row: estimate_in(row, "earned").value)
    if len(rows) < 2:
        return
    least, most = (f"{estimate_in(row, 'earned').value:.0%} of games ({row['asks']})" for row in (rows[0], rows[-1]))
    text = f"When it is in the game, a Factory Goal is earned in from {least} to {most}."
    if rare := [str(row["asks"]) for row in rows if is_below(estimate_in(row, "earned"), RARE, len(rows))]:
        text += f" Hardly anyone reaches {listing(rare, 'or')}."
    yield Finding(
        "factory_goals", text, "unbalanced" if rare else "measured", Figure(estimate_in(rows[0], "earned"), len(rows))
    )
