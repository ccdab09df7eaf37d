"""`serve` in a real browser, by clicks and keys alone."""

from functools import cache

import pytest
from selenium.webdriver import ActionChains
from selenium.webdriver.common.keys import Keys

import kanbansim
from kanbansim import Game
from kanbansim.bots.roster import Roster
from kanbansim.bots.seats import ask
from kanbansim.engine.actions import Verb, verb_of
from kanbansim.engine.state import Phase
from kanbansim.notation.history import moves_of
from kanbansim.notation.position import view_of
from kanbansim.notation.steps import dealt, steps_from
from kanbansim.simulation.match import Match
from scripts.check_positions import EFFECTS
from scripts.check_serve import Visitor, notation_of, on_the_table, own_decisions, serving, turn_on


@pytest.fixture(autouse=True)
def no_script_fails(browser):
    calm = [{"name": "prefers-reduced-motion", "value": "reduce"}]  # with no graphics card, animation is costly
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": calm})
    browser.get_log("browser")
    yield
    assert not [entry for entry in browser.get_log("browser") if entry["source"] == "javascript"]


@cache
def four_players():
    """The steps of a game by `learned`, with a blunder on day 4, where seat 2 does no work at all."""
    match = Match.of(4, "learned", 1)
    roster = Roster(match.bots, 4)

    def choose(seating, state, rules, choices):
        is_idle = (state.seat, state.day, state.phase) == (1, 4, Phase.TURN)
        return Verb.END_TURN.value if is_idle else ask(seating, state, rules, choices)

    return steps_from(dealt(match.rules, 1, 0), match.rules, choose, roster.seating([0] * 4))


def solo():
    return Game(1, 1, set="solo.difficulty=[2]").play_out("learned")


def is_in_view(visitor, *panels):
    boxes = [visitor.find(f'[data-panel="{name}"]').rect for name in panels]
    return all(0 <= box["y"] <= visitor.read("innerHeight") - box["height"] for box in boxes)


@pytest.mark.slow
def test_a_whole_game_outlasts_a_reload_and_a_kill_and_is_then_studied_and_tried_again(browser, tmp_path):
    notation, own = notation_of(4), own_decisions(four_players(), 2)
    with serving(tmp_path, "--workers", "1") as address:
        visitor = Visitor(browser, address)
        visitor.begin(4, 2, "Strong", 1)
        visitor.choose("Rivals' turns", "skip")
        visitor.play(own[:10], notation)
        browser.refresh()
        visitor.play(own[10:20], notation)
        assert is_in_view(visitor, "Seat 2", "Meeting room", "Goals", "Calendar", "Logistics")
    visitor.move(own[20:], notation)
    assert "Every move is saved" in visitor.text("#message:not([hidden])")

    with serving(tmp_path, "--workers", "1", "--games", "48") as address:
        visitor = Visitor(browser, address)
        visitor.click('a[href^="#play"]')
        visitor.choose("Rivals' turns", "skip")
        visitor.play(own[20:], notation)
        run = kanbansim.load(tmp_path / visitor.run)
        assert bytes(run.manifest.details["moves"]) == moves_of(four_players())
        totals = visitor.read(
            "[...document.querySelectorAll('.scoring tfoot tr:first-child td')].map(td => +td.textContent)"
        )
        assert totals == run.game(0).scores

        visitor.click('.scoring a[href^="#study"]')
        visitor.find(".marks")
        visitor.find(".chart polyline")
        for keys, place in (
            (Keys.RIGHT * 2, "Setup · move 2"),
            (Keys.SHIFT + Keys.RIGHT * 3, "Day 2"),
            (Keys.DOWN, "Day 3"),
        ):
            visitor.press(keys)
            assert visitor.text(".prompt p").startswith(place)
        browser.find_element("xpath", "//*[contains(@class, 'marks')]//button[contains(., 'Day 4')]").click()
        assert "Played:" in visitor.text(".turn") and visitor.text(".turn .why")
        visitor.click('[data-focus="plan"]')
        assert visitor.text(".planned li") and "The better plan" in visitor.text(".prompt p")

        visitor.click(".turn .primary")
        visitor.play(
            [step for step in own if step.before.day == 4 and verb_of(step.taken) in (Verb.WORKSTATION, Verb.END_TURN)],
            notation,
        )
        assert visitor.text(".verdict h2") == "You played it as in the game"
        assert "It costs" in visitor.text(".verdict")
        assert visitor.run != run.path.name
        visitor.click('.verdict a[href^="#study"]')
        assert visitor.text(".study .prompt p").startswith("Day 4") and visitor.run == run.path.name
        visitor.click("a.home")
        assert "1" in visitor.text("#record") and "Taken up on day 4" in visitor.text(".rows")


@pytest.mark.slow
def test_a_solo_game_on_a_tablet(browser, client):
    game, visitor = solo(), Visitor(browser, client.address, 820, 1100)
    visitor.begin(1, 1, "", 1, 2)
    visitor.choose("Rivals' turns", "skip")
    assert is_in_view(visitor, "Seat 1", "Meeting room", "Goals", "Calendar")
    assert visitor.read("document.documentElement.scrollWidth") <= 820
    visitor.play(own_decisions(game.steps(), 1), notation_of(1, {"solo": {"difficulty": [2]}}))
    assert kanbansim.load(client.folder / visitor.run).game(0).state == game.state
    assert visitor.text(".scoring h2").startswith(("A win", "Fired"))


