"""What `balance` plays besides its base run. Each size is a share of the base run's games."""

from collections.abc import Iterator
from dataclasses import dataclass

from kanbansim.bots.loading import STYLES
from kanbansim.bots.panel import PANEL
from kanbansim.errors import BadInput, unknown
from kanbansim.experiments.awards_and_garages import Awards
from kanbansim.experiments.experiment import Experiment, declared_experiments
from kanbansim.measures.evidence import PLAYERS, SECOND_OPINION, SECOND_OPINION_SHARE, STRONGER, STRONGER_SHARE
from kanbansim.rules.confidence import confidences
from kanbansim.rules.consistency import value_at
from kanbansim.rules.files import canonical
from kanbansim.rules.limits import MAX_PLAYERS
from kanbansim.rules.ruleset import in_box
from kanbansim.simulation.match import MIN_PLAYERS, Match

SEATS_SHARE = 1 / 2  # of each rerun that is only about the seats
_RERUN_SHARE = 1 / 3
_FOCUS_PERCENT = 80  # of the games; the rest give the other tiles to judge it against
_FOCUS_FACTOR = 3


@dataclass(frozen=True)
class Rerun:
    name: str
    description: str
    match: Match
    share: float
    with_awards: bool


@dataclass(frozen=True)
class Plan:
    match: Match
    experiments: list[tuple[Experiment, float]]  # each with its share
    reruns: list[Rerun]

    def cost(self, games: int) -> float:
        shares = self.match.cost + sum(job.cost * share for job, share in self.experiments)
        for rerun in self.reruns:
            shares += rerun.share * (rerun.match.cost + Awards(rerun.match).cost * Awards.share * rerun.with_awards)
        return games * shares


def plan_of(match: Match, thorough: bool, focus: str | None) -> Plan:
    topic, _, item = _checked_focus(match, focus).partition(".")
    deal = match.rule_set.deal
    is_dealt_as_often = deal.final_goal == item and deal.final_goal_percent >= _FOCUS_PERCENT
    if topic == "final_goals" and item and not is_dealt_as_often:
        match = match.with_final_goal(item, _FOCUS_PERCENT)
    kinds = [kind for kind in declared_experiments() if kind.share and kind.can_be_played(match)]
    if topic:
        experiments = [(kind(match, item or None), kind.share * _FOCUS_FACTOR) for kind in kinds if topic in kind.focus]
    else:
        experiments = [(kind(match), kind.share) for kind in kinds if thorough or kind.is_routine(match)]
    with_awards, reruns = any(isinstance(each, Awards) for each, _ in experiments), []
    if match.is_panel:
        other = match.with_bots(SECOND_OPINION)
        reruns.append(Rerun(SECOND_OPINION, f"{SECOND_OPINION} bots", other, SECOND_OPINION_SHARE, with_awards))
    if match.member_names == list(PANEL) and match.is_panel and not any(bot.practised for bot in match.bots):
        reruns.append(Rerun(STRONGER, f"{STRONGER} bots", match.with_bots(STRONGER), STRONGER_SHARE, with_awards))
    if thorough:
        reruns += [*_other_bots(match, with_awards), *_other_readings(match, with_awards)]
    if match.players > 1 and (topic == "seats" or (thorough and not topic)):
        reruns += _other_player_counts(match)
    return Plan(match, experiments, reruns)


def _checked_focus(match: Match, focus: str | None) -> str:
    if focus is None:
        return ""
    topics = {topic for kind in declared_experiments() for topic in kind.focus if topic != "seats" or match.players > 1}
    tiles = (f"{kind}.{name}" for kind in ("final_goals", "awards") for name in in_box(getattr(match.rule_set, kind)))
    items, focus = [*sorted(topics), *tiles], ".".join(map(canonical, str(focus).split(".")))
    if focus not in items:
        raise BadInput(f"--focus: {unknown('item', focus, items)}")
    return focus


def _other_bots(match: Match, with_awards: bool) -> Iterator[Rerun]:
    for name, description, bots in (
        ("greedy", "greedy bots", ["greedy"]),
        ("styles", "mixed styles", list(STYLES)),
        ("expert", "expert bots", ["expert"]),
    ):
        if bots != match.bot_names and (match.players > 1 or len(bots) == 1):
            other = match.with_bots(bots) if len(bots) == 1 else match.in_circles(bots)
            yield Rerun(name, description, other, min(_RERUN_SHARE, match.cost / other.cost), with_awards)


def _other_readings(match: Match, with_awards: bool) -> Iterator[Rerun]:
    """Of each printed value that is in doubt."""
    values = match.rule_set.model_dump()
    for doubt in confidences():
        if doubt.other and (not doubt.needs or value_at(values, doubt.needs)):
            try:
                other = match.with_settings(doubt.other)
            except BadInput:
                continue  # the variant has no such tile
            if not other.plays_like(match):
                name = "reading-" + doubt.key.replace(".*", "")
                yield Rerun(name, " and ".join(doubt.other), other, _RERUN_SHARE, with_awards)


def _other_player_counts(match: Match) -> Iterator[Rerun]:
    for players in range(MIN_PLAYERS, MAX_PLAYERS + 1):
        if players != match.players and players in match.rule_set.player_counts:
            yield Rerun(f"{PLAYERS}-{players}", f"{players} players", match.alone(players), SEATS_SHARE, False)
