import csv
import shutil
import unicodedata
import zipfile
from pathlib import Path

import pytest

from reports import classes
from reports.classes import Grade
from reports.explanations import Explanation, Part
from reports.findings import Facts, Result
from tests.helpers import CORE, ROOT, WHOLE, slipped, write
from tests.students import slips
from texts.words import Words
from yutnori.checking import judging
from yutnori.grading import archives, kept

pytestmark = pytest.mark.usefixtures("here")


class Cp949(zipfile.ZipInfo):
    """As Korean Windows writes a name."""

    def _encodeFilenameFlags(self):
        return self.filename.encode("cp949"), self.flag_bits & ~0x800


def zipped(entries):
    with zipfile.ZipFile("class.zip", "w") as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return "class.zip"


def program(*edits):
    path = slipped("table.c", *edits)
    try:
        return path.read_text()
    finally:
        path.unlink()


def sheet():
    data = Path("out/grades.csv").read_bytes()
    assert data.startswith(b"\xef\xbb\xbf")
    return {row["student"]: row for row in csv.DictReader(data.decode("utf-8-sig").splitlines())}


def page(name):
    return Path("out", name).read_text("utf-8")


@pytest.mark.slow
def test_exported_class_gives_a_sheet_and_private_pages(run):
    entries = {
        Cp949("과제/김철수/풀이.c"): program(),
        unicodedata.normalize("NFD", "과제/이영희/src/a.c"): program(slips.FINISHED),
        "과제/=1+1.c": program(slips.FINISHED),
        "과제/empty/": "",
        "과제/hidden/.DS_Store": "",
        "과제/two/a.c": program(),
        "과제/two/b.py": "print(input()[0])",
        "과제/helper/a.c": '#include "b.c"',
        "과제/helper/b.c": program(),
        "과제/copier/a.c": '#include "../김철수/풀이.c"',
        "과제/con/notes.hwp": "",
        "과제/crash.c": program(("dfs(0, 0);", "dfs(0, 0); if (dice[0] > 1) return 1;")),
        "__MACOSX/과제/._a.c": "",
    }
    assert run("grade", zipped(entries), "--into", "out").status == 1
    rows = sheet()
    assert {student: row["verdict"] for student, row in rows.items()} == {
        "김철수": "agrees",
        "이영희": "wrong",
        "'=1+1": "wrong",
        "empty": "no submission",
        "hidden": "no submission",
        "two": "not graded",
        "helper": "agrees",
        "copier": "compile-error",
        "con": "not graded",
        "crash": "crash",
    }
    assert {row["inputs"] for row in rows.values()} == {str(CORE)}
    assert rows["김철수"]["right"] == str(CORE) and 20 < int(rows["crash"]["right"]) < CORE / 2
    assert rows["이영희"]["line"] == "" and "error" in rows["copier"]["line"]
    assert rows["이영희"]["mistake"] == "The program lets a finished piece use up a die."
    assert "a.c, b.py" in rows["two"]["notes"]
    assert "It does not compile. " in page("index.html")
    assert "A finished piece" in page("students/이영희.html")
    assert not any(other in page("students/이영희.html") for other in ("김철수", "=1+1", "crash.c"))
    assert "The program lets a finished piece use up a die. (2)" in page("index.html")
    assert 'href="students/_con.html"' in page("index.html") and page("students/_con.html")


def test_same_command_checks_only_what_is_new(run, monkeypatch):
    checked, examine = [], judging.examine
    monkeypatch.setattr(
        judging, "examine", lambda *a: checked.append(a[0].solver.name) or examine(*a)
    )
    write("class/a.c", program())
    write("class/b.c", program(slips.TYPO))
    run("grade", "class", "--into", "out", *ONE_CASE)
    first = sheet()
    write("class/late.c", program(slips.FINISHED))
    run("grade", "class", "--into", "out", *ONE_CASE)
    assert sorted(checked) == ["a.c", "b.c", "late.c"]
    assert first.items() < sheet().items()
    for each in Path("out/.results").iterdir():
        each.write_text("{")
    run("grade", "class", "--into", "out", *ONE_CASE)
    assert len(checked) == 6 and first.items() < sheet().items()


def test_results_of_an_earlier_release_open_and_are_checked_again(run):
    shutil.copytree(ROOT / "tests" / "fixtures" / "kept-1", "out/.results")
    (old,) = Path("out/.results").iterdir()
    write("class/kim.py", "input(); print(190)\n")
    cases = "--cases", write("c.txt", "1234123412\n1111111111"), "--only-cases"
    run("grade", "class", "--into", "out", *cases)
    assert len(list(Path("out/.results").iterdir())) == 2
    assert "kim.py  WRONG" in run("report", old).out


def test_result_is_not_kept_when_the_check_changes(run, monkeypatch):
    write("class/kim.py", "input(); print(190)\n")
    run("grade", "class", "--into", "out", *ONE_CASE)
    monkeypatch.setattr(kept, "method", lambda: "another")
    assert "Checked again: kim" in run("grade", "class", "--into", "out", *ONE_CASE).out


