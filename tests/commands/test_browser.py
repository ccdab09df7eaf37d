"""The pages in a real browser: Chromium or Chrome, with chromedriver on the PATH."""

import base64
import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By

import kanbansim

QUIET = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    driver = shutil.which("chromedriver")
    if not driver:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromedriver is not installed")
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium") or ""
    for flag in [*QUIET.split(), f"--user-data-dir={tmp_path_factory.mktemp('profile')}"]:
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chrome:
        yield chrome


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


def test_a_replay_steps_through_the_days(browser, small_run, tmp_path):
    kanbansim.replay(small_run, 0, "html", out=tmp_path / "game.html")
    page = show(browser, tmp_path / "game.html", 360)
    heading = "[...document.querySelectorAll('h2')].filter(h => h.checkVisibility()).map(h => h.textContent)"
    assert page(heading) == ["Setup"]
    for button, shown in (("next", "Day 1"), ("next", "Day 2"), ("back", "Day 1")):
        browser.find_element(By.ID, button).click()
        assert page(heading) == [shown]
    assert page("document.documentElement.scrollWidth") <= 360
    assert not browser.get_log("browser")
