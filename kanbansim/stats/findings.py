"""What a designer should know first, in plain words, ranked by size."""

import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING

from kanbansim.rules.phrases import listing
from kanbansim.stats.estimates import BALANCE, LEAST_DEALS, Estimate, mean_of
from kanbansim.stats.final_goals import GIFT, RARE, judged_payouts
from kanbansim.stats.seats import confounding
from kanbansim.stats.table import Row, Table, phrase

if TYPE_CHECKING:
    from kanbansim.stats.analysis import Analysis

_FIRED = {
    "week": "at the end of a week",
    "meeting": "after a meeting",
    "final_scoring": "at final scoring",
    "at_once": "at once",
}
_UNCHECKED_SEAT = "Seats depend much on how bots open, and this was not checked with others."
_ORDER = ("unbalanced", "inconclusive", "balanced")


def findings(analysis: "Analysis") -> Table:
    checks = analysis.table("robustness").rows
    rows = []
    for row in analysis.headline_findings:
        by_verdict: dict[str, list[str]] = {}
        for check in checks:
            if check["metric"] == row["metric"]:
                by_verdict.setdefault(check["verdict"], []).append(check["rerun"])
        unchecked = row["topic"] == "seats" and row["verdict"] == "unbalanced" and not by_verdict
        rows.append(row | {"holds": _UNCHECKED_SEAT if unchecked else _holds(by_verdict)})
    return Table("Findings", f"They are about {listing(analysis.run.bot_names)} bots, not people.", rows)


def _reruns(names: list[str]) -> str:
    """Readings are named by their settings, and several of those are easier counted."""
    readings = [name for name in names if "=" in name]
    if len(readings) < 3:
        return listing(names)
    return listing([*(name for name in names if name not in readings), f"{len(readings)} other readings of the rules"])


def _holds(by_verdict: dict[str, list[str]]) -> str:
    wording = {
        "depends": "The figure differs with {}.",
        "holds": "The figure holds with {}.",
        "not measured precisely enough": "Not measured precisely enough with {}.",
    }
    return " ".join(
        text.format(_reruns(by_verdict[verdict])) for verdict, text in wording.items() if verdict in by_verdict
    )


def headline_findings(analysis: "Analysis") -> list[Row]:
    """Size is in margins, which puts PP and shares on one scale."""
    games = analysis.tallies.games.mean("days", "days")
    if games.deals < LEAST_DEALS:
        text = f"{games.count:,} games are too few: kanbansim cannot tell whether anything is unbalanced."
        return [_finding("games", "days.mean", text, games, 1, "inconclusive", 0.0)]
    rows = [*_seats(analysis), *_bots(analysis), *_tiles(analysis), *_achievements(analysis), *_awards(analysis)]
    ranked = sorted([*rows, *_solo_tiles(analysis)], key=lambda row: (_ORDER.index(row["verdict"]), -row["size"]))
    return [*_solo(analysis), *ranked]


def _finding(topic: str, metric: str, text: str, estimate: Estimate, tests: int, verdict: str, size: float) -> Row:
    # Plain numbers, since each finding's interval is that of its own table.
    numbers = Table("", "", [{"value": estimate}], tests).records[0]
    return {"topic": topic, "metric": metric, "text": text, **numbers, "verdict": verdict, "size": size}


def _worst(rows: list[Row], analysis: "Analysis", column: str, par: float) -> list[Row]:
    """Every unbalanced row, or failing that the one nearest to being so."""
    ranked = sorted(rows, key=lambda row: (_ORDER.index(row["verdict"]), -analysis.margins.multiples(row[column], par)))
    return [row for row in ranked if row["verdict"] == "unbalanced"] or ranked[:1]


def _win_shares(analysis: "Analysis", table: Table, key: str, topic: str, warning: str) -> Iterator[Row]:
    par = 1 / analysis.run.player_count
    for row in _worst(table.rows, analysis, "win_share", par):
        share, verdict = row["win_share"], row["verdict"]
        who = f"Seat {row[key]}" if key == "seat" else f"The {row[key]} bot"
        figure = f"wins {phrase(share, table.tests)} of its games, against a par of {par:.1%}"
        text = {
            "unbalanced": f"{who} is {'ahead' if share.value > par else 'behind'}: it {figure}.",
            "inconclusive": f"{who} {figure}: this run cannot tell whether that is within the margin.",
            "balanced": f"No {key} is far from par. {who}, the furthest, {figure}.",
        }[verdict] + warning
        yield _finding(
            topic,
            f"win_share.{key}_{row[key]}",
            text,
            share,
            table.tests,
            verdict,
            analysis.margins.multiples(share, par),
        )


def _seats(analysis: "Analysis") -> Iterator[Row]:
    return _win_shares(analysis, analysis.table("seats"), "seat", "seats", confounding(analysis.tallies))


def _bots(analysis: "Analysis") -> Iterator[Row]:
    table = analysis.table("bots")
    return _win_shares(
        analysis, table if table.rows else analysis.table("styles"), "bot", "bots", confounding(analysis.tallies)
    )


def _tiles(analysis: "Analysis") -> Iterator[Row]:
    judged = judged_payouts(analysis.tallies, analysis.margins)
    if len(judged) < 2:
        return
    paid = {name: payout for name, (payout, _, _) in judged.items()}
    usual, asks = mean_of(paid.values()), {row["final_goal"]: row["asks"] for row in analysis.table("final_goals").rows}
    yield _spread(analysis, paid, asks)
    for name, (payout, side, _) in judged.items():
        if side == "outside":
            text = (
                f"Final Goal {name} ({asks[name]}) pays {phrase(payout, len(paid))} a player, where the mean tile pays "
                f"{usual.value:.1f}. That is more than the margin beyond the range of the other printed tiles."
            )
            size, metric = analysis.margins.multiples(payout, usual.value), f"final_goals.{name}.above_mean"
            yield _finding("final_goals", metric, text, payout - usual, len(paid), BALANCE[side], size)