@pytest.mark.slow
@pytest.mark.usefixtures("no_mistakes_named")
def test_false_block_that_the_core_passes_is_wrong_as_in_a_check(run):
    write(
        "class/a.c", program(slips.also_refused_if("now == 21 && dice[depth] == 1 && visited[31]"))
    )
    assert run("grade", "class", "--into", "class/out", "--budget", 0).status == 1
    assert f"{WHOLE - 1},{WHOLE}" in Path("class/out/grades.csv").read_text()
    shutil.rmtree("class/out")
    assert run("grade", "class/../class", "--into", "out").status == 1
    assert (sheet()["a"]["right"], sheet()["a"]["inputs"]) == (str(CORE), str(CORE + 1))


def test_student_with_two_faults_is_in_both_groups():
    finished, blocked = (
        Part(id, "passing", ()) for id in ("pass-finished", "pass-finished-or-blocked")
    )
    results = [
        Result("a", "wrong", explanation=Explanation(True, 1, 1, (finished,))),
        Result("b", "wrong", explanation=Explanation(True, 1, 1, (blocked,))),
        Result("c", "bad-output", explanation=Explanation(False, 1, 2, (finished,))),
    ]
    grades = [classes.graded(Grade(each.name, 9), Facts(0, (each,)), 0) for each in results]
    index = classes.index_page(grades, [], [], Words("en"))
    assert (
        "The program lets a finished piece use up a die. (3)" in index
        and "c (not confirmed)" in index
    )
    assert "lets a blocked piece use up a die. (1)" in index and "Bad output (1)" in index


@pytest.mark.slow
def test_entry_that_leads_outside_or_is_damaged_stops_no_one(run, tmp_path):
    entries = {"../../evil.c": "x", "/abs.c": "x", "ok.c": program(), "torn.c": "int torn_here;"}
    path = Path(zipped(entries))
    path.write_bytes(path.read_bytes().replace(b"torn_here", b"torn_HERE"))
    done = run("grade", path, "--into", "out")
    assert {name: row["verdict"] for name, row in sheet().items()} == {
        "ok": "agrees",
        "torn": "not graded",
    }
    assert (
        "../../evil.c" in page("index.html")
        and "2 names" in done.out
        and not list(tmp_path.rglob("evil*"))
    )


@pytest.mark.parametrize("limit", ["MOST_ENTRIES", "MOST_BYTES"])
def test_zip_past_a_limit_is_refused_at_once(run, monkeypatch, limit):
    monkeypatch.setattr(archives, limit, 1)
    done = run("grade", zipped({"a.c": "aa", "b.c": "bb"}), "--into", "out")
    assert done.status == 2 and "more than" in done.err and not Path("out").exists()


def test_missing_compiler_is_no_grade_and_is_not_kept(run, monkeypatch):
    write("class/a.go", "package main")
    monkeypatch.setenv("PATH", "")
    assert run("grade", "class", "--into", "out", "--unconfined").status == 2
    assert (sheet()["a"]["verdict"], sheet()["a"]["right"]) == ("no verdict", "")
    assert not list(Path("out/.results").iterdir())


ONE_CASE = "--dice", "1234123412"


@pytest.mark.slow
def test_files_that_an_ide_adds_are_no_rivals_and_one_student_is_a_class(run):
    for name in "src/pch.cpp", "venv/activate_this.py", "report.pdf":
        write(f"class/김철수/{name}", "int x;")
    write("class/김철수/src/a.c", program())
    assert run("grade", "class", "--into", "out", *ONE_CASE).status == 0
    assert list(sheet()) == ["김철수"]


def test_teachers_own_sheet_and_students_pages_are_never_replaced(run):
    write("class/a.c", program())
    own = write("mine/grades.csv", "midterm")
    assert run("grade", "class", "--into", "mine", *ONE_CASE).status == 2
    assert own.read_text() == "midterm"
    assert run("grade", "class", "--into", "out", "--output", "out/all.md", *ONE_CASE).status == 0
    assert run("grade", "class", "--into", "out", "--output", "out/students/a.html").status == 2


def test_ctrl_c_leaves_the_earlier_sheet_and_says_who_is_unfinished(run, monkeypatch):
    write("class/a.py", "input(); print(190)")
    run("grade", "class", "--into", "out", *ONE_CASE)
    before, examine = sheet(), judging.examine
    write("class/b.py", "input(); print(7)")
    with monkeypatch.context() as patch:
        patch.setattr(judging, "examine", lambda *a: a[2].interrupted.set() or examine(*a))
        assert (run("grade", "class", "--into", "out", *ONE_CASE).status, sheet()) == (130, before)
    assert "a,agrees,1,1" in page("grades-unfinished.csv")
    assert "b,unfinished,,1" in page("grades-unfinished.csv")
    assert "NO VERDICT" in page("students/b.html") and "Unfinished: b" in page("index.html")
    run("grade", "class", "--into", "out", *ONE_CASE)
    assert sheet()["b"]["verdict"] == "wrong" and not Path("out/grades-unfinished.csv").exists()
