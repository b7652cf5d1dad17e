"""What a reader does with a page, in Chromium and in Firefox. Playwright cannot drive Debian's."""

import shutil
import subprocess
from dataclasses import replace

import pytest
from selenium import webdriver
from selenium.webdriver.common.keys import Keys

from reports import classes, files, stored
from reports.explanations import Line, Patch
from tests.helpers import REPORT, needs, slipped, wait_for
from tests.reports.pages import MARKUP, crowd, with_source
from tests.students import slips
from texts.words import Words, message
from yutnori.repairing import patches

pytestmark = pytest.mark.slow


class Chromium:
    def __init__(self, browser):
        self.page = browser.new_page()

    def open(self, path, width, height):
        self.page.set_viewport_size({"width": width, "height": height})
        self.page.goto(path.as_uri())

    def js(self, expression):
        return self.page.evaluate(expression)

    def click(self, selector, place=0):
        self.page.locator(selector).nth(place).click()

    def press(self, key):
        self.page.keyboard.press(
            {"right": "ArrowRight", "left": "ArrowLeft", "paste": "Control+V"}[key]
        )


class Firefox:
    def __init__(self):
        needs("firefox", "geckodriver")
        options = webdriver.FirefoxOptions()
        options.add_argument("-headless")
        options.binary_location, options.enable_bidi = shutil.which("firefox"), True
        self.driver = webdriver.Firefox(
            options, webdriver.FirefoxService(shutil.which("geckodriver"))
        )

    def open(self, path, width, height):
        self.driver.get(path.as_uri())
        self.driver.browsing_context.set_viewport(
            context=self.driver.current_window_handle, viewport={"width": width, "height": height}
        )

    def js(self, expression):
        return self.driver.execute_script(f"return {expression}")

    def click(self, selector, place=0):
        self.driver.find_elements("css selector", selector)[place].click()

    def press(self, key):
        keys = webdriver.ActionChains(self.driver)
        if key == "paste":
            keys.key_down(Keys.CONTROL).send_keys("v").key_up(Keys.CONTROL).perform()
        else:
            keys.send_keys({"right": Keys.RIGHT, "left": Keys.LEFT}[key]).perform()


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def reader(request):
    if request.param == "chromium":
        yield Chromium(request.getfixturevalue("browser"))
    else:
        yield (firefox := Firefox())
        firefox.driver.quit()


def show(reader, tmp_path, findings, lang="en", size=(1280, 800)):
    files.write(findings, tmp_path / "r.html", Words(lang))
    reader.open(tmp_path / "r.html", *size)


def each(reader, selector, what="innerText"):
    return reader.js(f"[...document.querySelectorAll('{selector}')].map(each => each.{what})")


def test_both_plays_begin_at_the_wrong_move_and_add_up_at_the_end(reader, tmp_path):
    show(reader, tmp_path, with_source())
    assert each(reader, "output") == ["6 / 10"] and each(reader, ".matters", "hidden") == [
        True,
        False,
    ]
    for _ in range(4):
        reader.press("right")
    assert [text[-10:] for text in each(reader, ".step")] == ["Score 191.", "Score 192."]
    reader.click(".jump")
    reader.press("left")
    assert each(reader, "output") == ["5 / 10"]
    assert "<< marks the program's wrong move" in each(reader, "main")[0]


@pytest.mark.parametrize("lang", ["en", "ko"])
def test_boards_and_lead_are_on_the_first_screen_and_the_lead_links_to_its_line(
    reader, tmp_path, lang
):
    show(reader, tmp_path, with_source(), lang)
    assert max(each(reader, ".boards, .columns pre", "getBoundingClientRect().bottom")) < 800
    reader.click("summary")
    reader.click(".columns a")
    wait_for(lambda: each(reader, "details", "open") == [True])
    assert each(reader, ":target") == [MARKUP]
    assert 0 < each(reader, ":target", "getBoundingClientRect().top")[0] < 800


def turns(reader):
    return [text.split()[0] for text in each(reader, "output")]


def test_keys_step_the_play_that_has_the_focus_even_half_off_the_screen(reader, tmp_path):
    show(reader, tmp_path, crowd(3))
    reader.press("right")
    assert turns(reader) == ["6", "6", "6"]
    reader.click("figure", 2)
    reader.js(
        "scrollBy(0, document.querySelectorAll('.boards')[1].getBoundingClientRect().top + 400)"
    )
    reader.press("right")
    assert turns(reader) == ["6", "7", "6"]


