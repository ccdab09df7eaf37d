"""Final Goals: what each tile pays, and what it asks."""

import itertools
from collections.abc import Iterator

from markupsafe import Markup

from kanbansim.experiments.chasing_achievements import TRYING
from kanbansim.measures import final_goals as measured
from kanbansim.measures.evidence import STYLES, Evidence, RunEvidence
from kanbansim.measures.family import Figures, solo, with_rivals
from kanbansim.measures.seats import seats
from kanbansim.measures.tile_verdict import (
    GIFT,
    MOST_SWING,
    OFTEN,
    RARE,
    SELDOM,
    Reason,
    judge_tiles,
    pay_tolerance,
    tests_of,
    worst_of,
)
from kanbansim.measures.tile_wording import set_sentence, tile_sentence, why
from kanbansim.reports.answer_bars import Bar, Sketch
from kanbansim.reports.balance.large_effects import largest_in
from kanbansim.reports.balance.next_steps import COMPARED, NOTHING_TO_DO, to_rebalance
from kanbansim.reports.figures import Chart, dots, several
from kanbansim.reports.finding import Figure, Finding, in_words, to_narrow
from kanbansim.reports.pages import render
from kanbansim.reports.report import Shown, Topic
from kanbansim.reports.tile_cards import final_goal_cards
from kanbansim.rules.phrases import achievement_phrase, tile_phrase
from kanbansim.stats.estimates import BALANCE, Estimate, Margins
from kanbansim.stats.table import NO_TABLE, Row, Table, estimate_in

TOPIC = Topic[RunEvidence]("final-goals", "Final Goals", place=30)


def _payout_chart(table: Table) -> Chart:
    ranked = sorted(table.rows, key=lambda row: -estimate_in(row, "pp").value)
    axis = "PP paid to a player" + "; the band is near enough the typical tile" * bool(table.band)
    return dots(table, "Tile {final_goal}".format_map, {"": ("pp", ranked)}, axis, table.band)


def _cards(evidence: RunEvidence) -> Markup:
    return render("tile_cards.html", cards=final_goal_cards(evidence))


@TOPIC.section(_payout_chart, drawn=_cards)
def final_goals(evidence: RunEvidence) -> Table:
    judged = judge_tiles(evidence, evidence.margins)
    rows: list[Row] = [
        {
            "final_goal": name,
            "asks": tile_phrase(evidence.rule_set.final_goals[name]),
            **measured.payout(evidence, name),
            "verdict": tile.verdict,
            "reasons": ", ".join(tile.reasons),
            "why": why(tile),
            **measured.above_typical(evidence, name),
            **measured.effects(evidence, name),
        }
        for name, tile in judged.items()
    ]
    note = (
        f"A good tile pays a player within {pay_tolerance(evidence.margins):g} PP of the typical tile, which is the "
        "middle one. Pay is counted after the Speech tokens spent. Each of its achievements takes effort and can be "
        f"reached: it is a gift if over {GIFT:.0%} of players meet it with another tile in play, and rare if under "
        f"{RARE:.0%} meet it with its own."
    )
    if solo(evidence):
        note += " A player fired before final scoring is judged as they then stood, and all that they met is unscored."
    else:
        note += (
            f" And it decides from {SELDOM:.0%} to {OFTEN:.0%} of games, meaning that the same moves, scored without "
            f"it, have another winner. No achievement should add over {MOST_SWING * 100:g} points to its scorer's "
            "chance of winning."
        )
    typical, signed = measured.typical_tile(evidence), ("above_typical", "extra_days")
    band = (
        None if typical is None else (measured.payout(evidence, typical)["pp"].value, pay_tolerance(evidence.margins))
    )
    return Table("Final Goal tiles", note, rows, tests_of(evidence), signed, judged="above_typical", band=band)


def _achievement_chart(table: Table) -> Chart:
    series = several(table, met="Its tile in play", met_otherwise="Another tile")
    return dots(table, "{final_goal}.{achievement}: {asks}".format_map, series, "Players who meet it")


@TOPIC.section(_achievement_chart, shown=Shown.NOT)  # the cards hold all of it
def achievements(evidence: RunEvidence) -> Table:
    rows: list[Row] = []
    for name, tile in judge_tiles(evidence, evidence.margins).items():
        for number, achievement in enumerate(evidence.rule_set.final_goals[name].achievements, 1):
            rows.append(
                {
                    "final_goal": name,
                    "achievement": number,
                    "asks": achievement_phrase(achievement),
                    "printed_pp": achievement.pp_each or achievement.pp,
                    **measured.met(evidence, name, number),
                    "label": tile.labels[number - 1],
                    **measured.earning(evidence, name, number),
                    **(measured.swing(evidence, name, number) if with_rivals(evidence) else {}),
                }
            )
    note = (
        "How often players meet each achievement when its tile is in play, and when it is not. A wide gap means that "
        "they work for it. Unscored is the share who meet it and have no token to spend. PP is what it pays the "
        "average player, less the token."
    )
    return Table(
        "Achievements", note, rows, tests=tests_of(evidence), signed=("effort", "swing"), judged="met_otherwise"
    )


