"""Train members of the panel from nothing, and put them among the presets.

python scripts/train_panel.py 1 2 3        makes panel-1, panel-2 and panel-3, one after another

Each takes one core. Its work lies in runs/panel until it is finished, and a stopped one goes on from there.
"""

import shutil
from pathlib import Path

import click

import kanbansim
from kanbansim.bots.loading import PRESETS

GAMES = 90_000, 140_000  # from nothing, and then on from the member's own network
OTHER_GAMES = {  # by member
    **dict.fromkeys((1, 2, 3, 9), (500_000, 0)),
    **dict.fromkeys((4, 5), (110_000, 100_000)),
    **dict.fromkeys((6, 7, 8, 10), (90_000, 180_000)),
}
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
    name, seed = f"panel-{number}", FIRST_SEED + number
    first_games, second_games = OTHER_GAMES.get(number, GAMES)
    bot = train_stage(WORK / f"{name}.toml", "none", first_games, seed)
    if second_games:
        bot = train_stage(WORK / f"{name}-second.toml", str(bot), second_games, SECOND_SEED + number)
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
