"""Tables that set a run beside its reruns: other bots, other readings of the rules, other player counts."""

import itertools
from dataclasses import replace
from typing import TYPE_CHECKING

from kanbansim.stats import final_goals, seats
from kanbansim.stats.estimates import BALANCE, Estimate, mean_of, unmeasured
from kanbansim.stats.table import Row, Table

if TYPE_CHECKING:
    from kanbansim.stats.analysis import Analysis

STYLES, LEVELLED, PLAYERS = "styles", "levelled", "players"
HOLDS = {"inside": "holds", "outside": "depends", "across": "not measured precisely enough"}


def headlines(analysis: "Analysis") -> dict[str, Estimate]:
    """The figures that findings rest on.

    A tile's pay is taken against other tiles', as better bots earn more on all.
    """
    found = {f"win_share.seat_{row['seat']}": row["win_share"] for row in analysis.table("seats").rows}
    if analysis.run.player_count == 1:
        found["win_share.seat_1"] = analysis.tallies.seats.mean("win_share", "win")
        found |= {
            f"final_goals.{row['final_goal']}.win_share": row["against_others"]
            for row in analysis.table("solo_final_goals").rows
        }
    paid = final_goals.payouts(analysis.tallies)
    found |= {f"final_goals.{name}.above_mean": pp - mean_of(paid.values()) for name, pp in paid.items()}
    found |= {
        f"final_goals.{one}.above_tile_{other}": paid[one] - paid[other]
        for one, other in itertools.permutations(paid, 2)
    }
    for row in analysis.table("achievements").rows:
        found[f"final_goals.{row['final_goal']}.achievements.{row['achievement']}.met"] = row["met"]
    return found | {
        f"awards.{row['award']}.above_others": row["above_others"] for row in analysis.table("award_values").rows
    }


def robustness(analysis: "Analysis") -> Table:
    wanted = [row["metric"] for row in analysis.headline_findings]
    base, rows = headlines(analysis), []
    for name, rerun in analysis.reruns.items():
        if not name.startswith((LEVELLED, PLAYERS)):
            theirs = headlines(rerun)
            rows += [
                {
                    "metric": metric,
                    "rerun": analysis.run.manifest.reruns[name],
                    "difference": theirs[metric] - base[metric],
                    "value": theirs[metric],
                }
                for metric in wanted
                if metric in theirs and metric in base
            ]
    for row in rows:
        row["verdict"] = HOLDS[analysis.margins.side(row["difference"], 0, len(rows))]
    rows.sort(key=lambda row: wanted.index(row["metric"]))
    note = (
        "The rerun's figure less this run's, on the same deals. A finding holds when the interval is within the margin."
    )
    return Table("Does it hold?", note, rows, tests=max(1, len(rows)), signed=("difference",))


def _by_player_count(analysis: "Analysis") -> dict[int, "Analysis"]:
    runs = [analysis, *(rerun for name, rerun in analysis.reruns.items() if name.startswith(PLAYERS))]
    return {each.run.player_count: each for each in sorted(runs, key=lambda each: each.run.player_count)}


def seats_by_player_count(analysis: "Analysis") -> Table:
    rows: list[Row] = []
    counts = _by_player_count(analysis)
    tests = sum(counts)
    for players, each in counts.items() if len(counts) > 1 else ():
        rows += [{"players": players} | row for row in seats.seats(each.tallies, analysis.margins, tests).rows]
    return Table("Seats at each player count", "", rows, tests=tests)


def levelling(analysis: "Analysis") -> Table:
    counts = _by_player_count(analysis)
    rows, tests = [], sum(counts)
    for players, each in counts.items():
        check = analysis.reruns.get(f"{LEVELLED}-{players}")
        bonus = check.run.rule_set.setup.seat_pp if check else seats.levelling_bonus(each.tallies)
        for seat, gap in enumerate(seats.levelling_pp(each.tallies)):
            row: Row = {"players": players, "seat": seat + 1, "pp_to_par": gap, "seat_bonus": bonus[seat]}
            if check:
                share = check.table("seats").rows[seat]["win_share"]
                row |= {
                    "levelled_win_share": share,
                    "verdict": BALANCE[analysis.margins.side(share, 1 / players, tests)],
                }
            elif any(name.startswith(LEVELLED) for name in analysis.reruns):
                row |= {"levelled_win_share": unmeasured("win_share"), "verdict": None}
            rows.append(row)
    note = (
        "PP to par is worked out from how often a few PP change the winner, so it is rough for a seat far from par. "
        "The seat bonus is that in whole PP, for setup.seat_bonus, and is left as it was unless some seat is "
        "measurably off par. Where a levelled win share is given, a run with that bonus on fresh deals measured it."
    )
    title = "Starting PP that would level the seats"
    return Table(title, note, rows, tests=tests, signed=("pp_to_par",), judged="levelled_win_share")


def _with_several_bots(analysis: "Analysis") -> "Analysis":
    return analysis.reruns.get(STYLES, analysis) if len(analysis.run.bot_names) == 1 else analysis


def styles(analysis: "Analysis") -> Table:
    rerun = analysis.reruns.get(STYLES)
    table = rerun.table("bots") if rerun else Table("", "", [])
    return replace(table, title="Does one style dominate?", note="The styles at one table, in every seating.")


def final_goals_by_bot(analysis: "Analysis") -> Table:
    return final_goals.favours(_with_several_bots(analysis).tallies, analysis.margins, "bot")
