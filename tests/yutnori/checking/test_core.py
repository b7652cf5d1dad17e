"""The path to a verdict stands alone: inputs, runs, comparison, shrinking and the report."""

import subprocess
import sys
import threading
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import RIGHT, ROOT, result_of, seeded, wait_for, write
from texts.words import Words, message
from yutnori.checking.reducing import reduced
from yutnori.cli.progress import Shown, status
from yutnori.running.pool import Pool

pytestmark = pytest.mark.usefixtures("here")
EXTRAS = "explaining", "repairing", "grading", "proofs"


@pytest.mark.parametrize(
    ("body", "options"), [("right(d)", "--examples=5"), ("right(d) + (d[0] == 5)", "--no-explain")]
)
def test_verdict_imports_no_extra(body, options, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    write("s.py", f"{RIGHT}def f(d): return {body}")
    code = "import sys, yutnori.cli; yutnori.cli.main(sys.argv[1:]); print(*sys.modules)"
    argv = [sys.executable, "-c", code, "check", "s.py:f", "--budget=0", options]
    words = subprocess.run(argv, capture_output=True, text=True, check=True).stdout.split()
    assert "yutnori.crosscheck" in words and ("WRONG" in words) == (options == "--no-explain")
    assert not {"numba", "tree_sitter", *(f"yutnori.{name}" for name in EXTRAS)} & set(words)


def test_without_explaining_the_first_failure_is_shrunk():
    write("s.py", f"{RIGHT}def f(d): return right(d) + (d[0] == 5)")
    result = result_of("s.py:f", explain=False)
    assert (result.verdict, result.explanation, result.trace) == ("wrong", None, None)
    assert result.discrepancies[0].dice == (5, *[1] * 9) and result.runs < 200


@pytest.mark.parametrize("explain", [False, True])
def test_crash_is_shrunk_like_a_wrong_answer(explain):
    write("s.py", f"{RIGHT}def f(d): return right(d) // (d[0] != 5)")
    result = result_of("s.py:f", explain=explain)
    assert (result.verdict, result.discrepancies[0].dice) == ("crash", (5, *[1] * 9))


@pytest.mark.slow
def test_flaky_function_gets_the_fewest_calls_that_leave_its_state_behind():
    state = "seen = set()\ndef f(d):\n    spoilt = {1, 5} <= seen\n    seen.add(d[0])\n"
    write("s.py", f"{RIGHT}{state}    return right(d) + spoilt")
    result = result_of("s.py:f", jobs=1, explain=False)
    (note,) = [note for note in result.notes if note.id == "flaky-after"]
    assert (result.verdict, note.params["count"]) == ("flaky", 2)
    assert int(note.params["after"]) == int(note.params["alone"]) + 1


@pytest.mark.slow
def test_random_answers_are_not_blamed_on_earlier_calls():
    write("s.py", "import random\ndef f(d): return random.randrange(10**9)")
    result = result_of("s.py:f", explain=False)
    assert (result.verdict, [note.id for note in result.notes]) == ("flaky", ["flaky"])


@seeded
@given(st.sets(st.integers(0, 49)))
def test_reduction_keeps_just_the_items_that_matter(needed):
    assert reduced(range(50), needed.issubset) == sorted(needed)


def test_any_exception_in_the_caller_ends_the_work(monkeypatch):
    def timed_out(*_, **__):
        raise pytest.fail.Exception("Timeout")

    monkeypatch.setattr("yutnori.running.pool.wait", timed_out)
    threads = threading.active_count()
    with closing(Pool(1)) as pool, pytest.raises(pytest.fail.Exception):
        pool.map_solvers(lambda _: wait_for(pool.is_ending), range(3))
    assert threading.active_count() == threads


def test_progress_names_the_stage_and_the_time_so_far_while_no_run_ends(monkeypatch, capsys):
    monkeypatch.setattr("yutnori.cli.progress.LOG_FIRST", 0)
    with Shown(Words("en")).bar(message("stage-explaining", name="a.c")):
        assert wait_for(lambda: capsys.readouterr().err).startswith("a.c, explaining: 0:00:")
    said = Words("en").of(status(message("stage-running", name="a.c"), 4, 1500, 65, None))
    assert said == "a.c, running: 4 of 1,500, 0:01:05 so far"


@pytest.fixture
def without_numba(monkeypatch):
    """As where Numba is not installed. `make test-wheel` uninstalls it in earnest."""
    monkeypatch.setitem(sys.modules, "numba", None)
    for name in "oracle.jit", "oracle.compiled", "oracle.grading":
        monkeypatch.delitem(sys.modules, name, raising=False)


def test_without_numba_a_failure_is_shrunk_and_said_to_need_it_for_more(run, without_numba):
    write("s.py", f"{RIGHT}def f(d): return right(d) + (d[0] == 5)")
    done = run("check", "s.py:f")
    assert done.status == 1 and "5 1 1 1 1 1 1 1 1 1" in done.out
    assert "explanations need Numba" in done.out


def test_without_numba_a_slow_solver_runs_the_core(run, without_numba):
    done = run("check", "lanes", "--budget", 0.001)
    assert done.status == 0 and "the core inputs" in done.out


def test_command_that_needs_numba_says_so(run, without_numba):
    done = run("suite", "--grade", write("cases.txt", "1234123412"))
    assert done.status == 2 and done.err.startswith("yutnori: this command needs Numba")
