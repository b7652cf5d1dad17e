"""Classes as teachers really get them. No student and no file of the teacher's may be lost."""

import io
import os
import struct
import tempfile
import zipfile
import zlib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import posix_only, write
from tests.yutnori.grading.test_grade import page, sheet, zipped
from yutnori.grading import archives, records, students

pytestmark = pytest.mark.usefixtures("here")
RIGHT, WRONG = "input(); print(190)", "input(); print(7)"


def in_a_zip(**entries):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for stem, content in entries.items():
            archive.writestr(f"{stem}.py", content)
    return data.getvalue()


@pytest.fixture
def grade(run):
    def grade(files, folder="class"):
        for name, content in files.items():
            write(f"{folder}/{name}", content)
        return run("grade", folder, "--into", "out", "--dice", "1234123412")

    return grade


def verdicts():
    return {student: row["verdict"] for student, row in sheet().items()}


def test_sheet_that_was_edited_survives_and_changes_are_told(grade):
    grade({"kim.py": RIGHT, "lee.py": WRONG + "#"})
    edited = write("out/grades.csv", Path("out/grades.csv").read_bytes() + b"midterm")
    said, out = (grade({"lee.py": RIGHT + "#", "park.py": WRONG}).out for _ in range(2))
    assert edited.read_bytes().endswith(b"midterm") and "grades-2.csv" in out
    assert "New: park" in said and "Checked again: lee" in said and "New" not in out
    assert "lee: was wrong, is now agrees." in said and "kim:" not in said


@pytest.mark.parametrize("other", [{"choi.py": RIGHT}, {"kim.py": WRONG}], ids=["names", "files"])
def test_second_class_is_refused(grade, other):
    grade({"kim.py": RIGHT})
    done = grade(other, "other")
    assert (done.status, verdicts()) == (2, {"kim": "agrees"}) and "another class" in done.err
    assert grade({"kim.py": RIGHT, "late.py": RIGHT}, "class (1)").status == 0


def test_grading_at_the_same_time_is_refused(grade):
    Path("out").mkdir()
    with records.held(Path("out")):
        assert "another grading is writing" in grade({"kim.py": RIGHT}).err


def test_top_folder_with_files_and_zips_gives_a_row_each(grade):
    files = {"kim.py": RIGHT, "lee.zip": in_a_zip(a=RIGHT), "park.zip": in_a_zip(b=WRONG)}
    out = grade({f"hw1/{name}": each for name, each in (files | {"choi.txt": ""}).items()}).out
    assert verdicts() == {"choi": "not graded", "kim": "agrees", "lee": "agrees", "park": "wrong"}
    assert "hw1 was taken for the class's folder" in out


def test_zip_of_a_zip_per_student(run):
    entries = {"hw1/lee.zip": in_a_zip(a=RIGHT), "hw1/torn.zip": "PK"}
    run("grade", zipped(entries), "--into", "out", "--dice", "1234123412")
    assert verdicts() == {"lee": "agrees", "torn": "not graded"}


def test_each_students_files_are_told_apart(grade):
    out = grade(
        {
            "kim/old.py": WRONG,
            "kim/final.zip": in_a_zip(main=RIGHT),
            "han/old.py": WRONG,
            "han/final.rar": "",
            "2023_lee.py": WRONG,
            "2023_lee (1).py": RIGHT,
            "park/main.py": RIGHT,
            "park/test_main.py": "import main",
        }
    ).out
    assert verdicts() == {
        "2023_lee": "agrees",
        "han": "not graded",
        "kim": "not graded",
        "park": "agrees",
    }
    assert "final.zip" in out and "final.rar" in out and "latest was graded: 2023_lee (1)" in out
    assert "Not used: test_main.py" in sheet()["park"]["notes"]


class Cp437(zipfile.ZipInfo):
    def _encodeFilenameFlags(self):
        return self.filename.encode("cp437"), self.flag_bits


