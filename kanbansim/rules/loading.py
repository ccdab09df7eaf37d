"""From the printed game, variants and settings to one checked rule set."""

import os
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from kanbansim.errors import BadInput, unknown
from kanbansim.rules.consistency import problems
from kanbansim.rules.files import canonical, parse_value, read_toml
from kanbansim.rules.overlay import Overlay
from kanbansim.rules.ruleset import RuleSet

PRINTED = "printed"
_HERE = Path(__file__).parent


class Setting(str):
    """KEY=VALUE among the variants, for one that must come before some of them."""


# A built-in name, a file, the content of a file, or a whole rule set.
Variant = str | os.PathLike[str] | dict[str, Any] | RuleSet
Variants = Variant | Iterable[Variant] | None
Settings = str | Iterable[str] | Mapping[str, Any] | None


@cache
def printed_file() -> dict[str, Any]:
    return read_toml(_HERE / "printed.toml")


def built_in_variants() -> dict[str, Path]:
    return {path.stem: path for path in sorted((_HERE / "variants").glob("*.toml"))}


def load_rules(variants: Variants = None, settings: Settings = None) -> RuleSet:
    """Apply the variants to the printed game in order, and then the settings."""
    overlay = Overlay(RuleSet, {key: value for key, value in printed_file().items() if key != "confidence"})
    names: list[str] = []

    def assign(settings: Settings) -> None:
        for key, value, written in _settings(settings):
            overlay.assign(key, value, f"--set {written}")
            names[:] = [overlay.data["name"]] if canonical(key) == "name" else [*names, written]

    for variant in listed(variants):
        if isinstance(variant, Setting):
            assign(variant)
        else:
            changes, origin, overlay.data["name"] = _read(variant)
            overlay.merge(changes, origin)
            names.append(overlay.data["name"])
    assign(settings)
    rules = overlay.validated(RuleSet)
    for key, cause in problems(rules):
        raise overlay.error(tuple(key.split(".")), cause)
    changes_named = [name for name in names if name != printed_file()["name"]]
    return rules.model_copy(update={"name": " + ".join(changes_named)[:400] or printed_file()["name"]})


def listed(variants: Variants) -> list[Variant]:
    if variants is None:
        return []
    if isinstance(variants, str | os.PathLike | dict | RuleSet):
        return [variants]
    return list(variants)


def plain(rules: RuleSet) -> dict[str, Any]:
    """A rule set as the data of a variant that gives it back."""
    data = rules.model_dump(exclude_defaults=True)
    # A value that is back at its default must be written too, or the printed one would show through.
    for name, plate in rules.conveyor.plates.items():
        data["conveyor"]["plates"][name]["turning"] = plate.turning
    for name, printed in printed_file()["solo"]["ranks"].items():
        whole = rules.solo.ranks[name].model_dump()
        data["solo"]["ranks"][name] = {key: whole[key] for key in printed} | data["solo"]["ranks"][name]
    return data


def _built_in_name(written: str) -> str:
    return canonical(written).replace("_", "-").removeprefix("the-")


def is_built_in(written: str) -> bool:
    return _built_in_name(written) in (PRINTED, *built_in_variants())


def _read(variant: Variant) -> tuple[dict[str, Any], str, str]:
    """A variant's changes, what to call it in an error, and its name if it gives none."""
    if isinstance(variant, RuleSet):
        return plain(variant), variant.name, variant.name
    if isinstance(variant, dict):
        return variant, "rules", "House rules"
    if not isinstance(variant, str | os.PathLike):
        raise BadInput(f"rules should be names, files or dictionaries, not {variant!r:.60}")
    written = os.fspath(variant)
    name = _built_in_name(written)
    if name == PRINTED:
        return {}, PRINTED, printed_file()["name"]
    path = built_in_variants().get(name, Path(written))
    if not path.exists():
        if path.suffix or len(path.parts) > 1:
            raise BadInput(f"{written}: no such file")
        raise BadInput(unknown("variant", written, [PRINTED, *built_in_variants()]))
    return read_toml(path), written, path.stem


def _settings(settings: Settings) -> list[tuple[str, Any, str]]:
    if isinstance(settings, Mapping):
        return [(key, value, f"{key}={value}") for key, value in settings.items()]
    parsed = []
    for written in [settings] if isinstance(settings, str) else settings or []:
        key, equals, value = written.partition("=")
        if not equals:
            raise BadInput(f"--set {written}: should be KEY=VALUE, such as models.truck.value=5")
        parsed.append((key.strip(), parse_value(value), written))
    return parsed
