import os
import re
import struct

import pytest

import yutnori
from reports import files, stored
from reports.explanations import Line, Patch
from tests.helpers import REPORT, ROOT, WRONG, needs
from tests.reports.pages import MARKUP, crowd, with_source
from texts.words import Words

pytestmark = pytest.mark.slow


def opened(browser, tmp_path, lang="en", findings=None, **options):
    files.write(findings or stored.load(REPORT), tmp_path / "r.html", Words(lang))
    page, events = browser.new_page(reduced_motion="reduce", **options), []
    page.on("request", lambda request: events.append(request.url))
    page.on("pageerror", lambda error: events.append(error))
    page.goto((tmp_path / "r.html").as_uri())
    return page, events


def test_page_loads_nothing_and_raises_nothing(browser, tmp_path):
    page, events = opened(browser, tmp_path, findings=with_source())
    page.locator(".forward").click()
    assert page.locator("figure").first.locator(".square").count() == 33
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


def test_readme_picture_has_the_size_of_todays_page(browser, tmp_path):
    """With YUTNORI_REDRAW=1, this takes the picture anew."""
    needs("g++")
    findings = yutnori.check(WRONG, seed=0, budget=30)
    page, _ = opened(browser, tmp_path, findings=findings, viewport={"width": 1280, "height": 800})
    picture, boards = ROOT / "docs" / "report.png", page.locator(".boards").bounding_box()
    shot = page.screenshot(
        path=picture if os.getenv("YUTNORI_REDRAW") else None,
        clip={"x": 0, "y": 0, "width": 1280, "height": boards["y"] + boards["height"] + 8},
    )
    sizes = [struct.unpack(">II", png[16:24]) for png in (shot, picture.read_bytes())]
    assert sizes[0] == pytest.approx(sizes[1], rel=0.1)  # Fonts differ between machines.


def test_source_stays_text(browser, tmp_path):
    page, events = opened(browser, tmp_path, findings=with_source())
    assert page.locator(".rule").inner_text() == "Your program lets a finished piece use up a die."
    assert page.locator("details .traced").inner_text() == MARKUP
    assert page.locator("details .keyword").first.inner_text() == "int"
    assert events == [page.url] and page.title().startswith(with_source().solvers[0].name)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_marked_line_has_enough_contrast(browser, tmp_path, scheme):
    def luminance(colour):
        channels = [int(each) / 255 for each in re.findall(r"\d+", colour)[:3]]
        linear = [c / 12.92 if c < 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    page, _ = opened(browser, tmp_path, findings=with_source(), color_scheme=scheme)
    ground = page.locator(".traced").evaluate("each => getComputedStyle(each).backgroundColor")
    inks = page.locator(".source code, .source span").evaluate_all(
        "all => all.map(each => getComputedStyle(each).color)"
    )
    assert len(set(inks)) == 3
    for ink in inks:
        dark, light = sorted(map(luminance, (ground, ink)))
        assert (light + 0.05) / (dark + 0.05) >= 4.5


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
    assert page.evaluate("document.documentElement.scrollWidth") == 360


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
    box = page.locator("figure.marked").first.bounding_box()
    assert box["y"] >= 0 and box["y"] + box["height"] <= phone["height"] + 1


def test_many_solvers_link_to_their_sections_and_wrong_looks_wrong(browser, tmp_path):
    page, _ = opened(browser, tmp_path, findings=crowd(8))
    page.get_by_role("link", name="a6.cpp").first.click()
    assert page.locator(":target").inner_text().startswith("a6.cpp")
    colour = "cell => getComputedStyle(cell).color"
    assert page.locator("td.bad").last.evaluate(colour) != page.locator("td").last.evaluate(
        "cell => getComputedStyle(cell.parentNode).color"
    )
    assert page.locator("table").last.locator("tbody tr").count() == 8
    assert "How often" not in page.locator("main").inner_text()


@pytest.mark.parametrize("lang", ["en", "ko"])
def test_phone_shows_the_outcome_the_next_step_and_the_patch_at_once(browser, tmp_path, lang):
    patch = Patch("", (2,), 9, (Line(1, " ", "int a;"), Line(None, "+", "if (a) continue;")))
    phone = {"width": 360, "height": 640}
    page, _ = opened(browser, tmp_path, lang, with_source(patch=patch), viewport=phone)
    boxes = [page.locator(name).first.bounding_box() for name in (".verdict", "h2 + p", ".added")]
    tops = [box["y"] for box in boxes]
    assert tops == sorted(tops) and tops[-1] + boxes[-1]["height"] < phone["height"]