def test_buttons_stop_at_the_ends_and_return_to_the_start_and_the_wrong_move(reader, tmp_path):
    def disabled():
        return each(reader, ".back, .forward", "disabled")

    show(reader, tmp_path, crowd(2))
    reader.click(".restart")
    assert (turns(reader)[0], disabled()[:2]) == ("0", [True, False])
    for _ in range(11):
        reader.press("right")
    assert (turns(reader)[0], disabled()[:2]) == ("10", [False, True])
    reader.click(".jump")
    assert (turns(reader)[0], disabled()[:2]) == ("6", [False, False])


def test_right_move_that_a_program_misses_is_not_called_wrong(reader, tmp_path):
    findings = with_source()
    (result,), told = findings.solvers, findings.solvers[0].explanation
    scene = told.parts[0].scene
    part = replace(told.parts[0], scene=replace(scene, marked="right", mistaken=scene.right))
    result = replace(result, explanation=replace(told, parts=(part,)))
    show(reader, tmp_path, replace(findings, solvers=(result,)))
    (caption,) = each(reader, "figure.marked figcaption")
    assert "right play" in caption and "differs here" in caption
    assert "wrong move" not in each(reader, ".plays")[0]


@pytest.mark.parametrize("lang", ["en", "ko"])
def test_boards_line_up_and_the_bar_hides_no_label_on_a_phone(reader, tmp_path, lang):
    show(reader, tmp_path, with_source(), lang, (700, 800))
    first, second = each(reader, "figure svg", "getBoundingClientRect().top")
    assert first == pytest.approx(second, abs=1)
    show(reader, tmp_path, with_source(), lang, (360, 640))
    reader.click(".jump")
    (label,) = each(reader, "figure.marked figcaption", "getBoundingClientRect().toJSON()")
    (bar,) = each(reader, ".controls", "getBoundingClientRect().toJSON()")
    assert 0 <= label["top"] < label["bottom"] <= bar["top"] < bar["bottom"] <= 641


def test_word_that_a_line_was_copied_clears(reader, tmp_path):
    show(reader, tmp_path, with_source(patch=Patch("", (1,), 9, (Line(None, "+", "a"),))))
    reader.click(".change button")
    assert wait_for(lambda: each(reader, ".change [role=status]") == ["Copied."])
    assert wait_for(lambda: each(reader, ".change [role=status]") == [""])


@pytest.mark.parametrize("lang", ["en", "ko"])
def test_no_table_is_cut_off_at_360_pixels(reader, tmp_path, lang):
    grade = classes.Grade(
        "a_long_name_" * 4, 364, "compile-error", 343, (message("mistake-pass-finished"),)
    )
    index = classes.index_page([grade, replace(grade, verdict="wrong")], [], [], Words(lang))
    assert "compile-error" not in index
    files.write_text(tmp_path / "index.html", index)
    files.write(stored.load(REPORT), tmp_path / "r.html", Words(lang))
    for name in "index.html", "r.html":
        reader.open(tmp_path / name, 360, 740)
        assert reader.js("innerWidth") == 360
        assert max(each(reader, "td", "getBoundingClientRect().right")) <= 360


@pytest.mark.parametrize("has_the_api", [True, False])
def test_each_copied_change_can_be_pasted_and_compiles(reader, here, has_the_api):
    source = slipped("table.c", slips.NINETEEN, slips.FINISHED)
    right = source.read_text().replace(*slips.NINETEEN[::-1])
    right = right.replace("        int next", slips.FINISHED[0] + "        int next")
    patch = patches.patch(str(source), source.read_bytes(), right.encode(), 9)
    show(reader, here, with_source(patch=patch))
    if not has_the_api:
        reader.js("!Object.defineProperty(navigator, 'clipboard', {value: undefined})")
    reader.js("document.body.insertAdjacentHTML('beforeend', '<textarea id=editor></textarea>')")
    pasted = []
    for place in range(2):
        reader.click(".change button", place)
        wait_for(lambda place=place: each(reader, ".change [role=status]")[place] == "Copied.")
        reader.js("document.querySelector('#editor').value = ''")
        reader.click("#editor")
        reader.press("paste")
        pasted += wait_for(lambda: list(filter(None, each(reader, "#editor", "value"))))
    lines = source.read_text().splitlines()
    lines[patch.lines[1] - 1 : patch.lines[1] - 1], lines[patch.lines[0] - 1] = (
        [pasted[1]],
        pasted[0],
    )
    source.write_text("\n".join(lines) + "\n")
    subprocess.run(["gcc", "-fsyntax-only", source], check=True)
    assert source.read_text() == right
