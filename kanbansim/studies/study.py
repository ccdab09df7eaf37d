"""What `balance` plays besides its base run. Each size is a share of the base run's games."""

import math
from dataclasses import dataclass, field, replace

from kanbansim.bots.loading import STYLES
from kanbansim.errors import BadInput, unknown
from kanbansim.rules.confidence import confidences
from kanbansim.rules.consistency import value_at
from kanbansim.rules.files import canonical
from kanbansim.rules.limits import MAX_PLAYERS
from kanbansim.rules.ruleset import in_box
from kanbansim.simulation.match import MIN_PLAYERS, Match
from kanbansim.stats.evidence import PLAYERS, SECOND_OPINION
from kanbansim.stats.experiments import SUBJECTS
from kanbansim.storage.writing import Experiment
from kanbansim.studies.assigning import Assigning
from kanbansim.studies.branching import Branching, Subject
from kanbansim.studies.chasing import Chasing, can_chase
from kanbansim.studies.difficulty import Difficulty

AWARD_SHARE = 1 / 20
SEATS_SHARE = 1 / 2  # of each rerun that is only about the seats
SECOND_OPINION_SHARE = 1 / 3
_ASSIGNED_SHARE = 1 / 2
_BRANCH_SHARES = {
    Subject.AWARDS: AWARD_SHARE,
    Subject.GARAGE_TILES: 1 / 60,
    Subject.STARTING_SPACES: 1 / 12,
    Subject.FIRST_WORKSTATIONS: 1 / 40,
}
_CHASE_SHARE = 1 / 8
_DIFFICULTY_SHARE = 1 / 30
_RERUN_SHARE = 1 / 3
_FOCUS_PERCENT = 80  # of the games; the rest give the other tiles to judge it against
_FOCUS_FACTOR = 3

Experiments = dict[str, tuple[Experiment, float]]  # by name, each with its share of the games


@dataclass(frozen=True)
class Rerun:
    name: str
    description: str
    match: Match
    share: float
    with_awards: bool


@dataclass(frozen=True)
class Study:
    match: Match
    experiments: Experiments = field(default_factory=dict)
    reruns: list[Rerun] = field(default_factory=list)

    def cost(self, games: int) -> float:
        shares = self.match.cost + sum(job.cost * share for job, share in self.experiments.values())
        for rerun in self.reruns:
            awards = Branching(rerun.match, Subject.AWARDS).cost * AWARD_SHARE * rerun.with_awards
            shares += rerun.share * (rerun.match.cost + awards)
        return games * shares


def scaled(games: int, share: float) -> int:
    return math.ceil(games * share)


def plan_study(match: Match, thorough: bool, focus: str | None) -> Study:
    study = _planned(match, thorough, focus)
    if not is_panel(match):
        return study
    other, with_awards = study.match.with_bots(SECOND_OPINION), "awards" in study.experiments
    second_opinion = Rerun(SECOND_OPINION, f"{SECOND_OPINION} bots", other, SECOND_OPINION_SHARE, with_awards)
    return replace(study, reruns=[second_opinion, *study.reruns])


def is_panel(match: Match) -> bool:
    """Whether a panel has every seat."""
    return len(match.members) == len(match.bots)


def with_final_goal(match: Match, tile: str, percent: int = 100) -> Match:
    """With that tile dealt in this share of the games."""
    return match.with_settings({"deal.final_goal": tile, "deal.final_goal_percent": percent})


def _planned(match: Match, thorough: bool, focus: str | None) -> Study:
    if focus is not None:
        study = _focused(match, ".".join(map(canonical, focus.split("."))))
        checks = _checks(study.match, "awards" in study.experiments) if thorough else []
        return replace(study, reruns=study.reruns + checks)
    solo = match.players == 1
    experiments = _difficulty(match) | (_assigning(match) if is_panel(match) else {})
    if not thorough:
        return Study(match, experiments | _branchings(match, Subject.AWARDS))
    reruns = _checks(match, True) + ([] if solo else _player_counts(match))
    return Study(match, experiments | _thorough(match), reruns)


