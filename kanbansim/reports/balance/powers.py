"""A variant's effects and powers."""

from collections.abc import Iterator

from kanbansim.measures.evidence import RunEvidence
from kanbansim.measures.family import with_rivals
from kanbansim.measures.powers import effect_use, power_worth, powers
from kanbansim.reports.answer_bars import Bar, Sketch
from kanbansim.reports.balance.next_steps import COMPARED, NOTHING_TO_DO, while_unsettled
from kanbansim.reports.figures import Chart, dots, one
from kanbansim.reports.finding import Figure, Finding, in_words
from kanbansim.reports.report import Topic
from kanbansim.rules.phrases import effect_phrase, listing
from kanbansim.rules.ruleset import in_box
from kanbansim.stats.estimates import BALANCE
from kanbansim.stats.evenness import Evenness
from kanbansim.stats.panel import agreement
from kanbansim.stats.table import Row, Table, phrase

TOPIC = Topic[RunEvidence]("powers", "Effects and powers", place=45)


def _chart(table: Table) -> Chart:
    return dots(table, "{power}".format_map, one(table, "win_share"), "Its holder's share of the wins", table.band)


@TOPIC.section(_chart)
def power_values(evidence: RunEvidence) -> Table:
    names, effects, par = powers(evidence), evidence.rule_set.effects, 1 / evidence.players
    rows: list[Row] = []
    for name in names:
        worth = power_worth(evidence, name)
        judged = {"verdict": BALANCE[evidence.margins.side(worth["win_share"], par, len(names))]}
        rows.append(
            {
                "power": name,
                "does": effect_phrase(effects[name]) if name in effects else "Nothing.",
                **worth,
                **(judged | agreement(worth["win_share"], par, evidence.margins) if with_rivals(evidence) else {}),
            }
        )
    note = (
        "The powers are dealt at random, so they cause these gaps. The lead is the holder's PP over the rivals' mean."
    )
    band = (par, evidence.margins.win_share) if with_rivals(evidence) else None
    return Table("What each power is worth", note, rows, len(rows), ("lead",), band=band)


@TOPIC.section()
def effects(evidence: RunEvidence) -> Table:
    rows: list[Row] = [
        {"effect": name, "does": effect_phrase(effect), **effect_use(evidence, name)}
        for name, effect in in_box(evidence.rule_set.effects).items()
    ]
    return Table("How often each effect pays", "For one player in a game, or for a power's holder.", rows)


@TOPIC.findings
def _answer(evidence: RunEvidence) -> Iterator[Finding]:
    worths = {name: power_worth(evidence, name) for name in powers(evidence)}
    shares = {name: worth["win_share"] for name, worth in worths.items() if worth["win_share"].count}
    if len(shares) < 2 or not with_rivals(evidence):
        return
    margins, par, tests = evidence.margins, 1 / evidence.players, len(worths)
    judged, even = Evenness(shares, par, margins, tests), margins.around(par, "win_share")
    name = judged.worst_first[0]
    share, off = shares[name], [each for each in shares if judged.verdicts[each] == "unbalanced"]
    strong, weak = ([each for each in off if (shares[each].value > par) == is_strong] for is_strong in (True, False))
    faults = [
        f"{listing(each)} {'is' if len(each) == 1 else 'are'} too {how}"
        for each, how in ((strong, "strong"), (weak, "weak"))
        if each
    ]
    lead = f"Of the powers, {', and '.join(faults)}." if faults else "No power is measurably too strong or too weak."
    text = (
        f"{lead} Whoever is dealt {name} wins {phrase(share, tests)} of games, where {par * 100:.3g}% is fair, and "
        f"leads by {phrase(worths[name]['lead'], signed=True)}."
    )
    advice = {
        "unbalanced": "Run `kanbansim rebalance --vary effects --out fix.toml`, with the same rules, to even them.",
        "balanced": NOTHING_TO_DO,
    }
    claim = f"{name} wins {in_words(share, even, *COMPARED)} a fair share"
    bars = [Bar(each, value, f"{value.value:.1%}", judged.verdicts[each]) for each, value in shares.items()]
    yield Finding(
        "powers",
        text,
        judged.verdict,
        Figure(share, tests, even, lambda other: power_worth(other, name)["win_share"], claim),
        question="Are the powers even?",
        next=advice.get(judged.verdict) or while_unsettled(share, judged.most_gap / margins.win_share),
        sketch=Sketch("Each power's share of the wins", bars, tests, (par, "fair"), base=par),
    )
