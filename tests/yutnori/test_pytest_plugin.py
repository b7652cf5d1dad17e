import json
import os
import re
import shutil
import subprocess
import sys

from tests.helpers import ROOT, write


def pytest_with(*options, **variables):
    """Hypothesis has other defaults on a CI server, so every machine acts as one."""
    argv, env = [sys.executable, "-m", "pytest", *options], os.environ | {"CI": "true"} | variables
    return subprocess.run(argv, capture_output=True, text=True, env=env)


def test_dropped_in_solver_fails_one_test_and_is_in_the_merged_report(here, tmp_path):
    for name in ("yutnori", "oracle", "reports"):
        shutil.copytree(ROOT / name, name)
    write("solvers/__init__.py", "")
    shutil.copy(ROOT / "solvers" / "transitions.py", "solvers")
    write("solvers/mine.py", "def solve(d): return 132")
    options = "-n2", "--yutnori-report=r.json", "--junitxml=junit.xml"
    seeded = "--hypothesis-profile=default", "--hypothesis-seed=7"
    done = pytest_with(*options, *seeded, PYTHONPATH=str(here), TMPDIR=str(tmp_path))
    assert "1 failed, 1 passed" in done.stdout, done.stdout + done.stderr
    report = json.loads((here / "r.json").read_text())
    verdicts = {each["name"]: each["verdict"] for each in report["solvers"]}
    assert (report["seed"], verdicts) == (7, {"mine": "wrong", "transitions": "agrees"})
    assert report["solvers"][0]["discrepancies"][0]["actual"] == 132
    assert all(None not in row["answers"] for row in report["side_by_side"][:5])
    assert "<properties" not in (here / "junit.xml").read_text()


def test_plugin_leaves_another_projects_options_and_tests_alone(here):
    write("conftest.py", "def pytest_addoption(parser): parser.addoption('--seed')")
    write("test_own.py", "def test_own(pytestconfig): assert pytestconfig.getoption('seed') == 'x'")
    done = pytest_with("--seed=x")
    assert "1 passed" in done.stdout, done.stderr


def test_selection_is_counted_and_the_command_reproduces(here):
    write("pytest.ini", "[pytest]\npythonpath = src")
    write("src/mine.py", "def f(d): return 7")
    options = "--yutnori-solver=mine:f", "--yutnori-solver=lanes", "--yutnori-report=r.json"
    assert "2 items / 1 deselected / 1 selected" in pytest_with("-k", "mine", *options).stdout
    report = json.loads((here / "r.json").read_text())
    assert report["solvers"][0]["arguments"] == [os.path.join("src", "mine.py:f")]


def test_on_a_ci_server_the_seed_is_zero_under_the_profile_that_hypothesis_loads(here):
    write("mine.py", "def f(d): return 7")
    pytest_with("--yutnori-solver=mine.py:f", "--yutnori-report=r.json", "--hypothesis-seed=7")
    assert json.loads((here / "r.json").read_text())["seed"] == 0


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
