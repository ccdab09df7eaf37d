"""Click through `serve` in Chromium, and measure its speed and the clicks that it takes. See docs/developing.md.

python scripts/check_serve.py --games 2 --positions 5
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs

import click
from selenium import webdriver
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

from kanbansim import Game
from kanbansim.engine.phases import in_selection, in_turn
from kanbansim.engine.state import Phase, State
from kanbansim.interactive.web.home import STRENGTHS
from kanbansim.interactive.web.moves import offered, ways
from kanbansim.interactive.web.setup.answers import answers_in
from kanbansim.interactive.web.setup.form import Form, Question
from kanbansim.notation.actions import Notation
from kanbansim.notation.position import Data, view_of
from kanbansim.notation.steps import Step
from kanbansim.rules.terms import DEPARTMENT_NAMES
from kanbansim.simulation.match import Match

_QUIET = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)
_PATIENCE = 600  # seconds, which is enough for a first compile
_DRAFT = "JSON.parse(localStorage.draft).draft"
_IN_ORDER = ("display", "tops", "rnd.test_track", "solo.plan_column")
_WHEN_THERE = """
const [selector, done] = arguments;
function middleOf(element) {
  for (const isScrolled of [false, true]) {
    if (isScrolled) element.scrollIntoView({ block: "center" });
    const box = element.getBoundingClientRect(), middle = [box.x + box.width / 2, box.y + box.height / 2];
    if (element.contains(document.elementFromPoint(...middle))) return middle;
  }
  return "it is covered";
}
(function look() {
  const found = document.querySelector(selector), failure = document.querySelector("#message:not([hidden]), .failure");
  if (found) done(RESULT);
  else if (failure) done(failure.textContent);
  else setTimeout(look, 15);
})();
"""
# From a click until the frame after the one in which its result is drawn.
_STOPWATCH = """
const page = document.getElementById("page");
let clicked = null;
window.delays = [];
addEventListener("click", (event) => { clicked = event.timeStamp; }, true);
new MutationObserver(() => {
  const began = clicked;
  if (page.dataset.state === "busy" || began === null) return;
  clicked = null;
  requestAnimationFrame(() => setTimeout(() => delays.push(performance.now() - began)));
}).observe(page, { attributeFilter: ["data-state"] });
"""


def chromium(profile: Path) -> webdriver.Chrome:
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium") or ""
    for flag in [*_QUIET.split(), f"--user-data-dir={profile}"]:
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    return webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))


@contextmanager
def serving(folder: Path, *options: str) -> Iterator[str]:
    """Gives the address. The server is then killed, with no chance to tidy up."""
    command = [sys.executable, "-m", "kanbansim", "serve", str(folder), "--no-browser", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().strip()
        finally:
            server.kill()


def notation_of(players: int, rules: Any = None) -> Notation:
    match = Match.of(players, "random", 0, rules)
    return Notation(match.rule_set, match.rules)


def own_decisions(steps: Sequence[Step], seat: int) -> list[Step]:
    return [step for step in steps if step.is_decision and step.before.seat == seat - 1]


class Visitor:
    """Somebody at the browser, who uses only real clicks and keys."""

    def __init__(self, browser: webdriver.Chrome, address: str, width: int = 1280, height: int = 720) -> None:
        self.browser, self.address, self.clicks = browser, address, 0
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        browser.set_script_timeout(_PATIENCE)
        browser.get(address)

    def find(self, selector: str) -> Any:
        """It waits until there is one."""
        return self._when_there(selector, "found")

    def text(self, selector: str) -> str:
        """Read as it is found, since the page may draw it again at any moment."""
        return self._when_there(selector, "[found.innerText ?? found.textContent]")[0]

    def _when_there(self, selector: str, result: str) -> Any:
        found = self.browser.execute_async_script(_WHEN_THERE.replace("RESULT", result), selector)
        assert not isinstance(found, str), f"{selector}: {found}"
        return found

    def read(self, script: str, *arguments: Any) -> Any:
        return self.browser.execute_script(f"return {script}", *arguments)

    def click(self, selector: str) -> None:
        """By the mouse, on its middle. Selenium's own click costs several times as much."""
        x, y = self._when_there(selector, "middleOf(found)")
        for kind in ("mousePressed", "mouseReleased"):
            event = {"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1}
            self.browser.execute_cdp_cmd("Input.dispatchMouseEvent", event)
        self.clicks += 1

    def choose(self, group: str, value: object) -> None:
        self.click(f'[data-focus="{group} {value}"]')

    def press(self, *keys: str) -> None:
        self.browser.switch_to.active_element.send_keys(*keys)

    def type(self, selector: str, number: int) -> None:
        self.click(selector)
        self.press(Keys.CONTROL, "a", Keys.NULL, str(number), Keys.TAB)

    def wait(self) -> None:
        self._when_there("#page:is([data-state=ready], [data-state=over])", "true")

    @property
    def run(self) -> str:
        return parse_qs(self.browser.current_url.partition("?")[2])["run"][0]

    def _table(self, players: int, seat: int, boxes: Sequence[object]) -> None:
        self.choose("Players", players)
        if players > 1:
            self.choose("Your seat", seat)
        for value in boxes:
            self.click(f'.boxes [value="{value}"]')

    def begin(self, players: int, seat: int, strength: str, seed: int, *boxes: object) -> None:
        self.browser.execute_script("localStorage.clear()")
        self.browser.get(self.address)
        self._table(players, seat, boxes)
        if players > 1:
            self.choose("Rivals", strength)
        self.type("#seed", seed)
        self.click("#start")
        self.wait()

    def move(self, steps: Sequence[Step], notation: Notation) -> int:
        """Makes the first of these steps, and any more that the same click makes. Returns how many."""
        offer, wanted = ways(steps[0].before, steps[0].legal, notation), [step.taken for step in steps]
        moves = offered(offer, notation)
        number = max(at for at, way in enumerate(offer) if [step.taken for step in way] == wanted[: len(way)])
        sharing = Counter(place for move in moves for place in move["places"])
        if place := min(moves[number]["places"], key=sharing.__getitem__, default=None):
            self.click(f'.lit[data-place="{place}"]')
        if not place or sharing[place] > 1:
            self.click(f'{"#menu" if place else ".bar"} [data-move="{number}"]')
        return len(offer[number])

    def play(self, steps: Sequence[Step], notation: Notation) -> list[int]:
        """Returns the clicks of each day, from choosing a workstation to the end of the turn."""
        by_day: Counter[int] = Counter()
        self.wait()
        while steps:
            state, before = steps[0].before, self.clicks
            steps = steps[self.move(steps, notation) :]
            self.wait()
            if in_selection(state) or in_turn(state):
                by_day[int(state.day)] += self.clicks - before
        return list(by_day.values())

    def enter(self, state: State, notation: Notation, *boxes: object) -> int:
        """Copy a table, changing only what differs from the likely position. Returns the clicks from Home on."""
        view = view_of(state, int(state.seat) + 1, notation)
        self.browser.execute_script("localStorage.clear()")
        self.browser.get(self.address)
        before, wanted = self.clicks, Form(notation, answers_in(view, notation).get)
        self.click("#setup")
        self.find("#day")
        self._table(len(view["players"]), view["seat"], boxes)
        self.type("#day", view["day"])
        self.click("#start")
        self.wait()
        section, draft = next(iter(wanted.questions.values())).section, self.read(_DRAFT)
        for question, is_forced in _in_order(wanted, view):
            if _is_same(question, draft["answers"].get(question.key)) and not is_forced(draft["answered"]):
                continue
            if question.section != section:
                self.click(f'nav [data-focus="{(section := question.section)}"]')
                self.wait()
            self._answer(question)
            draft = self.read(_DRAFT)
        return self.clicks - before

    def _answer(self, question: Question) -> None:
        within, values = f'[data-key="{question.key}"]', [each.value for each in question.answers]
        entries = [question.value] if question.slots is None else [each for each in question.value if each is not None]
        if question.is_typed:
            self.type(f"{within} input", question.value)
        elif not entries:
            self.click(f"{within} .clear")
        for value in [] if question.is_typed else entries:
            self.click(f'{within} [data-choice="{values.index(value)}"]')
            self.wait()
        self.wait()

    def save(self, folder: Path) -> Path:
        folder.mkdir()
        self.browser.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(folder)})
        self.click("#save")
        WebDriverWait(self.browser, 30, poll_frequency=0.05).until(lambda _: (folder / "position.json").exists())
        return folder / "position.json"


