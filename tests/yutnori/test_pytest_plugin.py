import json
import os
import re
import shutil
import signal
import subprocess
import sys

import pytest

from tests.helpers import ROOT, is_gone, posix_only, saved, wait_for, write

PYTEST = sys.executable, "-m", "pytest"
# Each is loaded only by the test that is about it.
NEIGHBOURS = "randomly", "pytest_cov", "socket", "timeout"
REPORTED = "--yutnori-report=r.json", "-m", "not yutnori"
HEAD = """import os, pytest
from yutnori.testing import assert_agrees
def check(solver, **more): assert_agrees(solver, dice="1234123412", explain=False, **more)
def right(dice): return 190
def wrong(dice): return 7
"""
HANGS = """import os, pathlib, time
def solve(dice):
    pathlib.Path("pids", str(os.getpid())).touch()
    time.sleep(600)
"""


def pytest_with(*options, beside=(), **variables):
    """Hypothesis has other defaults on a CI server, so every machine acts as one."""
    without = [f"-pno:{name}" for name in NEIGHBOURS if name not in beside]
    without.append("-pno:unraisableexception")  # It collects garbage five times at the end.
    env = os.environ | {"CI": "true", "HYPOTHESIS_NO_PLUGINS": "1"} | variables
    return subprocess.run([*PYTEST, *without, *options], capture_output=True, text=True, env=env)


def verdicts():
    return [(solver["name"], solver["verdict"]) for solver in saved()]


def test_dropped_in_solver_fails_one_test_and_is_in_the_merged_report(here, tmp_path):
    for name in ("yutnori", "oracle", "reports", "texts"):
        shutil.copytree(ROOT / name, name)
    write("solvers/__init__.py", "")
    shutil.copy(ROOT / "solvers" / "transitions.py", "solvers")
    write("solvers/mine.py", "def solve(d): return 132")
    options = "-n2", "--yutnori-report=r.json", "--junitxml=junit.xml"
    seeded = "--hypothesis-profile=default", "--hypothesis-seed=7"
    done = pytest_with(*options, *seeded, PYTHONPATH=str(here), TMPDIR=str(tmp_path))
    assert "1 failed, 1 passed" in done.stdout, done.stdout + done.stderr
    report = json.loads((here / "r.json").read_text())
    assert (report["seed"], verdicts()) == (7, [("mine", "wrong"), ("transitions", "agrees")])
    assert report["solvers"][0]["discrepancies"][0]["actual"] == 132
    assert all(None not in row["answers"] for row in report["side_by_side"][:5])
    assert "<properties" not in (here / "junit.xml").read_text()


def test_plugin_leaves_another_projects_options_and_tests_alone(here):
    write("conftest.py", "def pytest_addoption(parser): parser.addoption('--seed')")
    write("test_own.py", "def test_own(pytestconfig): assert pytestconfig.getoption('seed') == 'x'")
    done = pytest_with("--seed=x")
    assert "1 passed" in done.stdout, done.stderr


@pytest.mark.slow
def test_selection_is_counted_and_the_command_reproduces(here):
    write("pytest.ini", "[pytest]\npythonpath = src")
    write("src/mine.py", "def f(d): return 7")
    options = "--yutnori-solver=mine:f", "--yutnori-solver=lanes", "--yutnori-report=r.json"
    assert "2 items / 1 deselected / 1 selected" in pytest_with("-k", "mine", *options).stdout
    report = json.loads((here / "r.json").read_text())
    assert report["solvers"][0]["arguments"] == [os.path.join("src", "mine.py:f")]


@pytest.mark.slow
def test_on_a_ci_server_the_seed_is_zero_under_the_profile_that_hypothesis_loads(here):
    write("mine.py", "def f(d): return 7")
    pytest_with("--yutnori-solver=mine.py:f", "--yutnori-report=r.json", "--hypothesis-seed=7")
    assert json.loads((here / "r.json").read_text())["seed"] == 0


@pytest.mark.slow
def test_seed_and_profile_decide_what_the_cross_check_draws():
    def drawn(*options):
        test = ROOT / "tests" / "test_crosscheck.py"
        quiet = "-p", "no:cacheprovider", "--hypothesis-verbosity=verbose", "-sk", "each_other"
        return re.findall(r"dice=\(.*\)", pytest_with(test, *quiet, *options).stdout)

    first, second = drawn("--hypothesis-seed=1"), drawn("--hypothesis-seed=2")
    longer = drawn("--hypothesis-seed=1", "--hypothesis-profile=ci")
    samples = 4
    assert (len(first), len(second), len(longer)) == (samples + 40, samples + 40, samples + 200)
    assert first == drawn("--hypothesis-seed=1")
    assert len(set(first)) > 30 and len(set(first) & set(second)) < 20


