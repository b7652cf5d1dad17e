import json
import os
import shutil
import subprocess
import sys

from tests.helpers import RIGHT, ROOT, write


def test_dropped_in_solver_fails_pytest_and_is_in_the_merged_report(here, tmp_path):
    for name in ("yutnori", "oracle", "reports", "tests"):
        shutil.copytree(ROOT / name, name)
    write("solvers/__init__.py", "")
    shutil.copy(ROOT / "solvers" / "transitions.py", "solvers")
    write("solvers/mine.py", RIGHT + "def solve(d): return 132")
    outside = write(tmp_path / "outside" / "crashes.py", "raise SystemExit(3)")
    options = ["--solver", outside, "--examples", "2", "--discrepancy-report", "r.json"]
    options += ["--junitxml", "junit.xml"]
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-n2", "-k", "test_solver_agrees", *options],
        env=os.environ | {"PYTHONPATH": str(here), "TMPDIR": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1, done.stdout + done.stderr
    assert list(outside.parent.iterdir()) == [outside]
    assert not (tmp_path / ".pytest_cache").exists()
    report = json.loads((here / "r.json").read_text())
    verdicts = {each["name"]: each["verdict"] for each in report["solvers"]}
    assert verdicts == {"mine": "wrong", "transitions": "agrees", "crashes.py": "crash"}
    assert report["solvers"][0]["discrepancies"][0]["actual"] == 132
    assert report["pairs"][0]["differing"] >= 1
    assert "<properties" not in (here / "junit.xml").read_text()


def test_plugin_leaves_another_projects_options_and_tests_alone(here):
    write("conftest.py", "def pytest_addoption(parser): parser.addoption('--seed')")
    write("test_own.py", "def test_own(pytestconfig): assert pytestconfig.getoption('seed') == 'x'")
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "--seed=x"], capture_output=True, text=True
    )
    assert "1 passed" in done.stdout, done.stderr


def test_every_solver_is_shown_on_the_failing_input_and_the_command_reproduces(here):
    write("pytest.ini", "[pytest]\npythonpath = src")
    write("src/mine.py", RIGHT + "def f(d): return 7")
    options = "--yutnori-solver=mine:f", "--yutnori-solver=transitions", "--yutnori-report=r.json"
    subprocess.run([sys.executable, "-m", "pytest", "-k", "shard0", *options], capture_output=True)
    report = json.loads((here / "r.json").read_text())
    assert all(None not in row["answers"] for row in report["side_by_side"][:5])
    assert report["solvers"][0]["arguments"] == [os.path.join("src", "mine.py:f")]
