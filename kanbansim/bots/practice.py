"""What a run records of how its learned bots practised its rules. `training/practice.py` does the practising."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field


class _Recorded(BaseModel):
    model_config = ConfigDict(defer_build=True, frozen=True, allow_inf_nan=False)


class Shift(_Recorded):
    """How often a bot meets an achievement, without practice and with it."""

    asks: str
    before: float
    after: float


class Practice(_Recorded):
    was_skipped: bool = False
    stages: Annotated[int, Field(ge=0, le=2)] = 0  # that each bot went through. With 0, there was nothing to learn.
    games: Annotated[int, Field(ge=0)] = 0  # in those stages
    is_for_tiles: bool = False  # what it taught is used only when a new or changed Final Goal is in play
    lead: float | None = None  # in PP, of the bot that tried it first, alone among unpractised copies of itself
    shifts: tuple[Shift, ...] = ()

    @property
    def cautions(self) -> list[str]:
        skipped = "The bots did not practise these rules (--no-retune), so they may miss what the rules reward."
        return [skipped] if self.was_skipped else []

    @property
    def found(self) -> str:
        """In sentences."""
        if not self.stages:
            return (
                "" if self.was_skipped else "A bot that practised these rules gained nothing, so all play as shipped."
            )
        said = [f"The bots first practised these rules for {self.games:,} games each."]
        said += [
            f"Once they know it, they meet “{shift.asks}” in {shift.after:.0%} of games, where they did in "
            f"{shift.before:.0%}."
            for shift in self.shifts
        ]
        if self.lead is not None and self.lead >= 1:
            said.append(f"One that has practised leads others that have not by about {self.lead:.0f} PP.")
        return " ".join(said)
