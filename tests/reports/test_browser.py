import os
import shutil
import struct

import pytest
from playwright.sync_api import sync_playwright

from reports import files, stored
from reports.words import Words
from tests.helpers import REPORT, ROOT, needs

OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    name = "chromium-browser" if shutil.which("chromium-browser") else "chromium"
    needs(name)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which(name), args=OFFLINE)


def opened(browser, tmp_path, lang="en", **options):
    files.write(stored.load(REPORT), tmp_path / "r.html", Words(lang))
    page, events = browser.new_page(reduced_motion="reduce", **options), []
    page.on("request", lambda request: events.append(request.url))
    page.on("pageerror", lambda error: events.append(error))
    page.goto((tmp_path / "r.html").as_uri())
    return page, events


def test_reader_steps_through_both_plays_and_nothing_is_loaded(browser, tmp_path):
    page, events = opened(browser, tmp_path)
    section = page.locator(".plays").first
    right, mistaken = section.locator("figure").all()
    assert right.locator(".square").count() == 33
    section.locator(".forward").click()
    assert right.locator(".step").inner_text() == "Die 5. A: start > 10, +10. Score 10."
    for turn in range(2, 11):
        page.keyboard.press("ArrowRight")
        assert mistaken.locator(".matters").is_visible() == (turn == 6)
    assert right.locator(".step").inner_text().endswith("Score 191.")
    assert mistaken.locator(".step").inner_text().endswith("Score 192.")
    assert mistaken.locator(".target").get_attribute("data-square") == "ring-40"
    section.locator(".jump").click()
    page.keyboard.press("ArrowLeft")
    assert section.locator("output").inner_text() == "5 / 10"
    assert events == [page.url]


def test_page_fits_a_phone_in_the_dark(browser, tmp_path):
    size = {"width": 360, "height": 740}
    page, _ = opened(browser, tmp_path, "ko", viewport=size, color_scheme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(21, 24, 28)"


def test_without_javascript_the_moves_are_a_table(browser, tmp_path):
    page, _ = opened(browser, tmp_path, java_script_enabled=False)
    section = page.locator(".plays").first
    assert not section.locator(".forward").is_visible()
    assert "stays (finish) <<" in section.locator("tbody tr").nth(5).inner_text()


def test_readme_picture_has_the_size_of_todays_boards(browser, tmp_path):
    """With YUTNORI_REDRAW=1, this takes the picture anew."""
    page, _ = opened(browser, tmp_path, viewport={"width": 1000, "height": 900})
    page.locator(".jump").click()
    picture = ROOT / "docs" / "report.png"
    shot = page.locator(".stepper").screenshot(
        path=picture if os.getenv("YUTNORI_REDRAW") else None
    )
    sizes = [struct.unpack(">II", png[16:24]) for png in (shot, picture.read_bytes())]
    assert sizes[0] == pytest.approx(sizes[1], rel=0.05)  # Fonts differ between machines.
