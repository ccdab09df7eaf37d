"""Final Goals: what each tile pays, and what it asks."""

import itertools

from kanbansim.reports.figures import Chart, dots, several
from kanbansim.reports.section import Shown, Topic
from kanbansim.rules.loading import load_rules
from kanbansim.rules.phrases import achievement_phrase, tile_phrase
from kanbansim.stats.estimates import BALANCE, Margins, Side
from kanbansim.stats.evidence import STYLES, RunEvidence
from kanbansim.stats.experiments import CHASES
from kanbansim.stats.measures import final_goals as measured
from kanbansim.stats.measures.family import Figures, solo, with_rivals
from kanbansim.stats.measures.seats import seats
from kanbansim.stats.table import NO_TABLE, Row, Table, estimate_in
from kanbansim.stats.tiles import FREE, GIFT, IMPOSSIBLE, RARE, against_range, label_of

TOPIC = Topic("final-goals", "Final Goals", place=30)


def sides_of_printed_range(evidence: RunEvidence, margins: Margins) -> dict[str, Side]:
    """For each tile that came into play, against the other printed ones."""
    paid, printed = measured.payouts(evidence), load_rules().at(evidence.players).final_goals
    unchanged = [name for name in paid if printed.get(name) == evidence.rule_set.final_goals[name]]
    return {
        name: against_range(payout, [paid[other] for other in unchanged if other != name], margins, len(paid))[0]
        for name, payout in paid.items()
    }


def _payout_chart(table: Table) -> Chart:
    ranked = sorted(table.rows, key=lambda row: -estimate_in(row, "pp").value)
    return dots(table, "{final_goal}: {asks}".format_map, {"": ("pp", ranked)}, "PP paid to a player", lines=3)


@TOPIC.section(_payout_chart)
def final_goals(evidence: RunEvidence, margins: Margins) -> Table:
    rows: list[Row] = [
        {
            "final_goal": name,
            "asks": tile_phrase(evidence.rule_set.final_goals[name]),
            **measured.payout(evidence, name),
            "verdict": BALANCE[side],
            **measured.effects(evidence, name),
        }
        for name, side in sides_of_printed_range(evidence, margins).items()
    ]
    note = (
        "PP is what the tile pays a player, less the Speech tokens spent, and is judged against the range of the "
        "other printed tiles, widened by the margin. It changes the winner when the same moves, scored without it, "
        "give another. Extra days are against the other tiles, and are a cause, since the tile is dealt at random."
    )
    return Table("Final Goal tiles", note, rows, tests=len(rows), signed=("extra_days",))


def _achievement_chart(table: Table) -> Chart:
    series = several(table, met="Its tile in play", met_otherwise="Another tile")
    return dots(table, "{final_goal}.{achievement}: {asks}".format_map, series, "Players who meet it")


@TOPIC.section(_achievement_chart)
def achievements(evidence: RunEvidence, margins: Margins) -> Table:
    dealt = measured.dealt(evidence)
    in_play = [(name, number) for name, number in measured.achievements(evidence) if name in dealt]
    rows: list[Row] = []
    for name, number in in_play:
        achievement = evidence.rule_set.final_goals[name].achievements[number - 1]
        met, earning = measured.met(evidence, name, number)["met"], measured.earning(evidence, name, number)
        chased = measured.chasing(evidence, name, number)["met_chase"]
        rows.append(
            {
                "final_goal": name,
                "achievement": number,
                "asks": achievement_phrase(achievement),
                "printed_pp": achievement.pp_each or achievement.pp,
                "met": met,
                "label": label_of(met, earning["met_otherwise"], chased if chased.count else None, len(in_play)),
                **earning,
            }
        )
    note = (
        "Shares of players. Met is with the tile in play, and met otherwise with another; effort is their difference. "
        "Unscored is met with no token to spend. PP is for the mean player, less the token. An achievement is free or "
        f"a gift if over {FREE:.0%} or {GIFT:.0%} meet it with another tile in play, and rare if under {RARE:.0%} meet "
        "it with its own (out of reach, if even when chasing it). It is impossible if none of these bots ever met it, "
        f"in enough games to put the share under {IMPOSSIBLE:.0%}."
    )
    if solo(evidence):
        note += " A player fired before final scoring is judged as they then stood, and all that they met is unscored."
    return Table("Achievements", note, rows, tests=len(rows), signed=("effort",), judged="met_otherwise")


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
        "One seat plays each deal three ways: as usual, ignoring the achievement, and chasing it four times as "
        "hard. Value and win share are the usual seat's above the one that ignores it."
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
    note = f"The {key}'s win share with this tile, less its win share with the others."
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