def experiment_of(name: str, match: Match) -> tuple[Experiment, float]:
    """One experiment as `balance --thorough` plays it, and its share of the games."""
    experiments = _difficulty(match) | _assigning(match) | _thorough(match)
    if name not in experiments:
        raise BadInput(
            f"the experiment on {SUBJECTS[name]} cannot be played by {match.bots[0].name!r}; use heuristic or panel"
        )
    return experiments[name]


def _assigning(match: Match) -> Experiments:
    return {"assigned_spaces": (Assigning(match), _ASSIGNED_SHARE)} if match.players > 1 else {}


def _thorough(match: Match) -> Experiments:
    return _branchings(match, *Subject) | _chasing(match, *in_box(match.rule_set.final_goals))


def _difficulty(match: Match) -> Experiments:
    return {"difficulty": (Difficulty(match), _DIFFICULTY_SHARE)} if match.players == 1 else {}


def _focused(match: Match, focus: str) -> Study:
    rule_set = match.rule_set
    items = [f"final_goals.{name}" for name in in_box(rule_set.final_goals)]
    items += [f"awards.{name}" for name in in_box(rule_set.awards)]
    topics = [*["seats"] * (match.players > 1), "final_goals", "awards", "openings", "garages"]
    if focus not in topics + items:
        raise BadInput(f"--focus: {unknown('item', focus, topics + items)}")
    topic, _, item = focus.partition(".")
    if topic == "seats":
        experiments = _assigning(match) if is_panel(match) else {}
        return Study(match, experiments, _player_counts(match))
    if topic == "final_goals":
        if item:
            match = with_final_goal(match, item, _FOCUS_PERCENT)
        return Study(match, _chasing(match, *([item] if item else in_box(rule_set.final_goals))))
    subjects = {"awards": [Subject.AWARDS], "garages": [Subject.GARAGE_TILES]}.get(
        topic, [Subject.STARTING_SPACES, Subject.FIRST_WORKSTATIONS]
    )
    return Study(match, _branchings(match, *subjects, only=item or None, factor=_FOCUS_FACTOR))


def _branchings(match: Match, *subjects: Subject, only: str | None = None, factor: int = 1) -> Experiments:
    return {
        subject.name.lower(): (Branching(match, subject, only), factor * _BRANCH_SHARES[subject])
        for subject in subjects
    }


def _chasing(match: Match, *tiles: str) -> Experiments:
    return {"chasing": (Chasing(match, tiles), _CHASE_SHARE)} if all(map(can_chase, match.alone().bots)) else {}


def _checks(match: Match, with_awards: bool) -> list[Rerun]:
    """Other bots, and the other reading of each doubtful value."""
    reruns, played = [], [bot.name for bot in match.bots]
    for name, description, bots in (
        ("greedy", "greedy bots", ["greedy"]),
        ("styles", "mixed styles", list(STYLES)),
        ("expert", "expert bots", ["expert"]),
    ):
        if bots != played and (match.players > 1 or len(bots) == 1):
            other = match.with_bots(bots) if len(bots) == 1 else match.in_circles(bots)
            reruns.append(Rerun(name, description, other, min(_RERUN_SHARE, match.cost / other.cost), with_awards))
    values = match.rule_set.model_dump()
    for entry in confidences():
        if entry.other and (not entry.needs or value_at(values, entry.needs)):
            try:
                other = match.with_settings(entry.other)
            except BadInput:
                continue  # the variant has no such tile
            if not other.plays_like(match):
                name = "reading-" + entry.key.replace(".*", "")
                reruns.append(Rerun(name, " and ".join(entry.other), other, _RERUN_SHARE, with_awards))
    return reruns


def _player_counts(match: Match) -> list[Rerun]:
    reruns = []
    for players in range(MIN_PLAYERS, MAX_PLAYERS + 1):
        if players != match.players and players in match.rule_set.player_counts:
            other = match.alone(players)
            reruns.append(Rerun(f"{PLAYERS}-{players}", f"{players} players", other, SEATS_SHARE, False))
    return reruns
