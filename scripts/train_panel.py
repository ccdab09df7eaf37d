"""Train members of the panel from nothing, and put them among the presets.

python scripts/train_panel.py 1 2 3        makes panel-1, panel-2 and panel-3, one after another

Each takes one core. Its work lies in runs/panel until it is finished, and a stopped one goes on from there.
"""

import argparse
import shutil
from pathlib import Path

import kanbansim
from kanbansim.bots.loading import PRESETS

GAMES, PLAYERS, VARIETY = 110_000, "4,4,4,4,3,2", 0.2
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
            games=GAMES,
            players=PLAYERS,
            seed=seed,
            variety=VARIETY,
            test_games=60,
            workers=1,
            resume=is_begun,
        )
        print(result.table("match"), flush=True)
    shutil.copyfile(out.with_suffix(".npz"), PRESETS / f"{name}.npz")
    lines = [f"# Trained from nothing on seed {seed}, by scripts/train_panel.py.", 'extends = "learned"']
    (PRESETS / out.name).write_text("\n".join([*lines, f'network = "{name}.npz"\n']), encoding="utf-8", newline="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("members", type=int, nargs="+", metavar="NUMBER")
    members = parser.parse_args().members
    WORK.mkdir(parents=True, exist_ok=True)
    for number in members:
        train_member(number)


if __name__ == "__main__":
    main()
