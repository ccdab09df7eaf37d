"""From the options of `rebalance` to its aim, and to what it may vary when nobody says."""

from pathlib import Path

from kanbansim.bots import panel
from kanbansim.bots.loading import BotSpecs
from kanbansim.errors import BadInput
from kanbansim.rules.by_players import players_phrase
from kanbansim.rules.limits import MAX_PLAYERS
from kanbansim.rules.loading import Settings, Variant, load_rules
from kanbansim.rules.player_counts import Players, player_counts
from kanbansim.rules.ruleset import RuleSet, in_box
from kanbansim.simulation.match import MIN_PLAYERS, Match
from kanbansim.stats.estimates import Margins
from kanbansim.studies.check.cases import CaseCheck
from kanbansim.studies.check.suite import load_suite
from kanbansim.studies.rebalance.aims import Aim, Bounds, Verdicts
from kanbansim.studies.rebalance.wordings import can_be_rescored

MOST_TABLES = 12


def verdicts_aim(
    base: RuleSet, players: Players | None, bots: BotSpecs | None, margins: Margins
) -> tuple[Aim, list[str]]:
    """The aim of `balance`'s verdicts, with notes on any setting that it ignores."""
    usual = [count for count in base.player_counts if count >= MIN_PLAYERS]
    counts = usual if players is None else sorted(set(player_counts(players)))
    if not counts or counts[0] < MIN_PLAYERS:
        raise BadInput(
            f"rebalance aims at the verdicts for {MIN_PLAYERS} to {MAX_PLAYERS} players; for the solo game, give the "
            "bounds that you want in a --suite"
        )
    every_tile = load_rules(base, {"deal.final_goal": "any", "name": base.name})
    tables = [Match.of(count, panel.NAME if bots is None else bots, 0, every_tile) for count in counts]
    unpinned = "deal.final_goal was set aside, so that every Final Goal in the box could be judged."
    return Verdicts(tables, margins), [unpinned] * (base.deal.final_goal != "any")


def suite_aim(
    path: Path,
    rules: list[Variant],
    settings: Settings,
    players: Players | None,
    bots: BotSpecs | None,
    margins: Margins,
) -> tuple[Aim, list[str]]:
    """As in `check`, the rules and settings are laid over every case, and the options replace the suite's own."""
    counts = [] if players is None else sorted(set(player_counts(players)))
    suite, cases = load_suite(path, panel.NAME), []
    if len(suite.cases) * max(1, len(counts)) > MOST_TABLES:
        raise BadInput(f"{path}: has too many cases to search: at most {MOST_TABLES}, counting each player count")
    for case in suite.cases:
        for count in counts or [case.players or MAX_PLAYERS]:
            try:
                match = Match.of(count, case.bots if bots is None else bots, 0, case.rules, case.set)
                cases.append(CaseCheck(case, match.with_variants(rules, settings), 0))
            except BadInput as error:
                raise BadInput(f"{path}: case {case.name!r}: {error}") from None
            cases[-1].name += f", {players_phrase(count)}" * (len(counts) > 1)
    notes = ["The suite's checks of drift were left out, since a fix is meant to move things."]
    notes *= any(case.has_drift for case in cases)
    for each in cases:
        each.rules = [rule for rule in each.rules if not rule.is_drift]
    if not (cases := [each for each in cases if each.rules]):
        raise BadInput(f"{path}: has nothing to aim at: no check gives at_least or at_most for a measure")
    rule_sets = [each.evidence.match.rule_set for each in cases]
    can_rescore = can_be_rescored([*rule_sets, load_rules(rules, settings)])
    return Bounds(cases, margins, can_rescore), notes


def usual_keys(aim: Aim, base: RuleSet) -> list[str]:
    """The Final Goals and the Awards. A suite that bounds no tile has no use for the tiles' many numbers."""
    can_edit_tiles = aim.judges_tiles and can_be_rescored([match.rule_set for match in aim.tables])
    keys = ["final_goals"] * can_edit_tiles + ["awards"] * bool(in_box(base.awards))
    if not keys:
        raise BadInput("name in --vary the numbers that may change, such as --vary test_track.lap")
    return keys
