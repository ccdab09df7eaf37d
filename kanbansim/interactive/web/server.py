"""Listening on loopback, and turning away whoever does not hold the printed address."""

import hmac
import os
import secrets
import socket
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Self

from werkzeug.serving import WSGIRequestHandler, make_server
from werkzeug.wrappers import Response

from kanbansim.errors import BadInput
from kanbansim.interactive.web.coaching import Coach
from kanbansim.interactive.web.folder import REPORTS, Folder
from kanbansim.interactive.web.jobs import Jobs
from kanbansim.interactive.web.routes import application
from kanbansim.rules.numbers import whole_number

_LOOPBACK = "127.0.0.1"


class _Unlogged(WSGIRequestHandler):
    def log(self, *_: object, **__: object) -> None:
        """Every line would hold the token."""


class Server:
    """The token is the first part of every path. A cookie would also be sent to every other port of this machine."""

    def __init__(self, folder: Path, port: int, games: int | None, workers: int | None) -> None:
        port, self._token = whole_number("--port", port, 0, 65535), secrets.token_urlsafe(18)
        self._jobs = Jobs(workers)
        self._application = application(Folder(folder), self._jobs, Coach(games))
        try:
            listening = socket.create_server((_LOOPBACK, port))
        except OSError as error:
            cause = os.strerror(error.errno or 0)
            raise BadInput(f"--port {port}: cannot be used ({cause}); leave it out to get a free one") from None
        with listening:
            self._host = f"{_LOOPBACK}:{listening.getsockname()[1]}"
            self._server = make_server(
                _LOOPBACK, port, self._guard, threaded=True, request_handler=_Unlogged, fd=listening.fileno()
            )
        self.address = f"http://{self._host}/{self._token}/"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._jobs.cancel_all()
        self._server.server_close()

    def run(self) -> None:
        """Until Ctrl-C, or `stop` from another thread."""
        self._server.serve_forever()

    def stop(self) -> None:
        self._server.shutdown()

    def _guard(self, environ: dict[str, Any], start_response: Callable[..., Any]) -> Iterable[bytes]:
        origin = f"http://{self._host}"
        first, slash, rest = environ["PATH_INFO"].removeprefix("/").partition("/")
        is_ours = environ.get("HTTP_HOST") == self._host and environ.get("HTTP_ORIGIN", origin) == origin
        if is_ours and hmac.compare_digest(first.encode(), self._token.encode()):
            environ |= {"SCRIPT_NAME": f"/{first}", "PATH_INFO": slash + rest}
        elif not (is_ours and first == REPORTS):  # a report's address holds a key to that report alone
            words = "Open the whole address that `kanbansim serve` printed. It is new each time the command starts.\n"
            return Response(words, 403, mimetype="text/plain")(environ, start_response)
        return self._application(environ, start_response)
