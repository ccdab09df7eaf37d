"""A stored game as a play-by-play, and as JSON Lines."""

import json
from collections.abc import Iterator
from typing import Any

from kanbansim.errors import printable
from kanbansim.notation.costs_and_gains import costs_and_gains
from kanbansim.notation.loading import rules_entry
from kanbansim.notation.narration import narrate
from kanbansim.notation.position import position
from kanbansim.rules.loading import plain
from kanbansim.storage.stored_game import StoredGame

SCHEMA = 1


def play_by_play(game: StoredGame) -> str:
    lines = [f"{game.title}, {game.match.rule_set.name}", *narrate(game.steps, game.notation, game.bot_names)]
    return "".join(printable(line) + "\n" for line in lines)


def json_lines(game: StoredGame) -> str:
    return "".join(json.dumps(record, separators=(",", ":")) + "\n" for record in _records(game))


def _records(game: StoredGame) -> Iterator[dict[str, Any]]:
    notation, match = game.notation, game.match
    identity = {"game": game.number, "deal": game.deal, "seed": match.seed, "bots": game.bot_names}
    yield {
        "type": "game",
        "schema": SCHEMA,
        **identity,
        "rules": plain(match.rule_set),
        "position": position(game.steps[0].before, notation),
    }
    decisions, forced, rules = 0, [], rules_entry(match.rule_set)
    for step in game.steps:
        action = notation.action(step.before, step.taken).as_dict()
        now, effects = position(step.before, notation), costs_and_gains(step, match.rules)._asdict()
        if not step.is_decision:
            forced.append({"phase": now["phase"], "seat": now["seat"], "action": action, **effects})
            continue
        legal = [notation.action(step.before, code).as_dict() for code in step.legal]
        yield {
            "type": "decision",
            "decision": decisions,
            "forced": forced,
            "seat": now["seat"],
            **rules,
            "position": now,
            "legal": legal,
            "action": action,
            **effects,
        }
        decisions, forced = decisions + 1, []
    yield {"type": "result", "forced": forced, **rules, "position": position(game.steps[-1].after, notation)}