def _in_order(form: Form, view: Data) -> Iterator[tuple[Question, Any]]:
    """A track's markers go from the bottom up, each with a test of whether it lies under one that it should cover."""
    paths = list(form.workers.values())
    workers = dict(zip(paths, [*view["players"], *(view["solo"] or {}).get("colleagues", {}).values()], strict=True))
    markers = []
    for name in DEPARTMENT_NAMES:
        markers += [(path, name) for path in sorted(paths, key=lambda path: workers[path]["arrivals"][name])]
    following = iter(markers)
    for key, question in form.questions.items():
        if ".training." not in key:
            yield question, lambda _: False
            continue
        path, name = next(following)
        step, arrival = (workers[path][what][name] for what in ("training", "arrivals"))
        under = [
            each
            for each in paths
            if workers[each]["training"][name] == step and workers[each]["arrivals"][name] < arrival
        ]

        def is_covered(answered: list[str], path: str = path, name: str = name, under: list[str] = under) -> bool:
            return any(f"{each}.training.{name}" in answered or paths.index(each) > paths.index(path) for each in under)

        yield form.questions[f"{path}.training.{name}"], is_covered


def _is_same(question: Question, now: Any) -> bool:
    if question.slots is None or question.key in _IN_ORDER:
        return bool(now == question.value)
    return sorted(map(repr, now)) == sorted(map(repr, question.value))