def test_name_comes_from_the_zips_flag_or_its_unicode_path_field(run):
    old, name = Cp437("Müller.py"), "Müller.py".encode()
    field = struct.pack("<BI", 1, zlib.crc32("Müller.py".encode("cp437"))) + name
    old.extra = struct.pack("<HH", 0x7075, len(field)) + field
    run("grade", zipped({old: RIGHT, "Jürgen.py": RIGHT}), "--into", "out", "--dice", "1234123412")
    assert list(sheet()) == ["Jürgen", "Müller"]


@posix_only
def test_student_with_1200_nested_folders_alone_is_not_graded(grade):
    levels = ["class/deep" + "/a" * depth for depth in range(1200)]
    write("class/kim.py", RIGHT)
    for level in levels:
        os.mkdir(level)
    out = grade({}).out
    for level in reversed(levels):
        os.rmdir(level)
    assert verdicts() == {"deep": "not graded", "kim": "agrees"} and "more than 32 deep" in out


@pytest.mark.parametrize(
    ("system", "name", "student"),
    [
        ("Canvas", "{0}_LATE_34{1}_2084{2}_{3}-1.py", "kim_341"),
        ("Moodle", "{0} Minsu_34{1}_assignsubmission_file_{3}.py", "kim Minsu_341"),
        ("Blackboard", "HW_1_{0}_attempt_2026-03-0{1}-10-00-00_{3}.py", "kim"),
        ("Google Classroom", "{3} - {0} Minsu.py", "kim Minsu"),
    ],
)
def test_flat_export_is_grouped_by_student_under_the_first_names(grade, system, name, student):
    files = {
        name.format("kim", 1, 1, "main"): "from board import BEST; input(); print(BEST)",
        name.format("kim", 1, 2, "board"): "BEST = 190",
        name.format("lee", 2, 3, "main"): WRONG,
    }
    assert f"an export from {system}" in grade(files).out
    assert (
        list(verdicts().values()) == ["agrees", "wrong"] and sheet()[student]["file"] == "main.py"
    )


def test_names_with_a_dash_are_not_always_an_export(grade):
    grade({"kim - hw1.py": RIGHT, "lee - hw1.py": RIGHT})
    assert len(sheet()) == 2


def test_table_and_index_give_the_reason_and_a_hopeless_program_is_stopped(run):
    write("class/kim.py", "import sys\nsys.stdin = open('input.txt')\nprint(190)")
    write("class/lee.py", "print(190)")
    out = run("grade", "class", "--into", "out").out
    assert "Line 2 opens a file" in out and "It never read the dice" in out
    assert "356 more were not run" in sheet()["lee"]["notes"]
    assert "with no explanation" not in page("index.html")


def test_help_gives_its_own_defaults(run, capsys):
    with pytest.raises(SystemExit):
        run("grade", "--help")
    assert "random" not in (out := capsys.readouterr().out) and "default: 100" not in out


FOLDERS = st.sampled_from(["hw1", "kim", "kim (1)", "src", ".git", "lee_1_assignsubmission_file_"])
NAMES = ["a.py", "kim.c", "kim (2).c", "x.txt", "b.zip", ".DS_Store", "a_1_2_m.h", "m - Lee.py"]


@given(
    st.sets(st.tuples(st.lists(FOLDERS, max_size=3).map(tuple), st.sampled_from(NAMES)), max_size=8)
)
def test_every_file_goes_to_a_student_or_is_listed_as_left_out(tree):
    paths = ["/".join([*folders, name]) for folders, name in tree]
    with tempfile.TemporaryDirectory() as root:
        for path in paths:  # Each holds its own path.
            write(f"{root}/{path}", in_a_zip(a=path) if path.endswith(".zip") else path)
        with archives.listed(Path(root), Path("out")) as (entries, left_out):
            found = students.by_student(entries, []).values()
            owned = [e.read(999).decode() for each in found for e in each.entries + each.superseded]
    dropped = [path for path in paths if any(f"{path}/".startswith(f"{n}/") for n in left_out)]
    assert sorted(owned + dropped) == sorted(paths)
