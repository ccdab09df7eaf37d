"""What a search aims at: bounds on measures at each of some tables, and the verdicts that judge the result."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from kanbansim.bots.loading import BotSpecs
from kanbansim.bots.panel import NAME as PANEL
from kanbansim.errors import BadInput
from kanbansim.measures.catalogue import all_measures
from kanbansim.measures.evidence import Evidence
from kanbansim.measures.family import Measure
from kanbansim.measures.powers import powers
from kanbansim.measures.seats import seats
from kanbansim.measures.tile_verdict import (
    GIFT,
    MOST_SWING,
    OFTEN,
    RARE,
    SELDOM,
    judge_tiles,
    pay_tolerance,
    tests_of,
    worst_of,
)
from kanbansim.measures.tile_wording import set_sentence, tile_sentence
from kanbansim.rules.limits import MAX_PLAYERS
from kanbansim.rules.loading import Settings, Variant, load_rules
from kanbansim.rules.phrases import amount
from kanbansim.rules.player_counts import Players, player_counts
from kanbansim.rules.ruleset import RuleSet, in_box
from kanbansim.simulation.match import MIN_PLAYERS, Match
from kanbansim.stats.estimates import Margins
from kanbansim.stats.evenness import Evenness
from kanbansim.stats.table import phrase
from kanbansim.studies.check.cases import CaseCheck
from kanbansim.studies.check.suite import load_suite
from kanbansim.studies.rebalance.edits import Area, Edit, edited
from kanbansim.studies.unstored_games import blank_evidence

MOST_TABLES = 12
GIFT_ROOM, RARE_ROOM = 0.03, 0.02  # how far from its limit a share should stay
_MARGINS_A_FAULT = 3  # so many margins beyond a bound count as much as a gift
_CUT_OFF_COST = 20  # for games that never end, which no aim wants
# The figures of a tile, an achievement or the whole set that can be forecast for an edit without playing it.
_OF_TILES = re.compile(
    r"final_goals\.(spread|mean_pp|[^.]+\.(pp|changes_winner|above_typical|above_mean"
    r"|achievements\.\d+\.(met|met_otherwise|swing)))"
)


class Bound(NamedTuple):
    measure: Measure
    area: Area  # whose edits bear on it most
    least: float
    most: float
    scale: float  # so far beyond it adds 1 to the shortfall
    is_capped: bool = False  # and further adds no more: a gift is a gift

    def shortfall(self, values: Any) -> Any:
        """Of a value or an array. What could not be measured falls short of nothing."""
        excess = np.fmax(np.fmax(self.least - values, values - self.most), 0) / self.scale
        return np.minimum(excess, 1) + (0 if self.is_capped else np.log(np.maximum(excess, 1)))


class Judged(NamedTuple):
    """One aim at one table."""

    topic: str
    area: Area
    verdict: str
    text: str

    @property
    def fails(self) -> bool:
        return self.verdict in ("unbalanced", "failed")


@dataclass(frozen=True)
class Aim:
    """A table is one of the matches at which it must hold. Without `cases`, it is to pass `balance`."""

    tables: list[Match]
    names: list[str]
    bounds: list[list[Bound]]
    margins: Margins
    notes: list[str]
    cases: list[CaseCheck] | None = None
    tiles: Collection[str] = ()  # the Final Goals that are judged, if not all are

    def for_tiles(self, tiles: Collection[str]) -> "Aim":
        """Without the other Final Goals' faults."""
        bounds = [
            [each for each in table if each.area != "tiles" or each.measure.item[0] in tiles] for table in self.bounds
        ]
        note = "The Final Goals that --vary leaves out are not judged."
        return replace(self, bounds=bounds, tiles=tiles, notes=[*self.notes, note])

    def matches(self, edits: Sequence[Edit], seed: int) -> list[Match]:
        return [replace(match, rule_set=edited(match.rule_set, edits), seed=seed) for match in self.tables]

    def bears_on(self, area: Area) -> bool:
        return any(bound.area == area for bounds in self.bounds for bound in bounds)

    def shortfalls(
        self, trial: Sequence[Evidence], otherwise: Sequence[Evidence] = (), with_ends: bool = False
    ) -> dict[str, float]:
        """By measure, as the mean over the tables. A figure that a trial lacks is taken from `otherwise`.

        `with_ends` counts the ends of each interval too, which favours what is well inside its bounds.
        """
        found: dict[str, float] = defaultdict(float)
        for table, evidence in enumerate(trial):
            cut_off, games = evidence.games_cut_off
            found["cut_off.rate"] += _CUT_OFF_COST * cut_off / games / len(trial)
            for bound in self.bounds[table]:
                figure = bound.measure.of(evidence)
                figure = bound.measure.of(otherwise[table]) if otherwise and not figure.count else figure
                ends = filter(np.isfinite, figure.interval()) if with_ends else ()
                found[bound.measure.name] += float(bound.shortfall(np.array([figure.value, *ends])).mean()) / len(trial)
        return found

    def judged(self, table: int, evidence: Evidence) -> list[Judged]:
        if self.cases is None:
            return list(_as_balance_judges(evidence, self.bounds[table], self.margins, self.tiles))
        tests = sum(len(case.rules) for case in self.cases)
        rows = self.cases[table].judge(evidence, None, tests)
        return [
            Judged(f"{row['metric']} {row['must']}", bound.area, str(row["verdict"]), f"{row['message']}.")
            for row, bound in zip(rows, self.bounds[table], strict=True)
        ]

    def failing(self, trial: Sequence[Evidence]) -> set[Area]:
        """The areas to mend. A suite asks for bounds to be met, and `balance` only that no fault be found."""
        judged = (each for table, games in enumerate(trial) for each in self.judged(table, games))
        return {each.area for each in judged if each.fails or (self.cases and each.verdict != "passed")}


