"""Whether the best five edits that `rebalance` finds beat five that were picked by eye from the balance report."""

import tempfile
from pathlib import Path

import click
import numpy as np
from scipy import stats

from kanbansim.rules.loading import load_rules
from kanbansim.simulation.workers import Workers
from kanbansim.stats.margins import margins_of
from kanbansim.studies.rebalance.aims import balance_aim
from kanbansim.studies.rebalance.edits import Edit
from kanbansim.studies.rebalance.parameters import freedom_of
from kanbansim.studies.rebalance.search import Search
from kanbansim.studies.rebalance.trials import Trials

# By tile and achievement: how many it should ask for.
BY_EYE = {(11, 1): 3, (10, 1): 2, (1, 2): 5, (2, 2): 7, (8, 2): 7}


@click.command(help=__doc__)
@click.option("--games", default=1440, help="In each sample, at each player count.")
@click.option("--samples", default=5)
@click.option("--seed", default=2028)
def main(games: int, samples: int, seed: int) -> None:
    rules = load_rules()
    aim = balance_aim(rules, None, None, margins_of(None))
    keys = {f"final_goals.{tile}.achievements.{number}.at_least": value for (tile, number), value in BY_EYE.items()}
    by_eye = [Edit("tiles", key, ((key, value),)) for key, value in keys.items()]
    with Workers(None) as pool, tempfile.TemporaryDirectory() as folder:
        trials = Trials(aim, Path(folder), pool)
        found = Search(aim, freedom_of("final_goals", rules, (2, 3, 4)), 5, seed).run(trials, 12_000)
        print(*(setting for edit in found for setting in edit.settings), sep="\n")

        def shortfall(edits: list[Edit], sample: int) -> float:
            evidence = trials.play(aim.matches(edits, seed + sample), games, ()).evidence
            return sum(size for name, size in aim.shortfalls(evidence).items() if name.startswith("final_goals"))

        ours, theirs = (np.array([shortfall(edits, each) for each in range(samples)]) for edits in (found, by_eye))
    low, high = stats.ttest_rel(theirs, ours).confidence_interval()
    print(f"Shortfall {ours.mean():.1f}, and {theirs.mean():.1f} by eye: better by {low:.1f} to {high:.1f}.")


if __name__ == "__main__":
    main()
