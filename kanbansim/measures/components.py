"""How the game's other components get used. Players choose these, so none of it shows a cause."""

from collections.abc import Iterator

import numpy as np

from kanbansim.measures.evidence import Evidence
from kanbansim.measures.family import Figures, each, measures
from kanbansim.rules.ruleset import in_box
from kanbansim.rules.terms import MODEL_NAMES, PART_NAMES


def _cards(evidence: Evidence) -> list[str]:
    return list(in_box(evidence.rule_set.performance_goals))


@measures("performance_goals.{card}.{figure}", each(_cards), "goals")
def performance_goal(evidence: Evidence, card: str) -> Figures:
    goals, games = evidence.tallies.goals, evidence.tallies.games.totals("rows")
    plays = goals.totals("plays", goal=card)
    plays = np.pad(plays, (0, len(games) - len(plays)))  # the last games may have had no meeting
    return {
        "pp": goals.mean("pp", "pp", "meetings", goal=card),
        "speeches": goals.mean("count", "speeches", "meetings", goal=card),
        "plays": goals.ratio("count", plays, games),
    }


@measures("performance_goals.{card}.{figure}", each(_cards), "goals")
def dealt_goal(evidence: Evidence, card: str) -> Figures:
    """Only where chance put it in the room: a card played from the hand suits its player."""
    return {"dealt_pp": evidence.tallies.goals.mean("pp", "pp", "meetings", goal=card, dealt_to_room=True)}


def _factory_tiles(evidence: Evidence) -> Iterator[tuple[str, int]]:
    for name, group in in_box(evidence.rule_set.factory_goals.groups).items():
        yield from ((name, number) for number in sorted(set(group.tiles)))


# Factory Goals are tallied along with the table of Awards.
@measures("factory_goals.{group}.{number}.{figure}", _factory_tiles, "awards")
def factory_goal(evidence: Evidence, group: str, number: int) -> Figures:
    sums = evidence.tallies.factory_goals
    return {
        "earned": sums.mean("rate", "earned", group=group, number=number),
        "tokens": sums.mean("count", "tokens", group=group, number=number),
    }


@measures("models.{model}.{figure}", each(lambda _: MODEL_NAMES))
def of_model(evidence: Evidence, model: str) -> Figures:
    return {"cars": evidence.tallies.players.mean("count", f"cars_{model}")}


@measures("parts.{part}.{figure}", each(lambda _: PART_NAMES))
def of_part(evidence: Evidence, part: str) -> Figures:
    return {
        "upgrades": evidence.tallies.players.mean("count", f"upgrades_{part}"),
        "final_value": evidence.tallies.games.mean("pp", f"value_{part}"),
    }
