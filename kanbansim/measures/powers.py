"""Powers that are dealt at random, so that how their holders fare is what the power causes."""

from kanbansim.measures.evidence import Evidence
from kanbansim.measures.family import Figures, each, measures
from kanbansim.measures.seats import win_shares
from kanbansim.rules.ruleset import NO_POWER, in_box


def powers(evidence: Evidence) -> list[str]:
    """With `none`, if there are too few to go round."""
    dealt = evidence.rule_set.random_powers()
    return dealt + [NO_POWER] * (0 < len(dealt) < evidence.players)


@measures("powers.{power}.{figure}", each(powers))
def power_worth(evidence: Evidence, power: str) -> Figures:
    sums = evidence.tallies.powers
    return {
        "win_share": win_shares(sums, "power", powers(evidence))[powers(evidence).index(power)],
        "lead": sums.mean("pp", "lead", power=power) - sums.mean("pp", "lead"),
    }


@measures("effects.{effect}.{figure}", each(lambda evidence: in_box(evidence.rule_set.effects)))
def effect_use(evidence: Evidence, effect: str) -> Figures:
    """How often it pays a player in a game. For a power, that is a player who holds it."""
    per = f"holds_{effect}" if evidence.rule_set.effects[effect].power else "rows"
    return {"times": evidence.tallies.players.mean("count", f"used_{effect}", per)}