@TOPIC.section()
def chasing(evidence: RunEvidence) -> Table:
    rows: list[Row] = [
        {
            "final_goal": name,
            "achievement": number,
            "asks": achievement_phrase(tile.achievements[number - 1]),
            **measured.chasing(evidence, name, number),
        }
        for name, tile in evidence.rule_set.final_goals.items()
        for number in evidence.sums(TRYING).numbers("achievement", final_goal=name)
    ]
    note = (
        "For each achievement, every player drew lots to believe that it pays nothing, what it does pay, or twice "
        "that. The value is the lead over the average rival that trying for it adds, against ignoring it."
    )
    heading = "What going for an achievement is worth"
    return Table(heading, note, rows, tests=len(rows), signed=("value_pp", "win_share"))


def _favours(key: str, extras: dict[tuple[str, int | str], Figures], margins: Margins) -> Table:
    """Whether a tile favours a seat, or a bot."""
    if len({tile for tile, _ in extras}) < 2 or len({whose for _, whose in extras}) < 2:
        return NO_TABLE
    rows: list[Row] = [
        {
            "final_goal": tile,
            key: whose,
            **figures,
            "verdict": BALANCE[margins.side(figures["extra_win_share"], 0, len(extras))],
        }
        for (tile, whose), figures in extras.items()
    ]
    note = f"How much more often the {key} wins with this tile in play than with the others."
    return Table(f"Final Goal tiles by {key}", note, rows, tests=len(rows), signed=("extra_win_share",))


@TOPIC.section(applies=with_rivals, shown=Shown.FOLDED)
def final_goals_by_seat(evidence: RunEvidence) -> Table:
    cases = itertools.product(measured.dealt(evidence), seats(evidence))
    return _favours("seat", {case: measured.favours_seat(evidence, *case) for case in cases}, evidence.margins)


@TOPIC.section(applies=with_rivals, shown=Shown.FOLDED)
def final_goals_by_bot(evidence: RunEvidence) -> Table:
    mixed = evidence.reruns.get(STYLES, evidence) if len(evidence.bots) == 1 else evidence
    cases = itertools.product(measured.dealt(mixed), mixed.bots)
    return _favours("bot", {case: measured.favours_bot(mixed, *case) for case in cases}, evidence.margins)


@TOPIC.findings
def _findings(evidence: RunEvidence) -> Iterator[Finding]:
    deal = evidence.rule_set.deal
    if deal.final_goal_percent < 100 and deal.final_goal in measured.dealt(evidence):
        yield _answer_for_tile(evidence, deal.final_goal)
    yield _answer(evidence)
    for table, whose, topic in (
        (final_goals_by_seat(evidence), "seat {seat}'s", "final_goals_by_seat"),
        (final_goals_by_bot(evidence), "the {bot} bot's", "final_goals_by_bot"),
    ):
        text = f"Final Goal {{final_goal}} moves {whose} share of the wins by {{figure}}."
        yield from largest_in(table, evidence, topic, "extra_win_share", text)
    text = "Final Goal {final_goal} changes a game's length by {figure}."
    yield from largest_in(final_goals(evidence), evidence, "game_length", "extra_days", text)


def _answer_for_tile(evidence: RunEvidence, name: str) -> Finding:
    """For one that is dealt oftener than the rest, as under --focus."""
    tile = judge_tiles(evidence, evidence.margins)[name]
    steps = {"unbalanced": to_rebalance(evidence, f"final_goals.{name}"), "balanced": NOTHING_TO_DO}
    return Finding(
        "final_goal_in_focus",
        tile_sentence(evidence, name, tile),
        tile.verdict,
        question=f"Is Final Goal {name} balanced?",
        next=steps.get(tile.verdict) or to_narrow(tile.doubts[0].figure),
    )


def _answer(evidence: RunEvidence) -> Finding:
    judged, tests, paid = judge_tiles(evidence, evidence.margins), tests_of(evidence), measured.payouts(evidence)
    furthest = max(paid, key=lambda name: abs(measured.above_typical(evidence, name)["above_typical"].value))

    def gap_in(games: Evidence) -> Estimate:
        return measured.above_typical(games, furthest)["above_typical"]

    gap, verdict, tolerance = gap_in(evidence), worst_of(judged), pay_tolerance(evidence.margins)
    pays_amiss = {name for name, tile in judged.items() if {Reason.TOO_MUCH, Reason.TOO_LITTLE} & set(tile.reasons)}
    bars = [
        Bar(name, pay, f"{pay.value:.1f}", "unbalanced" if name in pays_amiss else "")
        for name, pay in sorted(paid.items(), key=lambda each: each[1].value)
    ]
    claim = f"tile {furthest} pays {in_words(gap, (-tolerance, tolerance), *COMPARED)} the typical tile"
    typical = paid[measured.typical_tile(evidence) or furthest].value
    return Finding(
        "final_goals",
        set_sentence(evidence, judged),
        verdict,
        Figure(gap, tests, (-tolerance, tolerance), gap_in, claim, signed=True),
        question="Are the Final Goals even?",
        next={"unbalanced": to_rebalance(evidence), "balanced": NOTHING_TO_DO}.get(verdict) or to_narrow(gap),
        sketch=Sketch("The PP that each tile pays a player", bars, tests, (typical, "typical")),
    )
