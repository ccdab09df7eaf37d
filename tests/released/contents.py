"""What each release's folder holds, and how it is summed up. The same code reads it in a release and today."""

import hashlib
import json
import tempfile

import kanbansim
from kanbansim import botkit

# The stored runs: the command that made each, its games, and its other options.
RUNS = {
    "e58ca69": {
        "thorough": ("balance", 24, {"thorough": True}),
        "tournament": ("tournament", 12, {"bots": "heuristic,cautious.toml,random", "players": 3, "seed": 1}),
        "solo": ("balance", 24, {"players": 1, "seed": 2}),
        "expert": ("simulate", 2, {"bots": "expert,greedy", "players": 2, "seed": 3}),
        "stopped": ("simulate", 72, {"rules": ["house-rules.toml", "promo-pack.toml"], "seed": 4}),
        "own-bot": ("simulate", 4, {"bots": "my_bot.py:builder,random", "players": 2, "seed": 5}),
    },
    "7b72370": {
        "panel": ("balance", 24, {}),
        "stopped-balance": ("balance", 48, {"players": 3, "seed": 1}),
        "stopped-simulate": ("simulate", 72, {"bots": "panel", "rules": "nice-sandra", "seed": 2}),
        "learned-solo": ("simulate", 4, {"bots": "learned", "players": 1, "seed": 3}),
        "guide": ("strategy", 6, {"players": 2, "seed": 4}),
    },
}
TUNING = {"players": 2, "generations": 3, "population": 4, "games": 16, "test_games": 8}
TRAINING = {"players": 2, "test_games": 2, "workers": 1}
POSITIONS = ("table.json", "state.json", "solo-view.json")

# The fields of a user's bot's arguments that docs/bots.md promises.
_RECORDS = {
    "view": (
        "luck seat phase day weeks meetings meeting_due player_count workstations pace_car queue queue_length "
        "part_steps warehouses demand_tokens final_goal table.goals table.count recycling assembly "
        "turn.workstation_shifts turn.shifts_spent turn.departments players.pp players.banked_shifts players.books "
        "players.vouchers players.slotted_speech players.generic_speech players.parts players.cars players.training "
        "players.desk players.upgraded players.certified players.expert players.goal_hand"
    ),
    "rules": (
        "design_model design_part models.value part_values claim_shifts lap goals.pp goals.multipliers "
        "final_goals.achievement_count final_goals.achievements.at_least final_goals.achievements.at_most "
        "final_goals.achievements.pp"
    ),
}


def results_of(run, replayed=(0, -1)):
    """What a stored run holds, what its report says of it, and how some of its games went."""
    tables = ("games", "players", "achievements", "awards", "goals")
    bots = "my_bot.py:builder" if "builder" in run.bot_names else None
    figures = run.table("solo_wins" if run.player_count == 1 else "seats")
    return {
        "games": run.game_count,
        "partial": run.partial,
        "rows": {table: _digest(run.scan(table).collect().rows()) for table in tables},
        "wins": [round(share, 9) for share in figures["win_share"]],
        "replays": [moves_of(run, game % run.game_count, bots) for game in replayed],
    }


def moves_of(run, game, bots=None):
    records = map(json.loads, kanbansim.replay(run, game, "jsonl", bots=bots).splitlines())
    return _digest(
        [(each["seat"], each["action"]["verb"], len(each["legal"])) for each in records if each["type"] == "decision"]
    )


def games_of(bot):
    with tempfile.TemporaryDirectory() as folder:
        return _digest(kanbansim.simulate(8, 2, bot, out=folder).games.collect()["moves_hash"].to_list())


def position_of(file):
    """Its moves, and how it ends, which nearly any misread value would change."""
    game = kanbansim.Game.from_state(file)
    return {"legal": len(game.legal_actions()), "pp": game.scores, "final_pp": game.play_out("heuristic").scores}


def bots_view():
    """Each documented field's values over a whole game, so that its meaning is held as well as its name."""
    seen = {f"{record}.{field}": hashlib.sha256() for record, fields in _RECORDS.items() for field in fields.split()}
    seen |= {name: hashlib.sha256() for name in ("actions", "count_of")}

    def watcher(view, rules, actions):
        goals = rules.goals[view.table.goals[: view.table.count]]
        counts = [int(botkit.count_of(view.players[view.seat], rules, goal.count)) for goal in goals]
        for name, digest in seen.items():
            record, *fields = name.split(".")
            value = {"view": view, "rules": rules, "actions": actions, "count_of": counts}[record]
            for field in fields:
                value = value[field]
            digest.update(repr(value if record == "count_of" else value.tolist()).encode())
        return int(actions[view.luck % len(actions)])

    kanbansim.Game(players=2).play_out(watcher)
    return {name: digest.hexdigest()[:12] for name, digest in seen.items()}


def _digest(value):
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]
