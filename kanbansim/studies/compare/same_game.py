"""Whether a variant is the same game as its baseline, so that a comparison need not play it."""

from kanbansim.engine.moves import WrongMoves
from kanbansim.rules.hints import leaves
from kanbansim.simulation.fingerprint import digest_of
from kanbansim.simulation.match import Match, Recording
from kanbansim.simulation.replaying import replayed

_SAMPLES = {"random": 400, "greedy": 200, "heuristic": 400}  # games, to tell whether two rule sets are one game


def is_same_game(one: Match, other: Match) -> bool:
    """Whether the rules differ only in where their PP are written. Random play tries what good bots would never do."""
    if one.plays_like(other):
        return True
    old, new = (dict(leaves(each.rule_set.model_dump(exclude={"name"}))) for each in (one, other))
    is_of_pp = all(_holds_pp(key) for key in old.keys() | new.keys() if old.get(key) != new.get(key))
    for bot, games in _SAMPLES.items() if is_of_pp else ():
        played = Recording(one.with_bots(bot)).play(0, games)
        try:
            again, _ = replayed(other.with_bots(bot), 0, played.moves, games)
        except WrongMoves:
            return False
        if digest_of(again) != digest_of(played.outcomes):
            return False
    return is_of_pp


def _holds_pp(key: str) -> bool:
    """A tile or an effect may reward what no bot does until it has practised."""
    return key.endswith(".pp") and not key.startswith(("final_goals.", "performance_goals.", "effects."))