@pytest.mark.slow
@pytest.mark.parametrize("workers", ["-n0", "-n2"])
def test_every_assert_agrees_is_in_the_report(here, workers):
    tests = """
@pytest.fixture
def checked():
    check(lambda dice: 190, seed=5)
    yield
    check("lanes")
def test_a(): check(right); check(right); check(wrong)
def test_b(checked): check(right)
"""
    write("test_x.py", HEAD + tests)
    seeded = "--hypothesis-profile=default", "--hypothesis-seed=7"
    done = pytest_with(*REPORTED, *seeded, workers, TMPDIR=str(here.parent))
    assert "1 failed, 1 passed" in done.stdout, done.stdout + done.stderr
    assert "test_x:wrong  WRONG" in done.stdout
    assert verdicts() == [
        ("test_x:right (test_x.py::test_a)", "agrees"),
        ("test_x:right (test_x.py::test_a) (2)", "agrees"),
        ("test_x:wrong", "wrong"),
        ("test_x:<lambda>", "agrees"),
        ("test_x:right (test_x.py::test_b)", "agrees"),
        ("lanes", "agrees"),
    ]
    assert json.loads((here / "r.json").read_text())["seed"] == 7
    assert ["own-seed" in str(solver["notes"]) for solver in saved()].count(True) == 1


@pytest.mark.slow
def test_solvers_of_dead_workers_are_listed_with_no_verdict(here):
    write("dies.py", "import os, psutil\ndef f(dice): psutil.Process(os.getppid()).kill()")
    write("test_x.py", HEAD + "def test_a(): check(right); check('dies.py:f', jobs=1)")
    write("r.json", "stale")
    # A killed worker cannot remove its temporary folders.
    (scratch := here / "scratch").mkdir()
    options = "-n1", "--yutnori-report=r.json", "--yutnori-solver=dies.py:f"
    done = pytest_with(*options, TMPDIR=str(scratch))
    assert "crashed while running" in done.stdout, done.stdout + done.stderr
    assert verdicts() == [
        ("dies.py:f", None),
        ("test_x:right", "agrees"),
        ("dies.py:f (test_x.py::test_a)", None),
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "source", "left"),
    [
        ("test_x.py", "def test_nothing_is_checked(): pass", None),
        pytest.param("test_x.py", "import no_such_module", None, marks=pytest.mark.slow),
        pytest.param("conftest.py", "import no_such_module", None, marks=pytest.mark.slow),
        pytest.param("test_x.py", "import os; os._exit(1)", "", marks=pytest.mark.slow),
    ],
)
def test_stale_report_never_survives(here, name, source, left):
    report = write("r.json", "stale")
    write(name, source)
    pytest_with(*REPORTED)
    assert (report.read_text() if report.exists() else None) == left


@pytest.mark.slow
@pytest.mark.parametrize(
    ("option", "said"),
    [
        ("test_x.py", "would replace the input"),
        ("r.json", "would replace the input"),
        ("--collect-only", "1/4 tests collected"),
    ],
)
def test_report_is_kept_if_it_is_an_input_or_nothing_runs(here, option, said):
    report = write("r.json", "[[1, 2, 3, 4, 1, 2, 3, 4, 1, 2]]")
    write("test_x.py", HEAD + "def test_a(): assert_agrees(right, cases='r.json')")
    done = pytest_with(*REPORTED, option)
    assert said in done.stdout + done.stderr
    assert report.read_text() == "[[1, 2, 3, 4, 1, 2, 3, 4, 1, 2]]"


