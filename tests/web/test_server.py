"""What `serve` answers, and what it refuses."""

import io
import json
import random
import re
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from html import unescape

import pytest

import kanbansim
from kanbansim.compiler.records import duplicate
from kanbansim.engine.actions import Verb, verb_of
from kanbansim.engine.hidden import reshuffle
from kanbansim.interactive.live_game import LiveGame
from kanbansim.interactive.web.moves import offered, prompt, ways
from kanbansim.interactive.web.views import GameView
from kanbansim.simulation.match import Match
from kanbansim.storage.store import locked
from scripts.check_positions import CHOICES, EFFECTS
from scripts.check_serve import notation_of
from tests.conftest import ROOT


def test_only_the_printed_address_is_answered(client):
    assert client.host.startswith("127.0.0.1:") and len(client.root) > 20
    assert client.fetch(client.root, Origin=f"http://{client.host}")[0] == 200
    for path in (
        "/",
        "/api/home",
        "/static/app.js",
        f"{client.root[:-2]}/api/home",
        "/%C3%A9/",
        "/reports/../api/home",
    ):
        assert client.fetch(path)[0] in (403, 404), path
    for header in ({"Host": "other.test"}, {"Host": "127.0.0.1"}, {"Origin": "http://other.test"}, {"Origin": "null"}):
        assert client.fetch(f"{client.root}api/games", "POST", '{"players": 2}', **header)[0] == 403, header
    assert not list(client.folder.iterdir())


def test_a_port_in_use_or_a_file_for_a_folder_is_refused(client, cli, tmp_path):
    taken = cli("serve", "--no-browser", "--port", client.host.partition(":")[2])
    assert (taken.status, "leave it out to get a free one" in taken.err) == (2, True)
    (tmp_path / "file").touch()
    assert "is a file" in cli("serve", "file", "--no-browser").err
    assert "--games should be" in cli("serve", "--no-browser", "--games", 1).err


def test_no_name_leads_out_of_the_folder(client, tmp_path):
    outside = kanbansim.simulate(1, 2, out=tmp_path / "outside").path
    (outside / "page.html").write_text("outside")
    (client.folder / "link").symlink_to(outside)
    (client.folder / "page.html").symlink_to(outside / "page.html")
    shutil.copytree(outside, client.folder / "copy", ignore=shutil.ignore_patterns("games", "*.html"))
    (client.folder / "copy/games").symlink_to(outside / "games")
    for name in ("../outside", str(outside), "link", "copy", "copy/../../outside", "\0", "x" * 5000):
        assert "folder that is served" in client.get("study", 400, run=name)["error"], name
        client.get("table", 400, run=name)
    home = client.get("home")
    assert home["reports"] == [] and [run["run"] for run in home["runs"] if "problem" in run] == ["copy"]


def test_no_request_names_a_file_or_runs_a_bot_of_a_run(client, tmp_path, monkeypatch):
    bot = shutil.copy(ROOT / "data/examples/my_bot.py", client.folder)
    assert "unknown strength" in client.post("games", 400, players=2, strength=f"{bot}:builder")["error"]
    assert (
        "unknown variant"
        in client.post("games", 400, players=2, variants=[str(ROOT / "data/examples/powers.toml")])["error"]
    )
    monkeypatch.setattr(sys, "stdin", io.StringIO("1\n"))
    kanbansim.play(2, f"{bot}:builder", out=client.folder / "theirs")
    assert "never runs code" in client.get("table", 400, run="theirs")["error"]
    again = client.post("study/retry", run="theirs", count=0)["run"]
    assert client.get("table", run=again)["figures"]["2"]["name"] == "Strong"


def test_a_reports_address_opens_that_report_and_nothing_else(client):
    for name in ("a #1?.html", "b.html"):
        (client.folder / name).write_text(f"<p>{name}</p>")
    run, _ = client.begin()
    (client.folder / run / "replay.html").write_text("every hand")
    addresses = {each["name"]: each["address"] for each in client.get("home")["reports"]}
    assert set(addresses) == {"a #1?.html", "b.html"} and client.root not in "".join(addresses.values())
    status, text, headers = client.fetch(addresses["a #1?.html"])
    assert (status, text) == (200, "<p>a #1?.html</p>") and headers["Content-Security-Policy"].startswith("sandbox")
    assert client.fetch(addresses["b.html"].replace("b.html", f"{run}/run.json"))[0] == 403


