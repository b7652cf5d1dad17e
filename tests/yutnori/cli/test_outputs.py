"""No output lands on an input, or on another output."""

import os
from pathlib import Path

import pytest

import yutnori
from tests.helpers import posix_only, write

pytestmark = pytest.mark.usefixtures("here")
DICE, PROGRAM = "1 2 3 4 1 2 3 4 1 2", "input(); print(190)"


def everything():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.fixture(autouse=True)
def users_files(here):
    for name in "cls/kim/a.py", "cls/lee/a.py", "a.py":
        write(name, PROGRAM)
    write("cls/lee/report.md", "My report")
    Path("cls/park").mkdir()
    write("cases/1.in", DICE)
    write("cases/1.out", "190")
    write("f.py", "def f(dice): return int(open('table.json').read())")
    write("table.json", "190")


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("grade cls --into g --output cls/lee/report.md", "among the submissions"),
        ("grade cls --into . --output cls/lee/report.md", "among the submissions"),
        ("grade cls --into cls/kim", "among the submissions"),
        ("grade cls --into cls/park", "among the submissions"),
        ("grade cls --into g --output g/.grading.json", "the same place"),
        ("grade cls --into g --output g/index-2.html", "the same place"),
        ("grade cls --into g --output g/students-2/kim.html", "the same place"),
        ("grade cls --into g.md --output g.md", "the same place"),
        ("fix a.py --cases cases --save cases/1.in", "would replace the input"),
        ("fix a.py --cases cases --save cls/../cases/1.out", "would replace the input"),
        ("fix a.py --save r.md --output ./r.md", "the same place"),
        ("check f.py:f --output table.json", "would replace the input"),
        ("prove a.py --state r.json --output r.json", "the same place"),
    ],
)
def test_command_is_refused_before_it_changes_anything(run, command, reason):
    before = everything()
    done = run(*command.split())
    assert (done.status, everything()) == (2, before) and reason in done.err


@posix_only
def test_link_does_not_hide_a_submission(run):
    os.symlink("cls/lee/report.md", "all.md")
    assert run("grade", "cls", "--into", "g", "--output", "all.md", "--dice", DICE).status == 2
    assert Path("all.md").read_text() == "My report"


def test_student_in_a_folder_that_was_once_graded_into_is_not_dropped(run):
    Path("cls/kim/.results").mkdir()
    assert run("grade", "cls", "--into", "cls/kim", "--dice", DICE).status == 2


@pytest.mark.parametrize(
    "command",
    [
        "grade cls/kim --into cls/kim/out --output cls/kim/out/all.md",
        "grade cls/kim --into . --output all.md",
        "check a.py --cases cases --output cases/r.md --output cases/r.md",
    ],
)
def test_outputs_beside_the_inputs_can_be_written_again(run, command):
    arguments = *command.split(), "--dice", DICE, "--unconfined"  # Windows grades only so.
    assert [run(*arguments).status for _ in range(2)] == [0, 0]


def test_findings_are_not_saved_over_their_cases():
    cases = write("cases.md", DICE)
    findings = yutnori.check("a.py", cases=cases, only_cases=True)
    with pytest.raises(ValueError, match="would replace the input"):
        findings.save(cases)
    assert cases.read_text() == DICE
