"""Whatever is large in a report's other tables, so that nothing important stays folded away."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from kanbansim.reports.finding import Finding
from kanbansim.reports.section import Section
from kanbansim.reports.sections.final_goals import final_goals, final_goals_by_bot, final_goals_by_seat
from kanbansim.reports.sections.seats import bots, seats_by_player_count, styles
from kanbansim.rules.phrases import amount
from kanbansim.stats.estimates import Estimate, Margins
from kanbansim.stats.evidence import RunEvidence
from kanbansim.stats.measures.catalogue import catalogue
from kanbansim.stats.panel import agreement
from kanbansim.stats.table import Row, estimate_in, phrase

_LARGE = 3  # margins. So large an effect is told even if the members cannot settle it.


@dataclass(frozen=True)
class Watched:
    section: Section
    column: str
    topic: str
    text: str  # with the row's columns, {figure} and {par}
    par: Callable[[RunEvidence, Row], float] = lambda evidence, row: 0.0
    only: Callable[[RunEvidence, Row], bool] = lambda evidence, row: True


def _equal_share(evidence: RunEvidence, row: Row) -> float:
    return 1 / int(str(row.get("players", evidence.players)))


_BOT_WINS = "The {bot} bot wins {figure} of its games, where {par:.1%} is an equal share."
WATCHED = (
    Watched(bots, "win_share", "bots", _BOT_WINS, _equal_share),
    Watched(styles, "win_share", "bots", _BOT_WINS, _equal_share),
    Watched(
        seats_by_player_count,
        "win_share",
        "seats_by_player_count",
        "With {players} players, seat {seat} wins {figure} of its games, where {par:.1%} is fair.",
        _equal_share,
        lambda evidence, row: row["players"] != evidence.players,
    ),
    Watched(
        final_goals_by_seat,
        "extra_win_share",
        "final_goals_by_seat",
        "Final Goal {final_goal} moves seat {seat}'s share of the wins by {figure}.",
    ),
    Watched(
        final_goals_by_bot,
        "extra_win_share",
        "final_goals_by_bot",
        "Final Goal {final_goal} moves the {bot} bot's share of the wins by {figure}.",
    ),
    Watched(final_goals, "extra_days", "game_length", "Final Goal {final_goal} changes a game's length by {figure}."),
)


def large_effects(evidence: RunEvidence, margins: Margins) -> Iterator[Finding]:
    """One finding for each table that has any: its largest, and how many more there are."""
    for watched in WATCHED:
        table = watched.section(evidence, margins)
        found = []
        for row in (row for row in table.rows if watched.only(evidence, row)):
            estimate, par = estimate_in(row, watched.column), watched.par(evidence, row)
            if verdict := _verdict(estimate, par, margins, table.tests):
                found.append((verdict, margins.multiples(estimate, par), estimate, par, row))
        if not found:
            continue
        verdict, size, estimate, par, row = max(found, key=lambda each: (each[0] == "unbalanced", each[1]))
        signed = watched.column in table.signed
        text = watched.text.format(**row, figure=phrase(estimate, table.tests, signed), par=par)
        if len(found) > 1:
            text += f" The table “{table.title}” has {amount(len(found) - 1, 'more such case')}."
        other = evidence.second_opinion if "players" not in row else None
        measure = other and catalogue(other).get(estimate.name)
        yield Finding(
            watched.topic,
            text,
            estimate,
            table.tests,
            verdict,
            size,
            members_agree=agreement(estimate, par, margins).get("members_agree"),
            second_opinion=measure.of(other) if measure and other else None,
            signed=signed,
        )


def _verdict(estimate: Estimate, par: float, margins: Margins, tests: int) -> str | None:
    if margins.side(estimate, par, tests) == "outside":
        return "unbalanced"
    if estimate.is_pooled and margins.multiples(estimate, par) >= _LARGE:
        return "inconclusive" if margins.side(estimate.of_deals, par, tests) == "outside" else None
    return None
