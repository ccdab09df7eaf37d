"""Train members of the panel from nothing, and put them among the presets.

python scripts/train_panel.py 1 2 3        makes panel-1, panel-2 and panel-3, one after another

Each takes one core. Its work lies in runs/panel until it is finished, and a stopped one goes on from there.
"""

import shutil
from pathlib import Path

import click

import kanbansim
from kanbansim.bots.loading import PRESETS

GAMES, PLAYERS, VARIETY = 90_000, "4,4,4,4,3,2", 0.2
LONGER = {1: 500_000, 2: 500_000, 3: 500_000, 9: 500_000, 4: 110_000, 5: 110_000}  # the games of these members
FIRST_SEED = 100  # past those of learned-1 to learned-6
WORK = Path("runs/panel")


def train_member(number: int) -> None:
    name, seed = f"panel-{number}", FIRST_SEED + number
    out = WORK / f"{name}.toml"
    if not out.exists():
        is_begun = out.with_suffix(".toml.training.npz").exists()
        result = kanbansim.train(
            out,
            "none",
            games=LONGER.get(number, GAMES),
            players=PLAYERS,
            seed=seed,
            variety=VARIETY,
            test_games=60,
            workers=1,
            resume=is_begun,
        )
        click.echo(result.summary)
    shutil.copyfile(out.with_suffix(".npz"), PRESETS / f"{name}.npz")
    lines = [f"# Trained from nothing on seed {seed}, by scripts/train_panel.py.", 'extends = "learned"']
    (PRESETS / out.name).write_text("\n".join([*lines, f'network = "{name}.npz"\n']), encoding="utf-8", newline="\n")


@click.command(help=__doc__)
@click.argument("members", type=click.IntRange(1), nargs=-1, required=True, metavar="NUMBER...")
def main(members: tuple[int, ...]) -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    for number in members:
        train_member(number)


if __name__ == "__main__":
    main()