@pytest.mark.parametrize(
    "choices",
    [
        {"players": 9},
        {"players": "x"},
        {"seat": 3},
        {"seed": -1},
        {"players": 1, "difficulty": [12]},
        {"variants": "planner"},
    ],
    ids=str,
)
def test_a_game_that_cannot_be_is_refused_and_leaves_nothing(client, choices):
    assert client.post("games", 400, **{"players": 2} | choices)["error"]
    assert not list(client.folder.iterdir())


def test_a_stale_tab_or_a_double_click_makes_no_second_move(client):
    run, table = client.begin()
    body = json.dumps({"run": run, "version": table["version"], "move": 0})
    with ThreadPoolExecutor(4) as pool:
        statuses = sorted(pool.map(lambda _: client.fetch(f"{client.root}api/table/move", "POST", body)[0], range(4)))
    now, moves = client.get("table", run=run), client.saved(run)
    assert statuses == [200, 409, 409, 409] and len(now["decisions"]) == 1
    for path, wrong in (("move", {"move": -1}), ("move", {"move": 99}), ("undo", {"count": 0}), ("undo", {"count": 2})):
        client.post(f"table/{path}", 400, run=run, version=now["version"], **wrong)
    assert client.saved(run) == moves
    assert client.post("table/undo", run=run, version=now["version"])["board"] == table["board"]
    client.post("table/move", 409, run=run, version=table["version"], move=0)  # the same position, but an older page


def test_the_terminal_and_the_browser_take_over_each_others_games(client, monkeypatch):
    run, table = client.begin(moves=3)
    monkeypatch.setattr(sys, "stdin", io.StringIO("1\n1\n"))
    kanbansim.play(resume=True, out=client.folder / run)
    client.post("table/move", 409, run=run, version=table["version"], move=0)
    table = client.get("table", run=run)
    assert len(table["decisions"]) == 5
    with locked(client.folder / run):
        assert "another process" in client.post("table/move", 400, run=run, version=table["version"], move=0)["error"]
    assert len(client.post("table/undo", run=run, version=table["version"], count=4)["decisions"]) == 1


@pytest.mark.parametrize(
    ("players", "rules"),
    [(3, ["planner"]), (2, [EFFECTS, "delayed-tuning"]), (1, [CHOICES, {"solo": {"pp": 99}}])],
    ids=["planner", "effects", "solo"],
)
def test_every_move_has_its_place_on_the_board_and_nothing_hidden_is_sent(players, rules):
    game, luck = (
        LiveGame(Match.of(players, "heuristic", 3, [*rules, {"end": {"last_day": 9}}]), players),
        random.Random(1),
    )
    view = GameView(game.notation, game.names, players, is_secret=True)

    def sent(state):
        return (
            view.board(state),
            offered(ways(state, game.legal, game.notation), game.notation),
            prompt(state, view.position(state), game.notation),
        )

    while not game.over:
        board, moves, asked = sent(game.state)
        places = set(
            map(
                unescape,
                re.findall(r'data-place="([^"]+)"', "".join(cell for panel in board for cell in panel["cells"])),
            )
        )
        assert {place for move in moves for place in move["places"]} <= places
        other = duplicate(game.state)
        reshuffle(other, game.match.rules, players - 1, 7)
        assert sent(other) == (board, moves, asked)
        game.move(luck.choice(game.legal))
    picks = [line for line in view.story(game.steps) if "for the next meeting" in line["words"]]
    assert picks and all(line["words"].startswith("Pick “") == (line["who"] == players) for line in picks)
    result = view.result(game.state)
    lines = [row["pp"] for row in result["rows"] if not row.get("is_detail")]
    assert list(map(sum, zip(*lines, strict=True))) == result["totals"]


def test_a_game_under_way_keeps_its_seed_and_its_rivals_hands(client):
    run, table = client.begin(moves=4, seed=987654321)
    study, board = client.get("study", run=run, seat=2), client.get("study/board", run=run, seat=2, count=3)
    assert study["seat"] == 1 and board == client.get("study/board", run=run, seat=1, count=3)
    assert "987654321" not in json.dumps([table, study, client.get("home")])
    again = client.post("study/retry", run=run, seat=2, count=0)["run"]
    assert client.get("table", run=again)["seat"] == 1


