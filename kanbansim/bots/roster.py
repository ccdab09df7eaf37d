"""Bots made ready to play: their code compiled, and a mind for each."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from kanbansim.bots.kinds import Prepared
from kanbansim.bots.loading import Bot, Practised
from kanbansim.bots.seats import Seat, Seating, seat_bot
from kanbansim.compiler.records import blank, blanks
from kanbansim.errors import BadInput


class Roster:
    """For one thread at a time, since bots write in their minds."""

    def __init__(self, bots: Sequence[Bot], players: int) -> None:
        self.seats = blanks(Seat, len(bots))
        self._prepared: list[Prepared] = []
        for seat, bot in zip(self.seats, bots, strict=True):
            self._seat(
                seat, self._by_tile(bot, bot.practised, players) if bot.practised else bot.kind.prepare(bot, players)
            )

    def _seat(self, seat: Seat, prepared: Prepared) -> None:
        self._prepared.append(prepared)  # which keeps its mind alive
        seat_bot(seat, prepared.choose, prepared.minds)

    def _by_tile(self, bot: Bot, practised: Practised, players: int) -> Prepared:
        from kanbansim.bots.learned.by_tile import ByTile, choose_by_tile

        minds = blanks(ByTile, 1)
        minds[0].tiles = practised.tiles
        self._seat(minds[0].shipped, bot.kind.prepare(bot, players))
        self._seat(minds[0].practised, bot.kind.prepare(bot.changed(network=practised.network), players))
        return Prepared(choose_by_tile, minds)

    def seating(self, bots_by_seat: Sequence[int]) -> Seating:
        seating = blank(Seating)
        seating.playout = 1
        seats: Any = seating.seats
        seats[: len(bots_by_seat)] = self.seats[list(bots_by_seat)]
        return seating

    @contextmanager
    def blaming_guests(self, where: Any) -> Iterator[None]:
        """All play goes inside this. A failure of a user's function becomes an error that says `where()` it was."""
        try:
            with ExitStack() as stack:
                for surroundings in {prepared.surroundings for prepared in self._prepared}:
                    stack.enter_context(surroundings())
                yield
        except Exception as error:
            for prepared in self._prepared:
                if failure := prepared.failure(error):
                    fault, cause = failure
                    raise BadInput(f"{where()}: {fault}") from cause
            raise
