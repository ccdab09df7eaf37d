"""What the pages can ask for. Bots and variants are chosen from lists by name, so no request names a file to run."""

import json
import secrets
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from flask import Blueprint, Flask, Response, abort, current_app, request, send_file
from pydantic import BaseModel, ValidationError
from werkzeug.exceptions import HTTPException

from kanbansim.compiler.cache import compile_listeners
from kanbansim.errors import BadInput, unknown
from kanbansim.interactive.saved_game import SEEDS, seated
from kanbansim.interactive.starting import at_position
from kanbansim.interactive.web import home
from kanbansim.interactive.web.coaching import Coach, first_turn
from kanbansim.interactive.web.folder import REPORTS, Folder
from kanbansim.interactive.web.jobs import BUG, Jobs
from kanbansim.interactive.web.setup.draft import Draft, Setup
from kanbansim.interactive.web.study import Study, study_of
from kanbansim.interactive.web.tables import OpenGame, Stale, Tables
from kanbansim.notation.actions import Notation
from kanbansim.notation.history import bytes_of
from kanbansim.notation.position import Data
from kanbansim.reports.board import board_css
from kanbansim.rules.numbers import whole_number
from kanbansim.simulation.columns import MOST_SEED
from kanbansim.simulation.match import Match

_OURS = "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
# A report may be anyone's. Its scripts run, but with an origin of their own, and can load nothing.
_THEIRS = (
    "sandbox allow-scripts; default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'"
)
_MOST_REQUEST_BYTES = 2**20

Asked = TypeVar("Asked", bound=BaseModel)
api = Blueprint("api", __name__, url_prefix="/api")
_compiled: list[None] = []
compile_listeners.append(lambda: _compiled.append(None))


class _Served:
    def __init__(self, folder: Folder, jobs: Jobs, coach: Coach) -> None:
        self.folder, self.jobs, self.coach, self.tables = folder, jobs, coach, Tables(folder)


def _served() -> _Served:
    return current_app.extensions["kanbansim"]


def application(folder: Folder, jobs: Jobs, coach: Coach) -> Flask:
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = _MOST_REQUEST_BYTES
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.extensions["kanbansim"] = _Served(folder, jobs, coach)
    app.register_blueprint(api)
    app.add_url_rule("/", "page", lambda: app.send_static_file("index.html"))
    app.add_url_rule("/board.css", "board", lambda: Response(board_css(), mimetype="text/css"))
    app.add_url_rule(f"/{REPORTS}/<key>/<path:name>", "report", _report)
    app.register_error_handler(Exception, _failure)
    app.after_request(_guarded)
    return app


def _report(key: str, name: str) -> Response:
    return send_file(_served().folder.report(key, name) or abort(403), "text/html")


def _guarded(response: Response) -> Response:
    if request.path.endswith(".js") and request.endpoint == "static":
        response.mimetype = "text/javascript"  # Windows' registry may say otherwise, and a browser would refuse it
    response.headers["Content-Security-Policy"] = _THEIRS if request.endpoint == "report" else _OURS
    response.headers.update(
        {"Referrer-Policy": "no-referrer", "X-Content-Type-Options": "nosniff", "Cache-Control": "no-store"}
    )
    return response


def _failure(error: Exception) -> tuple[Data, int]:
    match error:
        case Stale():
            return {"error": "This game has moved on in another tab or window, so nothing was done."}, 409
        case ValidationError():
            first = error.errors()[0]
            return {"error": f"{'.'.join(map(str, first['loc'])) or 'The request'}: {first['msg']}"}, 400
        case BadInput():
            return {"error": str(error)}, 400
        case HTTPException():
            return {"error": error.name}, error.code or 400
        case OSError():
            return {"error": f"{error.filename or 'The disk'}: {error.strerror}"}, 500
    current_app.log_exception((type(error), error, error.__traceback__))  # type: ignore[arg-type]
    return {"error": BUG}, 500


def _asked(kind: type[Asked]) -> Asked:
    return kind.model_validate(request.args.to_dict() if request.method == "GET" else request.get_json())


@api.get("/compiling")
def compiling() -> Data:
    return {"pieces": len(_compiled)}


@api.get("/home")
def first_page() -> Data:
    return home.home(_served().folder)


@api.get("/choices")
def choices() -> Data:
    return home.choices(_served().folder)


@api.route("/jobs/<name>", methods=["GET", "DELETE"])
def job(name: str) -> Data:
    found = _served().jobs[name]
    if request.method == "DELETE":
        found.cancel()
    return found.shown()


class NewGame(BaseModel):
    players: int
    seat: int | None = None  # None is a random one
    strength: str = "Strong"
    variants: list[str] = []
    difficulty: list[int] = []
    seed: int | None = None


class InGame(BaseModel):
    run: str
    version: str = ""
    move: int = 0
    count: int = 1


def _bot(strength: str) -> str:
    if strength not in home.STRENGTHS:
        raise BadInput(unknown("strength", strength, home.STRENGTHS))
    return home.STRENGTHS[strength].bot


def _rules(asked: NewGame | Draft) -> tuple[Match, Notation]:
    known = _served().folder.variants()
    if strange := [name for name in asked.variants if name not in known]:
        raise BadInput(unknown("variant", strange[0], known))
    variants = tuple(known[name] for name in dict.fromkeys(asked.variants))
    modified = tuple(each.stat().st_mtime_ns for each in variants if isinstance(each, Path))
    return _rules_as_of(modified, asked.players, variants, tuple(asked.difficulty) * (asked.players == 1))


