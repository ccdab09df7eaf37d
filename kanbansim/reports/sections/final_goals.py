"""Final Goals: what each tile pays, and what it asks."""

import itertools

from kanbansim.reports.figures import Chart, dots, several
from kanbansim.reports.section import Shown, Topic
from kanbansim.reports.tile_cards import final_goal_cards
from kanbansim.rules.phrases import achievement_phrase, tile_phrase
from kanbansim.stats.estimates import BALANCE, Margins
from kanbansim.stats.evidence import STYLES, RunEvidence
from kanbansim.stats.experiments import CHASES
from kanbansim.stats.measures import final_goals as measured
from kanbansim.stats.measures.family import Figures, solo, with_rivals
from kanbansim.stats.measures.seats import seats
from kanbansim.stats.table import NO_TABLE, Row, Table, estimate_in
from kanbansim.stats.tile_verdicts import MOST_SWING, OFTEN, SELDOM, judge_tiles, pay_tolerance, tests_of
from kanbansim.stats.tiles import GIFT, RARE

TOPIC = Topic("final-goals", "Final Goals", place=30)


def _payout_chart(table: Table) -> Chart:
    ranked = sorted(table.rows, key=lambda row: -estimate_in(row, "pp").value)
    axis = "PP paid to a player" + "; the band is near enough the typical tile" * bool(table.band)
    return dots(table, "Tile {final_goal}".format_map, {"": ("pp", ranked)}, axis, table.band)


@TOPIC.section(_payout_chart, cards=final_goal_cards)
def final_goals(evidence: RunEvidence, margins: Margins) -> Table:
    judged = judge_tiles(evidence, margins)
    rows: list[Row] = [
        {
            "final_goal": name,
            "asks": tile_phrase(evidence.rule_set.final_goals[name]),
            **measured.payout(evidence, name),
            "verdict": tile.verdict,
            "reasons": tile.reasons,
            "why": tile.why,
            **measured.above_typical(evidence, name),
            **measured.effects(evidence, name),
        }
        for name, tile in judged.items()
    ]
    note = (
        f"A good tile pays a player within {pay_tolerance(margins):g} PP of the typical tile, which is the middle one. "
        "Pay is counted after the Speech tokens spent. Each of its achievements takes effort and can be reached: it "
        f"is a gift if over {GIFT:.0%} of players meet it with another tile in play, and rare if under {RARE:.0%} meet "
        "it with its own."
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
    band = None if typical is None else (measured.payout(evidence, typical)["pp"].value, pay_tolerance(margins))
    return Table("Final Goal tiles", note, rows, tests_of(evidence), signed, judged="above_typical", band=band)


def _achievement_chart(table: Table) -> Chart:
    series = several(table, met="Its tile in play", met_otherwise="Another tile")
    return dots(table, "{final_goal}.{achievement}: {asks}".format_map, series, "Players who meet it")


@TOPIC.section(_achievement_chart, shown=Shown.NOT)  # the cards hold all of it
def achievements(evidence: RunEvidence, margins: Margins) -> Table:
    rows: list[Row] = []
    for name, tile in judge_tiles(evidence, margins).items():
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
def chasing(evidence: RunEvidence, margins: Margins) -> Table:
    rows: list[Row] = [
        {
            "final_goal": name,
            "achievement": number,
            "asks": achievement_phrase(tile.achievements[number - 1]),
            **measured.chasing(evidence, name, number),
        }
        for name, tile in evidence.rule_set.final_goals.items()
        for number in evidence.sums(CHASES).numbers("achievement", final_goal=name)
    ]
    note = (
        "One seat plays each deal three ways: as usual, ignoring the achievement, and chasing it four times as hard. "
        "The value and the win share are what it gains by playing as usual, compared with ignoring the achievement."
    )
    heading = "What going for an achievement is worth"
    return Table(heading, note, rows, tests=max(1, len(rows)), signed=("value_pp", "win_share"))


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
def final_goals_by_seat(evidence: RunEvidence, margins: Margins) -> Table:
    cases = itertools.product(measured.dealt(evidence), seats(evidence))
    return _favours("seat", {case: measured.favours_seat(evidence, *case) for case in cases}, margins)


@TOPIC.section(applies=with_rivals, shown=Shown.FOLDED)
def final_goals_by_bot(evidence: RunEvidence, margins: Margins) -> Table:
    mixed = evidence.reruns.get(STYLES, evidence) if len(evidence.bots) == 1 else evidence
    cases = itertools.product(measured.dealt(mixed), mixed.bots)
    return _favours("bot", {case: measured.favours_bot(mixed, *case) for case in cases}, margins)
