"""What the first page lists: the person's games and results, the bots' runs, and the reports."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from kanbansim.errors import BadInput
from kanbansim.interactive.web.folder import Folder
from kanbansim.notation.position import Data
from kanbansim.rules.confidence import SOLO_SOURCE
from kanbansim.rules.terms import title
from kanbansim.storage.manifest import PERSON
from kanbansim.storage.start import Start
from kanbansim.storage.store import MANIFEST
from kanbansim.storage.stored import StoredRun


class Strength(NamedTuple):
    bot: str
    words: str


STRENGTHS = {
    "Newcomer": Strength("greedy", "Takes what scores now, and makes no plans."),
    "Casual": Strength("heuristic:noise=4", "Has plans, and often slips."),
    "Regular": Strength("heuristic", "Plays soundly, by rules of thumb."),
    "Strong": Strength("learned", "Taught itself, and beats three Regulars in most games."),
    "Master": Strength("learned:budget=100", "The Strong bot, looking ahead."),
}
_VARIANTS = {
    "planner": ("The Planner", "Lay out your own garage tiles"),
    "nice-sandra": ("Nice Sandra", "She rewards, and never fines"),
    "expert-tuning": ("Expert Tuning", "Weaker garage tiles"),
    "delayed-tuning": ("Delayed Tuning", "Garage tiles pay when flipped"),
}
_DIFFICULTY_CARDS = (
    "Lacerda works as if certified everywhere",
    "Speech tokens are worth more to the colleagues",
    "They score their Certification spaces",
    "They score the PP of upgrade spaces",
    "They score for Shift and Book spaces",
    "Their Upgraded Designs score more each week",
    "Their training past Expert takes your Banked Shifts",
    "They score extra at the end of each week",
    "You are fired the moment that you reach 0 PP",
)


def player_name(bot: str) -> str:
    return "You" if bot == PERSON else next((name for name, each in STRENGTHS.items() if each.bot == bot), bot)


def choices(folder: Folder) -> Data:
    """What a new game can be."""
    return {
        "strengths": [{"name": name, "words": each.words} for name, each in STRENGTHS.items()],
        "variants": [[name, *_VARIANTS.get(name, (name, ""))] for name in folder.variants()],
        "difficulty": _DIFFICULTY_CARDS,
        "solo_note": SOLO_SOURCE,
    }


def home(folder: Folder) -> Data:
    files = sorted(folder.files(), key=lambda path: -path.stat().st_mtime)
    runs = [_run(folder, path) for path in files if path.name == MANIFEST]
    games = [run for run in runs if run.get("seat")]
    under_way = {game["run"] for game in games if not game["over"]}  # a page about one of these may show hidden cards
    reports = [
        {"name": folder.name_of(path), "address": folder.report_address(path), "time": path.stat().st_mtime}
        for path in files
        if path.suffix == ".html" and folder.name_of(path.parent) not in under_way
    ]
    return {
        "folder": str(folder.path),
        "games": games,
        "record": _record(games),
        "runs": [run for run in runs if not run.get("seat")],
        "reports": reports,
    }


def _run(folder: Folder, manifest_path: Path) -> Data:
    listed = {"run": folder.name_of(manifest_path.parent), "time": manifest_path.stat().st_mtime}
    try:
        run = StoredRun(folder.run(folder.name_of(manifest_path.parent)), verify=False)
        listed |= {"rules": str(run.manifest.rules.get("name", "")), "players": run.player_count}
        return listed | (_game(run) if run.manifest.persons_seat else {"games": run.game_count, "bots": run.bot_names})
    except (BadInput, OSError) as error:
        return listed | {"problem": str(error)}


def _game(run: StoredRun) -> Data:
    manifest, day = run.manifest, run.manifest.details.get("day")
    rivals = dict.fromkeys(player_name(name) for name in run.bot_names if name != PERSON)
    solo = manifest.rules.get("solo")
    cards = solo.get("difficulty") if isinstance(solo, dict) else None
    difficulty = f", cards {', '.join(map(str, cards))}" if cards and isinstance(cards, list) else ""
    game = {
        "seat": manifest.persons_seat,
        "against": ", ".join(rivals) or f"The colleagues{difficulty}",
        "over": not manifest.partial,
        "day": day if isinstance(day, int) else None,
        "source": Start.of(run.path, manifest).source,
    }
    if manifest.partial:
        return game
    rows = run.read(manifest.chunks[0], "players").to_dicts()
    own = next((row for row in rows if row["seat"] == manifest.persons_seat), {})
    if not all(isinstance(own.get(name), int | float) for name in ("pp", "rank", "win")):
        raise BadInput(f"{run.path}: has no result for your seat")
    return game | {
        "pp": own["pp"],
        "place": own["rank"],
        "won": own["rank"] == 1,
        "rank": title(own.get("solo_rank") or ""),
    }


def _record(games: list[Data]) -> list[Data]:
    """Only whole games count: one that was taken up in the middle was partly someone else's."""
    by_table = defaultdict(list)
    for game in games:
        if game["over"] and not game["source"]:
            by_table[game["against"], game["players"]].append(game)
    return [
        {
            "against": against,
            "players": players,
            "played": len(played),
            "won": sum(game["won"] for game in played),
            "pp": round(sum(game["pp"] for game in played) / len(played)),
            "best": max(game["pp"] for game in played),
        }
        for (against, players), played in sorted(by_table.items())
    ]