def test_every_other_kind_of_action_is_made_by_a_click(browser, client):
    clicked = {
        verb_of(step.taken)
        for game, seat in ((four_players(), 2), (solo().steps(), 1))
        for step in own_decisions(game, seat)
    }
    left, visitor = set(Verb) - clicked - {Verb.PROCEED}, Visitor(browser, client.address)
    visitor.read("localStorage.pace = 'skip'")
    for name, players, rules in (
        ("effects", 2, [EFFECTS, "delayed-tuning"]),
        ("planner", 2, ["planner"]),
        ("solo", 1, []),
    ):
        run = kanbansim.simulate(24, players, "heuristic", rules=rules, out=client.folder / name, workers=1)
        notation = notation_of(players, rules)
        for number in range(24 if name == "solo" else 2):
            steps = run.game(number).steps() if left else []
            for count, step in enumerate(steps):
                if step.is_decision and verb_of(step.taken) in left:
                    left.remove(verb_of(step.taken))
                    again = client.post(
                        "study/retry", run=name, game=number, seat=int(step.before.seat) + 1, count=count
                    )["run"]
                    browser.get(f"{client.address}#play?run={again}")
                    browser.refresh()
                    visitor.play([step], notation)
                    assert bytes(client.saved(again)).startswith(moves_of(steps[: count + 1]))
    assert not left


def test_keys_fingers_double_clicks_undo_watching_and_hints(browser, client):
    visitor = Visitor(browser, client.address)
    visitor.begin(2, 1, "Regular", 5)
    run = visitor.run

    def made():
        visitor.wait()
        return len(client.get("table", run=run)["decisions"])

    visitor.choose("Rivals' turns", "step")
    visitor.press(Keys.RIGHT)
    assert "Gives 1 Banked Shift" in visitor.text("#tip")
    visitor.press(Keys.ENTER)
    visitor.find('[data-state=watching] .prompt [title="Seat 2, Regular"]')
    visitor.press("s")
    assert made() == 1
    visitor.press("u")
    assert made() == 0

    visitor.choose("Rivals' turns", "skip")
    space = visitor.find('.lit[data-place="certification:0:4"]').rect
    touch = [{"x": space["x"] + 20, "y": space["y"] + 8}]
    for kind, points in (("touchStart", touch), ("touchEnd", [])):
        browser.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    assert "Take space 4" in visitor.text("#menu:not([hidden])") and made() == 0
    visitor.click("#menu button")
    for place in ("warehouse", "display", "workstation:design_bottom"):
        visitor.wait()
        visitor.click(f'.lit[data-place^="{place}"]')
    assert made() == 4
    ActionChains(browser, duration=0).click(visitor.find('.lit[data-place="step:design:1"]')).perform()
    assert made() == 5
    tile = visitor.find('.lit[data-place="step:design:2"]').rect
    for kind in ("mousePressed", "mouseReleased"):  # the second half of a double click, after the board has changed
        click = {"x": tile["x"] + 9, "y": tile["y"] + 9, "button": "left", "clickCount": 2}
        browser.execute_cdp_cmd("Input.dispatchMouseEvent", {"type": kind, **click})
    assert made() == 5

    visitor.click("#hint")
    assert "Plan 1: best" in visitor.text(".plans") and visitor.text(".badge").isdigit()
    client.post("table/undo", run=run, version=client.get("table", run=run)["version"])
    visitor.click('[data-verb="end_turn"]')
    assert "moved on in another tab" in visitor.text("#message:not([hidden])")
    visitor.click("#message button")
    assert made() == 4


def test_a_position_is_entered_by_clicks_and_advise_takes_it(browser, client, cli, tmp_path):
    state, notation = turn_on(Game(2, 1).play_out("learned"), 7, 1), notation_of(2)
    visitor = Visitor(browser, client.address)
    assert visitor.enter(state, notation) < 150
    browser.refresh()
    visitor.click('[data-place="warehouse:motor"]')
    assert visitor.text(".question.pointed .label") == "Motor warehouse"
    file = visitor.save(tmp_path / "downloads")
    assert on_the_table(Game.from_state(file).view(1)) == on_the_table(view_of(state, 1, notation))
    assert cli("advise", file, "--games", 32, "--workers", 1).status == 0


def test_names_stay_text_and_a_report_cannot_reach_the_token(browser, client):
    name = "<img src=x onerror=\"document.title='ran'\">"
    kanbansim.simulate(
        1, 2, {"name": name, "kind": "random"}, set={"name": name, "end.last_day": 1}, out=client.folder / "<b>run"
    )
    (client.folder / "theirs.html").write_text(
        "<body><script>let seen = [location.href, document.referrer, origin, window.opener];"
        "try { seen.push(localStorage.length) } catch { seen.push('no storage') }"
        "document.body.textContent = seen.join(' ')</script>"
    )
    visitor = Visitor(browser, client.address)
    assert name in visitor.text(".rows") and "<b>run" in visitor.text(".rows")
    report = visitor.find('a[href^="/reports"]').get_attribute("href")
    visitor.click(".rows button")
    assert "<img src=x" in visitor.text('[data-panel="Seat 1"]') and not visitor.read("document.images.length")
    visitor.read("location.href = arguments[0]", report)
    seen = visitor.text("body:not(.kanban-board)")
    assert client.root.strip("/") not in seen and "null" in seen and "no storage" in seen
