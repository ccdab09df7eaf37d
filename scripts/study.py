"""Remake the study in docs/findings.md: play it into a folder, and print its figures.

Whatever is finished there is not played again, so a stopped study goes on. Each run has its own page of figures.
"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
import polars as pl

import kanbansim
from kanbansim.measures.catalogue import Catalogue
from kanbansim.measures.evidence import Evidence
from kanbansim.stats.panel import range_for_another
from kanbansim.stats.table import phrase

SEED = 2026
GAMES = 1_000_000  # of the panel at four players
SIZE = 60_000  # that the experiments and the other runs follow. More would leave the members' differences as they are.
VARIANTS = ("nice-sandra", "planner", "expert-tuning", "delayed-tuning")
HEADLINES = ("win_share.seat_*", "days.mean", "final_goals.*.pp", "final_goals.decides", "awards.*.value_pp")
TABLES = ("findings", "seats", "assigned_spaces", "final_goals", "award_values", "stronger_play")
PARTS: dict[str, Callable[[Path], None]] = {}


def part(play: Callable[[Path], None]) -> Callable[[Path], None]:
    PARTS[play.__name__] = play
    return play


def played(command: Callable[..., Any], out: Path, **options: Any) -> Any:
    return command(out=out, resume=out.exists(), **{"seed": SEED} | options)


def show(title: str, table: pl.DataFrame) -> None:
    with pl.Config(tbl_rows=-1, tbl_cols=-1, tbl_width_chars=400, fmt_str_lengths=400, tbl_formatting="MARKDOWN"):
        click.echo(f"{title}\n{table.with_columns(pl.col(pl.Float64).round(3))}\n")


def show_tables(run: kanbansim.Run, *names: str) -> None:
    for name in names:
        show(f"{name}, in {run.path.name}", run.table(name).select(pl.exclude("^(.*_)?n$")))


def show_headlines(panel: Evidence, others: dict[str, Evidence]) -> None:
    rows = []
    for name, measure in Catalogue(panel).chosen(HEADLINES).items():
        figure = measure.of(panel)
        least, most = range_for_another(figure)
        row = {"measure": name, "panel": phrase(figure), "one more member": f"{least:.3g} to {most:.3g}"}
        rows.append(row | {bot: phrase(measure.of(evidence)) for bot, evidence in others.items()})
    show(f"Headlines with {panel.players} players", pl.DataFrame(rows))


@part
def balance(folder: Path) -> None:
    """The seats, starting spaces, Final Goals, Awards, Performance Goals and Factory Goals, with four players."""
    out = folder / "players-4"
    if not (out / "run.json").exists() or kanbansim.load(out).manifest.games <= SIZE:
        played(kanbansim.balance, out, games=SIZE)
    show_tables(
        played(kanbansim.simulate, out, games=GAMES), *TABLES, "achievements", "performance_goals", "factory_goals"
    )


@part
def fewer_players(folder: Path) -> None:
    for players in (3, 2):
        show_tables(played(kanbansim.balance, folder / f"players-{players}", games=SIZE // 3, players=players), *TABLES)


@part
def others(folder: Path) -> None:
    """The headlines again, with bots that are no members. It needs the two parts above."""
    for players in (4, 3, 2):
        panel = kanbansim.load(folder / f"players-{players}").report.evidence
        tables: dict[str, Any] = {"outsiders": ("panel:" + "+".join(f"learned-{n}" for n in range(1, 7)), SIZE // 6)}
        if players == 4:
            tables["search"] = "learned:budget=100", SIZE // 100
        runs = {
            name: played(kanbansim.simulate, folder / f"{name}-{players}", games=size, players=players, bots=bots)
            for name, (bots, size) in tables.items()
        }
        show_headlines(panel, panel.reruns | {name: run.report.evidence for name, run in runs.items()})


@part
def variants(folder: Path) -> None:
    """Each is a plain `compare`."""
    for variant in VARIANTS:
        result = played(kanbansim.compare, folder / variant, variants=variant)
        show(variant, result.table("headlines").select(pl.exclude("^(.*_)?n$")))
        for finding in result.headlines:
            click.echo(f"{finding.verdict}: {finding.text} {finding.support} {finding.next}\n")


@part
def solo(folder: Path) -> None:
    run = played(kanbansim.balance, folder / "solo", games=SIZE // 20, players=1, bots="learned")
    show_tables(run, "solo_wins", "difficulty_cards")


@part
def strategy(folder: Path) -> None:
    guide = played(kanbansim.strategy, folder / "guide", games=SIZE // 40)
    show_tables(guide, "advice", "prices_by_stage", "bans", "winners_pp", "race")


@part
def readings(folder: Path) -> None:
    """Whether a finding depends on a printed value that is in doubt."""
    run = played(kanbansim.balance, folder / "readings", games=SIZE // 3, bots="heuristic", thorough=True)
    show("Other readings", run.table("robustness").filter(pl.col("rerun").str.contains("=")))


@part
def fix(folder: Path) -> None:
    out, kept = folder / "rebalanced.toml", folder / "rebalanced.json"
    if not kept.exists():
        is_begun = out.with_name(f"{out.name}.search").exists()
        result = kanbansim.rebalance(out, games=SIZE // 10, seed=SEED, resume=is_begun)
        kept.write_text(json.dumps(result.document), encoding="utf-8")
    document = json.loads(kept.read_text(encoding="utf-8"))
    for name in ("edits", "tiers", "aims"):
        show(f"The fix: {name}", pl.DataFrame(document[name], infer_schema_length=None).select(pl.exclude("set")))


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--out", default="runs/study", type=Path, help="The study's folder.")
def main(parts: tuple[str, ...], out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    for name in parts or PARTS:
        PARTS[name](out)


if __name__ == "__main__":
    main()
