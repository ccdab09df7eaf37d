"""Measure the bots for docs/, on a seed that tuning and fitting never use.

python scripts/strength.py cross learned panel search chasing heuristic styles responses expert exploit pairing solo
"""

import itertools
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import numpy as np
from scipy import stats

import kanbansim
from kanbansim.bots.loading import STYLES, load_bot
from kanbansim.bots.panel import PANEL
from kanbansim.measures.catalogue import all_measures
from kanbansim.measures.games import MEDIAN_DAYS, ending
from kanbansim.measures.tallies import Tallies
from kanbansim.rules.loading import built_in_variants
from kanbansim.rules.ruleset import in_box
from kanbansim.simulation.match import Match
from kanbansim.simulation.workers import Workers
from kanbansim.stats.estimates import Estimate, ratio
from kanbansim.stats.table import estimate_in, phrase
from kanbansim.studies.unstored_games import PlayedEvidence

SEED = 2026
EXAMPLES = Path(__file__).parents[1] / "data/examples"
HOUSE_RULES = ("house-rules.toml", "new-forms.toml", "rebalanced.toml")
ACHIEVEMENTS: tuple[dict[str, Any], ...] = (
    {"count": "cars", "model": "truck", "at_least": 2},
    {"count": "cars", "at_least": 5},
    {"count": "different_models", "at_least": 4},
    {"count": "upgraded_designs", "part": "battery", "at_least": 2},
    {"count": "books", "at_least": 3},
)
PARTS: dict[str, Callable[[], None]] = {}


def part(measure: Callable[[], None]) -> Callable[[], None]:
    PARTS[measure.__name__] = measure
    return measure


def played(
    bots: Any, games: int, players: int = 4, settings: Any = None, rules: Any = None, seed: int = SEED
) -> PlayedEvidence:
    evidence = PlayedEvidence(Match.of(players, bots, seed, rules, settings))
    with Workers() as workers:
        evidence.play_up_to(games, workers, lambda _: None)
    return evidence


def measures(evidence: PlayedEvidence) -> dict[str, Estimate]:
    return {name: all_measures(evidence)[name].of(evidence) for name in ("win_share.seat_1", "pp.mean", "days.mean")}


def one_against(bot: str, rival: str, games: int, players: int = 4, rules: Any = None, seed: int = SEED) -> Tallies:
    tallies = played([bot, *[rival] * (players - 1)], games, players, rules=rules, seed=seed).tallies
    share = tallies.players.mean("win_share", "win", bot=tallies.bots[0])
    click.echo(f"{bot} against {players - 1} {rival}: {phrase(share)} of {games:,} games")
    return tallies


@part
def cross() -> None:
    """Every bot against three of every other. Tables with `expert` are slow, so they get fewer games."""
    bots = ("random", "greedy", *STYLES, "heuristic", "expert", "learned")
    closer_looks = {
        **{(style, "heuristic"): 6000 for style in STYLES},
        **dict.fromkeys([("learned", "heuristic"), ("heuristic", "learned")], 4000),
        **dict.fromkeys([("expert", "learned"), ("learned", "expert")], 3000),
        ("expert", "heuristic"): 1000,
    }
    for bot, rival in itertools.permutations(bots, 2):
        usual = 240 if bot == "expert" else 100 if rival == "expert" else 800
        one_against(bot, rival, closer_looks.get((bot, rival), usual))


@part
def learned() -> None:
    for players in (3, 2):
        one_against("learned", "heuristic", 1800, players)
        one_against("learned", "expert", 1200, players)
    for rules in (*built_in_variants(), *(str(EXAMPLES / name) for name in HOUSE_RULES)):
        click.echo(f"{rules}: ", nl=False)
        one_against("learned", "heuristic", 1200, rules=rules)
    for noise in (1, 2):
        one_against(f"learned:noise={noise}", "heuristic", 1200)


@part
def panel() -> None:
    """Each member alone against three of each rival. The interval of their mean covers how they differ."""
    for rival, games in (("learned", 2000), ("heuristic", 400), ("expert", 60)):
        tallies = [one_against(member, rival, games, seed=SEED + number) for number, member in enumerate(PANEL)]
        shares = np.array([each.players.mean("win_share", "win", bot=each.bots[0]).value for each in tallies])
        reach = stats.t.ppf(0.975, len(shares) - 1) * stats.sem(shares)
        click.echo(f"The members' mean against {rival}: {shares.mean():.1%} ± {reach:.1%}")


@part
def search() -> None:
    played("learned:budget=1", 1)
    started = time.process_time()
    one_against("learned:budget=100", "learned", 1200)
    click.echo(f"  at {1200 / (time.process_time() - started):.1f} games a second a core")
    one_against("learned:budget=100", "expert", 300)


