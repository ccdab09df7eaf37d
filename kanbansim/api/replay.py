from kanbansim.bots.loading import BotSpecs
from kanbansim.errors import BadInput, unknown
from kanbansim.paths import Location, settled
from kanbansim.reports.replay.text import json_lines, play_by_play
from kanbansim.storage.files import check_free, write_output
from kanbansim.storage.stored import StoredRun
from kanbansim.storage.stored_game import StoredGame

FORMATS = ("text", "jsonl", "html")


def replay(
    run: StoredRun | Location,
    game: int,
    format: str = "text",
    *,
    out: Location | None = None,
    bots: BotSpecs | None = None,
) -> str:
    """One stored game as a play-by-play, as JSON Lines, or as an HTML page.

    `bots` is needed only for a run of format 1 in which a user's function played.
    """
    if format not in FORMATS:
        raise BadInput(unknown("format", format, FORMATS))
    out = None if out is None else settled(out)
    if out is not None:
        check_free(out)
        if not out.parent.is_dir():
            raise BadInput(f"{out}: its folder does not exist")
    stored = StoredGame(run if isinstance(run, StoredRun) else StoredRun(run, verify=False), game, bots)
    text = _written(stored, format)
    if out is not None:
        write_output(out, text.encode())
    return text


def _written(stored: StoredGame, format: str) -> str:
    if format == "html":
        from kanbansim.reports.replay.page import replay_page

        return replay_page(stored.title, stored.steps, stored.notation, stored.bot_names)
    return json_lines(stored) if format == "jsonl" else play_by_play(stored)