def _as_balance_judges(
    evidence: Evidence, bounds: list[Bound], margins: Margins, only: Collection[str]
) -> Iterator[Judged]:
    tiles = judge_tiles(evidence, margins, tests_of(evidence, only or None))
    if only:
        for name in (name for name in only if name in tiles):
            yield Judged(f"Final Goal {name}", "tiles", tiles[name].verdict, tile_sentence(evidence, name, tiles[name]))
    else:
        yield Judged("Final Goals", "tiles", worst_of(tiles), set_sentence(evidence, tiles))
    fair = 1 / evidence.players
    pars: dict[Area, float] = {"awards": 0, "powers": fair, "seats": fair}
    for area, par in pars.items():
        measures = (bound.measure for bound in bounds if bound.area == area)
        if figures := {each.item[0]: figure for each in measures if (figure := each.of(evidence)).count}:
            judged = Evenness(figures, par, margins, len(figures))
            which = judged.worst_first[0]
            at = phrase(figures[which], judged.tests, signed=not par)
            verdict = "inconclusive" if evidence.is_mostly_cut_off else judged.verdict
            text = f"Furthest from level is {area.removesuffix('s')} {which}, at {at}."
            yield Judged(area.capitalize(), area, verdict, text)


def balance_aim(base: RuleSet, players: Players | None, bots: BotSpecs | None, margins: Margins) -> Aim:
    usual = [count for count in base.player_counts if count >= MIN_PLAYERS]
    counts = usual if players is None else sorted(set(player_counts(players)))
    if not counts or counts[0] < MIN_PLAYERS:
        raise BadInput(
            f"rebalance aims at the verdicts for {MIN_PLAYERS} to {MAX_PLAYERS} players; for the solo game, give the "
            "bounds that you want in a --suite"
        )
    every_tile = load_rules(base, {"deal.final_goal": "any", "name": base.name})
    tables = [Match.of(count, PANEL if bots is None else bots, 0, every_tile) for count in counts]
    unpinned = "deal.final_goal was set aside, so that every Final Goal in the box could be judged."
    notes = [unpinned] if base.deal.final_goal != "any" else []
    bounds = [list(_balance_bounds(blank_evidence(match), margins)) for match in tables]
    return Aim(tables, [amount(count, "player") for count in counts], bounds, margins, notes)


