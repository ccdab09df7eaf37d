"""Numbers and phrases that several pages share."""

from kanbansim.rules.ruleset import RuleSet
from kanbansim.rules.showing import as_toml, changes
from kanbansim.stats.estimates import Margins
from kanbansim.storage.manifest import Manifest


def number(value: float, signed: bool = False, digits: int = 1) -> str:
    return f"{round(value, digits) + 0.0:{'+' if signed else ''}.{digits}f}".replace("-", "−")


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


def made_with(manifest: Manifest) -> dict[str, str]:
    versions = ", ".join(f"{name} {version}" for name, version in manifest.versions.items())
    return {"Engine": manifest.engine_fingerprint, "Versions": versions}
