"""Classes as teachers really get them. No student and no file of the teacher's may be lost."""

import io
import os
import shutil
import struct
import tempfile
import zipfile
import zlib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import ROOT, needs, posix_only, seeded, write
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
    def grade(files, folder="class", layout=None):
        for name, content in files.items():
            write(f"{folder}/{name}", content)
        more = ["--layout", layout] if layout else []
        return run("grade", folder, "--into", "out", "--dice", "1234123412", *more)

    return grade


def verdicts():
    return {student: row["verdict"] for student, row in sheet().items()}


@pytest.mark.slow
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


@pytest.mark.slow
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
        },
        layout="versions",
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
        return self.filename.encode("cp437"), self.flag_bits & ~0x800


def test_name_comes_from_the_zips_flag_or_its_unicode_path_field(run):
    old, name = Cp437("Müller.py"), "Müller.py".encode()
    field = struct.pack("<BI", 1, zlib.crc32("Müller.py".encode("cp437"))) + name
    old.extra = struct.pack("<HH", 0x7075, len(field)) + field
    run("grade", zipped({old: RIGHT, "Jürgen.py": RIGHT}), "--into", "out", "--dice", "1234123412")
    assert list(sheet()) == ["Jürgen", "Müller"]


@pytest.mark.slow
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


@pytest.mark.slow
@pytest.mark.parametrize(
    ("layout", "name", "student"),
    [
        ("canvas", "{0}_LATE_34{1}_2084{2}_{3}-1.py", "kim_341"),
        (None, "LATE_anon_{0}4_2084{2}_{3}.py", "anon_kim4"),
        (None, "{0} Minsu_34{1}_assignsubmission_file_{3}.py", "kim Minsu_341"),
        (None, "HW_1_{0}_s_attempt_2026-03-0{1}-10-00-00_{3}.py", "kim_s"),
        ("forms", "{3} - {0} Minsu.py", "kim Minsu"),
    ],
)
def test_flat_export_is_grouped_by_student_under_the_first_names(grade, layout, name, student):
    files = {
        name.format("kim", 1, 1, "main"): "from board import BEST; input(); print(BEST)",
        name.format("kim", 1, 2, "board"): "BEST = 190",
        name.format("lee", 2, 3, "main"): WRONG,
    }
    if layout:
        done = grade(files)
        assert done.status == 2 and f"--layout {layout}" in done.err and not Path("out").exists()
    grade(files, layout=layout)
    assert list(verdicts().values()) == ["agrees", "wrong"]
    assert sheet()[student]["file"] == "main.py"


def students_of(names, layout=None):
    entries = [archives.Entry(tuple(name.split("/")), lambda _: b"") for name in names]
    return list(students.by_student(archives.Listing(entries, {}), layout, []))


@pytest.mark.parametrize(
    "stems",
    [
        ["hw3_17825_20240001_kim", "hw3_17825_20240002_lee", "hw3_17825_20240003_park"],
        ["2024_01_15_kim", "2024_01_15_lee", "2024_01_16_park"],
        ["hw1_kim_2026-03-01-10-00-00", "hw1_lee_2026-03-01-11-00-00"],
        ["hw_1_kim_2026-03-01-10-00-00", "hw_1_lee_2026-03-01-11-00-00"],
        ["Kim - hw1"],
        ["Kim - hw1", "Lee - hw2"],
        ["kim - hw1", "lee - hw1"],
        ["박", "박(20240001)"],
        ["김민수", "김민수 (1)"],
    ],
    ids=lambda stems: ascii(stems[-1]),
)
def test_names_that_only_resemble_an_export_give_a_row_each(stems):
    assert students_of([f"{each}.c" for each in stems]) == stems


def test_canvas_export_with_a_file_each_needs_no_layout():
    names = ["kim_341_2084_main.c", "lee_LATE_342_text.html", "park_343_link.html"]
    assert students_of(names) == ["kim_341", "lee_342", "park_343"]


def test_number_that_a_student_gave_a_file_stays(grade):
    needs("gcc")
    files = {
        "kim_341_1_main-2.c": '#include "board-1.h"\nint main() { puts(BEST); }',
        "kim_341_2_board-1.h": '#include <stdio.h>\n#define BEST "190"',
    }
    grade(files, layout="canvas")
    assert verdicts() == {"kim_341": "agrees"}