def _balance_bounds(blank: Evidence, margins: Margins) -> Iterator[Bound]:
    """A little tighter than the verdicts, so that a fix still passes when luck is allowed for."""
    known, tolerance = all_measures(blank), pay_tolerance(margins)
    for name, tile in in_box(blank.rule_set.final_goals).items():
        key = f"final_goals.{name}"
        yield Bound(known[f"{key}.changes_winner"], "tiles", SELDOM + 0.01, OFTEN - 0.02, 0.03)
        if not any(each.pp_each for each in tile.achievements):
            yield Bound(known[f"{key}.above_typical"], "tiles", -0.4 * tolerance, 0.4 * tolerance, 0.6 * tolerance)
        for number, achievement in enumerate(tile.achievements, 1):
            own = f"{key}.achievements.{number}"
            yield Bound(known[f"{own}.met"], "tiles", RARE + RARE_ROOM, 1, 2 * RARE_ROOM, True)
            yield Bound(known[f"{own}.swing"], "tiles", -1, MOST_SWING, 0.05)
            if not achievement.pp_each:
                yield Bound(known[f"{own}.met_otherwise"], "tiles", 0, GIFT - GIFT_ROOM, 2 * GIFT_ROOM, True)
    fair, scale = margins.around(1 / blank.players, "win_share"), _MARGINS_A_FAULT * margins.win_share
    yield from (Bound(known[f"win_share.seat_{seat}"], "seats", *fair, scale) for seat in seats(blank))
    yield from (Bound(known[f"powers.{name}.win_share"], "powers", *fair, scale) for name in powers(blank))
    for name in in_box(blank.rule_set.awards):
        even = margins.around(0, "pp")
        yield Bound(known[f"awards.{name}.above_others"], "awards", *even, _MARGINS_A_FAULT * margins.pp)


def suite_aim(
    path: Path,
    rules: list[Variant],
    settings: Settings,
    players: Players | None,
    bots: BotSpecs | None,
    margins: Margins,
) -> Aim:
    """As in `check`, the rules and settings are laid over every case, and the options replace the suite's own."""
    counts = [] if players is None else sorted(set(player_counts(players)))
    suite, cases = load_suite(path, PANEL), []
    if len(suite.cases) * max(1, len(counts)) > MOST_TABLES:
        raise BadInput(f"{path}: has too many cases to search: at most {MOST_TABLES}, counting each player count")
    for case in suite.cases:
        for count in counts or [case.players or MAX_PLAYERS]:
            try:
                match = Match.of(count, case.bots if bots is None else bots, 0, case.rules, case.set)
                cases.append(CaseCheck(case, match.with_variants(rules, settings), 0))
            except BadInput as error:
                raise BadInput(f"{path}: case {case.name!r}: {error}") from None
            if len(counts) > 1:
                cases[-1].name += f", {amount(count, 'player')}"
    left_out = "The suite's checks of drift were left out, since a fix is meant to move things."
    notes = [left_out] if any(case.has_drift for case in cases) else []
    for each in cases:
        each.rules = [rule for rule in each.rules if not rule.is_drift]
    if not (cases := [each for each in cases if each.rules]):
        raise BadInput(f"{path}: has nothing to aim at: no check gives at_least or at_most for a measure")
    bounds = [[_suite_bound(rule.measure, rule.least, rule.most, margins) for rule in each.rules] for each in cases]
    return Aim([each.evidence.match for each in cases], [each.name for each in cases], bounds, margins, notes, cases)


def _suite_bound(measure: Measure, least: float, most: float, margins: Margins) -> Bound:
    """Half a margin inside the suite's own, since a value that only just passes would fail half the time."""
    margin = getattr(margins, measure.blank.kind)
    room = min(margin / 2, (most - least) / 4)
    return Bound(
        measure, "tiles" if _OF_TILES.fullmatch(measure.name) else "numbers", least + room, most - room, margin
    )
