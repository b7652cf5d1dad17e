"""Our errors and damaged files cost no other student, and none of the teacher's work."""

import json
from pathlib import Path

import pytest

from reports import classes
from tests.helpers import write
from tests.yutnori.grading.test_classes import RIGHT, WRONG, in_a_zip, students_of, verdicts
from tests.yutnori.grading.test_grade import ONE_CASE, page, sheet
from yutnori.checking import judging
from yutnori.grading import archives, submissions

pytestmark = pytest.mark.usefixtures("here")
GRADE = "grade", "class", "--into", "out", *ONE_CASE


@pytest.mark.parametrize(
    ("module", "step", "is_kims"),
    [
        (archives, "_in_zip", lambda *_: True),
        (submissions, "_needs", lambda contents: any("odd" in name for name in contents)),
        (judging, "examine", lambda runner, *_: runner.solver.name == "odd.py"),
        (classes, "student_page", lambda grade, *_: grade.student == "kim"),
    ],
    ids=["listing", "reading", "checking", "rendering"],
)
def test_our_error_stays_on_one_row_and_is_not_cached(run, monkeypatch, module, step, is_kims):
    write("class/kim.zip", in_a_zip(odd=RIGHT))
    write("class/lee.py", RIGHT)
    usual = getattr(module, step)

    def failing(*arguments):
        if is_kims(*arguments):
            raise RecursionError("too deep")
        return usual(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(module, step, failing)
        done = run(*GRADE, "--output", "all.md")
    assert (done.status, verdicts()) == (2, {"kim": "no verdict", "lee": "agrees"})
    for text in sheet()["kim"]["notes"], page("students/kim.html"), page("../all.md"), done.err:
        assert "RecursionError: too deep" in text
    assert len(list(Path("out/.results").iterdir())) == 1
    assert run(*GRADE).status == 0


def test_our_error_while_explaining_leaves_the_verdict_and_is_not_cached(run, monkeypatch):
    write("class/kim.py", "print(190)")
    monkeypatch.setattr("yutnori.explaining.entrance.explain", lambda *_: 1 / 0)
    run("grade", "class", "--into", "out")
    assert verdicts() == {"kim": "wrong"} and "ZeroDivisionError" in sheet()["kim"]["notes"]
    assert not list(Path("out/.results").iterdir())


@pytest.mark.parametrize(
    "damage",
    [b"{", b"{}", b'{"source": "\xff"}', b'{"sheets": {"a": ""}, "verdicts": {"kim": "fine"}}'],
)
def test_with_a_damaged_record_every_page_counts_as_edited(run, damage):
    write("class/kim.py", RIGHT)
    run(*GRADE)
    edited = write("out/students/kim.html", "See me.")
    write("out/.grading.json", damage)
    assert run(*GRADE).status == 0
    assert edited.read_text() == "See me." and "AGREES" in page("students-2/kim.html")


@pytest.mark.parametrize(
    ("source", "right", "changes"),
    [
        (RIGHT, 999, {}),
        (RIGHT, 0, {}),
        (RIGHT, 1, {"verdict": "wrong"}),
        (WRONG, -1, {}),
        (WRONG, 1, {}),
        (WRONG, 1, {"verdict": "agrees"}),
    ],
)
def test_impossible_cached_result_is_checked_again(run, source, right, changes):
    write("class/kim.py", source)
    run(*GRADE)
    before = sheet()
    assert "Checked again" not in run(*GRADE).out
    (path,) = Path("out/.results").iterdir()
    record = json.loads(path.read_text("utf-8")) | {"right": right}
    record["solvers"][0] |= changes
    path.write_text(json.dumps(record))
    assert "Checked again: kim" in run(*GRADE).out and sheet() == before


def test_canvas_names_may_hold_underscores():
    names = ["team_a_341_2084_main.c", "team_b_LATE_342_2085_hw_1_2_a.c", "o_neil_343_text.html"]
    assert students_of(names) == ["o_neil_343", "team_a_341", "team_b_342"]
    assert students_of([*names, "team_a_341_2090_b.h"], "canvas") == students_of(names)
    assert students_of(["team_1_LATE_344_2086_main.c"]) == ["team_1_344"]


@pytest.mark.parametrize(
    "stems", [["hw_a_2024_01_kim", "hw_a_2024_02_lee"], ["hw_1_a_2_3_kim", "hw_1_a_2_4_lee"]]
)
def test_names_with_a_shared_beginning_are_not_merged_as_canvas_names(stems):
    assert students_of([f"{stem}.c" for stem in stems]) == stems