@pytest.mark.slow
def test_sections_are_not_taken_for_students(grade):
    files = {"a/kim.py": RIGHT, "a/lee.py": WRONG, "b/kim/x.py": WRONG, "b/park/x.py": RIGHT}
    done = grade(files)
    assert done.status == 2 and "--layout sections" in done.err
    grade(files, layout="sections")
    assert verdicts() == {"a/kim": "agrees", "a/lee": "wrong", "b/kim": "wrong", "b/park": "agrees"}


@pytest.mark.slow
def test_roster_is_no_student_and_who_was_not_run_has_no_score(grade):
    grade({"roster.xlsx": "", "kim.py": WRONG, "lee.hwp": "", "park/.keep": "", "han.py": "("})
    scores = {student: row["right"] for student, row in sheet().items()}
    assert scores == {"han": "", "kim": "0", "lee": "", "park": ""}
    assert "roster.xlsx" in page("index.html")
    assert "yutnori grade" not in page("students/kim.html")


@pytest.mark.slow
def test_page_that_was_edited_survives(grade):
    grade({"kim.py": WRONG, "lee.py": WRONG})
    edited = [write(f"out/{name}", "See me.") for name in ("students/kim.html", "index.html")]
    for _ in range(2):
        grade({"kim.py": RIGHT, "lee.py": RIGHT})
    assert [each.read_text() for each in edited] == ["See me."] * 2
    assert "AGREES" in page("students-2/kim.html") and "AGREES" in page("students/lee.html")
    assert 'href="students-2/kim.html"' in page("index-2.html")


def test_record_of_release_0_2_opens_and_its_pages_are_replaced_unless_edited(grade):
    old = [write(f"out/students/{name}.html", "old") for name in ("kim", "lee")]
    Path("out/.results").mkdir()
    shutil.copy(ROOT / "tests" / "fixtures" / "grading-1.json", "out/.grading.json")
    os.utime(old[0], (0, 0))
    os.utime(old[1], (2**31, 2**31))
    out = grade({"kim.py": RIGHT, "lee.py": RIGHT}).out
    assert "lee: was wrong, is now agrees." in out
    assert [each.read_text() == "old" for each in old] == [False, True]


@pytest.mark.slow
def test_cp437_name_keeps_its_suffix(run):
    names = "José.py", "Müller.py", "Renée Ç.py"
    run(
        "grade",
        zipped({Cp437(each): RIGHT for each in names}),
        "--into",
        "out",
        "--dice",
        "1234123412",
    )
    assert list(verdicts().values()) == ["agrees"] * 3


@pytest.mark.slow
def test_table_and_index_give_the_reason_and_a_hopeless_program_is_stopped(run):
    write("class/kim.py", "import sys\nsys.stdin = open('input.txt')\nprint(190)")
    write("class/lee.py", "print(190)")
    out = run("grade", "class", "--into", "out").out
    assert "It crashes at line 2" in out and "It never read the dice" in out
    assert "356 more inputs were not run" in sheet()["lee"]["notes"]
    assert "with no explanation" not in page("index.html")


def test_help_gives_its_own_defaults(run, capsys):
    with pytest.raises(SystemExit):
        run("grade", "--help")
    assert (
        "random" not in (out := " ".join(capsys.readouterr().out.split())) and "default: 0" in out
    )


FOLDERS = st.sampled_from(["hw1", "kim", "kim (1)", "src", ".git", "lee_1_assignsubmission_file_"])
NAMES = ["a.py", "kim.c", "kim (2).c", "x.txt", "b.zip", ".DS_Store", "a_1_2_m.h", "r.csv"]


@seeded
@given(
    st.sets(st.tuples(st.lists(FOLDERS, max_size=3).map(tuple), st.sampled_from(NAMES)), max_size=8)
)
def test_every_file_goes_to_a_student_or_is_listed_as_left_out(tree):
    paths = ["/".join([*folders, name]) for folders, name in tree]
    with tempfile.TemporaryDirectory() as root:
        for path in paths:  # Each holds its own path.
            write(f"{root}/{path}", in_a_zip(a=path) if path.endswith(".zip") else path)
        with archives.listed(Path(root), Path("out")) as listing:
            found = students.by_student(listing, "versions", []).values()
            owned = [e.read(999).decode() for each in found for e in each.entries + each.superseded]
    dropped = [
        path for path in paths if any(f"{path}/".startswith(f"{n}/") for n in listing.left_out)
    ]
    assert sorted(owned + dropped) == sorted(paths)
