import os
import shutil
import struct
from dataclasses import replace

import pytest
from playwright.sync_api import sync_playwright

from reports import files, stored
from reports.findings import Departure, Line, Patch, Trace
from reports.words import Words
from tests.helpers import REPORT, ROOT, needs

OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="module")
def chromium(playwright):
    name = "chromium-browser" if shutil.which("chromium-browser") else "chromium"
    needs(name)
    return playwright.chromium.launch(executable_path=shutil.which(name), args=OFFLINE)


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request, playwright):
    if request.param == "chromium":
        return request.getfixturevalue("chromium")
    needs("firefox")
    return playwright.firefox.launch(channel="moz-firefox", executable_path=shutil.which("firefox"))


def crowd(count, name="a"):
    """The stored report's wrong solver, so many times over."""
    findings = stored.load(REPORT)
    solvers = tuple(replace(findings.solvers[0], name=f"{name}{i}.cpp") for i in range(count))
    given = (row.answers[:1] * (count - 2) + (row.expected, None) for row in findings.side_by_side)
    rows = tuple(
        replace(row, answers=each) for row, each in zip(findings.side_by_side, given, strict=True)
    )
    return replace(findings, solvers=solvers, side_by_side=rows)


def opened(browser, tmp_path, lang="en", findings=None, **options):
    files.write(findings or stored.load(REPORT), tmp_path / "r.html", Words(lang))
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


def test_keys_move_the_play_with_the_focus_or_else_the_one_in_view(browser, tmp_path):
    page, _ = opened(browser, tmp_path, findings=crowd(2), viewport={"width": 1000, "height": 900})
    plays = page.locator(".plays")

    def after_a_key():
        page.keyboard.press("ArrowRight")
        return [text.split()[0] for text in plays.locator("output").all_inner_texts()]

    plays.nth(1).locator("tbody tr").first.click()
    assert after_a_key() == ["0", "1"]
    assert plays.nth(1).evaluate("each => getComputedStyle(each).outlineStyle") == "solid"
    plays.nth(0).evaluate("section => section.scrollIntoView()")
    assert after_a_key() == ["1", "1"]
    page.locator(".scroll").first.focus()
    assert after_a_key() == ["1", "1"]


MARKUP = 'int a; // </code><img src=x onerror="alert(1)"> & <script>'


def with_source(**more):
    findings = stored.load(REPORT)
    result, line = findings.solvers[0], Line(2, " ", MARKUP)
    scene = result.explanation.parts[0].scene
    departure = Departure("illegal", scene.dice, scene.mistaken[:6], 2, "pass-finished", (line,))
    trace = Trace(1, 9, (departure,), f"int b;\n{MARKUP}\n")
    result = replace(result, trace=trace, **more)
    return replace(findings, solvers=(result,), side_by_side=(), pairs=())


def test_source_stays_text_and_its_line_shows_at_the_move_that_departs(browser, tmp_path):
    page, events = opened(browser, tmp_path, findings=with_source())
    assert page.locator(".rule").inner_text() == "A finished piece can use up a die."
    assert page.locator("details .traced").inner_text() == MARKUP
    assert page.locator("details .keyword").first.inner_text() == "int"
    assert not page.locator(".beside").is_visible()
    page.locator(".jump").click()
    assert page.locator(".beside").inner_text().strip() == MARKUP
    assert events == [page.url] and page.title().startswith(with_source().solvers[0].name)


def test_patch_marks_its_token_and_copies_without_signs_on_a_phone(browser, tmp_path):
    old, new = (f"    int score[] = {{{'2, ' * 40}{n}}}; // <b>'" for n in (18, 19))
    patch = Patch("", (1,), 9, (Line(1, "-", old), Line(None, "+", new)), text=f"{new}\r\nend")
    allowed = ["clipboard-read", "clipboard-write"]
    phone = {"width": 360, "height": 740}
    page, _ = opened(
        browser, tmp_path, "en", with_source(patch=patch), viewport=phone, permissions=allowed
    )
    assert page.locator(".changed").all_inner_texts() == ["18", "19"]
    for name, text in ("Copy the new line", new), ("Copy the patched file", patch.text):
        page.get_by_role("button", name=name).click()
        assert page.evaluate("navigator.clipboard.readText()") == text
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator(".added code").bounding_box()["x"] > 50


def test_pieces_and_long_names_suit_a_phone(browser, tmp_path):
    phone = {"width": 360, "height": 640}
    page, _ = opened(browser, tmp_path, findings=crowd(2, "long_name_" * 9), viewport=phone)
    scale = page.locator("figure svg").first.bounding_box()["width"] / 492
    size = page.locator(".piece text").first.evaluate("t => getComputedStyle(t).fontSize")
    assert float(size.removesuffix("px")) * scale >= 12
    assert page.locator("th.wraps").first.bounding_box()["width"] < 150


def test_paper_gets_whole_tables_and_the_move_that_matters(browser, tmp_path):
    a4 = {"width": 700, "height": 1000}
    page, _ = opened(browser, tmp_path, findings=crowd(5, "long_name_" * 5), viewport=a4)
    page.emulate_media(media="print")
    page.locator(".matters").nth(1).wait_for()
    assert not page.locator(".forward").first.is_visible()
    edges = page.evaluate(
        "[...document.querySelectorAll('table')].map(t => t.getBoundingClientRect().right)"
    )
    assert max(edges) <= a4["width"]
    assert (
        page.evaluate("getComputedStyle(document.querySelector('figure')).breakInside") == "avoid"
    )


def test_phone_shows_the_verdict_of_a_long_name_and_the_marked_board(browser, tmp_path):
    phone = {"width": 360, "height": 640}
    page, _ = opened(browser, tmp_path, findings=crowd(2, "long_name_" * 9), viewport=phone)
    box = page.locator("td.bad").first.bounding_box()
    assert box["x"] + box["width"] <= phone["width"]
    page.locator(".jump").first.click()
    box = page.locator("figure.marked").bounding_box()
    assert box["y"] >= 0 and box["y"] + box["height"] <= phone["height"] + 1


def test_many_solvers_link_to_their_sections_and_wrong_looks_wrong(browser, tmp_path):
    page, _ = opened(browser, tmp_path, findings=crowd(8))
    page.get_by_role("link", name="a6.cpp").first.click()
    assert page.locator(":target").inner_text().startswith("a6.cpp")
    colour = "cell => getComputedStyle(cell).color"
    assert page.locator("td.bad").last.evaluate(colour) != page.locator("td.good").last.evaluate(
        colour
    )
    words = page.locator("main").inner_text()
    assert "5 5 1 1 1 1 1 4 5 2" in words and "not run" in words and "How often" not in words
