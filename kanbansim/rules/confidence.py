"""How far each printed value can be trusted, and the other readings of those in doubt."""

from typing import Any, NamedTuple

from kanbansim.rules.loading import printed_file

SOLO_SOURCE = "The solo rules rest on one source, a fan's restatement."


class Confidence(NamedTuple):
    key: str
    level: str
    note: str
    other: list[str]  # the settings that give the other reading
    needs: str  # a switch without which it makes no difference

    @property
    def is_solo(self) -> bool:
        return self.key.startswith("solo") or self.key.endswith(".1")


def confidences() -> list[Confidence]:
    entries: dict[str, dict[str, Any]] = printed_file()["confidence"]
    return [
        Confidence(key, entry["level"], entry.get("note", ""), entry.get("other", []), entry.get("needs", ""))
        for key, entry in entries.items()
    ]


def confidence_of(key: str) -> Confidence | None:
    """From the longest entry that matches."""
    steps = key.split(".")
    matches = [
        entry
        for entry in confidences()
        if len(pattern := entry.key.split(".")) <= len(steps)
        and all(a in ("*", b) for a, b in zip(pattern, steps, strict=False))
    ]
    return max(matches, key=lambda entry: entry.key.count("."), default=None)