def turn_on(game: Game, day: int, seat: int) -> State:
    return next(
        step.before
        for step in game.steps()
        if (step.before.day, step.before.seat, step.before.phase) == (day, seat - 1, Phase.TURN)
    )


def on_the_table(view: Data) -> Data:
    """A view, less what only the past could tell, and the tiles that cars have covered."""
    table = json.loads(json.dumps(view))
    for player in table["players"]:
        for key in ("pp_by_source", "cars_rolled_out", "penalties", "speeches", "arrivals"):
            del player[key]
        player["garages"] = [garage["car"] or garage["tile"] for garage in player["garages"]]
    for name in DEPARTMENT_NAMES:
        markers = sorted(view["players"], key=lambda player: (player["training"][name], player["arrivals"][name]))
        table["awards"][name] |= {
            "stack": len(view["awards"][name]["stack"]),
            "markers": [each["seat"] for each in markers],
        }
    for tile in table["factory_goals"]:
        del tile["earned_by"]
    return table | {"meeting": sorted(each["goal"] for each in view["meeting"]["table"])}


def _spread(numbers: Sequence[float]) -> str:
    ninetieth = statistics.quantiles(numbers, n=10, method="inclusive")[-1]
    middle, most = statistics.median(numbers), max(numbers)
    return f"median {middle:.0f}, 90% within {ninetieth:.0f}, most {most:.0f}, of {len(numbers)}"


@click.command()
@click.option("--games", default=2, help="Four-player games, with the person's moves chosen by `learned`.")
@click.option("--strength", default="Strong", type=click.Choice(list(STRENGTHS)))
@click.option("--positions", default=5, help="Of day 7, to enter.")
@click.option("--players", default=4, help="In those positions.")
def main(games: int, strength: str, positions: int, players: int) -> None:
    with (
        tempfile.TemporaryDirectory() as name,
        serving(Path(name, "runs")) as address,
        chromium(Path(name, "profile")) as browser,
    ):
        visitor, delays, turns = Visitor(browser, address), [], []
        for seed in range(games):
            seat = seed % 4 + 1
            game = Game(4, seed).play_out(["learned" if at == seat else STRENGTHS[strength].bot for at in range(1, 5)])
            visitor.begin(4, seat, strength, seed)
            visitor.choose("Rivals' turns", "skip")
            browser.execute_script(_STOPWATCH)
            turns += visitor.play(own_decisions(game.steps(), seat), notation_of(4))
            delays += visitor.read("delays")
        if games:
            click.echo(
                f"Milliseconds until a move shows: {_spread(delays)}; {sum(each > 150 for each in delays)} over 150"
            )
            click.echo(f"Clicks in a turn: {_spread(turns)}")
        if positions:
            clicks, notation = [], notation_of(players)
            for seed in range(1, positions + 1):
                state = turn_on(Game(players, seed).play_out("learned"), 7, 1)
                clicks.append(visitor.enter(state, notation))
                entered = Game.from_state(visitor.save(Path(name, f"{players}-{seed}")))
                assert on_the_table(entered.view(1)) == on_the_table(view_of(state, 1, notation))
            click.echo(f"Clicks to enter a position of {players} players: {sorted(clicks)}")


if __name__ == "__main__":
    main()