def test_a_move_says_what_it_costs_and_gives():
    position, notation = json.loads((ROOT / "data/examples/table.json").read_text()), notation_of(2)

    def moves_from(workstation):
        position["players"][0]["workstation"] = workstation
        first = kanbansim.Game.from_state(position).apply("end the turn").steps()[0]
        return {move["name"]: move for move in offered(ways(first.before, first.legal, notation), notation)}

    far = moves_from("Administration top")["Train to step 3 in Administration"]
    assert (far["costs"], far["places"]) == (["1 shift", "2 Banked Shifts"], ["step:administration:3"])
    moves = moves_from("Logistics top")
    assert [moves[f"Collect {number} Drivetrain"]["places"][0] for number in (1, 2)] == [
        "storage:1",
        "warehouse:drivetrain",
    ]
    moves = moves_from("R&D top")
    upgrade = moves["Upgrade the Truck Body design with a Voucher"]
    assert (upgrade["costs"], upgrade["gains"]) == (["1 shift", "1 Voucher", "1 design"], ["2 PP", "1 Speech token"])
    assert upgrade["notes"] == ["Reaches a Factory Goal", "Then cover an upgrade space"]
    assert moves["End the turn"]["notes"] == ["2 shifts would go unused"]


def test_a_hint_begins_with_a_legal_move_and_a_review_can_be_cancelled(client):
    run, table = client.begin(moves=4)
    plans = client.finish(client.post("table/hint", run=run, version=table["version"]))["result"]["plans"]
    places = {move["name"]: move["places"] for move in table["moves"]}
    assert len(plans) > 1 and all(
        set(places[plan["steps"][0]["words"]]) <= set(plan["steps"][0]["places"]) for plan in plans
    )
    kanbansim.simulate(1, 2, out=client.folder / "bots")
    job = client.post("study/review", run="bots", seat=1)
    assert client.post("study/review", run="bots", seat=1)["job"] == job["job"]
    assert client.ask("DELETE", f"jobs/{job['job']}")["failure"] == "It was cancelled."


def test_home_counts_only_whole_games_and_lists_a_damaged_one(client):
    (client.folder / "short.toml").write_text("end.last_day = 2")
    for strength in ("Regular", "Regular", "Newcomer"):
        run, table = client.begin(strength=strength, variants=["short.toml"])
        while not table["result"]:
            table = client.post("table/move", run=run, version=table["version"], move=0)
    client.post("table/undo", 400, run=run, version=table["version"])
    client.post("study/retry", run=run, count=0)
    (client.folder / "damaged").mkdir()
    (client.folder / "damaged/run.json").write_text("{")
    home = client.get("home")
    assert [(row["against"], row["played"]) for row in home["record"]] == [("Newcomer", 1), ("Regular", 2)]
    assert (
        home["record"][0]["pp"] == table["result"]["totals"][0] == kanbansim.load(client.folder / run).game(0).scores[0]
    )
    assert len(home["games"]) == 4 and "damaged" in home["runs"][0]["problem"]


def test_the_page_says_why_a_department_is_closed_and_when_the_game_ends():
    game, luck = LiveGame(Match.of(2, "heuristic", 3), 1), random.Random(1)
    view, warned, twins = GameView(game.notation, ["You", "Regular"], 1, is_secret=True), set(), 0
    while not game.over:
        position = view.position(game.state)
        moves = offered(ways(game.state, game.legal, game.notation), game.notation)
        if position["phase"] == "selection":
            closed = re.findall(r"(?:leave|closes) (\S+)\.", prompt(game.state, position, game.notation)["how"])
            assert closed and not any(name in move["name"] for name in closed for move in moves)
        if position["phase"] == "upgrade_space":
            covered = position["rnd"]["upgrades"][position["turn"]["model"]]["spaces"]
            lit = sorted(int(place[-1]) for move in moves for place in move["places"])
            assert lit == [space for space in range(1, 7) if space not in covered]
            twins += len(lit) - len(moves)
        if "The game ends tonight" in "".join(view.board(game.state)[0]["cells"]):
            warned.add(position["day"])
        game.move(next((each for each in game.legal if verb_of(each) == Verb.UPGRADE), luck.choice(game.legal)))
    assert twins and warned == {game.state.day}
    story = [f"{line['words']} {line['outcome']}" for line in view.story(game.steps)]
    assert any("you −" in line for line in story) and not re.search(r"seat 1|goal \d", " ".join(story))
