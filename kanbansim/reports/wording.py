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
    return (
        f"{margins.win_share * 100:g} points of win share, {margins.pp:g} PP, {margins.rate * 100:g} points of another "
        f"rate, {margins.days:g} days"
    )


def house_rules(rule_set: RuleSet) -> str:
    """What differs from the printed game, as TOML. A new name alone is no difference."""
    return as_toml(rule_set, only_changes=True) if set(changes(rule_set)) - {"name"} else ""


def made_with(manifest: Manifest) -> dict[str, str]:
    versions = ", ".join(f"{name} {version}" for name, version in manifest.versions.items())
    return {"Engine": manifest.engine_fingerprint, "Versions": versions}