@pytest.mark.slow
@posix_only
def test_ctrl_c_leaves_a_report_with_no_verdict(here):
    write("hangs.py", HANGS)
    write("r.json", "stale")
    (pids := here / "pids").mkdir()
    options = "--yutnori-report=r.json", "--yutnori-solver=hangs.py:solve", "--yutnori-solver=lanes"
    with subprocess.Popen(
        [*PYTEST, "-pno:randomly", *options],
        # A job in the background inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        wait_for(lambda: os.listdir(pids))
        process.send_signal(signal.SIGINT)
    assert process.returncode == pytest.ExitCode.INTERRUPTED
    assert verdicts() == [("hangs.py:solve", None), ("lanes", None)]


@pytest.mark.slow
@posix_only
def test_pytest_timeout_stops_a_check_and_leaves_no_process(here):
    write("hangs.py", HANGS)
    write("test_x.py", HEAD + "def test_a(): assert_agrees('hangs.py:solve', time_limit=600)")
    (pids := here / "pids").mkdir()
    done = pytest_with(*REPORTED, "--timeout=5", beside=["timeout"])
    assert "Failed: Timeout" in done.stdout, done.stdout + done.stderr
    assert os.listdir(pids) and all(is_gone(int(pid)) for pid in os.listdir(pids))
    assert verdicts() == [("hangs.py:solve", None)]


@pytest.mark.slow
def test_checks_work_beside_the_other_plugins(here):
    write("mine.py", "def f(dice): return 7")
    write("test_x.py", HEAD + "def test_a(): check('lanes')\ndef test_b(): check(right)")
    theirs = "--disable-socket", "--timeout=600", "--cov=.", "--randomly-seed=1"
    ours = "--yutnori-report=r.json", "--yutnori-solver=mine.py:f"
    done = pytest_with(*theirs, *ours, beside=NEIGHBOURS)
    assert "1 failed, 2 passed" in done.stdout, done.stdout + done.stderr
    assert [verdict for _, verdict in verdicts()] == ["wrong", "agrees", "agrees"]


@pytest.mark.slow
@posix_only
def test_sandbox_works_where_pytest_socket_allows_unix_sockets(here):
    write("program.py", "input(); print(190)")
    write("test_x.py", HEAD + "def test_a(): check('program.py')")
    done = pytest_with("--disable-socket", "--allow-unix-socket", beside=["socket"])
    assert "1 passed" in done.stdout, done.stdout + done.stderr


@pytest.mark.slow
def test_pytest_cov_counts_the_lines_that_a_solver_ran(here):
    source = "def solve(dice):\n    if dice[0] == 1:\n        return 190\n    return 0\n"
    write("src/by_name.py", source)
    write("src/imported.py", source)
    write("pyproject.toml", '[tool.coverage.run]\npatch = ["subprocess"]')
    test = "def test_a(): check('src/by_name.py:solve'); check(solve)"
    write("test_x.py", f"{HEAD}from src.imported import solve\n{test}")
    done = pytest_with("--cov=src", "--cov-report=json", beside=["pytest_cov"])
    assert "1 passed" in done.stdout, done.stdout + done.stderr
    measured = json.loads((here / "coverage.json").read_text())["files"]
    assert [file["executed_lines"] for file in measured.values()] == [[1, 2, 3], [1, 2, 3]]


@pytest.mark.slow
def test_failure_shows_the_output_a_shrunk_crash_and_the_calls_that_left_state(here):
    # In the test's own module, each of their processes would import pytest and Hypothesis.
    solvers = """
from yutnori import best_score
seen = []
def talks(dice): print("first die:", dice[0]); return 7
def raises(dice): return best_score(dice) // (dice[1] != 2)
def remembers(dice):
    seen.append(dice)
    return best_score(dice) + ([1] * 10 in seen[:-1])
"""
    tests = """
from mine import raises, remembers, talks
def test_talks(): check(talks)
def test_raises(): assert_agrees(raises, explain=False, examples=0)
def test_remembers(): assert_agrees(remembers, explain=False, examples=0, jobs=1)
"""
    write("mine.py", solvers)
    write("test_x.py", HEAD + tests)
    done = pytest_with(*REPORTED, "--tb=short")
    raises, remembers, talks = saved()
    assert "first die: 1" in done.stdout and talks["verdict"] == "wrong"
    assert raises["verdict"] == "crash"
    assert raises["discrepancies"][0]["dice"] == [1, 2, 1, 1, 1, 1, 1, 1, 1, 1]
    assert remembers["verdict"] == "flaky" and "flaky-after" in str(remembers["notes"])
    assert "[1, 1, 1, 1, 1, 1, 1, 1, 1, 1]" in done.stdout


@pytest.mark.slow
def test_fault_in_a_helper_module_gets_no_lead_in_the_main_file(here):
    write("helper.py", (ROOT / "solvers" / "transitions.py").read_text() + "\nBONUS = 1\n")
    main = (
        "import helper\ndef f(dice):\n    return helper.solve(dice) + helper.BONUS * (dice[0] == 5)"
    )
    write("mine.py", main)
    pytest_with("--yutnori-report=r.json", "--yutnori-solver=mine.py:f")
    (mine,) = saved()
    assert (mine["verdict"], mine["leads"]) == ("wrong", [])


@pytest.mark.slow
def test_marker_selects_only_the_plugins_tests_in_this_checkout(tmp_path):
    report = f"--yutnori-report={tmp_path / 'r.md'}"
    some = ROOT / "tests" / "test_crosscheck.py", __file__
    done = pytest_with(*some, report, "-m", "yutnori", "--collect-only", "-q")
    names = "graph", "lanes", "transitions"
    selected = [line for line in done.stdout.splitlines() if "::" in line]
    assert selected == [f"yutnori::test_solver_agrees[{name}]" for name in names]