@lru_cache(8)
def _rules_as_of(
    modified: tuple[int, ...], players: int, variants: tuple[str | Path, ...], difficulty: tuple[int, ...]
) -> tuple[Match, Notation]:
    match = Match.of(players, "random", 0, variants, {"solo.difficulty": sorted(difficulty)} if difficulty else None)
    return match, Notation(match.rule_set, match.rules)


@api.post("/games")
def new_game() -> Data:
    asked = _asked(NewGame)
    seed = secrets.randbelow(SEEDS) if asked.seed is None else whole_number("the seed", asked.seed, 0, MOST_SEED)
    match = replace(_rules(asked)[0], seed=seed)
    seat = (
        1 + secrets.randbelow(match.players)
        if asked.seat is None
        else whole_number("the seat", asked.seat, 1, match.players)
    )
    return {"run": _served().tables.begin(seated(match, [_bot(asked.strength)], seat), seat)}


def _table(opened: OpenGame) -> Data:
    return opened.shown() | {"has_tried": bool(first_turn(opened.game))}


@api.get("/table")
def table() -> Data:
    with _served().tables.at(_asked(InGame).run) as opened:
        return _table(opened)


@api.get("/table/board")
def table_board() -> Data:
    asked = _asked(InGame)
    with _served().tables.at(asked.run) as opened:
        opened.check(asked.version)
        return {"board": opened.board_after(asked.count)}


@api.post("/table/move")
def move() -> Data:
    asked = _asked(InGame)
    with _served().tables.at(asked.run) as opened:
        with opened.changing(asked.version, lambda _: 0 <= asked.move < len(opened.ways)) as game:
            for step in opened.ways[asked.move]:
                game.move(step.taken)
        return _table(opened)


@api.post("/table/undo")
def undo() -> Data:
    asked = _asked(InGame)
    with _served().tables.at(asked.run) as opened:
        with opened.changing(asked.version, lambda game: 0 < asked.count <= len(game.decisions)) as game:
            game.undo(asked.count)
        return _table(opened)


@api.post("/table/hint")
def hint() -> Data:
    asked, served = _asked(InGame), _served()
    with served.tables.at(asked.run) as opened:
        opened.check(asked.version)
        return served.jobs.start(
            opened.version, served.coach.advice(opened.game.match, opened.game.state, True)
        ).shown()


@api.post("/table/verdict")
def verdict() -> Data:
    asked, served = _asked(InGame), _served()
    with served.tables.at(asked.run) as opened:
        if not (actions := first_turn(opened.game)):
            raise BadInput("No turn has been tried again in this game yet.")
        return served.jobs.start((asked.run, *actions), served.coach.second_try(opened.game)).shown()


class InStudy(BaseModel):
    run: str
    game: int = 0
    seat: int | None = None
    count: int = 0
    actions: list[int] = []


def _study() -> tuple[InStudy, Study]:
    asked = _asked(InStudy)
    return asked, study_of(_served().folder.run(asked.run), asked.game)


@api.get("/study")
def study() -> Data:
    asked, game = _study()
    return game.shown(asked.seat)


@api.get("/study/board")
def study_board() -> Data:
    asked, game = _study()
    return {"board": game.board_after(asked.count, asked.seat)}


@api.post("/study/chances")
def chances() -> Data:
    (_, game), served = _study(), _served()
    return served.jobs.start(
        (game.key, "chances"), served.coach.win_chances(game.game.match, game.steps, game.only_seat)
    ).shown()


@api.post("/study/review")
def review() -> Data:
    (asked, game), served = _study(), _served()
    seat = game.seat(asked.seat)
    return served.jobs.start((game.key, seat), served.coach.review(game.game.match, game.steps, seat)).shown()


@api.post("/study/plan")
def plan() -> Data:
    asked, game = _study()
    return {"steps": game.played_out(asked.count, asked.seat, asked.actions)}


@api.post("/study/retry")
def retry() -> Data:
    asked, game = _study()
    return {"run": _served().tables.begin(*game.table_at(asked.count, asked.seat))}


class InSetup(BaseModel):
    draft: Draft
    section: str = ""
    day: int | None = None  # to begin on
    seat: int = 1
    key: str | None = None  # to answer
    choice: int | None = None
    slot: int | None = None
    strength: str = "Strong"


def _setup() -> tuple[InSetup, Setup]:
    asked = _asked(InSetup)
    return asked, Setup(*_rules(asked.draft), asked.draft)


@api.post("/setup")
def set_up() -> Data:
    asked, setup = _setup()
    if asked.day is not None:
        last_day, players = setup.match.rule_set.end.last_day, setup.match.players
        setup.begin(whole_number("the day", asked.day, 1, last_day), whole_number("the seat", asked.seat, 1, players))
    if asked.key is not None:
        setup.answer(asked.key, asked.choice, asked.slot)
    return setup.shown(asked.section)


@api.post("/setup/file")
def position_file() -> Data:
    _, setup = _setup()
    setup.load()
    return {"text": json.dumps(setup.file, indent=1) + "\n"}


@api.post("/setup/advice")
def advice() -> Data:
    (_, setup), served = _setup(), _served()
    state = setup.load().state
    key = bytes_of(state), setup.match.rule_set.name
    return served.jobs.start(key, served.coach.advice(setup.match, state, False)).shown()


@api.post("/setup/play")
def play_on() -> Data:
    asked, setup = _setup()
    setup.load()
    return {"run": _served().tables.begin(*at_position(setup.file, setup.form["seat"], _bot(asked.strength), None))}
