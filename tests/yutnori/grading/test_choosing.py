"""`grade` finds the program among a student's files by running them."""

from pathlib import Path

import pytest

from oracle.dice import SAMPLES
from tests.helpers import needs, write
from tests.yutnori.grading.test_grade import ONE_CASE, program, sheet
from yutnori.checking import judging

pytestmark = pytest.mark.usefixtures("here")
ANSWERS = dict(zip(SAMPLES, (190, 133, 214, 130), strict=True))
RIGHT = f"print({ANSWERS}.get(tuple(map(int, input().split())), 0))\n"
WRONG = "print(sum(map(int, input().split())))\n"
FEEDS_A_SAMPLE = "import io, sys\nsys.stdin = io.StringIO('1 2 3 4 1 2 3 4 1 2')\nimport solution"


def graded(run, files, *options):
    for name, content in files.items():
        write(f"class/kim/{name}", content)
    write("class/lee.py", RIGHT)
    done = run("grade", "class", "--into", "out", *(options or ONE_CASE))
    assert sheet()["lee"]["verdict"] != "not graded"
    return done, sheet()["kim"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("files", "verdict"),
    [
        ({"coding_test.py": "import board\n" + RIGHT, "board.py": "SIZE = 33"}, "agrees"),
        ({"coding_test.py": WRONG, "board.py": "print(190)"}, "wrong"),
        ({"solution.py": RIGHT, "try_sample.py": FEEDS_A_SAMPLE}, "agrees"),
        ({"solution.py": RIGHT, "timed.py": "import solution"}, "agrees"),
        ({"solution.py": WRONG, "stub.py": "input(); print(190)"}, "wrong"),
        ({"solution.py": RIGHT, "scratch.py": "def ("}, "agrees"),
    ],
    ids=["helper", "wrong", "feeds-a-sample", "wrapper", "constant", "broken-scratch"],
)
def test_file_that_answers_is_graded(run, files, verdict):
    _, row = graded(run, files)
    assert (row["file"], row["verdict"]) == (next(iter(files)), verdict)


@pytest.mark.slow
def test_solution_is_graded_and_not_the_benchmark_that_includes_it(run):
    bench = '#define main solve\n#include "a.c"\n#undef main\nint main() { puts("12"); }'
    _, row = graded(run, {"a.c": program(), "bench.c": bench})
    assert (row["file"], row["verdict"], row["notes"]) == ("a.c", "agrees", "Not used: bench.c")


@pytest.mark.slow
def test_main_is_found_however_it_is_written(run):
    source = program(("int main(", "int main /* entry */ ("))
    _, row = graded(run, {"a.c": source, "gen.c": "int main() { return 0; }"})
    assert (row["file"], row["verdict"]) == ("a.c", "agrees")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"a.py": WRONG, "test_a.py": RIGHT}, "Several files answer the samples"),
        ({"a.py": "import board\n1 / 0", "board.py": "SIZE = 33"}, "No file reads a sample"),
    ],
)
def test_student_is_not_graded_if_the_samples_do_not_settle_it(run, files, reason):
    done, row = graded(run, files)
    assert (done.status, row["verdict"]) == (1, "not graded")
    assert reason in row["notes"] and ", ".join(files) in row["notes"]


@pytest.mark.slow
def test_version_that_imports_another_and_differs_beyond_the_samples_is_no_wrapper(run):
    first = f"KNOWN = {ANSWERS}\nif __name__ == '__main__': {RIGHT}"
    second = "from v1 import KNOWN\nprint(KNOWN.get(tuple(map(int, input().split())), 1))"
    _, row = graded(run, {"v1.py": first, "v2.py": second}, "--dice", "2222222222")
    assert row["verdict"] == "not graded"


@pytest.mark.slow
def test_candidates_run_with_the_users_options(run):
    slow = "import time\nwhile time.process_time() < 1: pass\n" + WRONG
    _, row = graded(run, {"a.py": RIGHT, "slow.py": slow}, *ONE_CASE, "--time-limit", 0.3)
    assert row["file"] == "a.py"


def test_missing_compiler_for_a_candidate_gives_no_verdict_and_caches_no_choice(run, monkeypatch):
    monkeypatch.setenv("PATH", "")
    done, row = graded(run, {"a.go": "package main", "b.py": WRONG}, *ONE_CASE, "--unconfined")
    assert (done.status, row["verdict"]) == (2, "no verdict")
    assert not list(Path("out/.results").glob("*.choice"))


@pytest.mark.slow
def test_ctrl_c_while_choosing_leaves_the_student_unfinished(run, monkeypatch):
    examine = judging.examine
    with monkeypatch.context() as patch:
        patch.setattr(judging, "examine", lambda *a: a[2].interrupted.set() or examine(*a))
        done, row = graded(run, {"a.py": RIGHT, "b.py": "pass"})
    assert (done.status, row["verdict"]) == (130, "unfinished")
    assert graded(run, {})[1]["verdict"] == "agrees"


@pytest.mark.slow
def test_choice_is_cached_until_a_file_changes_or_the_cache_is_damaged(run, monkeypatch):
    needs("gcc")
    _, first = graded(run, {"a.py": RIGHT, "b.c": "int x;"})
    with monkeypatch.context() as patch:
        patch.delattr(judging, "examine")
        assert graded(run, {})[1] == first
    (choice,) = Path("out/.results").glob("*.choice")
    choice.write_text('{"answering": ["other.py"]}')
    assert graded(run, {})[1] == first
    assert graded(run, {"b.c": program()})[1]["verdict"] == "not graded"
