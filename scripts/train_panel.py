"""Train members of the panel from nothing, and put them among the presets.

python scripts/train_panel.py 1 2 3        makes panel-1, panel-2 and panel-3, one after another

Each takes one core. Its work lies in runs/panel until it is finished, and a stopped one goes on from there.
"""

import shutil
from pathlib import Path

import click

import kanbansim
from kanbansim.bots.loading import PRESETS

FIRST_GAMES, SECOND_GAMES = 90_000, 100_000  # from nothing, and then on from the member's own network
LONGER = {1: 500_000, 2: 500_000, 3: 500_000, 9: 500_000, 4: 110_000, 5: 110_000}  # these members' first stages
PLAYERS, VARIETY = "4,4,4,4,3,2", 0.2
FIRST_SEED, SECOND_SEED = 100, 1100  # past those of learned-1 to learned-6
WORK = Path("runs/panel")


def train_stage(out: Path, start: str, games: int, seed: int) -> Path:
    if not out.exists():
        is_begun = out.with_suffix(".toml.training.npz").exists()
        options = {"players": PLAYERS, "variety": VARIETY, "test_games": 60, "workers": 1, "resume": is_begun}
        click.echo(kanbansim.train(out, start, games=games, seed=seed, **options).summary)  # type: ignore[arg-type]
    return out


def train_member(number: int) -> None:
    name, seed, games = f"panel-{number}", FIRST_SEED + number, LONGER.get(number, FIRST_GAMES)
    bot = train_stage(WORK / f"{name}.toml", "none", games, seed)
    if games < FIRST_GAMES + SECOND_GAMES:
        bot = train_stage(WORK / f"{name}-second.toml", str(bot), SECOND_GAMES, SECOND_SEED + number)
    shutil.copyfile(bot.with_suffix(".npz"), PRESETS / f"{name}.npz")
    lines = [f"# Trained from nothing on seed {seed}, by scripts/train_panel.py.", 'extends = "learned"']
    text = "\n".join([*lines, f'network = "{name}.npz"\n'])
    (PRESETS / f"{name}.toml").write_text(text, encoding="utf-8", newline="\n")


@click.command(help=__doc__)
@click.argument("members", type=click.IntRange(1), nargs=-1, required=True, metavar="NUMBER...")
def main(members: tuple[int, ...]) -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    for number in members:
        train_member(number)


if __name__ == "__main__":
    main()
