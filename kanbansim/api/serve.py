import webbrowser
from collections.abc import Callable
from functools import partial
from threading import Thread

from kanbansim.interactive.web.server import Server
from kanbansim.paths import Location, settled
from kanbansim.storage.store import RUNS


def serve(
    folder: Location = RUNS,
    *,
    port: int = 0,
    no_browser: bool = False,
    games: int | None = None,
    workers: int | None = None,
    announce: Callable[[str], object] = partial(print, flush=True),  # noqa: B008
) -> None:
    """Play, study and set up positions in the browser, until Ctrl-C. `folder` holds the games.

    The address is given to `announce`, and opened. Only this machine can reach it, on a free port unless you name one.
    """
    with Server(settled(folder), port, games, workers) as server:
        announce(server.address)
        if not no_browser:  # a browser that runs in the terminal would not return
            Thread(target=webbrowser.open, args=(server.address,), daemon=True).start()
        server.run()
