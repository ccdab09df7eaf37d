"""From the printed game, variants and settings to one checked rule set."""

import os
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from kanbansim.errors import BadInput, clipped, unknown
from kanbansim.paths import settled
from kanbansim.rules.by_players import NoValue, as_written, players_phrase
from kanbansim.rules.consistency import problems
from kanbansim.rules.files import canonical, parse_value, read_toml
from kanbansim.rules.limits import MAX_PLAYERS
from kanbansim.rules.overlay import Overlay, first_fault
from kanbansim.rules.ruleset import RuleSet
from kanbansim.rules.sizes import checked_value
from kanbansim.rules.storing import as_plain_data, tidied
from kanbansim.rules.toml_values import toml_value

PRINTED = "printed"
_HERE = Path(__file__).parent


class Setting(str):
    """KEY=VALUE among the variants, for one that must come before some of them."""


# A built-in name, a file, the content of a file, or a whole rule set.
Variant = str | os.PathLike[str] | Mapping[str, Any] | RuleSet
Variants = Variant | Iterable[Variant] | None
Settings = str | Iterable[str] | Mapping[str, Any] | None


@cache
def printed_file() -> dict[str, Any]:
    return read_toml(_HERE / "printed.toml")


@cache
def printed_source() -> dict[str, Any]:
    overlay = Overlay(RuleSet, {}, by_players=True)
    overlay.merge({key: value for key, value in printed_file().items() if key != "confidence"}, PRINTED)
    return tidied(overlay.data, RuleSet)


@cache
def _printed(players: int) -> RuleSet:
    return RuleSet.of(printed_source(), players)


def built_in_variants() -> dict[str, Path]:
    return {path.stem: path for path in sorted((_HERE / "variants").glob("*.toml"))}


def load_rules(variants: Variants = None, settings: Settings = None) -> RuleSet:
    """Apply the variants to the printed game in order, and then the settings.

    The result is for the most players that it has values for, and `RuleSet.at` gives it for another count.
    """
    overlay = Overlay(RuleSet, dict(printed_source()), by_players=True)
    names: list[str] = []

    def assign(settings: Settings) -> None:
        for key, value, written in _settings(settings):
            overlay.assign(key, value, f"--set {clipped(written)}")
            names[:] = [overlay.data["name"]] if canonical(key) == "name" else [*names, written]

    for variant in listed(variants):
        if isinstance(variant, Setting):
            assign(variant)
        elif isinstance(variant, RuleSet) and not names:  # merging it would give the same, slowly
            overlay.data = variant.source
            names.append(variant.name)
        else:
            changes, origin, overlay.data["name"] = _read(variant)
            overlay.merge(changes, origin)
            names.append(overlay.data["name"])
    assign(settings)
    players = _checked_counts(overlay)[0]
    changes_named = [name for name in names if name != printed_file()["name"]]
    name = " + ".join(changes_named)[:400] or printed_file()["name"]
    return RuleSet.of(tidied(overlay.data, RuleSet, printed_source()) | {"name": name}, players, _printed(players))


def _checked_counts(overlay: Overlay) -> list[int]:
    """The player counts that the data has values for, greatest first. It must be playable at each of them."""
    playable: list[int] = []
    gaps: list[NoValue] = []
    for players in range(MAX_PLAYERS, 0, -1):
        try:
            rule_set = RuleSet.of(overlay.data, players, _printed(players))
            faults = [(tuple(key.split(".")), cause) for key, cause in islice(problems(rule_set), 1)]
        except ValidationError as errors:
            faults = [first_fault(errors)]
        except NoValue as gap:
            gaps.append(gap)
            continue
        for path, cause in faults:
            written = as_written(path, overlay.data, players)
            count_matters = playable and written == path and path[0] != "solo"
            raise overlay.error(written, f"{cause}, with {players_phrase(players)}" if count_matters else cause)
        playable.append(players)
    if not playable:
        raise overlay.error(gaps[0].path, f"{gaps[0].cause}, and no other player count has all its values either")
    return playable


def listed(variants: Variants) -> list[Variant]:
    if variants is None:
        return []
    if isinstance(variants, str | os.PathLike | Mapping | RuleSet) or not isinstance(variants, Iterable):
        return [variants]
    return list(variants)


def plain(rules: RuleSet) -> dict[str, Any]:
    """A rule set as the data of a variant that gives it back."""
    return as_plain_data(rules.source)


def identity_of(rules: RuleSet) -> dict[str, Any]:
    """Data that is equal for rule sets that play alike. Tables are equal in any order, but effects fire in theirs."""
    return plain(rules) | {"name": ""} | ({"the order of effects": list(rules.effects)} if rules.effects else {})


def _built_in_name(written: str) -> str:
    return canonical(written).replace("_", "-").removeprefix("the-")


def is_built_in(written: str) -> bool:
    return _built_in_name(written) in (PRINTED, *built_in_variants())


def _read(variant: Variant) -> tuple[dict[str, Any], str, str]:
    """A variant's changes, what to call it in an error, and its name if it gives none."""
    if isinstance(variant, RuleSet):
        return plain(variant), variant.name, variant.name
    if isinstance(variant, Mapping):
        return dict(variant), "rules", "House rules"
    if not isinstance(variant, str | os.PathLike):
        raise BadInput(f"rules should be names, files or dictionaries, not {variant!r:.60}")
    written = os.fspath(variant)
    name = _built_in_name(written)
    if name == PRINTED:
        return {}, PRINTED, printed_file()["name"]
    path = built_in_variants().get(name) or settled(written)
    if not path.exists():
        if path.suffix or len(Path(written).parts) > 1:
            raise BadInput(f"{clipped(written)}: no such file")
        raise BadInput(unknown("variant", written, [PRINTED, *built_in_variants()]))
    return read_toml(path), written, path.stem


def _settings(settings: Settings) -> list[tuple[str, Any, str]]:
    """Each one's key, its value, and the two as text."""
    settings = checked_value(settings, "set")
    if isinstance(settings, Mapping):
        return [(str(key), value, f"{key}={_spelled(value)}") for key, value in settings.items()]
    if isinstance(settings, str) or not isinstance(settings, Iterable):
        settings = [] if settings is None else [settings]
    parsed = []
    for written in map(str, settings):
        key, equals, value = written.partition("=")
        if not equals:
            raise BadInput(f"--set {clipped(written)}: should be KEY=VALUE, such as models.truck.value=5")
        parsed.append((key.strip(), parse_value(value), written))
    return parsed


def _spelled(value: Any) -> str:
    """As it would be typed after --set."""
    return value if isinstance(value, str) else toml_value(value)
