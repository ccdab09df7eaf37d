"""Tune the shipped presets further, each from its present weights, and replace their files.

    python scripts/tune_presets.py heuristic cars upgrades training meetings

Afterwards run fit_expert.py, and follow "When games change" in docs/developing.md.
"""

import tempfile
from pathlib import Path

import click

import kanbansim
from kanbansim.bots.loading import STYLES, presets

HEADER = "Fitted by the scripts that docs/bots.md lists, with their budgets."

# Generations, by player count.
HEURISTIC = {4: 50, 3: 50, 2: 70, 1: 150}
STYLE = {4: 25, 3: 15, 2: 20}


@click.command(help=__doc__)
@click.argument("names", nargs=-1, required=True, type=click.Choice(["heuristic", *STYLES]))
@click.option("--players", "counts", multiple=True, type=click.IntRange(1, 4), help="Default: each count.")
@click.option("--seed", default=0, show_default=True)
def main(names: tuple[str, ...], counts: tuple[int, ...], seed: int) -> None:
    for name in names:
        is_style = name in STYLES
        for players, generations in (STYLE if is_style else HEURISTIC).items():
            if counts and players not in counts:
                continue
            with tempfile.TemporaryDirectory() as folder:
                result = kanbansim.tune(
                    Path(folder) / f"{name}.toml",
                    start=name,
                    bots="self,heuristic" if is_style else "self" if players == 1 else None,
                    players=players,
                    seed=seed,
                    generations=generations,
                    games=3000 if is_style else 4000,
                    step=0.2 if players == 4 and not is_style else 0.3,
                    test_games=4000,
                )
                _, tuned = Path(result.document["out"]).read_text(encoding="utf-8").split("\n", 1)
                presets()[name].write_text(f"# {HEADER}\n{tuned}", encoding="utf-8", newline="\n")
            share = result.document["gain"][0]
            click.echo(f"{name}, {players} players: win share {share['before']:.3f} to {share['after']:.3f}")


if __name__ == "__main__":
    main()
