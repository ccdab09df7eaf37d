"""Numbers and phrases that several pages share."""

from pathlib import Path

from kanbansim.experiments.experiment import declared_experiments
from kanbansim.measures.evidence import RunEvidence
from kanbansim.paths import shortened
from kanbansim.rules.ruleset import RuleSet
from kanbansim.rules.showing import as_toml, changes
from kanbansim.stats.estimates import Margins


def sentence(words: str) -> str:
    return words[:1].upper() + words[1:]


def margins_phrase(margins: Margins) -> str:
    win_share, rate = _so_many(margins.win_share * 100, "point"), _so_many(margins.rate * 100, "point")
    return f"{win_share} of win share, {margins.pp:g} PP, {rate} of another rate, {_so_many(margins.days, 'day')}"


def _so_many(size: float, unit: str) -> str:
    return f"{size:g} {unit}{'' if size == 1 else 's'}"


def house_rules(rule_set: RuleSet) -> str:
    """What differs from the printed game, as TOML. A new name alone is no difference."""
    return as_toml(rule_set, only_changes=True) if set(changes(rule_set)) - {"name"} else ""


def house_rules_listing(rule_set: RuleSet) -> dict[str, str]:
    return {"Changes to the printed game": rules} if (rules := house_rules(rule_set)) else {}


def made_with(evidence: RunEvidence) -> dict[str, str]:
    """For the end of a stored run's page."""
    manifest, names = evidence.run.manifest, {kind: evidence.stored_as(kind) for kind in declared_experiments()}
    played = (f"{kind.subject}, on {manifest.experiments[name].played:,} games" for kind, name in names.items() if name)
    return {
        "Rules": evidence.rule_set.name,
        **({"Practice": manifest.practice.found} if manifest.practice and manifest.practice.found else {}),
        "Experiments": "; ".join(played) or "none",
        "Margins": margins_phrase(evidence.margins),
        "Engine": manifest.engine_fingerprint,
        "Versions": ", ".join(f"{name} {version}" for name, version in manifest.versions.items()),
    }


def replay_command(run: Path, game: int) -> str:
    folder = shortened(run)
    is_one_word = all(char.isalnum() or char in "_-./\\:" for char in folder)
    return f"kanbansim replay {folder} {game}" if is_one_word else f'kanbansim replay "{folder}" {game}'
