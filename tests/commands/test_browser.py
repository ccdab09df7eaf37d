"""The pages in a real browser."""

import base64
import json
from xml.etree import ElementTree

import pytest
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.expected_conditions import text_to_be_present_in_element
from selenium.webdriver.support.wait import WebDriverWait

import kanbansim
from kanbansim.reports.board import board_html


def show(browser, path, width):
    metrics = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    browser.get(path.as_uri())
    return lambda script: browser.execute_script(f"return {script}")


@pytest.mark.parametrize("width", [360, 1200])
def test_the_report_is_one_offline_page_that_fits_the_screen(browser, small_run, width):
    path = small_run.path / "report.html"
    page = show(browser, path, width)
    assert path.stat().st_size < 5_000_000
    assert page("document.documentElement.scrollWidth") <= width
    assert page("[...document.querySelectorAll('[src], link')].every(e => (e.src || e.href).startsWith('data:'))")
    assert page("document.images.length") >= 8
    assert page("[...document.images].every(image => image.naturalWidth > 0 && image.alt)")
    assert page("document.querySelector('h2').textContent") == "Findings"
    assert page("[...document.querySelectorAll('nav a')].map(link => !!document.querySelector(link.hash))") == [
        True
    ] * page("document.querySelectorAll('nav a').length")
    assert not browser.get_log("browser")


@pytest.mark.parametrize(("width", "height"), [(390, 844), (1280, 720)])
def test_the_first_screen_holds_the_three_answers_and_no_table_is_clipped(browser, small_run, width, height):
    page = show(browser, small_run.path / "report.html", width)
    bottoms = page("[...document.querySelectorAll('.answer')].map(each => each.getBoundingClientRect().bottom)")
    assert len(bottoms) == 3 and max(bottoms) <= height
    page("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page("[...document.querySelectorAll('.scroll')].filter(each => each.scrollWidth > each.clientWidth)") == []


def test_in_print_every_table_is_open_and_fits_the_paper(browser, small_run):
    page = show(browser, small_run.path / "report.html", 700)
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "print"})
    try:
        assert page(
            "[...document.querySelectorAll('table')].every(table => table.checkVisibility() && "
            "table.offsetWidth <= 700)"
        )
        assert base64.b64decode(browser.print_page()).startswith(b"%PDF")
    finally:
        browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": ""})


@pytest.fixture(scope="module")
def replay(tmp_path_factory):
    """A short game's page, and its run."""
    folder = tmp_path_factory.mktemp("replay")
    run = kanbansim.simulate(1, 2, set="end.last_day=4", out=folder / "run", workers=1)
    kanbansim.replay(run, 0, "html", out=folder / "game.html")
    return folder / "game.html", run


def test_a_replay_steps_by_button_and_by_key(browser, replay):
    page = show(browser, replay[0], 1280)
    body, place = browser.find_element(By.TAG_NAME, "body"), browser.find_element(By.ID, "place")
    assert place.text.startswith("Setup, move 0 of")
    for button, shown in (
        ("next", "Setup, move 1 "),
        ("next-day", "Day 1"),
        ("back", "Setup"),
        ("back-a-day", "Setup, move 0 "),
    ):
        browser.find_element(By.ID, button).click()
        assert place.text.startswith(shown)
    for keys, shown in (
        (Keys.RIGHT * 3 + Keys.LEFT, "Setup, move 2 "),
        (Keys.SHIFT + Keys.RIGHT * 2, "Day 2"),
        (Keys.END, "Final scoring"),
        (Keys.HOME + Keys.LEFT + Keys.RIGHT, "Setup, move 1 "),
    ):
        body.send_keys(keys)
        assert place.text.startswith(shown)
    assert browser.find_element(By.ID, "caption").text.startswith("Seat 1: take space")
    assert page("document.querySelectorAll('.changed').length") >= 1
    assert page("document.documentElement.scrollWidth") <= 1280
    assert replay[0].stat().st_size < 250_000
    assert not browser.get_log("browser")


def test_wherever_a_replay_jumps_it_shows_that_position(browser, replay):
    path, run = replay
    page = show(browser, path, 1280)
    _, *lines, _ = map(json.loads, kanbansim.replay(run, 0, "jsonl").splitlines())
    direct = [number for number, line in enumerate(lines[1:]) if not line["forced"]]
    for decision in (direct[-1], direct[5], direct[len(direct) // 2]):
        browser.get(f"{path.as_uri()}#decision-{decision}")
        WebDriverWait(browser, 10).until(text_to_be_present_in_element((By.ID, "place"), f"(decision {decision})"))
        before, after = lines[decision]["position"], lines[decision + 1]["position"]
        drawn = ElementTree.fromstring(board_html(after, run.rule_set, before=before, names=["heuristic"] * 2))
        expected = [[g.get("transform"), "".join(g.itertext()), g.get("class", "")] for g in drawn.iterfind(".//svg/g")]
        visible = "[...document.querySelectorAll('svg > g')].filter(g => getComputedStyle(g).display != 'none')"
        found = page(f"{visible}.map(g => [g.getAttribute('transform'), g.textContent, g.classList.value])")
        assert sorted(found) == sorted(expected)


def test_on_a_phone_a_replay_is_legible_and_keeps_to_what_changed(browser, replay):
    page = show(browser, replay[0], 390)
    panels = "[...document.querySelectorAll('svg')].filter(svg => svg.checkVisibility())"
    assert page(f"{panels}.length") == 11
    assert page(f"{panels}.every(svg => svg.clientWidth > 330)")
    assert page("document.documentElement.scrollWidth") <= 390
    browser.find_element(By.ID, "next").click()
    assert page(f"{panels}.map(svg => svg.ariaLabel)")[:2] == ["Calendar", "Administration"]
    browser.find_element(By.ID, "only-changed").click()
    assert page(f"{panels}.length") == 11