def _spread(analysis: "Analysis", paid: dict[str, Estimate], asks: dict[str, str]) -> Row:
    """The tiles as a set, since two that are far from the rest keep each other within the range."""
    gaps = [one - other for one, other in itertools.combinations(paid.values(), 2)]
    sides = {analysis.margins.side(gap, 0, len(gaps)) for gap in gaps}
    side = next(each for each in ("outside", "across", "inside") if each in sides)
    least, *_, most = sorted(paid, key=lambda name: paid[name].value)
    lead_in = {
        "outside": "The Final Goals pay unevenly",
        "across": "This run cannot tell whether the Final Goals pay evenly",
        "inside": "The Final Goals pay evenly",
    }[side]
    ends = (f"{phrase(paid[name], len(paid))} on tile {name} ({asks[name]})" for name in (least, most))
    text, gap = f"{lead_in}: a player gets from {' to '.join(ends)}.", paid[most] - paid[least]
    metric, size = f"final_goals.{most}.above_tile_{least}", analysis.margins.multiples(gap) / 2  # as from the middle
    return _finding("final_goals", metric, text, gap, len(gaps), BALANCE[side], size)


def _achievements(analysis: "Analysis") -> Iterator[Row]:
    table = analysis.table("achievements")
    for labels, limit, summary in (
        (("free", "gift"), GIFT, "are mostly met even with another tile in play"),
        (("impossible", "out of reach", "rare"), RARE, "are rarely or never met"),
    ):
        rows = [row for row in table.rows if row["label"] in labels]
        if rows:
            worst = max(rows, key=lambda row: abs(row["met"].value - 0.5))
            named = [f"{row['asks']} (tile {row['final_goal']}, {row['label']})" for row in rows]
            text = (
                f"{len(rows)} of {len(table.rows)} achievements {summary}: {listing(named)}. With its tile in play, "
                f"{phrase(worst['met'], table.tests)} of players meet “{worst['asks']}”."
            )
            metric = f"final_goals.{worst['final_goal']}.achievements.{worst['achievement']}.met"
            size = analysis.margins.multiples(worst["met"], limit)
            yield _finding("achievements", metric, text, worst["met"], table.tests, "unbalanced", size)


def _awards(analysis: "Analysis") -> Iterator[Row]:
    table = analysis.table("award_values")
    for row in _worst([row for row in table.rows if len(table.rows) > 1], analysis, "above_others", 0):
        gap = row["above_others"]
        lead_in = "No Award is far from the mean of the others. The" if row["verdict"] == "balanced" else "The"
        doubt = " This run cannot tell whether that is within the margin." * (row["verdict"] == "inconclusive")
        text = (
            f"{lead_in} {row['award']} Award ({row['gain']}) is worth {phrase(row['value_pp'], table.tests)}, which is "
            f"{phrase(gap, table.tests, signed=True)} against the other kinds.{doubt}"
        )
        yield _finding(
            "awards",
            f"awards.{row['award']}.above_others",
            text,
            gap,
            table.tests,
            row["verdict"],
            analysis.margins.multiples(gap),
        )


def _solo(analysis: "Analysis") -> Iterator[Row]:
    """These have no par to be judged against."""
    for row in analysis.table("solo_wins").rows:
        metric = "win_share.seat_1" if len(analysis.run.bot_names) == 1 else f"win_share.bot_{row['bot']}"
        firings = [each for each in analysis.table("firings").rows if each["bot"] == row["bot"]]
        text = f"The {row['bot']} bot wins {phrase(row['win_share'])} of its games."
        if firings:
            usual = max(firings, key=lambda each: each["share"].value)
            text += f" In {phrase(usual['share'])} it is fired {_FIRED[usual['fired_after']]}."
        yield _finding("solo", metric, text, row["win_share"], 1, "measured", 0.0)
    cards = analysis.table("difficulty_cards")
    measured = [row for row in cards.rows if row["win_change"].deals >= LEAST_DEALS]
    for row in sorted(measured, key=lambda row: row["win_change"].value)[:1]:
        text = (
            f"Difficulty card {row['cards']} ({row['effect']}) measured the hardest: it moves the win rate by "
            f"{phrase(row['win_change'], cards.tests, signed=True)}."
        )
        yield _finding(
            "difficulty",
            f"difficulty.{row['cards']}",
            text,
            row["win_change"],
            cards.tests,
            row["verdict"],
            analysis.margins.multiples(row["win_change"]),
        )


def _solo_tiles(analysis: "Analysis") -> Iterator[Row]:
    table = analysis.table("solo_final_goals")
    for row in _worst(table.rows if len(table.rows) > 1 else [], analysis, "against_others", 0)[:2]:
        gap = row["against_others"]
        text = (
            f"With Final Goal {row['final_goal']} ({row['asks']}) the win rate is "
            f"{phrase(gap, table.tests, signed=True)} against the other tiles."
        )
        yield _finding(
            "final_goals",
            f"final_goals.{row['final_goal']}.win_share",
            text,
            gap,
            table.tests,
            row["verdict"],
            analysis.margins.multiples(gap),
        )
