import json
import threading
import time
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

import pytest

from kanbansim.interactive.web.server import Server


class Client:
    def __init__(self, address, folder):
        self.address, self.folder = address, folder
        self.host, self.root = urlsplit(address)[1:3]

    def fetch(self, path, method="GET", body=None, **headers):
        connection = HTTPConnection(self.host)
        connection.request(method, path, body, {"Content-Type": "application/json", **headers})
        response = connection.getresponse()
        return response.status, response.read().decode(), response.headers

    def ask(self, method, path, status=200, **values):
        query, body = (f"?{urlencode(values)}", None) if method == "GET" else ("", json.dumps(values))
        found, text, _ = self.fetch(f"{self.root}api/{path}{query}", method, body)
        assert found == status, text
        return json.loads(text)

    def get(self, path, status=200, **values):
        return self.ask("GET", path, status, **values)

    def post(self, path, status=200, **values):
        return self.ask("POST", path, status, **values)

    def begin(self, moves=0, **choices):
        run = self.post("games", **{"players": 2, "seat": 1, "strength": "Regular", "seed": 5} | choices)["run"]
        table = self.get("table", run=run)
        for _ in range(moves):
            table = self.post("table/move", run=run, version=table["version"], move=0)
        return run, table

    def saved(self, run):
        return json.loads((self.folder / run / "run.json").read_text())["details"]["moves"]

    def finish(self, job):
        while not (job["result"] or job["failure"]):
            time.sleep(0.05)
            job = self.get(f"jobs/{job['job']}")
        return job


@pytest.fixture
def client(tmp_path):
    """A server in this process, on an empty folder."""
    (tmp_path / "runs").mkdir()
    with Server(tmp_path / "runs", 0, 32, 1) as server:
        threading.Thread(target=server.run, daemon=True).start()
        yield Client(server.address, tmp_path / "runs")
        server.stop()