@part
def chasing() -> None:
    """How often an achievement is met at 8 PP and at 30, by one `learned` whose rivals ignore it, and by four."""
    tables: dict[str, Any] = {"alone": ["learned", *[{"effort": [0]}] * 3], "all four": "learned"}
    for asks in ACHIEVEMENTS:
        for table, bots in tables.items():
            shares = []
            for pp in (8, 30):
                rules = {"final_goals": {"1": {"achievements": [asks | {"pp": pp}]}}, "deal": {"final_goal": "1"}}
                outcomes = replace(Match.of(4, bots, SEED, rules), games_a_deal=1).play(0, 1000)
                own = outcomes["bots"] == 0
                met = (outcomes["seats"]["met"][:, :, 0] * own).sum(axis=1)
                shares.append(phrase(ratio("rate", met.astype(float), own.sum(axis=1).astype(float))))
            click.echo(f"{asks}, {table}: {' at 8 PP; '.join(shares)} at 30 PP")


@part
def heuristic() -> None:
    for players in (3, 2):
        one_against("heuristic", "greedy", 3000, players)
    for noise in (1, 4):
        one_against(f"heuristic:noise={noise}", "heuristic", 4000)
    evidence = played("heuristic", 20_000)
    tallies, median = evidence.tallies, ending(evidence)[MEDIAN_DAYS]
    click.echo(f"four heuristic: {phrase(tallies.players.mean('pp', 'pp'))}, a median of {phrase(median)}")
    click.echo(f"cut off: {tallies.games.totals('cut_off').sum():.0f} of {tallies.game_count:,}")


@part
def styles() -> None:
    for style in STYLES:
        players = one_against(style, "heuristic", 6000).players
        click.echo(
            "  " + "; ".join(f"{source} {phrase(players.mean('pp', f'pp_{source}', bot=style))}" for source in STYLES)
        )
        for count in (3, 2):
            one_against(style, "heuristic", 3000, count)
    players = played("heuristic", 4000).tallies.players
    click.echo("heuristic: " + "; ".join(f"{source} {phrase(players.mean('pp', f'pp_{source}'))}" for source in STYLES))


@part
def responses() -> None:
    for bot, games in (("heuristic", 10_000), ("expert:budget=1", 600)):
        for value in (5, 20):
            cars = played(bot, games, settings={"models.sports.value": value}).tallies.players.mean(
                "count", "cars_sports"
            )
            click.echo(
                f"{bot}, Sports worth {value}: {cars.value:.3f} claimed ({'{:.3f} to {:.3f}'.format(*cars.interval())})"
            )


@part
def expert() -> None:
    budget = load_bot("expert", 4).parameters.budget
    for bot in ("expert", f"expert:budget={4 * budget}"):
        one_against(bot, "heuristic", 1000)
    one_against(f"expert:budget={4 * budget}", "expert", 600, 2)
    one_against("expert", "heuristic:noise=2", 500)  # rivals that its own model of them does not match exactly
    for players in (3, 2):
        one_against("expert", "heuristic", 300, players)


@part
def exploit() -> None:
    """The same tuning run against the heuristic, and against a copy with half its weights halved."""
    weights = load_bot("heuristic", 4).parameters.weights
    halved = {name: [value / 2 for value in pair] for name, pair in list(weights.items())[::2]}
    for target in ({"name": "heuristic"}, {"name": "detuned", "weights": halved}):
        with tempfile.TemporaryDirectory() as folder:
            result = kanbansim.tune(Path(folder) / "exploiter.toml", target, target, seed=SEED)
        after = estimate_in(result.tables["gain"].rows[0], "after")
        click.echo(f"tuned against three {target['name']}: {phrase(after)}; {result.summary}")


@part
def pairing() -> None:
    """How many times as many games the same interval would take on different deals."""
    baseline = measures(played("heuristic", 10_000))
    for setting in (
        "setup.seat_bonus=[1,0,0,0]",
        "final_goals.7.achievements.1.pp=12",
        "models.truck.value=5",
        "sandra.penalty=3",
    ):
        variant = measures(played("heuristic", 10_000, settings=setting))
        ratios = {
            name: variant[name].minus_unpaired(baseline[name]).variance / (variant[name] - baseline[name]).variance
            for name in baseline
        }
        click.echo(f"{setting}: " + "; ".join(f"{name} {ratio:.1f}" for name, ratio in ratios.items()))


@part
def solo() -> None:
    for bot, games in (
        ("random", 10_000),
        ("greedy", 10_000),
        ("heuristic", 20_000),
        ("expert", 1000),
        ("learned", 4000),
    ):
        tallies = played(bot, games, 1).tallies
        click.echo(f"{bot} wins {phrase(tallies.players.mean('win_share', 'win'))} of {games:,} games")
        ranks = list(in_box(tallies.rule_set.solo.ranks))
        click.echo(
            "  " + "; ".join(f"{rank} {phrase(tallies.solo.share(solo_rank=rank))}" for rank in ["unranked", *ranks])
        )


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, required=True, type=click.Choice(list(PARTS)))
def main(parts: tuple[str, ...]) -> None:
    for name in parts:
        PARTS[name]()


if __name__ == "__main__":
    main()
